"""What a notebook's hidden cells call, so that stock `nbgrader autograde` gives our points."""

from __future__ import annotations

import linecache
from functools import cache
from pathlib import Path

from IPython import get_ipython

from treeschool.checking.document import Cell
from treeschool.checking.picking import Work
from treeschool.checking.rendering import show
from treeschool_grader.course import Course
from treeschool_grader.course.settings import load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.judge import Judge
from treeschool_grader.sandbox.runner import Sandbox
from treeschool_grader.source import Source


def hidden_tests(lab: str, exercise: str) -> float:
    """The points of an exercise as the cells run so far define it.

    It is a plain float, since nbgrader gives full marks for anything else.
    """
    judge = _judge(lab)
    work = Work(_cells_run(), judge.source.lesson)
    order = list(work.lesson.exercises)
    called = work.select(exercise).exercises
    earlier = [name for name in order[: order.index(exercise)] if name in called]
    result = judge.exercises(work, [exercise])[0]
    if result.status == "failed" and earlier:
        result = judge.exercises(work, [*earlier, exercise])[-1]
    # The check above has said all that there is to say, unless one of these holds.
    if result.hidden_example or result.carried_forward:
        show([result.finding])
    return float(result.points)


def _cells_run() -> list[Cell]:
    """From the code that IPython keeps for tracebacks, since nbval turns its history off."""
    is_cell = get_ipython().compile.format_code_name
    names = [name for name in linecache.cache if is_cell(name)]
    return [Cell("code", "".join(linecache.getlines(name))) for name in names]


@cache
def _judge(lab: str) -> Judge:
    folders = [Path.cwd(), *Path.cwd().parents]
    root = next((folder for folder in folders if (folder / "course.toml").is_file()), None)
    if root is None:
        raise UsageError("The hidden tests run only inside a course folder.")
    course = Course.at(root)
    limits = load_settings(course).limits
    sandbox = Sandbox(limits.memory_mb, private=[course.root])
    return Judge(Source.of(course, lab), course.secret(), sandbox, limits.time_factor)
