"""The term's page: students by labs."""

from __future__ import annotations

from treeschool_grader.course.people import People
from treeschool_grader.course.settings import FinalPolicy
from treeschool_grader.grades import Grades
from treeschool_grader.grades.final import FinalGrade
from treeschool_grader.grades.lab_grades import StudentGrade
from treeschool_grader.reports.notes import waiting_in
from treeschool_grader.reports.templates import render


def term_page(grades: Grades, people: People, policy: FinalPolicy) -> bytes:
    labs = {lab: each.students for lab, each in grades.labs.items() if each.work}
    rows = [
        (
            student,
            final,
            [(_cell(own[student], final), lab in final.dropped) for lab, own in labs.items()],
        )
        for student, final in grades.finals.items()
    ]
    return render(
        "term.html",
        labs=labs,
        rows=rows,
        behind=[row for row in rows if row[1].is_behind],
        waiting=waiting_in(grades, labs),
        label=people.label,
        names=people.names,
        policy=policy,
    )


def _cell(grade: StudentGrade, final: FinalGrade) -> str:
    if grade.percent is not None:
        return f"{grade.percent:.0f}{'*' if grade.waits else ''}"
    if grade.status != "no submission":
        return grade.status
    if grade.lab in final.percents:
        return "missed"
    if grade.lab in final.waits:
        return "–*"
    return f"due {grade.deadline.time:%m-%d}" if grade.deadline else "–"
