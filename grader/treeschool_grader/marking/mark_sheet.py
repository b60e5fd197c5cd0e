"""Reading a CSV of marks, as a marking page, a spreadsheet or a person wrote it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from treeschool_grader.course.rubric import Item, read_items
from treeschool_grader.course.sheets import cell, read_list

_NEEDED = ("student", "question", "points", "comment")
_OPTIONAL = ("rubric", "out of", "lab", "version")
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
# The page puts an apostrophe wherever a spreadsheet might see a formula begin.
_GUARD = re.compile(r"(^|[;\t\n])'(?=[' ]*[-=+@])")


@dataclass(frozen=True)
class Row:
    """One row. `points` is None if it is not marked yet. The last four are the page's own."""

    place: str
    student: str
    question: str
    points: float | None
    comment: str
    items: tuple[Item, ...]
    out_of: float | None
    lab: str
    version: str


def read_marks(path: Path) -> list[Row]:
    sheet = read_list(path, *([title] for title in _NEEDED))
    columns = {title: sheet.column(title) for title in (*_NEEDED, *_OPTIONAL)}
    header, rows = sheet.rows[sheet.header], []
    for number, cells in sheet.body():
        try:
            if any(value.strip() and not cell(header, n) for n, value in enumerate(cells)):
                raise ValueError("a cell has no title above it. If it ends a comment, join them.")
            rows.append(_row(f"{path}, row {number}", cells, columns))
        except ValueError as error:
            raise sheet.fault(number, str(error)) from None
    return rows


def _row(place: str, cells: list[str], columns: dict[str, int | None]) -> Row:
    def line(title: str) -> str:
        return _GUARD.sub(r"\1", cell(cells, columns[title]))

    def lines(title: str) -> str:
        column = columns[title]
        text = cells[column] if column is not None and column < len(cells) else ""
        return _GUARD.sub(r"\1", re.sub(r"\r\n?", "\n", text).strip())

    try:
        items = tuple(read_items(lines("rubric")))
    except ValueError as error:
        raise ValueError(f"in the rubric, {error}") from None
    points, out_of = _number(line("points")), _number(line("out of"))
    student, question, comment = line("student"), line("question"), lines("comment")
    return Row(
        place, student, question, points, comment, items, out_of, line("lab"), line("version")
    )


def _number(text: str) -> float | None:
    if text and not _NUMBER.fullmatch(text):
        raise ValueError(f"{text[:40]!r} is not a number of points, such as 1.5.")
    return round(float(text.replace(",", ".")), 4) if text else None
