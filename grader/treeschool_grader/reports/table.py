"""A run as a table for the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size

from treeschool.model.values import clipped
from treeschool_grader.grading.standing import Standing
from treeschool_grader.grading.summary import Summary

_WIDEST_NAME = 40


def table(run: Summary) -> str:
    width = max([len("Student"), *(cell_len(row.label) for row in run.graded)])
    width = min(width, _WIDEST_NAME)
    numbers = [str(number + 1) for number in range(len(run.exercises))]
    key = "  ".join(f"{n}\xa0{name}" for n, name in zip(numbers, run.exercises, strict=True))
    lines = [*textwrap.wrap(key, 90), "", _line("Student", width, numbers, "Points")]
    for row in run.graded:
        lines.append(_row(row, width, len(numbers)))
        lines += [f"    {_one_line(note)}" for note in row.notes]
    return "\n".join([*lines, "", *_closing(run)]).replace("\xa0", " ")


def _row(row: Standing, width: int, n_exercises: int) -> str:
    assert row.result
    if row.result.status == "unreadable":
        return _line(row.label, width, [""] * n_exercises, "unreadable")
    cells = [
        "-" if each.status == "not_attempted" and not each.points else f"{each.points:g}"
        for each in row.result.exercises
    ]
    return _line(row.label, width, cells, f"{row.result.points:g} / {row.result.max_points:g}")


def _line(label: str, width: int, cells: list[str], total: str) -> str:
    columns = "".join(cell.rjust(6) for cell in cells)
    label = _one_line(label)
    label = label if cell_len(label) <= width else f"{set_cell_size(label, width - 3)}..."
    return f"{set_cell_size(label, width)}{columns}{total.rjust(13)}"


def _one_line(text: str) -> str:
    return clipped(text, 400).replace("\n", " ")


def _closing(run: Summary) -> Iterator[str]:
    for row, *points in run.changes:
        old, new = ("unreadable" if each is None else f"{each:g}" for each in points)
        yield f"Points changed: {_one_line(row.label)}, from {old} to {new}"
    for cause in run.unplaced:
        yield f"Not placed: {_one_line(cause)}"
    if run.missing:
        yield f"Handed in nothing: {', '.join(map(_one_line, run.missing.values()))}"
    readable = [row for row in run.graded if row.result and row.result.exercises]
    unmarked = sum(len(row.marks.unmarked_written) for row in readable)
    summary = f"{run.n_judged} graded, {len(run.graded) - run.n_judged} unchanged."
    yield summary + (f" Written answers to mark: {unmarked}." if unmarked else "")
    if run.similar:
        yield f"Pairs that are alike, for a person to look at in the report: {len(run.similar)}."
    yield f"Report: {run.report}"
