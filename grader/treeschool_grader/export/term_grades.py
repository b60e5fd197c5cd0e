"""The term's grades, for its page and for `export all`."""

from __future__ import annotations

from collections.abc import Sequence

from treeschool_grader.course.gradebook import Mark, Marks
from treeschool_grader.course.settings import Settings
from treeschool_grader.export.grades import LabGrades, warnings_of
from treeschool_grader.grading.standing import Standing
from treeschool_grader.grading.term import TermRow, term_rows
from treeschool_grader.intake.people import People
from treeschool_grader.intake.teams import individuals

# Not "Final" alone, which on a platform is often the exam's column.
FINAL = "Treeschool final"


def students_of(grades: Sequence[LabGrades], people: People) -> list[str]:
    """Return everyone who has handed in work, or is on the roster of one of these labs."""
    listed = {student for lab in grades for student in (*lab.standings, *people.roster(lab.lab))}
    return sorted(listed.union(individuals(people)))


def term_of(settings: Settings, grades: Sequence[LabGrades], people: People) -> list[TermRow]:
    labs = {each.lab: each.standings for each in grades}
    return term_rows(settings, labs, students_of(grades, people))


def final_grades(term: Sequence[TermRow]) -> LabGrades:
    """Return the final grades as if they were one more lab, worth 100 points."""
    standings = {
        row.student: Standing(
            row.student, marks=Marks({FINAL: Mark(row.final, None, 0, 100, False)})
        )
        for row in term
        if row.final is not None
    }
    waiting = [row.student for row in term if None in row.percents.values()]
    concern = "no final grade, since one of their labs has none"
    return LabGrades(FINAL, standings, warnings_of(FINAL, {concern: waiting} if waiting else {}))
