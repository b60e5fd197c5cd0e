"""What run_autograder runs, in Gradescope's /autograder."""

from __future__ import annotations

import json
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from treeschool.feedback.rendering import as_text
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.settings import load_settings
from treeschool_grader.files import write_whole
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.submitted import work_in
from treeschool_grader.judge.results import Result
from treeschool_grader.judge.submission import Judge
from treeschool_grader.sandbox.client import Sandbox

_NOBODY = (65534, 65534)


def graded(root: Path) -> tuple[Result, list[str]]:
    """Return the submission's result, and the names of the exercises that do not count."""
    course = Course.at(root / "source" / "course")
    (lab,) = course.labs()
    settings, loaded = load_settings(course), load_lab(course, lab, course.secret())
    limits, optional = settings.limits, loaded.uncounted(settings.count_optional)
    chooser, items = Chooser(course, lab, limits), work_in(root / "submission")
    choice = chooser.to_grade(items)
    if choice.file is None:
        return Result("unreadable", loaded.total_points, notes=[str(choice.refusal)]), optional
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    sandbox = Sandbox(limits.memory_mb, [root / "source"], _NOBODY if is_root else None)
    if sandbox.warning:
        print(sandbox.warning, "It runs as the user nobody.")
    result = Judge(loaded, sandbox, limits.time_factor).submission(
        choice.file.read(), script=choice.suffix == ".py", files=chooser.files_beside(items)
    )
    result.notes += choice.notes
    return result, optional


def as_gradescope(result: Result, optional: Collection[str] = ()) -> dict[str, Any]:
    """Return Gradescope's results.json. An optional exercise has feedback, and no score."""
    tests = []
    for number, exercise in enumerate(result.exercises, start=1):
        test: dict[str, Any] = {
            "name": exercise.name,
            "number": str(number),
            "status": "passed" if exercise.status == "passed" else "failed",
            "output": as_text(exercise.feedback),
            "output_format": "text",
            "visibility": "visible",
        }
        if exercise.name not in optional:
            tests.append(test | {"score": exercise.points, "max_score": exercise.max_points})
        elif exercise.status != "not_attempted":
            tests.append(test | {"name": f"{exercise.name} (optional)"})
    unread = (
        ["Your file was not graded. Mend this, and hand it in again:"]
        if not result.exercises
        else []
    )
    return {
        "score": round(sum(test.get("score", 0) for test in tests), 4),
        "output": "\n".join([*unread, *result.notes]),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    }


if __name__ == "__main__":
    write_whole(Path("results/results.json"), json.dumps(as_gradescope(*graded(Path.cwd()))))
