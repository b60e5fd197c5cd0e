"""What a notebook's hidden cells call, so that stock `nbgrader autograde` gives our points."""

from __future__ import annotations

import linecache
from functools import cache
from pathlib import Path

from IPython import get_ipython

from treeschool.feedback.rendering import show
from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import Document
from treeschool.notebook.open_file import files_beside
from treeschool.notebook.roles import Cell
from treeschool.notebook.toolkit_cell import without_toolkit
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.course.regions import exercise_run_by
from treeschool_grader.course.settings import load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.judge.submission import Judge
from treeschool_grader.sandbox.client import Sandbox


def hidden_tests(lab: str, exercise: str) -> float:
    """Return the points of an exercise, as the cells run so far define it.

    It is a plain float, since nbgrader gives full marks for anything else. An instructor's test
    cell gives its grade id as the `exercise`.
    """
    judge = _judge(lab)
    document = Document(_cells_run(judge.lab))
    tests = {test.grade_id: name for name, test in judge.lab.tests.items()}
    exercise = tests.get(exercise, exercise)
    code = StudentCode(document, judge.lab)
    (finding,) = judge.findings(code, [exercise], files_beside(Path.cwd(), document))
    result = judge.result(code, finding)
    # The check above has said all that there is to say, unless one of these holds.
    if (
        exercise in judge.lab.tests
        or result.hidden_example
        or result.carried_forward
        or result.needs_person
    ):
        show([result.feedback])
    return float(result.points)


def _cells_run(lab: CourseLab) -> list[Cell]:
    """Return the cells run so far, with the cells of tests as the student has them."""
    shell = get_ipython()
    # nbval turns the history off. The code kept for tracebacks has each text only once.
    names = [name for name in linecache.cache if shell.compile.format_code_name(name)]
    sources = shell.history_manager.input_hist_raw[1:] or [
        "".join(linecache.getlines(name)) for name in names
    ]
    sources = map(without_toolkit, sources)
    tests = {cell.grade_id: cell for cell in lab.cells if cell.grade_id in lab.own.locked_ids}
    return [tests.get(exercise_run_by(source) or "") or Cell("code", source) for source in sources]


@cache
def _judge(lab: str) -> Judge:
    folders = [Path.cwd(), *Path.cwd().parents]
    root = next((folder for folder in folders if (folder / "course.toml").is_file()), None)
    if root is None:
        raise UsageError("The hidden tests run only inside a course folder.")
    course = Course.at(root)
    limits = load_settings(course).limits
    sandbox = Sandbox(limits.memory_mb, private=[course.root])
    loaded = load_lab(course, lab, course.secret())
    loaded.require_built()
    return Judge(loaded, sandbox, limits.time_factor)
