"""Values as JSON, so that only plain data passes from an answer to whoever judges it."""

from __future__ import annotations

import json
import numbers
from collections import deque
from collections.abc import Iterable, Mapping, MappingView
from dataclasses import dataclass, fields
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from treeschool.tree import Ensemble, Node

MAX_DEPTH = 200
# What code that reads a result may raise, if the result has the wrong form.
FORM_ERRORS = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError)
_RECORDS: dict[str, Any] = {"Node": Node, "Ensemble": Ensemble}
_SCALARS = frozenset({type(None), bool, int, float, str})


@dataclass(eq=False, frozen=True)
class Opaque:
    """Stands for a result that is not plain data. It equals nothing."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


def encode(value: Any, *, exact: bool = False, depth: int = 0) -> Any:
    """Convert `value` to a form that JSON holds. `exact` keeps tuples and arrays, for arguments."""
    if type(value) in _SCALARS:
        return value
    if depth > MAX_DEPTH:
        return {"opaque": f"nested more than {MAX_DEPTH} deep"}

    def inner(item: Any) -> Any:
        return item if type(item) in _SCALARS else encode(item, exact=exact, depth=depth + 1)

    if isinstance(value, np.ndarray):
        items = value.tolist() if value.dtype.kind in "biufU" else inner(value.tolist())
        return {"array": [items, value.dtype.str, value.shape]} if exact else items
    if isinstance(value, list | tuple | range | deque | MappingView):
        items = [inner(item) for item in value]  # type: ignore[union-attr]
        return {"tuple": items} if exact and isinstance(value, tuple) else items
    if isinstance(value, Mapping):
        return {"dict": [[inner(key), inner(item)] for key, item in value.items()]}
    for name, record in _RECORDS.items():
        if isinstance(value, record):
            parts = [inner(getattr(value, item.name)) for item in fields(record)]
            if record is Node and value.cover is None:
                # The checks stored in courses have this form, and `build` compares with them.
                parts.pop()
            return {name: parts}
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, str):
        return str(value)
    if type(value).__module__.startswith("pandas") and hasattr(value, "to_numpy"):
        return inner(value.to_numpy())
    return {"opaque": type(value).__name__}


def decode(text: str | bytes, *, exact: bool = False) -> Any:
    """Undo `encode`. Whatever `text` holds, the result is plain data or a ValueError."""
    try:
        return _DECODERS[exact].decode(text if isinstance(text, str) else text.decode())
    except (TypeError, RecursionError) as error:
        raise ValueError("not an encoded value") from error


def _rebuild(exact: bool, entry: dict[str, Any]) -> Any:
    if len(entry) != 1:
        return entry
    ((tag, body),) = entry.items()
    if tag in _RECORDS:
        return _RECORDS[tag](*body)
    if tag == "dict":
        return {key if type(key) in _SCALARS else brief(key): item for key, item in body}
    if tag == "opaque":
        return Opaque(body if isinstance(body, str) else "object")
    if exact and tag == "tuple":
        return tuple(body)
    if exact and tag == "array":
        items, dtype, shape = body
        return np.array(items, dtype=dtype).reshape(shape)
    return entry


_DECODERS = [json.JSONDecoder(object_hook=partial(_rebuild, exact)) for exact in (False, True)]


def as_plain_data(value: Any) -> Any:
    """Return `value` as a judge would receive it."""
    return decode(json.dumps(encode(value)))


def brief(value: Any, digits: int = 4, room: int = 600) -> str:
    """Format `value` for a reader, in about `room` characters at most."""
    try:
        text = _show(value, digits, room)
    except FORM_ERRORS:
        text = f"<a malformed {type(value).__name__}>"
    if "\n" in text and len(text) > (room := 3 * room) and "\n" in text[:room]:
        # Trees and tables are cut between lines.
        return clipped(text[:room].rpartition("\n")[0], room) + "\n…"
    return clipped(text, room)


def clipped(text: str, room: int) -> str:
    """Cut `text` to length, and blank out what a terminal would obey or UTF-8 refuse."""
    kept = "".join(c if c.isprintable() or c == "\n" else " " for c in text[:room])
    return kept + (" …" if len(text) > room else "")


def _show(value: Any, digits: int, room: int) -> str:
    if isinstance(value, np.ndarray):
        return np.array2string(value, separator=", ", precision=digits + 4, threshold=200)
    if isinstance(value, float):
        text = (
            f"{value:.{digits + len(str(int(abs(value)))) if 1 <= abs(value) < 1e15 else digits}g}"
        )
        return text + ".0" if text.lstrip("-").isdigit() else text
    if isinstance(value, Node):
        return value.to_text()
    if isinstance(value, Ensemble):
        head = f"Ensemble, base {_show(value.base, digits, room)}"
        if value.weights is not None:
            head += f", weights {_show(value.weights, digits, room)}"
        return f"{head}, trees:\n{_show(value.trees, digits, room)}"
    if isinstance(value, dict):
        pairs = [f"{key!r}: {_show(item, digits, room)}" for key, item in value.items()]
        return "{" + _joined(pairs, value.values()) + "}"
    if isinstance(value, list | tuple):
        parts = [_show(item, digits, room) for item in value[:room]]
        return "[" + _joined(parts, value) + "]"
    return repr(value)


def _joined(parts: list[str], items: Iterable[Any]) -> str:
    """Join a container's parts. Each tree is indented, and has an empty line after it."""
    if any(isinstance(item, Node) for item in items) or any("\n" in part for part in parts):
        return ",\n\n ".join(part.replace("\n", "\n    ") for part in parts)
    return ", ".join(parts)
