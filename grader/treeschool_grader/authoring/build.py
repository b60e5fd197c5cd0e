"""Building labs. Everything is made before anything is written, so a failure changes nothing."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from treeschool.checking.lab import LAB_FILE, PUBLIC
from treeschool_grader.authoring.public_checks import SAME_NUMBERS, lab_file, suite_file
from treeschool_grader.authoring.solution import completed
from treeschool_grader.authoring.student_version import as_text, student_version, with_outputs
from treeschool_grader.course import Course
from treeschool_grader.course.settings import Limits
from treeschool_grader.files import write_whole
from treeschool_grader.labs.course_lab import CourseLab, declaration_of, load_lab


def build(course: Course, labs: Sequence[str], *, write: bool = True) -> list[Path]:
    """Bring the labs' derived files up to date, and return those that were not."""
    wanted: dict[Path, str | None] = {}
    for lab in labs:
        wanted |= _derived(course, lab)
    stale = {path: text for path, text in wanted.items() if not _is_current(path, text)}
    for path, text in stale.items() if write else ():
        if text is None:
            path.unlink()
        else:
            write_whole(path, text)
    return list(stale)


def store_outputs(course: Course, lab: str) -> None:
    write_whole(course.solution(lab), as_text(with_outputs(course, lab)))


def _derived(course: Course, name: str) -> dict[Path, str | None]:
    """Return each derived file's content, or None for one that should be gone."""
    solution = completed(course, name, declaration_of(name))
    student = student_version(course, solution)
    files: dict[Path, str | None] = {
        course.solution(name): as_text(solution),
        course.notebook(name): as_text(student),
    }
    # Only a clone owns the toolkit: an installed one may serve other courses.
    if PUBLIC.resolve().is_relative_to(course.root / "utils"):
        lab, folder = CourseLab.from_notebook(name, solution), PUBLIC / name
        earlier = [load_lab(course, other) for other in course.labs() if other < name]
        files |= dict.fromkeys(folder.glob("*.json"))
        files |= {
            folder / f"{each.name}.json": suite_file(lab, each, earlier)
            for each in lab.declared.values()
        }
        files[folder / LAB_FILE] = lab_file(name, student, Limits())
    return files


def _is_current(path: Path, text: str | None) -> bool:
    if text is None or not path.is_file():
        return False
    stored = path.read_text(encoding="utf-8")
    if stored == text or path.suffix != ".json":
        return stored == text
    try:
        return SAME_NUMBERS(json.loads(stored), json.loads(text))
    except ValueError:
        return False
