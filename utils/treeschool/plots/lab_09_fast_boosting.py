"""Lab 09's figures. Bins, histograms, splits and times all come from the lesson."""

from __future__ import annotations

import cProfile
import pstats
import time
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from treeschool.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, PURPLE, figure, show
from treeschool.tree import Node


def profile(work: Callable[[], object], functions: Sequence[str], title: str) -> None:
    """Run `work` under cProfile, and draw the processor time inside each named function."""
    with cProfile.Profile(time.process_time) as profiler:
        work()
    report = pstats.Stats(profiler).get_stats_profile()
    seen = report.func_profiles
    seconds = [report.total_tt, *(seen[name].cumtime if name in seen else 0 for name in functions)]
    whole = max(report.total_tt, 1e-3)
    fig, ax = figure(size=(8, 1.3 + 0.42 * len(seconds)))
    bars = ax.barh(["everything", *functions], seconds, color=[GREY] + [BLUE] * len(functions))
    ax.bar_label(bars, [f"{part:.2f} s, {part / whole:.0%}" for part in seconds], padding=4)
    ax.invert_yaxis()
    ax.set(title=title, xlabel="processor seconds", ylabel="function", xlim=(0, 1.25 * whole))
    show(fig)


def cut_values(x: ArrayLike, ways: Mapping[str, ArrayLike], name: str) -> None:
    """Draw a few values as dots on a line, once for each way of binning them."""
    values = np.sort(np.asarray(x, dtype=float))
    values = values[~np.isnan(values)]
    repeats = [np.sum(values[:index] == value) for index, value in enumerate(values)]
    size = (8, 0.8 + 1.3 * len(ways))
    fig, axes = figure(len(ways), size=size, title="Where should the cuts go?", sharex=True)
    for ax, (way, cuts) in zip(fig.axes, ways.items(), strict=True):
        ax.scatter(values, repeats, s=70, color=BLUE, zorder=3)
        ax.vlines(cuts, -0.7, 1.7, color=ORANGE)
        ax.set(yticks=[], ylim=(-0.7, 1.7))
        ax.set_title(way, loc="left", fontsize=10)
        ax.spines["left"].set_visible(False)
    axes[-1].set_xlabel(name)
    show(fig)


def cut_column(x: ArrayLike, cuts: ArrayLike, bins: ArrayLike, name: str) -> None:
    """Draw a long column's distribution with its cuts, and how many rows each bin received."""
    fig, (spread, sizes) = figure(1, 2, size=(10, 3.4), width_ratios=[3, 2])
    spread.hist(x, bins=120, color=BLUE)
    spread.vlines(cuts, 0, 1, transform=spread.get_xaxis_transform(), color=ORANGE, linewidth=1)
    spread.set(title="The cuts crowd where the rows do", xlabel=name, ylabel="rows")
    sizes.bar(*np.unique(bins, return_counts=True), color=BLUE)
    sizes.set(title="So the bins are about equally full", xlabel="bin", ylabel="rows")
    show(fig)


def rows_to_histogram(bins: ArrayLike, g: ArrayLike, G: ArrayLike) -> None:
    """Draw one feature's rows by bin, beside their sums. The last bin is for missing values."""
    bins, g, G = np.asarray(bins), np.asarray(g), np.asarray(G)
    colours = np.resize(PALETTE, len(G))
    colours[-1] = GREY
    fig, (rows, sums) = figure(1, 2, size=(10, 3.4), sharey=True, width_ratios=[3, 2])
    order = np.argsort(bins, kind="stable")
    _signed_bars(rows, [str(row) for row in order], g[order], colours[bins[order]])
    rows.set(title="A gradient for each row", xlabel="row, coloured by its bin", ylabel="g, or G")
    _signed_bars(sums, [*map(str, range(len(G) - 1)), "missing"], G, colours)
    sums.set(title="A sum for each bin", xlabel="bin")
    show(fig)


def _signed_bars(ax: Axes, labels: Sequence[str], heights: ArrayLike, colours: ArrayLike) -> None:
    ax.bar_label(ax.bar(labels, heights, color=colours), padding=2)
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.margins(y=0.12)


