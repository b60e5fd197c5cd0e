"""Figures of whole boosters: their fits, their trees' inputs, and agreement with XGBoost."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from treeschool.plots.style import BLUE, GREY, INK, ORANGE, figure, show
from treeschool.tree import Ensemble


def fits(
    predict_margin: Callable[[Ensemble, np.ndarray], np.ndarray],
    models: Mapping[str, Ensemble],
    X: np.ndarray,
    y: np.ndarray,
    *,
    title: str,
) -> None:
    """Plot each named model's fit to rows of one feature, with its number of splits."""
    size = (max(6.4, 3.5 * len(models)), 3.4)
    fig, axes = figure(1, len(models), size=size, title=title, sharey=True, squeeze=False)
    grid = np.linspace(X.min(), X.max(), 600)[:, None]
    for ax, (name, model) in zip(axes[0], models.items(), strict=True):
        splits = sum(tree.n_leaves - 1 for tree in model.trees)
        ax.plot(X[:, 0], y, "o", color=GREY, markersize=3.5, alpha=0.6)
        ax.plot(grid[:, 0], predict_margin(model, grid), color=BLUE)
        ax.set(title=f"{name}: {splits} split{'' if splits == 1 else 's'}", xlabel="x")
    axes[0, 0].set_ylabel("target (dots), margin (line)")
    show(fig)


def no_resampling(g: np.ndarray) -> None:
    """Draw rows resampled in proportion to their errors, beside what XGBoost's next tree gets."""
    fig, axes = figure(1, 3, size=(10, 3.2), title="What does the next tree get?")
    rows = np.arange(len(g))
    drawn = np.random.default_rng(5).multinomial(len(g), np.abs(g) / np.abs(g).sum())
    panels = [
        ("Resampling: a random draw", drawn, ORANGE, "copies of the row"),
        ("XGBoost: every row, once…", np.ones(len(g)), BLUE, "copies of the row"),
        ("…with its own gradient", g, BLUE, "g"),
    ]
    for ax, (title, heights, colour, quantity) in zip(axes, panels, strict=True):
        ax.bar(rows, heights, color=colour)
        ax.set(title=title, xlabel="row", ylabel=quantity, xticks=rows)
    for ax in axes[:2]:
        ax.set(yticks=range(drawn.max() + 1), ylim=(0, drawn.max() + 0.2))
    axes[2].axhline(0, color=INK, linewidth=0.8)
    show(fig)


def agreement(yours: np.ndarray, theirs: np.ndarray, *, title: str, unit: str) -> None:
    """Plot the student's and the library's margins for some rows, and all the differences."""
    fig, (some, every) = figure(1, 2, size=(10, 3.9), title=title, width_ratios=[3, 2])
    shown = 40
    some.plot(theirs[:shown], "o", color=ORANGE, markersize=10, mfc="none", mew=2, label="XGBoost")
    some.plot(yours[:shown], "o", color=BLUE, markersize=4, label="yours")
    some.set(title=f"the first {shown} test rows", xlabel="row", ylabel=f"margin ({unit})")
    some.margins(y=0.1)
    fig.legend(loc="outside lower left", ncols=2, frameon=False)
    differences = yours - theirs
    every.hist(differences, bins=30, color=BLUE)
    every.locator_params(axis="x", nbins=5)
    every.set(title=f"all {len(yours):,}: at most {np.abs(differences).max():.1e} apart")
    every.set(xlabel=f"yours − XGBoost's ({unit})", ylabel="rows")
    show(fig)


def distances(
    models: Mapping[str, np.ndarray], theirs: np.ndarray, *, title: str, unit: str
) -> None:
    """Draw how far each named model's margins are from the library's, on one logarithmic axis."""
    fig, ax = figure(size=(8.5, 3.6))
    edges = np.logspace(-10, 4, 57)
    for (name, margins), colour, hatch in zip(
        models.items(), (BLUE, ORANGE), ("", "//"), strict=True
    ):
        apart = np.abs(margins - theirs)
        most = np.format_float_positional(apart.max(), precision=2, fractional=False, trim="-")
        label = f"{name}: up to {most} away"
        ax.hist(
            apart.clip(edges[0], edges[-1]),
            edges,
            color=colour,
            hatch=hatch,
            alpha=0.75,
            label=label,
        )
    ax.set(xscale="log", xticks=edges[::8], xlim=(edges[0], edges[-1]), title=title)
    ax.set(xlabel=f"distance from XGBoost's margin ({unit})", ylabel="test rows")
    fig.legend(loc="outside lower center", ncols=2, frameon=False)
    show(fig)
