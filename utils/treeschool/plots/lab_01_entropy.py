"""Lab 01's figures. Every entropy, split and gain in them comes from the student's functions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from treeschool.plots import style
from treeschool.plots.specimens import animals, mushrooms
from treeschool.plots.style import GREEN, GREY, INK, LIGHT_GREY, figure, show

__all__ = [
    "animals",
    "entropy_curve",
    "gains",
    "mistakes_by_depth",
    "mixtures",
    "mushrooms",
    "one_node",
    "remaining_entropy",
    "splits",
    "surprise",
]

Rows = Sequence[int]
Entropy = Callable[[np.ndarray], float]

_PER_LINE = 5


def mixtures(n_ones: Sequence[int], class_names: Sequence[str]) -> None:
    """Draw nodes of ten rows each, with these numbers of ones."""
    fig, axes = figure(1, len(n_ones), size=(10, 2.1), title="From pure to mixed, and back")
    for ax, ones in zip(axes, n_ones, strict=True):
        _node(ax, _labels(ones, 10), (0, 0))
        _bare(ax, (-3, 3), (-1.8, 0.8), f"p = {ones / 10:g}")
    _legend(axes[0], class_names)
    show(fig)


def surprise() -> None:
    fig, ax = figure(size=(6.4, 3.4))
    shares = np.linspace(0.02, 1, 200)
    ax.plot(shares, -np.log2(shares), color=INK)
    for bits, words in enumerate(["certain", "1 in 2", "1 in 4", "1 in 8"]):
        point = (0.5**bits, bits)
        ax.plot(*point, "o", color=GREEN, clip_on=False, zorder=3)
        text = f"{words}: {bits} bit{'' if bits == 1 else 's'}"
        ax.annotate(text, point, (4, 7), textcoords="offset points")
    ax.set(xlim=(0, 1.25), ylim=(0, 5.5), xticks=np.linspace(0, 1, 5))
    ax.set(title="The rarer a label, the greater the surprise")
    ax.set(xlabel="the label's share of the node", ylabel="surprise (bits)")
    show(fig)


def entropy_curve(entropy: Entropy) -> None:
    fig, ax = figure(size=(6.4, 3.6))
    _curve(ax, entropy)
    for ones, offset in [(0, (10, 4)), (2, (8, -10)), (5, (0, 7)), (8, (-8, -10)), (10, (-10, 4))]:
        point = (ones / 10, entropy(_labels(ones, 10)))
        ax.plot(*point, "o", color=GREEN, clip_on=False, zorder=3)
        side = ("right", "center", "left")[np.sign(offset[0]) + 1]
        ax.annotate(f"{abs(point[1]):.2f}", point, offset, textcoords="offset points", ha=side)
    ax.set_title("Entropy is greatest for an even mix")
    show(fig)


def one_node(entropy: Entropy, ones: int, n_rows: int, class_names: Sequence[str]) -> None:
    """Draw a node's rows beside its place on the entropy curve."""
    fig, (left, right) = figure(1, 2, size=(8, 3.2), width_ratios=(2, 3))
    labels = _labels(ones, n_rows)
    _node(left, labels, (0, 0))
    _bare(left, (-3.2, 3.2), (-np.ceil(n_rows / _PER_LINE), 1), f"p = {ones}/{n_rows}")
    _legend(left, class_names)
    _curve(right, entropy)
    bits = abs(entropy(labels))
    right.vlines(ones / n_rows, 0, bits, color=GREEN, linestyle=":")
    right.plot(ones / n_rows, bits, "o", color=GREEN, markersize=10, clip_on=False, zorder=3)
    right.set_title(f"Entropy: {bits:.3f} bits")
    show(fig)


def splits(
    y: np.ndarray,
    questions: Mapping[str, Sequence[Rows]],
    class_names: Sequence[str],
    *,
    title: str,
) -> None:
    """Draw a node above its (left, right) children for each question, with row numbers."""
    size = (max(3.5 * len(questions), 5), 3.3)
    fig, axes = figure(1, len(questions), size=size, title=title, squeeze=False)
    for ax, (question, (left, right)) in zip(axes[0], questions.items(), strict=True):
        parent = sorted([*left, *right])
        bottom = _node(ax, y[parent], (0, 0), parent)
        for side, rows, answer in ((-1, sorted(left), "yes (1)"), (1, sorted(right), "no (0)")):
            _node(ax, y[rows], (3 * side, -4), rows)
            arrow = {"arrowstyle": "->", "color": GREY}
            ax.annotate("", (3 * side, -3.35), (side, bottom), arrowprops=arrow)
            ax.text(3 * side, -2.4, answer, ha="left" if side > 0 else "right")
        _bare(ax, (-6.1, 6.1), (-5.9, 0.9), f"{question}?")
    _legend(axes[0, 0], class_names)
    show(fig)


