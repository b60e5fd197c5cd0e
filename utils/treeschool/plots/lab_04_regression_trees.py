"""Lab 4's figures. Whatever a student computes is passed in."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from treeschool.data.curves import true_wave
from treeschool.plots.style import BLUE, GREY, INK, LIGHT_GREY, ORANGE, RED, figure, show, tint
from treeschool.tree import Node

Predict = Callable[[Node, np.ndarray], ArrayLike]


def best_guess(weights: np.ndarray) -> None:
    fig, (left, right) = figure(1, 2, size=(9.4, 3.6))
    _misses(left, np.arange(len(weights)), weights, np.full(len(weights), weights.mean()))
    left.axhline(weights.mean(), color=INK, label=f"the guess, {weights.mean():.2f}")
    left.set(title="One guess for ten animals", xlabel="row", ylabel="weight (pounds)")
    left.set_xticks(range(len(weights)))
    left.legend(loc="upper left")
    guesses = np.linspace(weights.min(), weights.mean() * 2 - weights.min(), 101)
    errors = [np.square(weights - guess).sum() for guess in guesses]
    right.plot(guesses, errors, color=RED)
    right.plot(guesses[50], errors[50], "o", color=INK, label=f"the mean: SSE {errors[50]:.1f}")
    right.set(title="The error of every guess", xlabel="guess (pounds)", ylabel="SSE", ylim=0)
    right.legend(loc="lower center")
    show(fig)


def three_questions(table: Any, features: Sequence[str], target: str) -> None:
    fig, axes = figure(1, 3, size=(9.4, 3.5), title="Each side gets its own mean", sharey=True)
    for ax, feature in zip(axes, features, strict=True):
        for place, answer in enumerate([1, 0]):
            side = table.loc[table[feature] == answer, target].to_numpy()
            places = place + np.linspace(-0.25, 0.25, len(side))
            ax.vlines(places, side, side.mean(), color=RED, linewidth=1)
            ax.plot(places, side, "o", color=BLUE)
            ax.hlines(side.mean(), place - 0.35, place + 0.35, color=INK)
        ax.set(xlabel=f"{feature.replace('_', ' ')}?", xticks=[0, 1], xticklabels=["yes", "no"])
    axes[0].set_ylabel("weight (pounds)")
    show(fig)


def cuts(x: np.ndarray, y: np.ndarray, thresholds: Sequence[float]) -> None:
    title = "Each side predicts its own mean"
    fig, axes = figure(1, len(thresholds), size=(9.4, 3.2), title=title, sharey=True)
    for ax, threshold in zip(axes, thresholds, strict=True):
        _cut(ax, x, y, threshold)
        ax.set(title=f"t = {threshold:g}", xticks=x)
    axes[0].set_ylabel("target")
    show(fig)


def sse_by_threshold(x: np.ndarray, y: np.ndarray, thresholds: np.ndarray, sse: ArrayLike) -> None:
    fig, (top, bottom) = figure(2, 1, size=(7, 5.4), sharex=True)
    best = int(np.argmin(sse))
    _cut(top, x, y, thresholds[best])
    top.set(title=f"The best cut is at {thresholds[best]:.2f}", xlabel="", ylabel="target")
    bottom.plot(thresholds, sse, ".-", color=RED, markersize=4)
    bottom.axvline(thresholds[best], color=GREY, linestyle="--")
    bottom.set(title="The SSE of every candidate", xlabel="x, and the threshold", ylabel="SSE")
    show(fig)


def sweep(y: np.ndarray) -> None:
    """Draw the sorted targets as they move from the right child to the left, one at a time."""
    fig, ax = figure(size=(7.4, 2.8))
    steps = range(1, len(y))
    for n_left in steps:
        for place, target in enumerate(y):
            box = {
                "boxstyle": "square,pad=0.5",
                "facecolor": tint(BLUE if place < n_left else ORANGE, 0.4),
                "edgecolor": INK if place == n_left - 1 else "white",
                "linewidth": 2,
            }
            ax.text(place + 1, n_left, f"{target:2g}", ha="center", va="center", bbox=box)
        ax.vlines(n_left + 0.5, n_left - 0.4, n_left + 0.4, color=GREY, linestyle="--")
        ax.text(0.4, n_left, f"left sum {y[:n_left].sum():g}", ha="right", va="center")
        ax.text(len(y) + 0.6, n_left, f"right sum {y[n_left:].sum():g}", va="center")
    ax.set(xlim=(-1, len(y) + 2), ylim=(len(y) - 0.4, 0.4), xticks=range(1, len(y) + 1))
    ax.set(yticks=steps, yticklabels=[step + 0.5 for step in steps], xlabel="x", ylabel="threshold")
    ax.set_title("From one threshold to the next, only one row changes sides")
    show(fig)


def race(
    sizes: Sequence[int], seconds: Mapping[str, Sequence[float]], *, powers: Sequence[int] = ()
) -> None:
    """Plot two searches' times against the number of rows.

    `powers` has a 1 or a 2 for each curve. A line that grows like that power of the rows is drawn
    through the curve's last point.
    """
    fig, ax = figure()
    for (name, times), marker in zip(seconds.items(), "so", strict=True):
        ax.loglog(sizes, 1000 * np.asarray(times), marker=marker, label=name)
    ends = np.array([sizes[0], sizes[-1]])
    for times, power in zip(seconds.values(), powers, strict=False):
        look, name = {1: (":", "n"), 2: ("--", "n²")}[power]
        line = 1000 * times[-1] * (ends / sizes[-1]) ** power
        ax.plot(ends, line, look, color=INK, linewidth=1, label=f"growth like {name}")
    ax.set(title="The time to find one best threshold", xlabel="rows", ylabel="milliseconds")
    ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
    ax.yaxis.set_major_formatter("{x:,g}")
    ax.minorticks_off()
    ax.grid(color=LIGHT_GREY)
    ax.legend()
    show(fig)


def steps(predict: Predict, trees: Sequence[Node], X: np.ndarray, y: np.ndarray) -> None:
    fig, axes = figure(1, len(trees), sharey=True, squeeze=False)
    for ax, tree in zip(axes[0], trees, strict=True):
        _staircase(ax, predict, tree, X, y, (0, 10))
        ax.set_title(f"Depth {tree.depth}: {tree.n_leaves} leaves")
    axes[0, 0].set_ylabel("target")
    axes[0, 0].legend(loc="upper left")
    show(fig)


def beyond(predict: Predict, tree: Node, X: np.ndarray, y: np.ndarray) -> None:
    fig, ax = figure(size=(7.4, 3.8))
    ax.axvspan(X.min(), X.max(), color=tint(BLUE, 0.1), label="range of the training rows")
    _staircase(ax, predict, tree, X, y, (-6, 22))
    ax.set(title="Outside the training rows, a tree is flat", ylabel="target")
    ax.legend(loc="upper left")
    show(fig)


def tiles(predict: Predict, tree: Node, X: np.ndarray, y: np.ndarray) -> None:
    """Plot price by carat and clarity grade: the rows, and the tree's predictions."""
    fig, (left, right) = figure(1, 2, size=(9.6, 3.8), sharex=True, sharey=True)
    colours = {"cmap": "viridis", "norm": LogNorm(y.min(), y.max())}
    jitter = np.random.default_rng(0).uniform(-0.35, 0.35, len(y))
    left.scatter(X[:, 0], X[:, 1] + jitter, c=y, s=8, **colours)
    carats, grades = np.meshgrid(np.linspace(0.2, 2.5, 231), np.arange(8))
    prices = np.reshape(predict(tree, np.column_stack([carats.ravel(), grades.ravel()])), (8, -1))
    mesh = right.pcolormesh(carats, grades, prices, **colours)
    left.set(title="The diamonds", xlabel="carat", ylabel="clarity (0 is worst)", xlim=(0.2, 2.5))
    right.set(title=f"A tree with {tree.n_leaves} leaves", xlabel="carat")
    bar = fig.colorbar(mesh, label="price ($)", ticks=[500, 1000, 2000, 5000, 10000], format="%d")
    bar.minorticks_off()
    show(fig)


