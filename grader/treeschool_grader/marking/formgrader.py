"""The notebook that formgrader shows: each answer as graded, with our result under it.

Formgrader trusts this file, so none of the student's outputs or markup goes into it. Stock
`generate_feedback` shows it to the student, so no hidden case does either.
"""

from __future__ import annotations

import json
import re
from typing import Any

from treeschool.feedback.rendering import as_html, as_text
from treeschool_grader.course.gradebook.cells import grading_metadata
from treeschool_grader.intake import Submission
from treeschool_grader.judge.results import Result
from treeschool_grader.labs.course_lab import CourseLab


def marking_notebook(lab: CourseLab, submission: Submission, result: Result) -> str:
    notes = "\n".join([*result.notes, *submission.notes])
    heading = f"# {lab.title}\n\nThe answers as they were graded.\n\n{_verbatim(notes)}"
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
        cells += [
            _code(f"answer_{name}", code, [], solution=True),
            _code(f"hidden_{name}", f"# The tests of {name}", outputs, points=lab.max_points(name)),
        ]
    if "written" in lab.points:
        answer = _verbatim(result.written or "") or "*No answer was found.*"
        cells += [_markdown("question", lab.question), _markdown("written", answer)]
        cells[-1]["metadata"]["nbgrader"] = grading_metadata(
            "written", solution=True, points=lab.points["written"]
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
    """Markdown that shows `text` as it is, since every sign in it is a character reference."""
    escaped = re.sub(r"[!-/:-@\[-`{-~\n]", lambda sign: f"&#{ord(sign[0])};", text)
    return escaped and f'<div class="tex2jax_ignore" style="white-space: pre-wrap">{escaped}</div>'
