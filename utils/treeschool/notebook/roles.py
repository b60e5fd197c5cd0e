"""The markers that tell a cell's role: an answer, given code, hidden tests, a written answer."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

START, END = "### START CODE HERE ###", "### END CODE HERE ###"
GIVEN = "# GIVEN"
WORKED = re.compile(r"\s*#+ *Worked solution: *`?(\w+)", re.IGNORECASE)
HIDDEN = "### BEGIN HIDDEN TESTS"
GRADED = re.compile(r"^# *GRADED FUNCTION: *(\w+)", re.MULTILINE)
WRITTEN = re.compile(r"^[#*_> \t]*your answer[*_ ]*:(?:\*\*|__)?", re.IGNORECASE | re.MULTILINE)
PLACEHOLDER = "*double-click here and write it in place of these words.*"


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    grade_id: str | None = None


def squeezed(text: str) -> str:
    """Remove all white space, so that texts compare equal whatever their spacing."""
    return "".join(text.split())


def written_answer(cells: Sequence[Cell], lesson: Collection[str]) -> tuple[str | None, bool]:
    """Return the written answer, or None, and whether its marker was there.

    Text cells added right below it belong to it. `lesson` has the lesson's own cells, squeezed.
    """
    own = {index: cell for index, cell in enumerate(cells) if squeezed(cell.source) not in lesson}
    marked = {index for index, cell in own.items() if WRITTEN.match(cell.source.lstrip())}
    starts = marked or {index for index, cell in own.items() if cell.grade_id == "written"}
    parts: dict[int, str] = {}
    for index, cell in own.items():
        if index in starts or (index - 1 in parts and cell.kind != "code"):
            parts[index] = WRITTEN.sub("", cell.source, count=1)
    text = "\n\n".join(parts.values()).replace(PLACEHOLDER, "").strip()
    return text if parts else None, bool(marked)
