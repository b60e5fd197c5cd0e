"""One student's feedback page. It shows no hidden case and no model answer."""

from __future__ import annotations

from treeschool_grader.grading.outcome import Graded
from treeschool_grader.reports.templates import render
from treeschool_grader.source import Source


def feedback_page(source: Source, row: Graded) -> bytes:
    exercises = {exercise.name: exercise for exercise in row.result.exercises}
    parts = [
        {
            "name": name,
            "exercise": exercises.get(name),
            "mark": mark,
            "comment": row.marks.comments.get(f"answer_{name}"),
        }
        for name in source.answers
        if (mark := row.marks.cells.get(f"hidden_{name}"))
    ]
    return render("feedback.html", title=source.title, row=row, parts=parts)
