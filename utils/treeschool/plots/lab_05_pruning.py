"""Lab 5's figures. They draw the trees and numbers that are passed in, and prune nothing."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator, PercentFormatter

from treeschool.data.lab_05_pruning import NOISE, PATCH_CORNERS
from treeschool.plots import style
from treeschool.plots.trees import draw_tree
from treeschool.tree import Node

Predict = Callable[[Node, np.ndarray], np.ndarray]
Rows = tuple[np.ndarray, np.ndarray]

DIRECTIONS = ("east (m)", "north (m)")
FATES = ("wilts", "thrives")
ROW_COLOURS = {"training": style.BLUE, "validation": style.RED, "test": style.GREEN}


def fields(predict: Predict, trees: Mapping[str, Node], rows: Rows, *, title: str) -> None:
    """Draw each tree's decision regions, with the rows and the true patch on top."""
    columns = len(trees) if len(trees) < 4 else 3
    lines = -(-len(trees) // columns)
    size = (3.0 * columns + 2.0, 3.4 * lines + 1.2)
    fig, _ = style.figure(lines, columns, size=size, title=title)
    for ax, (name, tree) in zip(fig.axes, trees.items(), strict=True):
        _field(ax, predict, tree, rows, name)
    fig.legend(*fig.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    style.show(fig)


def _field(ax: Axes, predict: Predict, tree: Node, rows: Rows, name: str) -> None:
    style.decision_regions(
        ax, partial(predict, tree), *rows, feature_names=DIRECTIONS, class_names=FATES, size=26
    )
    ax.add_patch(Polygon(PATCH_CORNERS, fill=False, ls="--", color=style.INK, label="good soil"))
    ax.set_title(f"{name}: {_leaves(tree.n_leaves)}")


def _leaves(count: int) -> str:
    return f"{count} {'leaf' if count == 1 else 'leaves'}"


def side_by_side(
    tree: Node,
    prunings: Mapping[str, Node],
    feature_names: Sequence[str],
    class_names: Sequence[str],
    *,
    title: str,
) -> None:
    """Draw several prunings of one small tree, with the removed nodes in grey."""
    fig, axes = style.figure(1, len(prunings), size=(11, 4.0), title=title)
    for ax, (name, pruned) in zip(axes, prunings.items(), strict=True):
        draw_tree(tree, feature_names, class_names, title=name, pruned=pruned, ax=ax)
    style.show(fig)


def pessimistic_errors(figures: Mapping[str, tuple[float, float, float, float]]) -> None:
    """Draw the terms of pessimistic pruning for each split, as a stacked bar and a mark.

    Each value of `figures` is (E, L / 2, standard error, e + ½).
    """
    fig, ax = style.figure(size=(7.5, 3.6))
    *parts, as_leaf = np.array(list(figures.values())).T
    labels = ("subtree's errors, E", "half an error a leaf", "one standard error")
    start = np.zeros(len(figures))
    for part, label, colour in zip(
        parts, labels, (style.BLUE, style.SKY, style.LIGHT_GREY), strict=True
    ):
        ax.barh(list(figures), part, left=start, height=0.55, color=colour, label=label)
        start += part
    ax.scatter(as_leaf, list(figures), 500, style.RED, marker="|", lw=3, label="as a leaf, e + ½")
    ax.invert_yaxis()
    ax.set(title="A subtree stays if its bar ends before the mark")
    ax.set(xlabel="errors", ylabel="question")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(loc="lower right", markerscale=0.6)
    style.show(fig)


def imaginary_rows(leaves: Sequence[Sequence[int]], class_names: Sequence[str]) -> None:
    """Draw each leaf's real rows as solid marks, then one hollow mark for each class."""
    fig, ax = style.figure(size=(7.5, 2.7))
    for line, counts in enumerate(leaves):
        for label, name in enumerate(class_names):
            look = {"marker": style.class_marker(label), "color": style.class_colour(label)}
            places = sum(counts[:label]) + 1 + np.arange(counts[label])
            real = name if len(places) and not line else "_"
            added = "_" if line else f"{name}, imaginary"
            ax.plot(places, [line] * len(places), ls="", ms=13, label=real, **look)
            ax.plot(sum(counts) + 1 + label, line, ls="", ms=12, mfc="white", label=added, **look)
    ax.set_yticks(range(len(leaves)), [str(list(counts)) for counts in leaves])
    ax.set(ylim=(len(leaves) - 0.4, -0.6), xlabel="rows", ylabel="a leaf's counts")
    ax.set_title("Two imaginary rows change a small leaf far more than a large one")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    fig.legend(loc="outside lower center", ncols=4, markerscale=0.7)
    style.show(fig)


def evidence(g_values: Mapping[str, float], critical_value: float) -> None:
    fig, ax = style.figure(size=(6.4, 3.0))
    colours = [style.BLUE if g >= critical_value else style.GREY for g in g_values.values()]
    bars = ax.barh(list(g_values), list(g_values.values()), height=0.55, color=colours)
    ax.bar_label(bars, fmt="%.2f", padding=-36, color="white")
    ax.axvline(critical_value, color=style.RED, ls="--", zorder=0, label="critical value")
    ax.invert_yaxis()
    ax.set(title="How strong is each question's evidence?", xlabel="G", ylabel="question")
    ax.legend(loc="lower right")
    style.show(fig)


def size_and_error(
    settings: Sequence[float],
    trees: Sequence[Node],
    errors: Mapping[str, Sequence[float]],
    *,
    name: str,
) -> None:
    """Plot the trees' sizes and error rates against a pruning method's hyperparameter."""
    fig, (left, right) = style.figure(1, 2, size=(9.5, 3.6), title=f"The effect of {name}")
    left.plot(settings, [tree.n_leaves for tree in trees], "o-", color=style.INK, ms=4)
    left.set(xlabel=name, ylabel="leaves", ylim=(0, None))
    _error_curves(right, settings, errors, name)
    style.show(fig)


def _error_curves(
    ax: Axes, places: Sequence[float], errors: Mapping[str, Sequence[float]], xlabel: str
) -> None:
    for index, (rows, rates) in enumerate(errors.items()):
        marker = style.class_marker(index)
        ax.plot(places, rates, marker=marker, ms=4, color=ROW_COLOURS[rows], label=f"{rows} rows")
    ax.set(xlabel=xlabel, ylabel="error rate", ylim=(0, None))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend()


def cost_lines(errors_by_leaves: Mapping[int, int], n_rows: int) -> None:
    """Plot each tree's cost against α, the penalty for a leaf, and highlight the lowest cost."""
    fig, ax = style.figure(size=(7.0, 4.0))
    alphas = np.linspace(0, 0.06, 2401)
    costs = {size: errors / n_rows + alphas * size for size, errors in errors_by_leaves.items()}
    least = np.min(list(costs.values()), axis=0)
    ax.plot(alphas, least, lw=9, color=style.LIGHT_GREY, label="least cost")
    for (size, cost), dashes in zip(costs.items(), ("-", "--", "-.", ":"), strict=True):
        ax.plot(alphas, cost, dashes, label=f"{_leaves(size)}, {errors_by_leaves[size]} errors")
    cheapest = np.argmin(list(costs.values()), axis=0)
    changes = np.flatnonzero(np.diff(cheapest))
    ax.plot(
        alphas[changes], least[changes], "o", color=style.INK, label="the cheapest tree changes"
    )
    ax.set(title="As the price of a leaf rises, a smaller tree becomes the cheapest")
    ax.set(xlabel="α, the price of a leaf", ylabel="error rate + α × leaves")
    ax.legend(loc="lower right")
    style.show(fig)


def path_step(
    predict: Predict,
    alphas: Sequence[float],
    trees: Sequence[Node],
    errors: Mapping[str, Sequence[float]],
    rows: Rows,
    step: int,
) -> None:
    """Draw one tree of the cost-complexity path, beside its place on the error curves."""
    title = f"Step {step} of the path, reached at α = {alphas[step]:.4f}"
    fig, (left, right) = style.figure(1, 2, size=(9.5, 4.0), title=title, width_ratios=(2, 3))
    _field(left, predict, trees[step], rows, "This tree")
    right.axvline(trees[step].n_leaves, color=style.LIGHT_GREY, lw=8, label="this tree")
    _error_curves(right, [tree.n_leaves for tree in trees], errors, "leaves")
    right.set_title("Every tree on the path")
    style.show(fig)


def frontier(
    errors: Callable[[Node], int], optimal: Mapping[int, Node], others: Mapping[str, Node]
) -> None:
    """Plot the fewest training errors at each tree size, and mark the other prunings."""
    fig, ax = style.figure(size=(8.0, 4.4))
    sizes = sorted(optimal)
    least = [errors(optimal[size]) for size in sizes]
    ax.fill_between(sizes, least, color=style.tint(style.GREY, 0.15), label="no pruning gets here")
    ax.plot(sizes, least, ".-", color=style.INK, label="optimal pruning")
    # Methods that reach one point share a label.
    names_at: dict[tuple[int, int], list[str]] = {}
    for name, tree in others.items():
        names_at.setdefault((tree.n_leaves, errors(tree)), []).append(name)
    pointer = {"arrowstyle": "-", "color": style.RED, "relpos": (0, 0), "shrinkB": 5}
    for place, (point, names) in enumerate(sorted(names_at.items())):
        ax.plot(*point, "o", ms=10, mfc="none", mew=2, color=style.RED)
        # Each label is lower than the last, so that near neighbours do not collide.
        offset = (30, 14 * (len(names_at) - place))
        ax.annotate(", ".join(names), point, offset, textcoords="offset points", arrowprops=pointer)
    ax.set(title="Size against error", xlabel="leaves", ylabel="training errors")
    ax.set_ylim(0, 1.15 * max(least))
    ax.legend()
    style.show(fig)


def many_fields(errors: Mapping[str, Sequence[float]]) -> None:
    """Plot each method's test error rate on every sampled field, with its mean."""
    fig, ax = style.figure(size=(8.0, 4.2))
    for line, rates in enumerate(errors.values()):
        spread = line + np.linspace(-0.2, 0.2, len(rates))
        ax.scatter(rates, spread, 16, style.SKY, label="_" if line else "one field")
        ax.scatter(np.mean(rates), line, 300, style.INK, marker="|", label="_" if line else "mean")
    ax.axvline(NOISE, color=style.GREY, ls="--", label="the noise")
    names = [f"{name}, {np.mean(rates):.1%}" for name, rates in errors.items()]
    ax.set_yticks(range(len(errors)), names)
    ax.invert_yaxis()
    ax.set(
        title="The same comparison on many fields", xlabel="test error rate", ylabel="method, mean"
    )
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    fig.legend(loc="outside lower center", ncols=3, markerscale=0.8)
    style.show(fig)


def optimism(reported: Sequence[float], true: Sequence[float]) -> None:
    """Plot the error rates on the rows that chose each pruning, and on unseen rows."""
    fig, ax = style.figure(size=(7.5, 3.8))
    bins = np.arange(-0.0125, max(*reported, *true) + 0.025, 0.025).tolist()
    ax.hist(reported, bins, color=style.ORANGE, alpha=0.7, label="on the rows that chose the cuts")
    ax.hist(true, bins, histtype="step", lw=2, color=style.BLUE, label="on fresh rows")
    ax.axvline(NOISE, color=style.INK, ls="--", label="the noise")
    ax.set(
        title="Rows that choose a tree make it look better than it is",
        xlabel="error rate",
        ylabel="prunings",
    )
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    fig.legend(loc="outside lower center", ncols=3)
    style.show(fig)


def two_paths(paths: Mapping[str, Sequence[tuple[int, float]]]) -> None:
    """Plot (leaves, validation error rate) for each tree on two cost-complexity paths."""
    fig, ax = style.figure(size=(7.5, 3.8))
    for (name, points), look in zip(paths.items(), ("o-", "s--"), strict=True):
        ax.plot(*zip(*points, strict=True), look, ms=4, label=name)
    ax.set(title="Two cost-complexity paths on the census rows", xscale="log")
    ax.set(xlabel="leaves (log scale)", ylabel="validation error rate")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.yaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5]))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend()
    style.show(fig)