def against_the_mean(x: np.ndarray, y: np.ndarray, predictions: np.ndarray) -> None:
    fig, axes = figure(1, 2, size=(8.4, 3.3), sharey=True)
    guesses = {"Always the mean": np.full(len(y), y.mean()), "The tree": predictions}
    for ax, (name, guess) in zip(axes, guesses.items(), strict=True):
        _misses(ax, x, y, guess)
        ax.hlines(guess, x - 0.5, x + 0.5, color=INK)
        ax.set(title=f"{name}: SSE {np.square(y - guess).sum():g}", xlabel="x", xticks=x)
    axes[0].set_ylabel("target")
    show(fig)


def folds(pairs: Sequence[tuple[ArrayLike, ArrayLike]]) -> None:
    n_rows = np.size(pairs[0][0]) + np.size(pairs[0][1])
    held_out = np.array([np.isin(np.arange(n_rows), validation) for _, validation in pairs])
    fig, ax = figure(size=(7.4, 2.7))
    colours = {"training": tint(BLUE, 0.3), "validation": RED}
    rows, turns = np.arange(n_rows), np.arange(1, len(pairs) + 1)
    shades = ListedColormap(list(colours.values()))
    ax.pcolormesh(rows, turns, held_out, cmap=shades, edgecolors="white", linewidth=2)
    ax.set(title="Every row is held out once", xlabel="row", ylabel="turn")
    ax.set(xticks=rows, yticks=turns)
    ax.invert_yaxis()
    key = [Patch(color=colour, label=name) for name, colour in colours.items()]
    fig.legend(handles=key, loc="outside right center", frameon=False)
    show(fig)


