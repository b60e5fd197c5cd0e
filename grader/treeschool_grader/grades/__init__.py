"""Every grade of the term, from one pure function. Nothing else works out a deadline or a total.

Nothing here reads a disk or a clock.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from treeschool_grader.course.settings import Settings
from treeschool_grader.course.term import Term
from treeschool_grader.grades.final import FinalGrade, final_grade
from treeschool_grader.grades.inputs import Outline, Verdict
from treeschool_grader.grades.lab_grades import LabGrades, lab_grades
from treeschool_grader.grades.work import class_list


@dataclass(frozen=True)
class Grades:
    """The grades of each lab in use, and the final grade of each student."""

    labs: dict[str, LabGrades]
    finals: dict[str, FinalGrade]


def grades(
    term: Term,
    settings: Settings,
    outlines: Mapping[str, Outline],
    verdicts: Mapping[str, Mapping[str, Verdict]],
    now: datetime,
) -> Grades:
    """Work out the grades of the labs in `outlines`. `verdicts` are by lab, then by attempt."""
    students = class_list(term)
    labs = {
        name: lab_grades(term, settings, outline, verdicts.get(name, {}), students)
        for name, outline in outlines.items()
    }
    counted = [lab for lab in labs.values() if lab.work]
    finals = {
        student: final_grade(settings.final, [lab.students[student] for lab in counted], now)
        for student in students
    }
    return Grades(labs, finals)
