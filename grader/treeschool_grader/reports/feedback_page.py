"""One student's feedback page. It shows no hidden case and no model answer."""

from __future__ import annotations

from treeschool_grader.grading.standing import Standing
from treeschool_grader.labs.course_lab import CourseLab
from treeschool_grader.reports.templates import render


def feedback_page(lab: CourseLab, row: Standing) -> bytes:
    assert row.result
    exercises = {exercise.name: exercise for exercise in row.result.exercises}
    parts = [
        {
            "name": name,
            "exercise": exercises.get(name),
            "mark": mark,
            "comment": row.marks.comments.get(f"answer_{name}"),
        }
        for name in lab.exercises
        if (mark := row.marks.cells.get(f"hidden_{name}"))
    ]
    return render("feedback.html", title=lab.title, row=row, parts=parts)
