"""Figures that explain an idea before there is any code for it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from treeschool.plots.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    LIGHT_GREY,
    ORANGE,
    PURPLE,
    class_colour,
    figure,
    show,
    tint,
)

Point = tuple[float, float]


def majority_of_voters() -> None:
    """Plot how often the majority of independent voters is right."""
    fig, ax = figure()
    sizes = range(1, 102, 2)
    for p, style in ((0.7, "-"), (0.6, "--"), (0.45, ":")):
        right = [
            sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n // 2 + 1, n + 1))
            for n in sizes
        ]
        ax.plot(sizes, right, style, linewidth=2, label=f"each is right {p:.0%} of the time")
    ax.set(
        title="A vote among voters whose mistakes are independent",
        xlabel="number of voters",
        ylabel="chance that the majority is right",
        ylim=(0, 1.03),
    )
    ax.legend(frameon=False, loc="center right", bbox_to_anchor=(1, 0.58))
    show(fig)


def ensemble_map() -> None:
    """Draw bagging, boosting and stacking, side by side."""
    fig, axes = figure(1, 3, size=(10.5, 3.6), title="Three ways to make one model out of many")
    bagging, boosting, stacking = axes
    places = (0.17, 0.5, 0.83)
    unlike = (("tree", BLUE), ("linear\nmodel", GREEN), ("nearest\nrows", PURPLE))
    for index, x in enumerate(places):
        _box(bagging, (x, 0.5), f"tree {index + 1}", BLUE)
        _box(boosting, (x, 0.5), f"tree {index + 1}", BLUE)
        _box(stacking, (x, 0.5), *unlike[index])
        for ax in axes:
            _arrow(ax, (0.35 + 0.3 * x, 0.82), (x, 0.6))
            _arrow(ax, (x, 0.4), (0.35 + 0.3 * x, 0.18))
    bagging.text(0.5, 0.72, "a random sample each", **_CENTRED, backgroundcolor="white")
    boosting.text(0.5, 0.72, "and the mistakes so far", **_CENTRED, backgroundcolor="white")
    for x in places[:2]:
        _arrow(boosting, (x + 0.1, 0.5), (x + 0.23, 0.5))
    titles = (
        "Bagging (this lab)\nhomogeneous, in parallel",
        "Boosting (labs 7 to 9)\nhomogeneous, in sequence",
        "Stacking (lab 10)\nheterogeneous",
    )
    ends = ("equal votes", "weighted sum", "a model that learns whom to trust")
    for ax, title, end in zip(axes, titles, ends, strict=True):
        _box(ax, (0.5, 0.9), "training rows", GREY)
        _box(ax, (0.5, 0.1), end, ORANGE)
        ax.set_title(title, fontsize=11)
        ax.set(xlim=(0, 1), ylim=(0, 1))
        ax.axis("off")
    show(fig)


def sample_counts(samples: Sequence[ArrayLike]) -> None:
    """Draw a table of how many times each sample drew each row."""
    n = np.size(samples[0])
    counts = np.array([np.bincount(np.asarray(sample), minlength=n) for sample in samples])
    fig, ax = figure(size=(6.4, 1.3 + 0.45 * len(samples)))
    colours = [[tint(BLUE, min(0.18 * c, 0.7)) for c in row] for row in counts]
    _grid(ax, np.where(counts > 0, counts.astype(str), ""), colours)
    ax.set(title="How often each row was drawn", xlabel="row of the table", ylabel="sample")
    show(fig)


def vote_table(predictions: ArrayLike, winners: Sequence[int]) -> None:
    """Draw the trees' predictions, with the result of each column's vote below."""
    cells = np.vstack([np.asarray(predictions), winners])
    fig, ax = figure(size=(5.2, 3.4))
    _grid(ax, cells, [[tint(class_colour(label), 0.45) for label in row] for row in cells])
    ax.axhline(len(cells) - 1.5, color=INK, linewidth=3)
    ax.set_yticks(range(len(cells)), [*map(str, range(len(cells) - 1)), "vote"])
    ax.set(title="Each column is one vote", xlabel="row of the table", ylabel="tree")
    show(fig)


def variance_floor() -> None:
    """Plot the variance of the mean of correlated trees against the number of trees."""
    fig, ax = figure()
    sizes = np.arange(1, 51)
    for rho, style in ((0.6, "-"), (0.3, "--"), (0.0, ":")):
        ax.plot(sizes, rho + (1 - rho) / sizes, style, linewidth=2, label=f"ρ = {rho:g}")
    ax.set(
        title="More trees cannot take the variance below ρσ²",
        xlabel="number of trees, B",
        ylabel="variance of the mean, in units of σ²",
        ylim=(0, 1.03),
    )
    ax.legend(frameon=False)
    show(fig)


def features_at_nodes() -> None:
    """Draw three nodes of one tree, each with its own random three of the nine features."""
    gains = [
        [0.40, 0.12, 0.25, 0.05, 0.18, 0.09, 0.21, 0.15, 0.03],
        [0.31, 0.16, 0.04, 0.11, 0.08, 0.20, 0.06, 0.13, 0.10],
        [0.27, 0.07, 0.10, 0.14, 0.05, 0.09, 0.12, 0.19, 0.02],
    ]
    drawn = [(2, 4, 8), (0, 3, 5), (1, 2, 7)]
    colours = [["white"] * 9 for _ in drawn]
    for node, features in enumerate(drawn):
        for feature in features:
            colours[node][feature] = tint(BLUE, 0.3)
    fig, ax = figure(size=(7.6, 2.7))
    _grid(ax, [[f"{gain:.2f}" for gain in row] for row in gains], colours)
    for node, features in enumerate(drawn):
        winner = max(features, key=gains[node].__getitem__)
        ax.add_patch(Rectangle((winner - 0.45, node - 0.43), 0.9, 0.86, fill=False, linewidth=2.5))
    ax.set_yticks(range(3), ["root", "left child", "right child"])
    ax.set(title="Made-up gains: drawn features are shaded, the winner framed", xlabel="feature")
    ax.set_ylabel("node")
    show(fig)


def shuffled_column() -> None:
    """Draw four rows before and after one column is shuffled, with a model that uses it."""
    fig, axes = figure(
        1, 2, size=(8.6, 2.9), title="The model says 'cat' when the weight is below 10"
    )
    labels = ["cat", "cat", "dog", "dog"]
    versions = (("As it is", [7, 8, 15, 18]), ("Weight shuffled", [15, 7, 8, 18]))
    for ax, (title, weights) in zip(axes, versions, strict=True):
        said = ["cat" if weight < 10 else "dog" for weight in weights]
        right = [guess == label for guess, label in zip(said, labels, strict=True)]
        marked = [f"{guess} {'✓' if ok else '✗'}" for guess, ok in zip(said, right, strict=True)]
        cells = list(zip(weights, ["yes", "no", "no", "yes"], labels, marked, strict=True))
        colours = [
            [tint(BLUE), "white", "white", "white" if ok else tint(ORANGE, 0.5)] for ok in right
        ]
        _grid(ax, cells, colours)
        ax.set_xticks(range(4), ["weight", "whiskers", "label", "model says"])
        ax.set(title=f"{title}: accuracy {np.mean(right):g}", ylabel="row")
    show(fig)


_CENTRED: dict[str, Any] = {"ha": "center", "va": "center", "color": INK}


def _box(ax: Axes, centre: Point, text: str, colour: str) -> None:
    frame = {"boxstyle": "round,pad=0.4", "facecolor": tint(colour), "edgecolor": colour}
    ax.text(*centre, text, bbox=frame, **_CENTRED)


def _arrow(ax: Axes, start: Point, end: Point) -> None:
    ax.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": GREY}, zorder=1)


def _grid(ax: Axes, cells: Any, colours: Sequence[Sequence[str]]) -> None:
    for row, line in enumerate(cells):
        for column, text in enumerate(line):
            corner = (column - 0.5, row - 0.5)
            fill = colours[row][column]
            ax.add_patch(Rectangle(corner, 1, 1, facecolor=fill, ec=LIGHT_GREY, clip_on=False))
            ax.text(column, row, str(text), **_CENTRED)
    height, width = len(cells), len(cells[0])
    ax.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5))
    ax.set(xticks=range(width), yticks=range(height))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
