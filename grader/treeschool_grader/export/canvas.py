"""Filling in a Canvas gradebook."""

from __future__ import annotations

import re
from collections.abc import Sequence

from treeschool_grader.course.sheets import Sheet, plain
from treeschool_grader.export.grade_column import (
    Filling,
    Upload,
    column_for,
    maximum_in,
    only_what_we_give,
    scaled,
    scaling_warning,
)
from treeschool_grader.export.grades import LabGrades
from treeschool_grader.intake.people import People

ASSIGNMENT_ID = re.compile(r"\(\d+\)\s*$")
WHO_IS_WHO = {"student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "section"}
WHO_IS_WHO |= {"integrationid", "rootaccount"}
# Excused, and not assigned to this student.
EXEMPT = ("ex", "na")


def fill_canvas(sheet: Sheet, labs: Sequence[LabGrades], people: People) -> Upload:
    identity = [i for i, title in enumerate(sheet.rows[sheet.header]) if plain(title) in WHO_IS_WHO]
    points_row = next((n for n, row in sheet.body() if "pointspossible" in map(plain, row)), None)
    fillings, warnings = [], list[str]()
    for grades in labs:
        column, notes = _column_for(sheet, grades.lab)
        fillings.append(filling := Filling(sheet, column, grades, people))
        theirs = grades.maximum
        if points_row and filling.text_in(points_row):
            theirs = maximum_in(sheet, points_row, column)
        elif points_row:
            filling.put_number(points_row, theirs)
        else:
            notes.append(
                f"{grades.lab}: no row says Points Possible; grades are out of {theirs:g}."
            )
        for row, student, marks in filling.graded_rows():
            if plain(filling.text_in(row.row)) in EXEMPT:
                filling.concerns["graded, but the sheet's EX or N/A was kept"].append(student)
            else:
                filling.put_grade(row.row, student, scaled(marks, theirs))
        warnings += [*notes, *scaling_warning(grades, theirs), *filling.warnings()]
    return only_what_we_give(
        sheet, fillings, identity, warnings, [points_row] if points_row else []
    )


def _column_for(sheet: Sheet, lab: str) -> tuple[int, list[str]]:
    """Return the lab's column, adding it if needed, and any warning about it."""
    titles = {i: ASSIGNMENT_ID.sub("", title) for i, title in enumerate(sheet.rows[sheet.header])}
    column, warnings = column_for(sheet, lab, titles)
    if column is not None:
        return column, warnings
    return sheet.add_column(lab), [
        f"{lab}: no column has this title, so one was added, and Canvas will propose a new "
        f"assignment. To fill an existing one, retitle its column like '{lab} (7001)', keeping "
        "its own number."
    ]
