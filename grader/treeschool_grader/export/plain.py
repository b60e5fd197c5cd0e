"""The plain CSV: a row for each student, and four columns for each lab, and the final grade."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence

from treeschool_grader.export.grades import LabGrades
from treeschool_grader.export.term_grades import students_of
from treeschool_grader.grading.standing import Standing
from treeschool_grader.intake.people import People

COLUMNS = ("", " maximum", " late penalty", " status")


def plain_csv(grades: Sequence[LabGrades], people: People, final: LabGrades | None = None) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    titles = [lab.lab + title for lab in grades for title in COLUMNS]
    writer.writerow(["student", "name", *titles, *(["final"] if final else [])])
    for student in students_of(grades, people):
        row = [_as_text(student), _as_text(people.names.get(student) or student)]
        for lab in grades:
            row += _cells(lab.standings.get(student, Standing()))
        if final:
            row += _cells(final.standings.get(student, Standing()))[:1]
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