def depth_curves(depths: Sequence[int], training: ArrayLike, validation: ArrayLike) -> None:
    """Plot the training and validation errors against depth.

    Both tables of errors have a row for each depth and a column for each fold.
    """
    fig, ax = figure(size=(7, 4))
    means = np.mean(np.asarray(validation), axis=1)
    ax.plot(depths, validation, color=tint(ORANGE, 0.4), linewidth=1)[0].set_label("single folds")
    ax.plot(depths, means, "s-", color=ORANGE, label="validation, mean of the folds")
    ax.plot(depths, np.mean(np.asarray(training), axis=1), "o-", color=BLUE, label="training")
    ax.axvline(depths[int(means.argmin())], color=GREY, linestyle="--", label="the chosen depth")
    ax.set(title="Cross-validation chooses a depth", xlabel="max_depth", ylabel="RMSE ($)")
    ax.set(xticks=depths, ylim=0)
    ax.legend()
    show(fig)


def beside_the_library(prices: np.ndarray, ours: ArrayLike, theirs: ArrayLike) -> None:
    fig, axes = figure(1, 2, size=(9, 4), sharey=True)
    panels = [
        (prices, "Your tree against the truth", "true price ($)"),
        (theirs, "Your tree against scikit-learn's", "scikit-learn's prediction ($)"),
    ]
    for ax, (values, title, label) in zip(axes, panels, strict=True):
        ax.axline((0, 0), slope=1, color=GREY, linewidth=1)
        ax.plot(values, ours, ".", color=BLUE, alpha=0.4)
        ax.set(title=title, xlabel=label, xticks=range(0, 20_000, 5000))
    axes[0].set_ylabel("your prediction ($)")
    show(fig)


def _misses(ax: Axes, x: np.ndarray, y: np.ndarray, guesses: np.ndarray) -> None:
    ax.vlines(x, y, guesses, color=RED, linewidth=1, label="residuals")
    ax.plot(x, y, "o", color=BLUE, markersize=6 if len(x) < 20 else 3.5)


def _cut(ax: Axes, x: np.ndarray, y: np.ndarray, threshold: float) -> None:
    left = x <= threshold
    means = [y[left].mean(), y[~left].mean()]
    _misses(ax, x, y, np.where(left, means[0], means[1]))
    ax.hlines(means, [x.min() - 0.3, threshold], [threshold, x.max() + 0.3], color=INK)
    ax.axvline(threshold, color=GREY, linestyle="--")
    ax.set_xlabel("x")


def _staircase(
    ax: Axes, predict: Predict, tree: Node, X: np.ndarray, y: np.ndarray, span: tuple[float, float]
) -> None:
    grid = np.linspace(*span, 800)
    ax.plot(X[:, 0], y, ".", color=BLUE, label="training rows")
    ax.plot(grid, true_wave(grid), "--", color=GREY, label="the truth")
    ax.plot(grid, predict(tree, grid.reshape(-1, 1)), color=RED, label="the tree")
    ax.set_xlabel("x")
