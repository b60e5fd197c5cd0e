"""Filling in a Canvas gradebook."""

from __future__ import annotations

import re

from treeschool_grader.course.sheets import Sheet, cell, plain
from treeschool_grader.errors import UsageError
from treeschool_grader.export.grade_column import Filling, maximum_in, scaled
from treeschool_grader.export.grades import LabGrades
from treeschool_grader.intake.people import People

ASSIGNMENT_ID = re.compile(r"\(\d+\)\s*$")
# The totals of an assignment group, which may be named after a lab.
TOTAL = re.compile(r"(current|final)(score|points|grade)$")
# Excused, and not assigned to this student.
EXEMPT = ("ex", "na")


def fill_canvas(sheet: Sheet, grades: LabGrades, people: People) -> list[str]:
    column, warnings = _column_for(sheet, grades.lab)
    filling = Filling(sheet, column, grades, people)
    ours = max((s.marks.maximum for s in grades.standings.values() if s.grade), default=0.0)
    theirs, points_row = ours, _points_row(sheet)
    if points_row and filling.text_in(points_row):
        theirs = maximum_in(sheet, points_row, column)
    elif points_row and ours:
        filling.put_number(points_row, ours)
    elif ours:
        warnings.append(f"{grades.lab}: no row says Points Possible; grades are out of {ours:g}.")
    if ours and theirs and theirs != ours:
        warnings.append(f"{grades.lab}: {ours:g} points were scaled to the sheet's {theirs:g}.")
    for row, student, marks in filling.graded_rows():
        if plain(filling.text_in(row.row)) in EXEMPT:
            filling.concerns["graded, but the sheet's EX or N/A was kept"].append(student)
        else:
            filling.put_grade(row.row, student, scaled(marks, theirs))
    return warnings + filling.warnings()


def _points_row(sheet: Sheet) -> int | None:
    labelled = (n for n, row in sheet.body() if "pointspossible" in map(plain, row[:3]))
    return next(labelled, None)


def _column_for(sheet: Sheet, lab: str) -> tuple[int, list[str]]:
    """Return the lab's column, adding it if needed, and a warning unless it has the lab's name."""
    header = sheet.rows[sheet.header]
    titles = [plain(ASSIGNMENT_ID.sub("", title)) for title in header]
    exact = [i for i, title in enumerate(titles) if title == plain(lab)]
    found = exact or [i for i, title in enumerate(titles) if _refers_to(title, lab)]
    if len(found) > 1:
        rivals = " and ".join(repr(header[i]) for i in found)
        raise UsageError(f"{sheet.path}: {rivals} could each be {lab}. Title just one of them so.")
    if found:
        note = f"{lab}: the grades went into the column {cell(header, found[0])!r}."
        return found[0], [] if exact else [note]
    column = max(i for i, title in enumerate(header) if title.strip()) + 1
    if any(cell(row, column) for _, row in sheet.body()):
        column = len(header)
    for number, _ in list(sheet.body()):
        sheet.put(number, column, "")
    sheet.put(sheet.header + 1, column, lab)
    return column, [
        f"{lab}: no column has this title, so one was added, and Canvas will propose a new "
        f"assignment. To fill an existing one, retitle its column like '{lab} (7001)', keeping "
        "its own number."
    ]


def _refers_to(title: str, lab: str) -> bool:
    """Return whether a column title refers to the lab.

    For 01_entropy, these do: "Lab 1", "Lab 01: Entropy", "Entropy", "Homework 01_entropy".
    """
    number, _, topic = lab.partition("_")
    short = (
        rf"lab0*{plain(number).lstrip('0')}|(lab)?(0*{plain(number).lstrip('0')})?{plain(topic)}"
    )
    return bool(re.fullmatch(short, title)) or (plain(lab) in title and not TOTAL.search(title))
