"""The notebook that formgrader shows: each answer as graded, with our result under it.

Formgrader trusts this file, so what a student wrote goes into it only escaped or sanitised. Stock
`generate_feedback` shows it to the student, so it has no hidden case, model answer or rubric.
"""

from __future__ import annotations

import json
import re
from typing import Any

from treeschool.feedback.rendering import as_html, as_text
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.course.gradebook.cells import grading_metadata
from treeschool_grader.judge.results import Result
from treeschool_grader.reports.prose import answer_html, lesson_html


def marking_notebook(lab: CourseLab, notes: list[str], result: Result) -> str:
    said = "\n".join(notes)
    heading = f"# {lab.title}\n\nThe answers as they were graded.\n\n{_verbatim(said)}"
    cells = [_markdown("heading", heading)]
    exercises = {exercise.name: exercise for exercise in result.exercises}
    for name in lab.exercises:
        exercise, outputs = exercises.get(name), []
        if exercise:
            shown = {
                "text/plain": as_text(exercise.feedback),
                "text/html": as_html(exercise.feedback),
            }
            outputs.append({"output_type": "display_data", "metadata": {}, "data": shown})
        code = exercise.code if exercise and exercise.code else f"# {name} was not found"
        heading = f"# The tests of {name}"
        if answer_id := lab.answer_id(name):
            cells.append(_code(answer_id, code, [], solution=True))
        else:
            heading = f"{code}\n\n{heading}"
        cells.append(_code(lab.test_id(name), heading, outputs, points=lab.max_points(name)))
    for name, question in lab.questions.items():
        answer = answer_html(result.answer_to(name).cells) or "<em>No answer was found.</em>"
        cells += [
            _markdown(f"question_{name}"[:64], _as_it_is(lesson_html(question.text))),
            _markdown(name[:64], _as_it_is(answer)),
        ]
        cells[-1]["metadata"]["nbgrader"] = grading_metadata(
            name, solution=True, points=question.points
        )
    metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def _markdown(cell_id: str, text: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": text}


def _code(grade_id: str, text: str, outputs: list[Any], **role: Any) -> dict[str, Any]:
    return {
        "cell_type": "code",
        "id": grade_id[:64],
        "metadata": {"nbgrader": grading_metadata(grade_id, **role)},
        "source": text,
        "outputs": outputs,
        "execution_count": None,
    }


def _verbatim(text: str) -> str:
    """Return Markdown that shows `text` as it is: every sign in it is a character reference."""
    escaped = re.sub(r"[!-/:-@\[-`{-~\n]", lambda sign: f"&#{ord(sign[0])};", text)
    return escaped and f'<div class="tex2jax_ignore" style="white-space: pre-wrap">{escaped}</div>'


def _as_it_is(html: str) -> str:
    """Return Markdown that shows `html` unchanged: one line, with no sign that begins a formula."""
    escaped = re.sub(r"[$\\\n\r]", lambda sign: f"&#{ord(sign[0])};", html)
    return f'<div class="tex2jax_ignore" style="overflow: auto">{escaped}</div>'
