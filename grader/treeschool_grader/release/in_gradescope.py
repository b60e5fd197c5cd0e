"""What run_autograder runs, in Gradescope's /autograder."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from treeschool.checking.rendering import as_text
from treeschool_grader.course import Course
from treeschool_grader.course.settings import load_settings
from treeschool_grader.files import write_whole
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.originals import work_in
from treeschool_grader.judge import Judge
from treeschool_grader.results import Result
from treeschool_grader.sandbox.runner import Sandbox
from treeschool_grader.source import Source

_NOBODY = (65534, 65534)


def graded(root: Path) -> Result:
    course = Course.at(root / "source" / "course")
    (lab,) = course.labs()
    limits, source = load_settings(course).limits, Source.of(course, lab)
    choice = Chooser(course, lab, limits).to_grade(work_in(root / "submission"))
    if choice.item is None:
        return Result("unreadable", source.total_points, notes=[str(choice.refusal)])
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    sandbox = Sandbox(limits.memory_mb, [root / "source"], _NOBODY if is_root else None)
    if sandbox.warning:
        print(sandbox.warning, "It runs as the user nobody.")
    judge = Judge(source, course.secret(), sandbox, limits.time_factor)
    result = judge.submission(choice.item.read(), script=choice.suffix == ".py")
    result.notes += choice.notes
    return result


def as_gradescope(result: Result) -> dict[str, Any]:
    tests = [
        {
            "name": exercise.name,
            "number": str(number),
            "score": exercise.points,
            "max_score": exercise.max_points,
            "status": "passed" if exercise.status == "passed" else "failed",
            "output": as_text(exercise.finding),
            "output_format": "text",
            "visibility": "visible",
        }
        for number, exercise in enumerate(result.exercises, start=1)
    ]
    unread = ["Your file was not graded. Mend this, and hand it in again:"] if not tests else []
    return {
        "score": result.points or 0,
        "output": "\n".join([*unread, *result.notes]),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    }


if __name__ == "__main__":
    write_whole(Path("results/results.json"), json.dumps(as_gradescope(graded(Path.cwd()))))
