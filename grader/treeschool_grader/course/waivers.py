"""Exercises that are waived: everyone whose work can be read gets their full points."""

from __future__ import annotations

import json

from treeschool_grader.course import Course
from treeschool_grader.errors import GraderError
from treeschool_grader.files import write_whole


def waived(course: Course, lab: str) -> list[str]:
    return _read(course).get(lab, [])


def set_waived(course: Course, lab: str, exercise: str, is_waived: bool) -> None:
    labs = _read(course)
    labs[lab] = sorted({*labs.get(lab, []), exercise} - (set() if is_waived else {exercise}))
    write_whole(course.private / "waived.json", json.dumps({"format": 1, "labs": labs}, indent=1))


def _read(course: Course) -> dict[str, list[str]]:
    path = course.private / "waived.json"
    try:
        return dict(json.loads(path.read_bytes())["labs"]) if path.exists() else {}
    except (ValueError, LookupError, TypeError) as error:
        raise GraderError(f"{path} is damaged ({error}). Restore it.") from None
