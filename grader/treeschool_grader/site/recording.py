"""What runs in a lab's kernel as the website is made: every position of a slider, and the data."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from IPython.display import display

from treeschool.model.values import encode
from treeschool.plots import style, widgets

# The type of the outputs that say where a slider begins and ends, and what a cell's data is.
MARK = "application/vnd.treeschool.mark+json"
PIXEL_RATIO = 2
_MOST_ITEMS, _MOST_CHARACTERS = 5_000, 50_000


def start() -> None:
    style.PIXEL_RATIO = PIXEL_RATIO
    widgets.show_slider = _draw_every_position


def _draw_every_position(
    name: str, values: list[Any], first: int, draw: Callable[..., object]
) -> None:
    _mark(slider=name, first=first)
    for value in values:
        _mark(position=widgets.label_of(value))
        draw(value)
    _mark(end=True)


def note_values(names: list[str]) -> None:
    """Show those of these variables that are small, plain data. A browser has no pandas."""
    notebook = vars(sys.modules["__main__"])
    texts = {
        name: json.dumps(encode(notebook[name], exact=True))
        for name in names
        if name in notebook and _is_plain(notebook[name])
    }
    _mark(values={name: text for name, text in texts.items() if len(text) <= _MOST_CHARACTERS})


def _is_plain(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "biufU" and value.size <= _MOST_ITEMS
    if type(value) in (list, tuple, dict):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        return len(value) <= _MOST_ITEMS and all(map(_is_plain, items))
    return value is None or isinstance(value, int | float | str | np.integer)


def _mark(**fields: Any) -> None:
    display({MARK: fields}, raw=True)
