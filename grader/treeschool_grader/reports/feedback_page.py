"""One student's feedback page. It shows no hidden case and no model answer."""

from __future__ import annotations

import re
from typing import Any

from markupsafe import Markup

from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.course.rubric import points_for
from treeschool_grader.grades.lab_grades import StudentGrade
from treeschool_grader.grades.parts import PartGrade
from treeschool_grader.judge.results import Result
from treeschool_grader.reports.notes import Notes
from treeschool_grader.reports.prose import answer_html, lesson_html, line_html
from treeschool_grader.reports.templates import render

_QUESTION_HEADING = re.compile(r"(?sm).*^## [^\n]*\n")


def feedback_page(
    lab: CourseLab, grade: StudentGrade, result: Result | None, notes: Notes
) -> bytes:
    """Return a student's page. There is no `result` for one who has handed in nothing."""
    # Of a file that could not be read, only the parts that a person has marked are shown.
    parts = [each for each in grade.parts if each.mark or not (result and result.points is None)]
    return render(
        "feedback.html",
        title=lab.title,
        label=notes.people.label(grade.student),
        grade=grade,
        notes=notes.for_student(grade, result),
        exercises=[_exercise(p, grade, result) for p in parts if result and not p.part.is_written],
        questions=[_question(p, lab, result) for p in parts if result and p.part.is_written],
    )


def _exercise(graded: PartGrade, grade: StudentGrade, result: Result) -> dict[str, Any]:
    score = grade.verdict.scores.get(graded.part.id) if grade.verdict else None
    return {
        "graded": graded,
        "judged": next((each for each in result.exercises if each.name == graded.part.name), None),
        "predates": bool(score and score.predates),
        "comment": _comment(graded),
    }


def _question(graded: PartGrade, lab: CourseLab, result: Result) -> dict[str, Any]:
    text, mark = lab.questions[graded.part.id].text, None if graded.is_outdated else graded.mark
    # The question's cell may begin with the end of the section before.
    heading = _QUESTION_HEADING.match(text)
    earned, missed = (mark.items, mark.missed) if mark else ((), ())
    return {
        "graded": graded,
        "text": Markup(lesson_html(text[heading.end() if heading else 0 :])),
        "answer": Markup(answer_html(result.answer_to(graded.part.id).cells)),
        "earned": [(item.points, Markup(line_html(item.text))) for item in earned],
        "missed": [(item.points, Markup(line_html(item.text))) for item in missed],
        "is_adjusted": points_for(earned, graded.part.points) != graded.by_hand,
        "comment": _comment(graded),
    }


def _comment(graded: PartGrade) -> Markup:
    return Markup(lesson_html(graded.comment)) if graded.comment else Markup()
