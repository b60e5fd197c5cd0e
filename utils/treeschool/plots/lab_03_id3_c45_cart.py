"""Lab 03's figures. Every entropy, ratio and impurity comes from the student's functions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch
from numpy.typing import ArrayLike

from treeschool.plots import style
from treeschool.plots.lab_02_growing_trees import side_by_side
from treeschool.plots.style import GREEN, GREY, INK, LIGHT_GREY, PURPLE, figure, show

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = [
    "branches",
    "cart_split",
    "errors_by_min_rows",
    "impurity_curves",
    "nodes",
    "pairs",
    "raffle",
    "remaining_entropy",
    "scores",
    "side_by_side",
]

Impurity = Callable[[np.ndarray], float]
Scores = Mapping[str, float]


def nodes(labels: Mapping[str, Sequence[int]], class_names: Sequence[str], *, title: str) -> None:
    """Draw small nodes in a row, each under its caption."""
    fig, axes = figure(1, len(labels), size=(9, 1.9), title=title)
    for ax, (caption, y) in zip(axes, labels.items(), strict=True):
        _node(ax, np.array(y), (0, 0))
        _bare(ax, (-3, 3), (-0.8, 0.8), caption)
    _legend(fig, class_names)
    show(fig)


def branches(features: DataFrame, y: np.ndarray, class_names: Sequence[str], *, title: str) -> None:
    """Draw a node above one child for each category, for each feature, with row numbers."""
    fig, axes = figure(-(-features.shape[1] // 2), 2, size=(9, 5.4), title=title)
    for ax, (name, x) in zip(axes.flat, features.items(), strict=False):
        _node(ax, y, (0, 0), range(len(y)))
        children = {category: np.flatnonzero(x == category) for category in np.unique(x)}
        widths = np.array([len(rows) + 1.4 for rows in children.values()])
        centres = widths.cumsum() - widths / 2 - widths.sum() / 2
        for centre, (category, rows) in zip(centres, children.items(), strict=True):
            _node(ax, y[rows], (centre, -2.6), rows.tolist())
            arrow = {"arrowstyle": "->", "color": GREY}
            ax.annotate("", (centre, -1.95), (centre / 3, -0.65), arrowprops=arrow)
            ax.text(centre, -3.5, category, ha="center", va="top")
        _bare(ax, (-5.5, 5.5), (-4.7, 0.8), f"{name}?")
    _legend(fig, class_names)
    show(fig)


def remaining_entropy(
    entropy: Impurity, x: np.ndarray, y: np.ndarray, class_names: Sequence[str], *, title: str
) -> None:
    """Plot the class shares within each category, and beside them each category's entropy."""
    fig, (left, right) = figure(1, 2, size=(10, 3.9), title=title)
    categories, sizes = np.unique(x, return_counts=True)
    centres = _mosaic(left, x, y)
    heights = [abs(entropy(y[x == category])) for category in categories]
    right.bar(0, entropy(y), len(y), align="edge", color=style.tint(PURPLE, 0.45))
    blocks = right.bar(centres, heights, sizes, color=LIGHT_GREY, ec=INK)
    right.bar_label(blocks, [f"{bits:.3f}" for bits in heights], padding=2)
    right.set(ylabel="entropy (bits)", xlim=(0, len(y)))
    right.set_title(f"Entropy: {entropy(y):.3f} before the split", fontsize=11)
    left.set_title("The classes in each child", fontsize=11)
    for ax in (left, right):
        ax.set_xticks(centres, [f"{name}\n{n}" for name, n in zip(categories, sizes, strict=True)])
        ax.set_xlabel("children, each as wide as its rows")
    _legend(fig, class_names)
    show(fig)


def scores(panels: Mapping[str, Scores], *, title: str) -> None:
    """Draw a bar chart for each way of scoring the features, with the highest bar in colour."""
    n_bars = max(map(len, panels.values()))
    size = (max(4.4 * len(panels), 6.5), 1.4 + 0.3 * n_bars)
    fig, axes = figure(1, len(panels), size=size, title=title, squeeze=False)
    for ax, (name, values) in zip(axes[0], panels.items(), strict=True):
        _bars(ax, values, name)
    show(fig)


def raffle(
    tickets: np.ndarray, y: np.ndarray, class_names: Sequence[str], panels: Mapping[str, Scores]
) -> None:
    """Draw the children of a split on a meaningless column, beside two panels of scores."""
    title = f"A raffle with {len(np.unique(tickets))} different tickets"
    fig, axes = figure(1, 3, size=(10.5, 3.3), title=title, width_ratios=(5, 2, 2))
    _mosaic(axes[0], tickets, y)
    axes[0].set_xlabel("rows, grouped by ticket")
    for ax, (name, values) in zip(axes[1:], panels.items(), strict=True):
        _bars(ax, values, name)
        ax.set_xlim(0, 1.4 * np.log2(len(class_names)))
    _legend(fig, class_names)
    show(fig)


def pairs(labels: Sequence[int], class_names: Sequence[str]) -> None:
    """Draw every ordered pair of draws from a node, shaded where the two labels differ."""
    y = np.array(labels)
    differ = y[:, None] != y
    fig, ax = figure(size=(5.6, 3.9))
    colours = ListedColormap(["white", style.tint(PURPLE, 0.5)])
    ax.pcolormesh(differ.astype(int), cmap=colours, edgecolors=LIGHT_GREY)
    for row, column in np.ndindex(differ.shape):
        word = "differ" if differ[row, column] else "same"
        ax.text(column + 0.5, row + 0.5, word, ha="center", va="center")
    ticks, names = np.arange(len(y)) + 0.5, [class_names[label] for label in y]
    ax.set_xticks(ticks, names)
    ax.set_yticks(ticks, names)
    ax.invert_yaxis()
    ax.set(title="Every way to draw twice", xlabel="second draw", ylabel="first draw")
    show(fig)


