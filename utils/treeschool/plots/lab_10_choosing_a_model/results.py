"""Figures of lab 10's measurements."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from treeschool.plots.style import BLUE, GREY, INK, ORANGE, RED, figure, show

Learner = Callable[..., np.ndarray]
Scores = Mapping[str, float]


def fits(learners: Mapping[str, Learner], carats: np.ndarray, prices: np.ndarray) -> None:
    """Plot each learner's fit of price to carats, which is an (n, 1) table."""
    fig, axes = figure(
        1, len(learners), size=(10.5, 3.4), title="Three different learners", sharey=True
    )
    for ax, (name, learner) in zip(axes, learners.items(), strict=True):
        _fit(ax, learner, carats, prices)
        ax.set_title(name)
        ax.label_outer()
    show(fig)


def fit_and_errors(
    learner: Learner, carats: np.ndarray, prices: np.ndarray, errors: Mapping[int, float], k: int
) -> None:
    """Plot the fit with `k` neighbours, beside the error for each number of neighbours."""
    fig, (left, right) = figure(1, 2, size=(9.5, 3.5))
    _fit(left, lambda *tables: learner(*tables, k=k), carats, prices)
    left.set(title=f"The fit with k = {k}", ylim=(0, 1.05 * prices.max()))
    right.plot(*zip(*sorted(errors.items()), strict=True), marker=".")
    right.plot(k, errors[k], "o", color=RED, markersize=10)
    right.set(
        title=f"Out-of-fold RMSE: ${errors[k]:,.0f}", xlabel="neighbours, k", ylabel="RMSE ($)"
    )
    show(fig)


def _fit(ax: Axes, learner: Learner, carats: np.ndarray, prices: np.ndarray) -> None:
    grid = np.linspace(carats.min(), carats.max(), 400)[:, None]
    ax.scatter(carats, prices, s=16, color=GREY)
    ax.plot(grid, learner(carats, prices, grid), color=BLUE)
    ax.set(xlabel="weight (carats)", ylabel="price ($)")


def bars(series: Mapping[str, Scores], *, title: str, xlabel: str, form: str = "{:,.0f}") -> None:
    """Draw a group of bars for each name, one from each series. `form` formats a value."""
    n_names = len(next(iter(series.values())))
    fig, ax = figure(size=(8, 1.3 + n_names * (0.2 + 0.25 * len(series))))
    _bars(ax, series, form)
    ax.set(title=title, xlabel=xlabel)
    if len(series) > 1:
        fig.legend(loc="outside lower center", ncols=len(series), frameon=False)
    show(fig)


def ranking(
    results: Sequence[tuple[Mapping[str, Any], float]],
    *,
    title: str,
    xlabel: str,
    form: Callable[[float], str],
) -> None:
    """Draw a bar for each result of a search over kinds of model. `form` formats an error."""
    names = [
        ", ".join(value if name == "kind" else f"{name}={value}" for name, value in one.items())
        for one, _ in results
    ]
    fig, ax = figure(size=(8.5, 1.3 + 0.35 * len(results)))
    drawn = ax.barh(names, [error for _, error in results], color=BLUE)
    ax.bar_label(drawn, fmt=form, padding=3)
    ax.invert_yaxis()
    ax.margins(x=0.16)
    # The title holds the user's own names, in which $ must not start a formula.
    ax.set_title(title, parse_math=False)
    ax.set_xlabel(xlabel)
    show(fig)


def contest(accuracies: Scores, seconds: Scores, *, title: str) -> None:
    """Plot each model's error rate beside its training time."""
    fig, (left, right) = figure(1, 2, size=(9.5, 2.7), title=title, sharey=True)
    _bars(left, {"": {name: 100 * (1 - share) for name, share in accuracies.items()}}, "{:.1f}%")
    _bars(right, {"": seconds}, "{:.2f} s", color=ORANGE)
    left.set_xlabel("test rows labelled wrongly (%)")
    right.set_xlabel("processor time to train (seconds)")
    show(fig)