def gains_at_cuts(
    gain_at: Mapping[float, float], cuts: Sequence[float], last_bin: int, gain: float, name: str
) -> None:
    """Plot every threshold's gain, and mark the bins' cuts and the split that was found."""
    fig, ax = figure(size=(8, 3.8))
    best = max(gain_at.values())
    ax.plot(list(gain_at), [value / best for value in gain_at.values()], color=GREY)
    ax.lines[0].set_label(f"all {len(gain_at)} thresholds")
    ax.plot(cuts, [gain_at[cut] / best for cut in cuts], "o", color=BLUE, label="the cuts")
    ax.plot(cuts[last_bin], gain / best, "*", color=ORANGE, markersize=17, label="your split")
    ax.set(title=f"With {len(cuts) + 1} bins, your split has {gain / best:.1%} of the best gain")
    ax.set(xlabel=f"threshold on {name}", ylabel="gain, as a share of the best", ylim=(0, 1.08))
    ax.legend(frameon=False)
    show(fig)


def subtraction(parent: ArrayLike, smaller: ArrayLike, larger: ArrayLike, name: str) -> None:
    """Draw one feature's histogram in a parent and in its two children."""
    fig, axes = figure(1, 3, size=(10, 3), sharey=True, title="Bin by bin, the children add up")
    parts = {"the parent": parent, "− the smaller child": smaller, "= the larger child": larger}
    for ax, (title, G), colour in zip(axes, parts.items(), (GREY, ORANGE, BLUE), strict=True):
        heights = np.asarray(G)
        _signed_bars(ax, [str(number) for number in range(len(heights))], heights, colour)
        ax.set(title=title, xlabel=f"bin of {name}")
    axes[0].set_ylabel("G")
    show(fig)


def rows_read(trees: Sequence[Node]) -> None:
    """Plot the mean rows read to fill each level's histograms, with and without subtraction."""
    level, every, smaller = list(trees), [], []
    families = [[tree.n_rows or 0] for tree in level]
    # The deepest level is all leaves, which need no histograms.
    while any(node.children for node in level):
        every.append(sum(map(sum, families)) / len(trees))
        smaller.append(sum(map(min, families)) / len(trees))
        families = [[c.n_rows or 0 for c in node.children] for node in level if node.children]
        level = [child for node in level for child in node.children]
    fig, ax = figure(size=(8, 3.6))
    depths = np.arange(len(every))
    ax.bar(depths - 0.2, every, 0.4, color=GREY, label="every node from its rows")
    ax.bar(depths + 0.2, smaller, 0.4, color=ORANGE, label="with subtraction")
    ax.set(title=f"Subtraction reads {sum(smaller) / sum(every):.0%} as many rows")
    ax.set(xlabel="depth", ylabel="rows read, for the average tree", xticks=depths)
    fig.legend(frameon=False, loc="outside lower center", ncols=2)
    show(fig)


def race(results: Mapping[str, tuple[float, float]], title: str) -> None:
    """Plot each model's processor seconds and validation RMSE."""
    fig, (clock, error) = figure(1, 2, size=(10, 1.6 + 0.45 * len(results)), title=title)
    seconds, errors = zip(*results.values(), strict=True)
    colours = [BLUE if name.startswith("your") else GREY for name in results]
    for ax, values, form in ((clock, seconds, "{:.2f} s"), (error, errors, "{:.0f}")):
        ax.bar_label(ax.barh(list(results), values, color=colours), fmt=form, padding=4)
        ax.margins(x=0.18)
        ax.invert_yaxis()
    clock.set(xlabel="processor seconds to fit")
    error.set(xlabel="validation RMSE (dollars)", yticks=[])
    show(fig)


def stopping(
    validation: Sequence[float],
    best_round: int,
    rounds_run: int,
    *,
    training: Sequence[float] | None = None,
    ylabel: str = "loss",
    first_round: int = 1,
) -> None:
    """Plot the losses from `first_round` on, and mark the best round and the wait after it."""
    fig, ax = figure(size=(8, 3.8))
    rounds, losses = np.arange(1, len(validation) + 1), np.asarray(validation)
    marker = "o" if len(rounds) < 20 else None
    run, saved = slice(first_round - 1, rounds_run), slice(rounds_run - 1, None)
    ax.plot(rounds[saved], losses[saved], ":", marker=marker, color=GREY, label="never needed")
    ax.plot(rounds[run], losses[run], marker=marker, color=BLUE, label="validation")
    if training is not None:
        ax.plot(rounds[run], np.asarray(training)[run], "--", color=GREEN, label="training")
    ax.axvspan(best_round, rounds_run, color=PURPLE, alpha=0.15, linewidth=0, label="the wait")
    ax.plot(best_round, losses[best_round - 1], "*", color=ORANGE, markersize=17, label="best")
    ax.set(title=f"Stop after round {rounds_run}, and keep {best_round} trees")
    ax.set(xlabel="round", ylabel=ylabel)
    fig.legend(frameon=False, loc="outside right center")
    show(fig)
