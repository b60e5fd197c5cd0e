"""Reading a saved notebook or script into cells, whatever has become of its metadata."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import decode_source
from typing import Any

from treeschool.notebook.roles import Cell
from treeschool.notebook.scripts import script_cells
from treeschool.notebook.toolkit_cell import without_toolkit

MAX_NESTING = 100
MAX_CONTAINERS = 2_000_000
MAX_CODE = 1_000_000
MAX_LINES = 20_000
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')


class Unreadable(Exception):
    """The file cannot be graded. The message says why."""


@dataclass(frozen=True)
class Document:
    """A student's file, as cells. `lab` and `version` are None where it no longer says."""

    cells: list[Cell]
    lab: str | None = None
    version: int | None = None
    is_script: bool = False


def parse(content: bytes, *, script: bool = False) -> Document:
    """Read a file's bytes, or raise `Unreadable`. `script` says that its name ends in .py."""
    start = content[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if not start and not content.strip(b"\xef\xbb\xbf \t\r\n"):
        raise Unreadable("The file is empty.")
    for signature, kind in ((b"%pdf", "a PDF"), (b"<", "a web page"), (b"pk\x03", "a zip")):
        if start.startswith(signature):
            raise Unreadable(f"The file is {kind}, not a notebook. Hand in the .ipynb file itself.")
    document = _script(content) if script and not start.startswith(b"{") else _notebook(content)
    _require_short("\n".join(cell.source for cell in document.cells if cell.kind == "code"))
    return document


def _require_short(code: str) -> None:
    if len(code) > MAX_CODE or code.count("\n") + code.count(";") > MAX_LINES:
        limit = f"{MAX_LINES:,} lines or {MAX_CODE:,} characters"
        raise Unreadable(f"The code is over the limit of {limit}.")


def _notebook(content: bytes) -> Document:
    too_deep = Unreadable(f"The file is nested past the limit of {MAX_NESTING} levels.")
    # Brackets inside strings, such as printed lists, are only text.
    if _too_many_brackets(content) and _too_many_brackets(_JSON_STRING.sub(b"", content)):
        raise Unreadable(f"The file is past the limit of {MAX_CONTAINERS:,} nested parts.")
    try:
        notebook = json.loads(content)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        cause = f"The file is cut short, damaged or not a notebook: its JSON is invalid ({error})."
        raise Unreadable(cause) from None
    if _deeper_than(notebook, MAX_NESTING):
        raise too_deep
    cells = _at(notebook, "cells", kind=list)
    if cells is None:
        raise Unreadable("The file is JSON but not a notebook: it has no list of cells.")
    return Document(
        [_cell(cell) for cell in cells if isinstance(cell, dict)],
        _at(notebook, "metadata", "treeschool", "lab", kind=str),
        _at(notebook, "metadata", "treeschool", "version", kind=int),
    )


def _too_many_brackets(content: bytes) -> bool:
    return content.count(b"[") + content.count(b"{") > MAX_CONTAINERS


def _cell(cell: dict[str, Any]) -> Cell:
    return Cell(
        _at(cell, "cell_type", kind=str) or "code",
        _tidy(joined_text(cell.get("source"))),
        _at(cell, "metadata", "nbgrader", "grade_id", kind=str),
        _at(cell, "id", kind=str) or _at(cell, "metadata", "id", kind=str),
        cell,
    )


def _script(content: bytes) -> Document:
    try:
        source = _tidy(joined_text(decode_source(content)))
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise Unreadable(f"The script is not UTF-8 text ({error}).") from None
    _require_short(source)
    return Document(script_cells(source), is_script=True)


def saved_outputs(cell: Cell, *keys: str) -> Iterator[str]:
    """Yield the text that these keys lead to, in each output that was saved with a cell."""
    for output in _at(cell.saved, "outputs", kind=list) or []:
        yield joined_text(_at(output, *keys, kind=object))


def joined_text(lines: Any) -> str:
    """Return a text that a notebook stores as a string or as lines, less what UTF-8 refuses."""
    parts = lines if isinstance(lines, list) else [lines]
    text = "".join(part for part in parts if isinstance(part, str))
    return text.encode("utf-8", "replace").decode("utf-8")


def _tidy(text: str) -> str:
    """Normalise line ends, and remove what Python would refuse, and the toolkit."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").lstrip("\ufeff")
    return without_toolkit(text)


def _at(value: Any, *keys: str, kind: type) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, kind) else None


def _deeper_than(value: Any, limit: int) -> bool:
    level = [value] if isinstance(value, list | dict) else []
    for _ in range(limit):
        level = [
            item
            for part in level
            for item in (part.values() if type(part) is dict else part)
            if type(item) is list or type(item) is dict
        ]
    return bool(level)
