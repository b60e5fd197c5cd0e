"""The markers that tell a cell's role: an answer, given code, hidden tests, a written answer."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

START, END = "### START CODE HERE ###", "### END CODE HERE ###"
GIVEN = "# GIVEN"
# Begins a cell in which the student pastes their own answer from an earlier lab.
PASTE = "# PASTE YOUR OWN:"
PASTED = re.compile(rf"{PASTE} (\w+)")
WORKED = re.compile(r"\s*#+ *Worked solution: *`?(\w+)", re.IGNORECASE)
SLIDES = re.compile(r"\s*#+ *Slides *(?:\n|$)", re.IGNORECASE)
HIDDEN = "### BEGIN HIDDEN TESTS"
GRADED = re.compile(r"^# *GRADED FUNCTION: *(\w+)", re.MULTILINE)
WRITTEN = re.compile(r"^[#*_> \t]*your answer[*_ ]*:(?:\*\*|__)?", re.IGNORECASE | re.MULTILINE)
PLACEHOLDER = "*double-click here and write it in place of these words.*"


@dataclass(frozen=True)
class Cell:
    """One cell of a notebook.

    `saved` is the cell as its file has it, unchecked, with any pictures and outputs.
    """

    kind: str
    source: str
    grade_id: str | None = None
    id: str | None = field(default=None, compare=False)
    saved: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)


@lru_cache(maxsize=256)
def squeezed(text: str) -> str:
    """Remove all white space, so that texts compare equal whatever their spacing."""
    return "".join(text.split())
