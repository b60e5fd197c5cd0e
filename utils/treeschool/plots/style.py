"""The style that every figure shares.

A plot function makes its figure with `figure`, ends with `show`, and returns None:

    def losses(values):
        fig, ax = figure()
        ax.plot(values)
        ax.set(title="The loss falls", xlabel="round", ylabel="loss")
        show(fig)

Neither pyplot nor rcParams is touched, so a figure appears exactly once, and the student's own
plots look as they would anywhere else.
"""

from __future__ import annotations

import base64
import io
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_hex, to_rgb
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from treeschool.plots.description import description

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
RED = "#D55E00"
SKY = "#56B4E9"
YELLOW = "#F0E442"
INK = "#222222"
GREY = "#777777"
LIGHT_GREY = "#DDDDDD"

PALETTE = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY, GREY, YELLOW)
CLASS_COLOURS = (ORANGE, BLUE, GREEN, PURPLE, RED, SKY, GREY, YELLOW, "#882255", "#332288")
CLASS_MARKERS = ("s", "o", "^", "D", "v", "P", "X", "*", "<", ">")
DPI = 90
# Pixels to a point of the screen. The website raises it, since slides show figures large.
PIXEL_RATIO = 1


def class_colour(label: float) -> str:
    return CLASS_COLOURS[int(label) % len(CLASS_COLOURS)]


def class_marker(label: float) -> str:
    return CLASS_MARKERS[int(label) % len(CLASS_MARKERS)]


def tint(colour: str, strength: float = 0.25) -> str:
    """Return the colour mixed with white: strength 0 is white, and 1 is the colour itself."""
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(colour))
    return to_hex((red, green, blue))


def figure(
    rows: int = 1,
    columns: int = 1,
    *,
    size: tuple[float, float] | None = None,
    title: str | None = None,
    **subplot_options: Any,
) -> tuple[Figure, Any]:
    """Return a figure and its axes, as `plt.subplots` does.

    `size` is in inches, and `title` goes above all the axes. The background is opaque white, so
    that dark text can be read in a dark theme.
    """
    if size is None:
        size = (6.4 if columns == 1 else min(4.2 * columns, 11.0), 3.8 if rows == 1 else 3.0 * rows)
    fig = Figure(figsize=size, dpi=DPI, layout="constrained", facecolor="white")
    axes = fig.subplots(rows, columns, **subplot_options)
    for ax in fig.axes:
        ax.set_prop_cycle(color=PALETTE)
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_axisbelow(True)
    if title:
        fig.suptitle(title, fontsize=13)
    return fig, axes


def show(fig: Figure) -> None:
    """Put the figure in the cell's output, with its description for screen readers."""
    image = io.BytesIO()
    dpi = fig.dpi * PIXEL_RATIO
    # The default metadata names matplotlib's version, which would change stored outputs.
    fig.savefig(image, format="png", dpi=dpi, facecolor="white", metadata={"Software": None})
    display(_Picture(base64.b64encode(image.getvalue()).decode("ascii"), description(fig)))


def image_tag(png: str, alt: str) -> str:
    """Return the HTML for a picture in base64."""
    return f'<img alt="{escape(alt)}" style="max-width: 100%" src="data:image/png;base64,{png}">'


class _Picture:
    """A figure in two forms. JupyterLab reads alternative text only from HTML, and exports to PDF
    need the plain picture.
    """

    def __init__(self, png: str, alt: str) -> None:
        self.png, self.alt = png, alt

    def _repr_html_(self) -> str:
        return image_tag(self.png, self.alt)

    def _repr_png_(self) -> tuple[str, dict[str, str]]:
        return self.png, {"alt": self.alt}

    def __repr__(self) -> str:
        # Without the description, which may hold a measured time and so differ from run to run.
        return "<Figure>"


def scatter_classes(
    ax: Axes,
    X: ArrayLike,
    y: ArrayLike,
    class_names: Sequence[str] | None = None,
    *,
    size: ArrayLike = 24,
) -> None:
    """Draw rows of two features, each class in its colour and marker, labelled for a legend.

    `size` is one marker area for all rows, or one for each.
    """
    points, labels = _two_features(X), np.asarray(y)
    sizes = np.broadcast_to(size, labels.shape)
    for label in np.unique(labels):
        rows = labels == label
        ax.scatter(
            points[rows, 0],
            points[rows, 1],
            s=sizes[rows],
            color=class_colour(label),
            marker=class_marker(label),
            edgecolors="white",
            linewidths=0.5,
            label=f"class {int(label)}" if class_names is None else class_names[int(label)],
        )


def decision_regions(
    ax: Axes,
    predict: Callable[[np.ndarray], ArrayLike],
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    feature_names: Sequence[str] = ("feature 0", "feature 1"),
    class_names: Sequence[str] | None = None,
    size: ArrayLike = 24,
    resolution: int = 100,
) -> None:
    """Shade the plane around X by predicted class, and draw the rows on top if y is given.

    `predict` is called once, on a (resolution², 2) array. It returns a class (0, 1, ...) for each
    row.
    """
    points = _two_features(X)
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, 0.05 * (high - low), 0.5)
    low, high = low - margin, high + margin
    centres = low + (np.arange(resolution)[:, None] + 0.5) / resolution * (high - low)
    grid = np.stack(np.meshgrid(*centres.T), axis=-1).reshape(-1, 2)
    classes = np.asarray(predict(grid))
    if classes.shape != (len(grid),):
        raise ValueError(
            f"predict must return one class for each of {len(grid)} rows, "
            f"but returned shape {classes.shape}"
        )
    kinds, counts = np.unique(classes.astype(int), return_counts=True)
    names = {} if class_names is None else dict(enumerate(class_names))
    shares = [
        f"{names.get(kind, f'class {kind}')} in {count / len(grid):.0%}"
        for kind, count in zip(kinds, counts, strict=True)
    ]
    ax.imshow(
        classes.astype(int).reshape(resolution, resolution) % len(CLASS_COLOURS),
        cmap=ListedColormap([tint(colour) for colour in CLASS_COLOURS]),
        vmin=-0.5,
        vmax=len(CLASS_COLOURS) - 0.5,
        extent=(low[0], high[0], low[1], high[1]),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
        label=f"The model predicts {', '.join(shares)} of the area",
    )
    if y is not None:
        scatter_classes(ax, points, y, class_names, size=size)
    ax.set(xlabel=feature_names[0], ylabel=feature_names[1])


def _two_features(X: ArrayLike) -> np.ndarray:
    points = np.asarray(X, dtype=float)
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(f"only two features can be drawn, but X has shape {points.shape}")
    return points
