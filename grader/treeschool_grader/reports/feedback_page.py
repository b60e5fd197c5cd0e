"""One student's feedback page. It shows no hidden case and no model answer."""

from __future__ import annotations

import re
from typing import Any

from markupsafe import Markup

from treeschool_grader.course.course_lab import CourseLab, Question
from treeschool_grader.course.rubric import points_for
from treeschool_grader.grading.standing import Standing
from treeschool_grader.reports.prose import answer_html, lesson_html, line_html
from treeschool_grader.reports.templates import render

# Intake's notes on whose and which file was graded. Its others are for the instructor.
_ON_THE_FILES = re.compile(r"The work of |Graded |Passed over: |.* is past the limits of ")
_QUESTION_HEADING = re.compile(r"(?sm).*^## [^\n]*\n")


def feedback_page(lab: CourseLab, row: Standing) -> bytes:
    assert row.result
    exercises = {exercise.name: exercise for exercise in row.result.exercises}
    parts = [
        {
            "name": name,
            "exercise": exercises.get(name),
            "mark": mark,
            "comment": _comment(row, lab.answer_id(name) or ""),
        }
        for name in lab.exercises
        if (mark := row.marks.cells.get(lab.test_id(name)))
    ]
    questions = [_question(q, row) for q in lab.questions.values() if q.id in row.marks.cells]
    notes = _student_notes(row)
    return render(
        "feedback.html", title=lab.title, row=row, notes=notes, parts=parts, questions=questions
    )


def _student_notes(row: Standing) -> list[str]:
    assert row.result
    on_files = filter(_ON_THE_FILES.match, row.submission.notes if row.submission else ())
    lateness = None if row.lateness.unsure else row.lateness.note
    return [*row.result.student_notes, *on_files, *filter(None, [lateness])]


def _comment(row: Standing, grade_id: str) -> Markup:
    return Markup(lesson_html(row.marks.comments.get(grade_id, "")))


def _question(question: Question, row: Standing) -> dict[str, Any]:
    assert row.result
    mark = row.marks.cells[question.id]
    # The question's cell may begin with the end of the section before.
    heading = _QUESTION_HEADING.match(question.text)
    return {
        "text": Markup(lesson_html(question.text[heading.end() if heading else 0 :])),
        "answer": Markup(answer_html(row.result.answer_to(question.id).cells)),
        "mark": mark,
        "earned": [(item.points, Markup(line_html(item.text))) for item in mark.items],
        "is_adjusted": points_for(mark.items, mark.maximum) != mark.by_hand,
        "comment": _comment(row, question.id),
    }
