"""Drawings of lab 10's ideas."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from treeschool.plots.style import BLUE, GREEN, GREY, INK, LIGHT_GREY, ORANGE, figure, show, tint

Point = tuple[float, float]


def out_of_fold(folds: Sequence[tuple[np.ndarray, np.ndarray]]) -> None:
    """Draw a line of cells for each fit, and below them which fit predicts each row."""
    n_rows, result_line = sum(map(len, folds[0])), len(folds) + 0.5
    fig, ax = figure(size=(8, 3.2))

    def cell(row: int, line: float, colour: str, text: str = "") -> None:
        ax.add_patch(Rectangle((row - 0.46, line - 0.42), 0.92, 0.84, color=colour, linewidth=0))
        ax.text(row, line, text, ha="center", va="center", color=INK)

    for line, (training, validation) in enumerate(folds):
        for row in training:
            cell(row, line, LIGHT_GREY)
        for row, where in product(validation, (line, result_line)):
            cell(row, where, tint(ORANGE, 0.7), str(line + 1))
    names = [f"fit {number + 1}" for number in range(len(folds))]
    ax.set_yticks([*range(len(folds)), result_line], [*names, "out-of-fold\npredictions"])
    ax.set(xticks=range(n_rows), xlim=(-0.6, n_rows - 0.4), ylim=(result_line + 0.6, -0.6))
    ax.set(title="Every row is predicted once, by a fit that never saw it", xlabel="row")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    key = [Patch(color=LIGHT_GREY), Patch(color=tint(ORANGE, 0.7))]
    fig.legend(key, ["fitted on", "predicted"], loc="outside right center", frameon=False)
    show(fig)


def stack(names: Sequence[str]) -> None:
    """Draw the two passes of stacking, one above the other."""
    fig, axes = figure(2, 1, size=(9, 4.6))
    passes = [
        ("First, learn how to combine", "training\nrows", "out-of-fold\npredictions", "is fitted"),
        ("Then predict", "test\nrows", "predictions from\nall training rows", "predicts"),
    ]
    for ax, (title, rows, table, verb) in zip(axes, passes, strict=True):
        _box(ax, (0.3, 0), rows, GREY)
        for height, name in zip(np.linspace(1, -1, len(names)), names, strict=True):
            _box(ax, (2.2, height), name, BLUE)
            _arrow(ax, (0.75, 0.2 * height), (1.6, height))
            _arrow(ax, (2.8, height), (3.65, 0.3 * height))
        _box(ax, (4.5, 0), f"{table},\na column each", ORANGE)
        _arrow(ax, (5.35, 0), (6.0, 0))
        _box(ax, (6.75, 0), f"the meta-learner\n{verb}", GREEN)
        ax.set(xlim=(-0.3, 7.6), ylim=(-1.5, 1.5))
        ax.set_title(title, loc="left")
        ax.set_axis_off()
    fig.suptitle("A stack", fontsize=13)
    show(fig)


def network() -> None:
    """Draw a small network with one hidden layer."""
    fig, ax = figure(size=(6.4, 3.2))
    layers = [
        ("features", 4, GREY),
        ("hidden units", 6, BLUE),
        ("a score for each class", 2, GREEN),
    ]
    heights = [np.arange(size) - (size - 1) / 2 for _, size, _ in layers]
    for x, pair in enumerate(pairwise(heights)):
        for ends in product(*pair):
            ax.plot([x, x + 1], ends, color=LIGHT_GREY, linewidth=1, zorder=0)
    for x, (name, size, colour) in enumerate(layers):
        ax.scatter([x] * size, heights[x], s=300, color=tint(colour, 0.5), edgecolors=colour)
        ax.text(x, -3.5, name, ha="center", color=INK)
    ax.set(title="A neural network: each line is a weight to learn")
    ax.set(xlim=(-0.4, 2.5), ylim=(-3.8, 3))
    ax.set_axis_off()
    show(fig)


def _box(ax: Axes, centre: Point, text: str, colour: str) -> None:
    frame = {"boxstyle": "round,pad=0.45", "facecolor": tint(colour), "edgecolor": colour}
    ax.text(*centre, text, ha="center", va="center", color=INK, bbox=frame)


def _arrow(ax: Axes, start: Point, end: Point) -> None:
    ax.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": GREY})
