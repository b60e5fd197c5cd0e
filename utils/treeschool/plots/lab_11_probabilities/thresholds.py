"""Figures of thresholds: one of them, the curves through all of them, and what each costs."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from treeschool.plots.style import (
    BLUE,
    GREY,
    INK,
    LIGHT_GREY,
    ORANGE,
    figure,
    scatter_classes,
    show,
    tint,
)

CLASS_NAMES = ("not late", "late")
LINE_STYLES = ("-", "--", "-.")

Counts = tuple[ArrayLike, ArrayLike, ArrayLike]


def flagged_rows(y: np.ndarray, scores: np.ndarray, threshold: float) -> None:
    """Draw rows by score and label, and name the four parts into which a threshold cuts them."""
    fig, ax = figure(size=(7.5, 2.9))
    ax.axvspan(threshold, 1, color=tint(GREY, 0.15))
    ax.axvline(threshold, color=INK, linestyle="--")
    scatter_classes(ax, np.column_stack([scores, y]), y, CLASS_NAMES, size=130)
    parts = [("true negatives", "false positives"), ("false negatives", "true positives")]
    for label, (unflagged, flagged) in enumerate(parts):
        ax.text(threshold / 2, label + 0.25, unflagged, ha="center")
        ax.text((1 + threshold) / 2, label + 0.25, flagged, ha="center")
    ax.set(title=f"Flights with a score of {threshold:g} or more are flagged")
    ax.set(xlabel="score", ylabel="label", xlim=(0, 1), ylim=(-0.35, 1.55))
    ax.set_yticks([0, 1], [f"{label}: {name}" for label, name in enumerate(CLASS_NAMES)])
    show(fig)


def roc_steps(thresholds: ArrayLike, fpr: ArrayLike, tpr: ArrayLike) -> None:
    """Draw a small ROC curve with its area shaded, and the threshold beside each point."""
    fig, ax = figure(size=(5.2, 4.2))
    across, up = np.asarray(fpr), np.asarray(tpr)
    ax.fill_between(across, up, color=tint(BLUE))
    ax.plot(across, up, "o-", clip_on=False)
    _name_points(ax, thresholds, across, up)
    _roc_axes(ax, "The ROC curve, with each point's threshold")
    ax.set(xlim=(-0.1, 1.05), ylim=(0, 1.1))
    show(fig)


def precision_steps(thresholds: ArrayLike, recall: ArrayLike, precision: ArrayLike) -> None:
    """Draw a small precision-recall curve, and the rectangles that average precision adds up."""
    fig, ax = figure(size=(5.6, 3.8))
    across, up = np.asarray(recall), np.asarray(precision)
    widths = np.diff(across, prepend=0)
    ax.bar(across, up, -widths, align="edge", color=tint(BLUE), edgecolor="white")
    ax.plot(across, up, "o")
    _name_points(ax, thresholds, across, up)
    ax.set(title="Precision and recall, with each point's threshold")
    ax.set(xlabel="recall", ylabel="precision", xlim=(0, 1.1), ylim=(0, 1.1))
    show(fig)


def curves(
    rocs: Mapping[str, tuple[ArrayLike, ArrayLike, float]], counts: Mapping[str, Counts]
) -> None:
    """Draw each named model's ROC curve, and beside it the precision at each recall."""
    fig, (left, right) = figure(1, 2, size=(9.5, 4.1), title="Two views of the same scores")
    for (name, (fpr, tpr, _)), style in zip(rocs.items(), LINE_STYLES, strict=False):
        _, tp, fp = (np.asarray(values)[1:] for values in counts[name])
        left.plot(fpr, tpr, style, label=name)
        right.plot(tp / tp[-1], tp / (tp + fp), style, drawstyle="steps-pre")
    _roc_axes(left, "ROC curve")
    left.legend(loc="lower right", frameon=False)
    right.axhline(tp[-1] / (tp[-1] + fp[-1]), color=GREY, linestyle=":")
    right.set(title="precision-recall curve", xlabel="recall", ylabel="precision", ylim=(0, 1.02))
    show(fig)


def cost_curve(
    cost_at: Callable[[float], float], best: tuple[float, float], *, formula: float, title: str
) -> None:
    """Plot the cost of each threshold, with the best (threshold, cost) and the formula's choice."""
    fig, ax = figure(size=(7, 3.8))
    threshold, cost = best
    # An infinite threshold flags the same rows as a threshold of 1.
    shown = min(threshold, 1.0)
    grid = np.union1d(np.geomspace(0.005, 1, 200), [shown])
    ax.plot(grid, [cost_at(each) for each in grid])
    ax.plot(shown, cost, "o", color=ORANGE, markersize=9, label=f"cheapest: {threshold:.3f}")
    ax.axvline(formula, color=INK, linestyle="--", label=f"the formula: {formula:.3f}")
    ax.set(title=title, xscale="log", xlabel="threshold (logarithmic scale)")
    ax.set(ylabel="total cost on the validation rows", ylim=(0, None))
    ticks = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]
    ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.grid(color=LIGHT_GREY)
    fig.legend(loc="outside lower center", ncols=2, frameon=False)
    show(fig)


def _roc_axes(ax: Axes, title: str) -> None:
    ax.plot([0, 1], [0, 1], ":", color=GREY, label="random scores")
    ax.set(title=title, xlabel="false positive rate", ylabel="true positive rate (recall)")


def _name_points(ax: Axes, thresholds: ArrayLike, across: np.ndarray, up: np.ndarray) -> None:
    for threshold, point in zip(np.asarray(thresholds), zip(across, up, strict=True), strict=True):
        ax.annotate(f"{threshold:g}", point, (6, 3), textcoords="offset points")
