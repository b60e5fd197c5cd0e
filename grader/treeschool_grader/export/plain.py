"""The plain CSV: a row for each student, and four columns for each lab."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence

from treeschool_grader.export.grades import LabGrades
from treeschool_grader.grading.standing import Standing
from treeschool_grader.intake.people import People
from treeschool_grader.intake.teams import individuals

COLUMNS = ("", " maximum", " late penalty", " status")


def plain_csv(grades: Sequence[LabGrades], people: People) -> str:
    students = set(individuals(people))
    for lab in grades:
        students.update(lab.standings, people.roster(lab.lab))
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["student", "name", *(lab.lab + title for lab in grades for title in COLUMNS)])
    for student in sorted(students):
        row = [_as_text(student), _as_text(people.names.get(student) or student)]
        for lab in grades:
            row += _cells(lab.standings.get(student, Standing()))
        writer.writerow(row)
    return out.getvalue()


def _cells(standing: Standing) -> list[str]:
    marks = standing.grade
    if marks is None:
        return ["", "", "", standing.status]
    return [*(f"{n:.10g}" for n in (marks.total, marks.maximum, marks.penalty)), standing.status]


def _as_text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
