"""Tiny labs, and a stand-in for the judge that reads an answer's points from its text."""

import json
import re
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from unittest.mock import patch

from treeschool.feedback.wording import Feedback
from treeschool_grader.course.gradebook.cells import grading_metadata
from treeschool_grader.files import write_whole
from treeschool_grader.judge.answer_cells import AnswerCell, WrittenAnswer
from treeschool_grader.judge.results import ExerciseResult, Result
from treeschool_grader.judging import dispatch
from treeschool_grader.judging.workers import Workers


def _cell(kind, source, grade_id, tags=(), **role):
    metadata = {"nbgrader": grading_metadata(grade_id, **role), "tags": list(tags)}
    return {"cell_type": kind, "id": grade_id, "metadata": metadata, "source": source}


def write_lab(course, lab, exercises, questions, optional=()):
    """Write a lab whose exercises and questions, by name, are worth these points."""
    cells = [{"cell_type": "markdown", "id": "title", "metadata": {}, "source": f"# {lab}"}]
    for name, points in exercises.items():
        source = f"# GRADED FUNCTION: {name}\ndef {name}():\n    return 'model'"
        cells.append(_cell("code", source, f"answer_{name}", solution=True))
        tags = ["optional"] * (name in optional)
        cells.append(_cell("code", "", f"hidden_{name}", tags, points=points))
    for name, points in questions.items():
        tags = ["optional"] * (name in optional)
        cells.append(_cell("markdown", "Model.", name, tags, solution=True, points=points))
    for path in (course.solution(lab), course.notebook(lab)):
        write_whole(path, json.dumps({"cells": cells, "metadata": {"treeschool": {"version": 1}}}))


def notebook(answers, words={}, signed=""):  # noqa: B006
    """A student's notebook, which `signed` tells apart from others with the same answers.

    An answer is its share of the points, such as 0.5; "0.5 person" if the tests cannot vouch for
    that; or None if it is not attempted. Anything may follow the share. Empty words are blank.
    """
    cells = [
        _cell(
            "code",
            f"def {name}():\n    {'raise' if a is None else f'return {a}'}",
            f"answer_{name}",
        )
        for name, a in answers.items()
    ]
    cells += [_cell("markdown", text, name) for name, text in words.items()]
    return json.dumps({"cells": cells, "metadata": {"signed": str(signed)}}).encode()


def _judge(setup, content, script, files):
    lab = setup.lab
    try:
        cells = {cell["id"]: cell["source"] for cell in json.loads(content)["cells"]}
    except ValueError:
        cells = {f"answer_{name}": content.decode() for name in lab.exercises} if script else {}
    if not any(f"answer_{name}" in cells for name in lab.exercises):
        return Result("unreadable", lab.total_points, notes=["It is not this lab."]), None
    result = Result("graded", lab.total_points)
    for name in lab.exercises:
        code, most = cells.get(f"answer_{name}", ""), lab.max_points(name)
        share = float(found[1]) if (found := re.search(r"return ([\d.]+)", code)) else None
        status = "not_attempted" if share is None else "passed" if share == 1 else "failed"
        points, feedback = (
            round(most * (share or 0), 2),
            Feedback(name, status.replace("failed", "wrong")),
        )
        result.exercises.append(
            ExerciseResult(
                name, status, points, most, feedback, code=code, needs_person="person" in code
            )
        )
    for name in lab.questions:
        written = [AnswerCell("markdown", cells[name])] if cells.get(name) else []
        result.written_answers[name] = WrittenAnswer(written, is_blank=cells.get(name) == "")
    return result, None


class _AtOnce(Executor):
    def submit(self, function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future


@contextmanager
def stand_in_judge():
    """Judge by the stand-in, in this process, for as long as the `with` block lasts."""
    workers = contextmanager(lambda jobs: (yield Workers(_AtOnce(), lambda: 1)))
    with (
        patch.object(dispatch, "grade_one", _judge),
        patch.object(dispatch, "local_workers", workers),
    ):
        yield
