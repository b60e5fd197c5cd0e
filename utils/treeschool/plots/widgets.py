"""A figure that is drawn again whenever a slider moves."""

from __future__ import annotations

import json
from base64 import b64encode
from collections.abc import Callable, Iterable
from html import escape
from numbers import Real
from typing import Any

from treeschool.plots.style import image_tag

# ipywidgets gives a slider's handle no name, and its position for a value, and has no option for
# either. This script sets them. It runs as a picture's handler, since a widget runs no <script>.
_ANNOUNCE = """
const {name, labels} = JSON.parse(this.dataset.slider);
const announce = (tries) => {
  const slider = this.closest('.widget-vbox')?.querySelector('.noUi-target');
  if (!slider?.noUiSlider) return tries && setTimeout(announce, 100, tries - 1);
  const handle = slider.querySelector('[role=slider]');
  handle.setAttribute('aria-label', name);
  handle.setAttribute('aria-description', 'The arrow keys change the figure below.');
  const numbers = labels.map(Number);
  slider.noUiSlider.on('update', ([at]) => {
    handle.setAttribute('aria-valuetext', labels[at]);
    if (!numbers.every(Number.isFinite)) return;
    handle.setAttribute('aria-valuemin', Math.min(...numbers));
    handle.setAttribute('aria-valuemax', Math.max(...numbers));
    handle.setAttribute('aria-valuenow', numbers[at]);
  });
};
announce(600);
"""
_ONE_PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="


def slider(draw: Callable[..., object], /, *, start: Any = None, **named: Iterable[Any]) -> None:
    """Show a slider over one named range or list, and under it whatever `draw` shows or prints.

        slider(lambda depth: plots.regions(trees[depth]), depth=range(1, 9), start=3)

    `draw` gets the chosen value as its one argument. The slider begins at `start`, or else at
    the first value.
    """
    if len(named) != 1:
        raise TypeError("slider takes one named range or list, as in slider(draw, depth=range(5))")
    [(name, choices)] = named.items()
    values = list(choices)
    if not values:
        raise ValueError(f"the slider for {name} has no values")
    if start is not None and start not in values:
        raise ValueError(f"start={start!r} is not among the values of {name}")
    first = 0 if start is None else values.index(start)
    show_slider(name.replace("_", " "), values, first, draw)


def show_slider(name: str, values: list[Any], first: int, draw: Callable[..., object]) -> None:
    import ipywidgets
    from IPython.display import display

    # Not an Output widget, which each front end must implement for itself.
    picture = ipywidgets.HTML(_html_of(draw, values[first]))
    control = ipywidgets.SelectionSlider(
        options=[(label_of(value), index) for index, value in enumerate(values)],
        value=first,
        description=name,
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "32em", "max_width": "95%"},
    )

    def redraw(change: dict[str, Any]) -> None:
        try:
            picture.value = _html_of(draw, values[change["new"]])
        except Exception as error:
            # Jupyter sends a callback's error to its log, and would leave the old figure up.
            picture.value = _as_printed(f"{type(error).__name__}: {error}")

    control.observe(redraw, names="value")
    script = _announcer(control.description, [label_of(value) for value in values])
    hidden = ipywidgets.HTML(script, layout={"display": "none"})
    display(ipywidgets.VBox([control, picture, hidden]))


def _announcer(name: str, labels: list[str]) -> str:
    """Return HTML that makes the slider beside it tell a screen reader its name and value."""
    words = escape(json.dumps({"name": name, "labels": labels}))
    return f'<img alt="" src="{_ONE_PIXEL}" data-slider="{words}" onload="{escape(_ANNOUNCE)}">'


def _html_of(draw: Callable[..., object], value: Any) -> str:
    """Return all that one call shows, so that it can replace the old figure in one step."""
    from IPython.utils.capture import capture_output

    with capture_output(stderr=False) as captured:
        draw(value)
    parts = []
    for output in captured.outputs:
        if png := output.data.get("image/png"):
            encoded = b64encode(png).decode() if isinstance(png, bytes) else png
            alt = output.metadata.get("image/png", {}).get("alt", "")
            parts.append(f"<div>{image_tag(encoded, alt)}</div>")
        else:
            parts.append(output.data.get("text/html") or _as_printed(output.data["text/plain"]))
    return "".join(parts) + _as_printed(captured.stdout)


def _as_printed(text: str) -> str:
    return text and f'<pre style="line-height: 1.35; white-space: pre-wrap">{escape(text)}</pre>'


def label_of(value: Any) -> str:
    return f"{float(value):g}" if isinstance(value, Real) else str(value)
