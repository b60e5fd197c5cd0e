"""Figures of probabilities: how they are spread, whether they are right, and their repair."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from treeschool.plots.lab_11_probabilities.thresholds import CLASS_NAMES, LINE_STYLES
from treeschool.plots.style import BLUE, GREY, INK, figure, scatter_classes, show

Curve = tuple[ArrayLike, ArrayLike]


def histograms(models: Mapping[str, np.ndarray], share_of_ones: float) -> None:
    """Draw each named model's probabilities, and mark the true share of ones."""
    title = "What a class weight does to the probabilities"
    fig, axes = figure(1, len(models), size=(9, 3.3), title=title, sharex=True, squeeze=False)
    for ax, (name, probabilities) in zip(axes[0], models.items(), strict=True):
        ax.hist(probabilities, np.linspace(0, 1, 51), color=BLUE)
        ax.axvline(share_of_ones, color=INK, linestyle="--", label="true share of late flights")
        ax.set(title=f"{name}: mean {probabilities.mean():.3f}")
        ax.set(xlabel="predicted probability", ylabel="test rows")
    axes[0, 0].legend(frameon=False)
    show(fig)


def reliability(panels: Mapping[str, Mapping[str, Curve]], *, title: str) -> None:
    """Draw a panel for each group of named curves. A curve is (observed, predicted)."""
    size = (max(5.0, 3.6 * len(panels)), 4.0)
    fig, axes = figure(1, len(panels), size=size, title=title, squeeze=False)
    for ax, (heading, curves) in zip(axes[0], panels.items(), strict=True):
        top = 1.08 * max(np.max(values) for curve in curves.values() for values in curve)
        for (name, curve), marker, style in zip(curves.items(), "os^", LINE_STYLES, strict=False):
            observed, predicted = curve
            ax.plot(predicted, observed, marker + style, label=name, clip_on=False)
        ax.plot([0, top], [0, top], ":", color=GREY, label="calibrated")
        ax.set(title=heading, xlim=(0, top), ylim=(0, top))
        ax.set(xlabel="mean predicted probability", ylabel="observed share of late flights")
        ax.legend(loc="upper left", frameon=False)
    show(fig)


def pooled(y: np.ndarray, scores: np.ndarray, distinct: ArrayLike, values: ArrayLike) -> None:
    """Draw labelled rows by their scores, and the isotonic fit to them."""
    fig, ax = figure(size=(7, 3.3))
    scatter_classes(ax, np.column_stack([scores, y]), y, CLASS_NAMES, size=130)
    ax.plot(distinct, values, ".-", color=INK, label="isotonic fit")
    ax.set(title="The closest fit that never falls", xlim=(0, 1), ylim=(-0.1, 1.1))
    ax.set(xlabel="score", ylabel="label, and fitted probability")
    fig.legend(loc="outside lower center", ncols=3, frameon=False)
    show(fig)
