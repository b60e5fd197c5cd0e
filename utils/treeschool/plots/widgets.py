"""A figure that is drawn again whenever a slider moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any


def slider(draw: Callable[..., object], /, *, start: Any = None, **named: Iterable[Any]) -> None:
    """Show a slider over one named range or list, and under it whatever `draw` shows or prints.

        slider(lambda depth: plots.regions(trees[depth]), depth=range(1, 9), start=3)

    `draw` gets the chosen value as its one argument. The slider begins at `start`, or else at
    the first value.
    """
    import ipywidgets
    from IPython.display import display

    if len(named) != 1:
        raise TypeError("slider takes one named range or list, as in slider(draw, depth=range(5))")
    [(name, choices)] = named.items()
    values = list(choices)
    if not values:
        raise ValueError(f"the slider for {name} has no values")
    if start is not None and start not in values:
        raise ValueError(f"start={start!r} is not among the values of {name}")
    first = 0 if start is None else values.index(start)

    picture = ipywidgets.Output()
    picture.outputs = _outputs_of(draw, values[first])
    control = ipywidgets.SelectionSlider(
        options=[(_label(value), index) for index, value in enumerate(values)],
        value=first,
        description=name.replace("_", " "),
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "32em", "max_width": "95%"},
    )

    def redraw(change: dict[str, Any]) -> None:
        try:
            picture.outputs = _outputs_of(draw, values[change["new"]])
        except Exception as error:
            # Jupyter sends a callback's error to its log, and would leave the old figure up.
            picture.outputs = (_stream("stderr", f"{type(error).__name__}: {error}\n"),)

    control.observe(redraw, names="value")
    display(ipywidgets.VBox([control, picture]))


def _outputs_of(draw: Callable[..., object], value: Any) -> tuple[dict[str, Any], ...]:
    """Return all the outputs of one call, so that they can replace the old figure in one step."""
    from IPython.utils.capture import capture_output

    with capture_output(stderr=False) as captured:
        draw(value)
    shown = [
        {"output_type": "display_data", "data": output.data, "metadata": output.metadata}
        for output in captured.outputs
    ]
    if captured.stdout:
        shown.append(_stream("stdout", captured.stdout))
    return tuple(shown)


def _stream(name: str, text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": name, "text": text}


def _label(value: Any) -> str:
    return f"{float(value):g}" if isinstance(value, Real) else str(value)
