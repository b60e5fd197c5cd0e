"""Reading a CSV of marks, as a marking page, a spreadsheet or a person wrote it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from treeschool_grader.course.rubric import RubricItem, read_items
from treeschool_grader.course.sheets import cell, read_list

_NEEDED = ("student", "question", "points")
_OPTIONAL = ("comment", "rubric", "missed", "out of", "marker", "lab", "version", "name")
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
# The page puts an apostrophe wherever a spreadsheet might see a formula begin.
_GUARD = re.compile(r"(^|[;\t\n])'(?=[' ]*[-=+@])")


@dataclass(frozen=True)
class Row:
    """One row of a sheet of marks. The fields from `items` on are the marking page's own.

    points    None if the answer is not marked yet, or if the row clears its mark
    missed    None if the sheet has no such column
    """

    sheet: str
    place: str
    student: str
    question: str
    points: float | None
    is_clear: bool
    comment: str
    items: tuple[RubricItem, ...]
    missed: tuple[RubricItem, ...] | None
    out_of: float | None
    lab: str
    version: str

    @property
    def said(self) -> str:
        return "no mark" if self.points is None else f"{self.points:g}"


def read_marks(path: Path) -> list[Row]:
    sheet = read_list(path, *([title] for title in _NEEDED))
    columns = {title: sheet.column(title) for title in (*_NEEDED, *_OPTIONAL)}
    sheet.refuse_unused(set(columns.values()), "student, question, points and comment")
    rows = []
    for number, cells in sheet.body():
        try:
            rows.append(_row(path, number, cells, columns))
        except ValueError as error:
            raise sheet.fault(number, str(error)) from None
    return rows


def _row(path: Path, number: int, cells: list[str], columns: dict[str, int | None]) -> Row:
    def line(title: str) -> str:
        return _GUARD.sub(r"\1", cell(cells, columns[title]))

    def lines(title: str) -> str:
        column = columns[title]
        text = cells[column] if column is not None and column < len(cells) else ""
        return _GUARD.sub(r"\1", re.sub(r"\r\n?", "\n", text).strip())

    try:
        items, missed = (tuple(read_items(lines(title))) for title in ("rubric", "missed"))
    except ValueError as error:
        raise ValueError(f"in the rubric, {error}") from None
    is_clear = line("points").casefold() == "clear"
    return Row(
        sheet=f"{path} {line('marker')}",
        place=f"{path}, row {number}",
        student=re.sub(r"^'?(\d+)(?:[.,]0+)?$", r"\1", line("student")),
        question=line("question"),
        points=None if is_clear else _number(line("points")),
        is_clear=is_clear,
        comment=lines("comment"),
        items=items,
        missed=None if columns["missed"] is None else missed,
        out_of=_number(line("out of")),
        lab=line("lab"),
        version=line("version"),
    )


def _number(text: str) -> float | None:
    if text and not _NUMBER.fullmatch(text):
        raise ValueError(f"{text[:40]!r} is not a number of points, such as 1.5.")
    return round(float(text.replace(",", ".")), 4) if text else None