def impurity_curves(entropy: Impurity, gini: Impurity) -> None:
    fig, ax = figure(size=(7.6, 3.8), title="Three measures of a node with two classes")
    shares = np.linspace(0, 1, 101)
    labels = [np.repeat([1, 0], [ones, 100 - ones]) for ones in range(101)]
    entropies = np.array([entropy(y) for y in labels])
    ax.plot(shares, entropies, color=INK, label="entropy")
    ax.plot(shares, entropies / 2, color=INK, ls=":", label="entropy, halved")
    ax.plot(shares, [gini(y) for y in labels], color=PURPLE, lw=2.5, label="Gini")
    ax.plot(shares, np.minimum(shares, 1 - shares), color=GREEN, ls="--", label="error as a leaf")
    ax.set(xlabel="p, the share of the labels that are 1", ylabel="impurity")
    ax.set(xlim=(0, 1), ylim=(0, 1.05))
    fig.legend(loc="outside right center", frameon=False)
    show(fig)


def cart_split(
    table: DataFrame, y: np.ndarray, split: Sequence[Any], class_names: Sequence[str], *, up: str
) -> None:
    """Plot the rows by the split's numeric feature and the feature `up`, with the threshold."""
    feature, threshold, impurity = split
    across = table.columns[feature]
    fig, ax = figure(size=(7, 4.2))
    style.scatter_classes(ax, table[[across, up]], y, class_names)
    ax.axvline(threshold, color=INK, ls="--")
    ax.set(xlabel=across, ylabel=up)
    ax.set_title(f"{across} ≤ {threshold:g} leaves a Gini of {impurity:.3f}")
    fig.legend(loc="outside lower center", ncols=len(class_names), frameon=False)
    show(fig)


def errors_by_min_rows(
    limits: Sequence[int], errors: Mapping[str, ArrayLike], *, baseline: float
) -> None:
    """Plot three learners' error rates against `min_rows`, and the error of a single leaf.

    Each learner's table has a row for each draw of the data, and a column for each limit. The
    curve is the mean of the draws.
    """
    fig, ax = figure(size=(8, 3.9), title="Three learners on noisy rows")
    looks = [(GREEN, "o-"), (PURPLE, "s--"), (INK, "^-.")]
    for (name, shares), (colour, line) in zip(errors.items(), looks, strict=True):
        means = np.asarray(shares).mean(axis=0)
        ax.semilogx(limits, 100 * means, line, color=colour, label=name)
    ax.axhline(100 * baseline, color=GREY, ls=":", label="a single leaf")
    ax.set_xticks(limits, [str(limit) for limit in limits])
    ax.minorticks_off()
    ax.set(xlabel="min_rows (further right, the tree stops earlier)", ylabel="validation error (%)")
    ax.grid(axis="y", color=LIGHT_GREY)
    fig.legend(loc="outside right center", frameon=False)
    show(fig)


def _bars(ax: Axes, values: Scores, xlabel: str) -> None:
    # Rounded so that tied scores look tied, and no zero has a minus sign.
    lengths = np.abs(np.round(list(values.values()), 9))
    colours = [PURPLE if length == lengths.max() else LIGHT_GREY for length in lengths]
    ax.bar_label(ax.barh(list(values), lengths, color=colours), fmt="%.3f", padding=3)
    ax.invert_yaxis()
    ax.margins(x=0.22)
    ax.set_xlabel(xlabel)


def _mosaic(ax: Axes, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Draw a bar for each category, stacked by class, and return the bars' centres.

    A bar's width is its number of rows.
    """
    _, branch, sizes = np.unique(x, return_inverse=True, return_counts=True)
    edges = np.concatenate([[0], sizes.cumsum()])
    for label in np.unique(y)[::-1]:
        top = np.bincount(branch, weights=y <= label) / sizes
        ax.stairs(top, edges, fill=True, color=style.tint(style.class_colour(label), 0.7))
    ax.vlines(edges[1:-1], 0, 1, color="white", lw=min(2, 30 / len(sizes)))
    ax.set(xlim=(0, len(y)), ylim=(0, 1), ylabel="share of the child's rows")
    return edges[:-1] + sizes / 2


def _node(ax: Axes, y: np.ndarray, centre: tuple[float, float], rows: Sequence[int] = ()) -> None:
    corner = (centre[0] - len(y) / 2, centre[1] - 0.5)
    ax.add_patch(FancyBboxPatch(corner, len(y), 1, "round,pad=0.15", fc="white", ec=GREY))
    places = corner[0] + 0.5 + np.arange(len(y))
    for place, label in zip(places, y, strict=True):
        ax.plot(place, centre[1], markersize=16, **_marker(label))
    for place, row in zip(places, rows, strict=False):
        ax.text(place, centre[1], str(row), ha="center", va="center_baseline", fontsize=9)


def _marker(label: int) -> dict[str, Any]:
    colour = style.class_colour(label)
    fill = style.tint(colour, 0.55)
    return {"marker": style.class_marker(label), "mfc": fill, "mec": colour, "ls": ""}


def _legend(fig: Figure, class_names: Sequence[str]) -> None:
    keys = [
        Line2D([], [], markersize=10, label=f"{name} (class {label})", **_marker(label))
        for label, name in enumerate(class_names)
    ]
    fig.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)


def _bare(ax: Axes, xlim: tuple[float, float], ylim: tuple[float, float], title: str) -> None:
    ax.set(xlim=xlim, ylim=ylim, aspect="equal")
    ax.set_title(title, fontsize=11)
    ax.set_axis_off()
