"""Figures of one round: the loss as a parabola, a leaf's best weight, and the best split."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from treeschool.plots.style import BLUE, GREEN, GREY, INK, LIGHT_GREY, ORANGE, figure, show, tint

_LINE_STYLES = ("-", "--", ":")


def seedlings(weeks: np.ndarray, heights: np.ndarray, margin: float) -> None:
    fig, ax = figure(size=(6.4, 3.5))
    ax.axhline(margin, color=INK, label=f"the prediction so far: {margin:g} cm")
    ax.vlines(weeks, margin, heights, color=GREY, linestyle=":")
    ax.plot(weeks, heights, "o", color=GREEN, markersize=8, label="a seedling")
    ax.set(title="Six seedlings, before any tree", xlabel="age (weeks)", ylabel="height (cm)")
    ax.set_ylim(0, 12)
    ax.legend(loc="upper left", frameon=False)
    show(fig)


def parabolas(margins: Sequence[float]) -> None:
    """Plot the logistic loss for label 1, with its linear and quadratic approximations.

    There is one panel for each of the margins.
    """
    title = "Near the current margin, a parabola is close to the loss"
    fig, axes = figure(1, len(margins), size=(10, 3.7), title=title, sharey=True)
    grid = np.linspace(-4, 4, 200)
    for ax, margin in zip(axes, margins, strict=True):
        near = margin + np.array([-1e-3, 0, 1e-3])
        parabola = np.polyfit(near - margin, np.logaddexp(0, -near), 2)
        ax.plot(grid, np.logaddexp(0, -grid), color=INK, label="the logistic loss, for label 1")
        line, curve = np.polyval(parabola[1:], grid - margin), np.polyval(parabola, grid - margin)
        ax.plot(grid, line, ":", color=ORANGE, linewidth=2, label="slope alone")
        ax.plot(grid, curve, "--", color=BLUE, label="slope and curvature")
        ax.plot(margin, parabola[2], "o", color=INK)
        ax.set(title=f"at margin {_number(margin)}", xlabel="margin", ylim=(-1, 4))
    axes[0].set_ylabel("loss")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    show(fig)


def leaf_objectives(G: float, H: float, lambdas: Sequence[float]) -> None:
    fig, ax = figure()
    for reg_lambda, dashes in zip(lambdas, _LINE_STYLES, strict=False):
        line, (weight, _) = _draw_parabola(ax, G, H + reg_lambda, dashes)
        line.set_label(f"λ = {reg_lambda:g}: best w = {_number(weight)}")
    ax.set(title=f"One leaf's objective, for G = {G:g} and H = {H:g}", xlim=(-6.5, 3))
    ax.set(xlabel="the leaf's weight, w", ylabel="change in the objective", ylim=(-17, 8))
    ax.legend(frameon=False, loc="lower right")
    show(fig)


def split_objectives(leaves: Mapping[str, tuple[float, float]], reg_lambda: float) -> None:
    """Plot the objective of each named leaf, from its (G, H)."""
    title = f"One weight for all the rows, or one for each side (λ = {reg_lambda:g})"
    fig, axes = figure(1, len(leaves), size=(10, 3.4), title=title, sharey=True)
    for ax, (name, (G, H)) in zip(axes, leaves.items(), strict=True):
        _, bottom = _draw_parabola(ax, G, H + reg_lambda)
        words = f"lowest: {_number(bottom[1])}"
        ax.annotate(words, bottom, (0, -17), textcoords="offset points", ha="center")
        ax.set(title=f"{name}: G = {_number(G)}, H = {H:g}", xlabel="weight, w")
        ax.set(xlim=(-5.5, 5.5), ylim=(-14, 10))
    axes[0].set_ylabel("change in the objective")
    show(fig)


def _draw_parabola(
    ax: Axes, slope: float, curvature: float, dashes: str = "-"
) -> tuple[Line2D, tuple[float, float]]:
    """Draw a parabola through the origin. Return the line, and its lowest point on a grid."""
    w = np.linspace(-7, 7, 1401)
    objective = slope * w + curvature * w**2 / 2
    ax.axhline(0, color=LIGHT_GREY, zorder=0)
    [line] = ax.plot(w, objective, dashes)
    # Adding 0.0 turns -0.0 into 0.0.
    bottom = (w[objective.argmin()].round(2) + 0.0, objective.min().round(3) + 0.0)
    ax.plot(*bottom, "o", color=line.get_color())
    return line, bottom


def _number(value: float) -> str:
    return f"{value:g}".replace("-", "−")


def shrinkage(leaf_weight: Callable[..., np.ndarray], lambdas: Sequence[float]) -> None:
    """Plot the weight of leaves of 1 to 40 rows, where each row has g = -3 and h = 1."""
    fig, ax = figure(size=(6.4, 3.5))
    n_rows = np.arange(1.0, 41)
    for reg_lambda, dashes in zip(lambdas, _LINE_STYLES, strict=False):
        weights = leaf_weight(-3 * n_rows, n_rows, reg_lambda)
        ax.plot(n_rows, weights, dashes, linewidth=2, label=f"λ = {reg_lambda:g}")
    ax.set(title="λ shrinks the small leaves most", ylim=(0, 3.2))
    ax.set(xlabel="rows in the leaf, each predicted 3 cm too low", ylabel="leaf weight (cm)")
    ax.legend(frameon=False, loc="lower right")
    show(fig)


def threshold_gains(thresholds: Sequence[float], gains: Sequence[float], light: list[int]) -> None:
    """Draw each threshold's gain as a bar.

    `light` lists the positions of the thresholds that leave a child below min_child_weight.
    """
    fig, ax = figure(size=(6.4, 3.6))
    refused = np.isin(np.arange(len(gains)), light)
    kinds = [
        (~refused, BLUE, "", "allowed"),
        (refused, LIGHT_GREY, "//", "a child's H is too small"),
    ]
    for rows, colour, hatch, label in kinds:
        places, heights = np.asarray(thresholds)[rows], np.asarray(gains)[rows]
        bars = ax.bar(places, heights, 0.6, color=colour, hatch=hatch, ec=GREY, label=label)
        ax.bar_label(bars, fmt="%.1f", padding=2)
    ax.set(title="Five thresholds, with min_child_weight = 2", xticks=thresholds)
    ax.set(xlabel="threshold (weeks)", ylabel="gain", ylim=(0, 1.25 * max(gains)))
    ax.legend(frameon=False, loc="upper right")
    show(fig)


def gaps_at_either_end(x: np.ndarray, g: np.ndarray, threshold: float) -> None:
    """Draw a column's sorted rows with their g, with the missing rows at each end in turn."""
    title = "The same threshold, with the missing rows on either side"
    fig, axes = figure(2, 1, size=(8.5, 3.7), title=title)
    missing = np.isnan(x)
    low, high = np.nanmin(x), np.nanmax(x)
    steps = 1.0 + np.arange(missing.sum())
    reach = (low - len(steps) - 0.6, high + len(steps) + 0.6)
    for ax, side, ends in zip(axes, ("left", "right"), (low - steps, high + steps), strict=True):
        places = x.copy()
        places[missing] = ends
        for place, gradient, is_gap in zip(places, g, missing, strict=True):
            colour = ORANGE if gradient > 0 else BLUE
            shape = "s" if is_gap else "o"
            ax.plot(place, 0, shape, markersize=28, color=tint(colour, 0.4), mec=colour)
            ax.text(place, 0, f"{gradient:+g}".replace("-", "−"), ha="center", va="center")
        ax.axvline(threshold, color=INK, linestyle="--")
        ax.set_xticks(places, ["missing" if np.isnan(age) else f"{age:g}" for age in x])
        ax.set(xlim=reach, yticks=[], ylabel="each\nrow's g", title=f"missing rows go {side}")
        ax.spines["left"].set_visible(False)
    axes[-1].set_xlabel("age (weeks)")
    show(fig)