def _bars(ax: Axes, series: Mapping[str, Scores], form: str, **style: Any) -> None:
    names, height = list(next(iter(series.values()))), 0.75 / len(series)
    for index, (label, scores) in enumerate(series.items()):
        places = np.arange(len(names)) + (index - (len(series) - 1) / 2) * height
        # Rounded, so that a tiny negative value has its label on the right, as 0 does.
        widths = [round(scores[name], 9) for name in names]
        drawn = ax.barh(places, widths, height, label=label, **style)
        ax.bar_label(drawn, fmt=form.format, padding=3)
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.margins(x=0.16)


def predicted_against_true(
    y: np.ndarray, predictions: Mapping[str, np.ndarray], *, title: str
) -> None:
    fig, axes = figure(1, len(predictions), size=(9, 3.8), title=title, sharex=True, sharey=True)
    for ax, (name, predicted) in zip(axes, predictions.items(), strict=True):
        ax.axline((0, 0), slope=1, color=GREY, linestyle="--", label="a perfect prediction")
        ax.scatter(y, predicted, s=22, color=BLUE)
        ax.set(title=name, xlabel="true target", ylabel="out-of-fold prediction")
        ax.label_outer()
    axes[0].legend(frameon=False, loc="upper left")
    show(fig)


def search_grid(results: Sequence[tuple[Mapping[str, Any], float]], *, title: str) -> None:
    """Draw the errors of a grid search over two hyperparameters, and outline the first result."""
    down, across = names = sorted(results[0][0])
    values = {name: sorted({settings[name] for settings, _ in results}) for name in names}
    errors = np.empty((len(values[down]), len(values[across])))
    places = [tuple(values[name].index(one[name]) for name in names) for one, _ in results]
    for place, (_, error) in zip(places, results, strict=True):
        errors[place] = error
    fig, ax = figure()
    ax.imshow(errors, cmap="Blues", aspect="auto", alpha=0.4)
    outline = {"boxstyle": "round,pad=0.5", "fill": False, "edgecolor": RED, "linewidth": 2}
    for place in places:
        frame = outline if place == places[0] else None
        text = f"{errors[place]:,.0f}"
        ax.text(place[1], place[0], text, ha="center", va="center", color=INK, bbox=frame)
    ax.set_xticks(range(len(values[across])), values[across])
    ax.set_yticks(range(len(values[down])), values[down])
    ax.set(title=title, xlabel=across, ylabel=down)
    show(fig)


def features_against_target(X: np.ndarray, y: np.ndarray, *, title: str) -> None:
    fig, axes = figure(1, X.shape[1], size=(11, 2.8), title=title, sharey=True)
    for feature, ax in enumerate(axes):
        ax.scatter(X[:, feature], y, s=6, color=BLUE)
        ax.set_xlabel(f"feature {feature}")
    axes[0].set_ylabel("target: power used")
    show(fig)


def images(rows: Mapping[str, np.ndarray], *, title: str, signed: bool = False) -> None:
    """Draw a line of 8 × 8 images for each (n, 64) array.

    If `signed`, red is above 0 and blue is below.
    """
    n_images = len(next(iter(rows.values())))
    size = (9.5, 0.6 + 0.9 * len(rows))
    fig, axes = figure(len(rows), n_images, size=size, title=title, squeeze=False)
    for line, (name, pictures) in zip(axes, rows.items(), strict=True):
        reach = np.abs(pictures).max()
        colours = {"cmap": "RdBu_r", "vmin": -reach} if signed else {"cmap": "Greys", "vmin": 0}
        for ax, pixels in zip(line, pictures, strict=True):
            ax.imshow(pixels.reshape(8, 8), vmax=reach, **colours)
            ax.set(xticks=[], yticks=[])
            ax.spines[:].set(visible=True, color=GREY)
        line[0].set_ylabel(name, rotation=0, ha="right", va="center")
    show(fig)