def remaining_entropy(
    entropy: Entropy, y: np.ndarray, questions: Mapping[str, Sequence[Rows]], *, title: str
) -> None:
    """Draw each child as a block inside its parent: width is rows, and height is entropy."""
    size = (3.3 * len(questions) + 0.8, 3.6)
    fig, axes = figure(1, len(questions), size=size, title=title, sharey=True, squeeze=False)
    for ax, (question, children) in zip(axes[0], questions.items(), strict=True):
        sides = [list(rows) for rows in children]
        parent, widths = sides[0] + sides[1], [len(rows) for rows in sides]
        heights = [abs(entropy(y[rows])) for rows in sides]
        centres = [widths[0] / 2, widths[0] + widths[1] / 2]
        gained = style.tint(GREEN, 0.45)
        ax.bar(0, entropy(y[parent]), len(parent), align="edge", color=gained, label="removed")
        blocks = ax.bar(centres, heights, widths, color=LIGHT_GREY, ec=INK, label="remains")
        ax.bar_label(blocks, [f"{bits:.3f}" if bits else "" for bits in heights], padding=-15)
        ax.axhline(entropy(y[parent]), color=INK, ls=":", lw=1, label="the parent's entropy")
        ax.set_xticks(centres, [f"{widths[0]} left", f"{widths[1]} right"])
        ax.set(title=f"{question}?", xlabel="rows", xlim=(0, len(parent)), ylim=(0, 1.12))
    axes[0, 0].set_ylabel("entropy (bits)")
    fig.set_layout_engine("constrained", wspace=0.08)
    fig.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    show(fig)


def gains(
    gain: Callable[..., float],
    X: np.ndarray,
    y: np.ndarray,
    nodes: Mapping[str, Rows],
    feature_names: Sequence[str],
    *,
    title: str,
    top: int | None = None,
) -> None:
    """Plot each feature's gain at each named node: all in order, or only the `top` best."""
    n_bars = min(top or len(feature_names), len(feature_names))
    size = (max(3.3 * len(nodes), 7), 1.6 + 0.27 * n_bars)
    fig, axes = figure(1, len(nodes), size=size, title=title, sharex=True, squeeze=False)
    for ax, (name, rows) in zip(axes[0], nodes.items(), strict=True):
        values = np.array([gain(X, y, list(rows), feature) for feature in range(X.shape[1])])
        # Rounded so that tied features look tied, and keep their order.
        values = np.abs(values.round(9))
        shown = np.argsort(-values, kind="stable")[:top] if top else np.arange(n_bars)
        colours = [GREEN if value == values.max() else LIGHT_GREY for value in values[shown]]
        bars = ax.barh(range(n_bars), values[shown], color=colours)
        ax.bar_label(bars, fmt="%.3f", padding=3)
        ax.set_yticks(range(n_bars), [feature_names[feature] for feature in shown])
        ax.invert_yaxis()
        ax.margins(x=0.3)
        ax.set_title(name, fontsize=11)
        ax.set_xlabel("information gain (bits)")
    show(fig)


def mistakes_by_depth(depths: Sequence[int], yours: Sequence[int], library: Sequence[int]) -> None:
    fig, ax = figure(size=(6.8, 3.6))
    for shift, counts, colour, name in (
        (-0.2, yours, GREEN, "your tree"),
        (0.2, library, LIGHT_GREY, "scikit-learn's"),
    ):
        ax.bar_label(ax.bar(np.add(depths, shift), counts, 0.4, color=colour, label=name))
    ax.set(title="Mistakes on mushrooms that the tree has not seen", xticks=list(depths))
    ax.set(xlabel="most questions allowed (depth)", ylabel="test rows labelled wrongly")
    ax.margins(y=0.1)
    ax.legend()
    show(fig)


def _labels(ones: int, n_rows: int) -> np.ndarray:
    return (np.arange(n_rows) < ones).astype(int)


def _curve(ax: Axes, entropy: Entropy) -> None:
    ones = np.arange(201)
    ax.plot(ones / 200, [entropy(_labels(count, 200)) for count in range(201)], color=INK)
    ax.set(xlabel="p, the share of the labels that are 1", ylabel="entropy (bits)")
    ax.set(xlim=(0, 1), ylim=(0, 1.12))


def _node(ax: Axes, labels: np.ndarray, top: tuple[float, float], numbers: Rows = ()) -> float:
    """Draw a box with a marker for each row, and return the box's lower edge.

    The first line of markers is centred on `top`.
    """
    line, place = np.divmod(np.arange(len(labels)), _PER_LINE)
    width, height = np.clip(len(labels), 1, _PER_LINE), line.max(initial=0) + 1
    xs, ys = top[0] + place - (width - 1) / 2, top[1] - line
    corner = (top[0] - width / 2, top[1] + 0.5 - height)
    ax.add_patch(FancyBboxPatch(corner, width, height, "round,pad=0.15", fc="white", ec=GREY))
    for label in (0, 1):
        ax.scatter(xs[labels == label], ys[labels == label], s=190, **_marker(label))
    for x, y, number in zip(xs, ys, numbers, strict=False):
        ax.text(x, y, str(number), ha="center", va="center_baseline", fontsize=9, color=INK)
    return corner[1] - 0.15


def _marker(label: int) -> dict[str, Any]:
    colour = style.class_colour(label)
    return {"marker": style.class_marker(label), "color": style.tint(colour, 0.45), "ec": colour}


def _legend(ax: Axes, class_names: Sequence[str]) -> None:
    keys = [
        ax.scatter([], [], s=90, label=f"{class_names[label]} (label {label})", **_marker(label))
        for label in (1, 0)
    ]
    ax.figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False)


def _bare(ax: Axes, xlim: tuple[float, float], ylim: tuple[float, float], title: str) -> None:
    ax.set(xlim=xlim, ylim=ylim, aspect="equal")
    ax.set_title(title, fontsize=11)
    ax.set_axis_off()
