"""A lab as it is handed out: its notebook, with the points and due date, and its public checks."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from treeschool.notebook.lab import CHECKS, LAB_FILE, PUBLIC
from treeschool.notebook.old_names import with_new_names
from treeschool_grader.authoring.build import build
from treeschool_grader.authoring.public_checks import lab_file
from treeschool_grader.authoring.transaction import scratch_copy
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.course.regions import HIDDEN_TESTS, MARK_SCHEME, has_region, parted
from treeschool_grader.course.rubric import split_rubric
from treeschool_grader.course.settings import Settings
from treeschool_grader.files import package_files


@dataclass(frozen=True)
class ReleasedLab:
    """`stem` names its file and folder. `files` are the course's own, by path from the notebook."""

    stem: str
    name: str
    notebook: dict[str, Any]
    checks: dict[str, bytes]
    files: dict[str, bytes]

    @property
    def code(self) -> list[str]:
        return [source_of(cell) for cell in self.notebook["cells"] if cell["cell_type"] == "code"]


@contextmanager
def built_copy(course: Course, labs: Sequence[str]) -> Iterator[tuple[Course, bool]]:
    """Yield a copy of the course with these labs built, and whether they were out of date."""
    with scratch_copy(course) as copy:
        yield copy, bool(build(copy, labs, write=False) and build(copy, labs))


def released_lab(course: Course, settings: Settings, name: str, *, solved: bool) -> ReleasedLab:
    folder = course.notebook(name).parent
    student = json.loads(course.notebook(name).read_bytes())
    has_own_checks = (folder / CHECKS / LAB_FILE).is_file()
    home = folder / CHECKS if has_own_checks else PUBLIC / name
    checks = {path.name: path.read_bytes() for path in sorted(home.glob("*.json"))}
    if not has_own_checks:
        checks[LAB_FILE] = lab_file(name, student, settings.limits).encode()
    files = {
        path.removeprefix(f"{name}/"): content
        for path, content in package_files(folder).items()
        if not path.endswith(".ipynb") and not path.startswith(f"{name}/{CHECKS}/")
    }
    if solved:
        solution = _for_students(json.loads(course.solution(name).read_bytes()))
        return ReleasedLab(f"{name}_solutions", name, solution, checks, files)
    terms = _terms(load_lab(course, name), settings)
    cell = {"cell_type": "markdown", "id": "points-and-due-date", "metadata": {}, "source": terms}
    student["cells"].insert(1, cell)
    return ReleasedLab(name, name, student, checks, files)


def source_of(cell: dict[str, Any]) -> str:
    return "".join(cell["source"])


def as_file(notebook: dict[str, Any]) -> bytes:
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _terms(lab: CourseLab, settings: Settings) -> str:
    """Return the text that states the points, the due date and the cost of lateness."""
    parts = [f"{lab.max_points(name):g} for `{name}`" for name in lab.exercises]
    in_words = [question.points for question in lab.questions.values()]
    if n_written := sum(points > 0 for points in in_words):
        parts.append(f"{sum(in_words):g} for the written answer{'s' * (n_written > 1)}")
    lines = [f"**Points:** {sum(lab.points.values()):g} in all: {', '.join(parts)}."]
    if due := settings.due.get(lab.name):
        lines.append(f"**Due:** {due:%A} {due.day} {due:%B %Y, %H:%M} ({settings.time_zone.key}).")
        if (late := settings.late).percent_per_day and late.max_percent:
            lines[-1] += (
                f" Late work loses {late.percent_per_day:g}% of its score for each day begun"
            )
            lines[-1] += f", up to {late.max_percent:g}%." if late.max_percent < 100 else "."
    return "\n\n".join(lines)


def _for_students(solution: dict[str, Any]) -> dict[str, Any]:
    """Take out of a solution what is for graders: rubrics, and hidden tests, which need ours."""
    cells = []
    for cell in solution["cells"]:
        source = parted(source_of(cell), MARK_SCHEME)[0]
        is_answer = cell["metadata"].pop("nbgrader", {}).get("solution")
        if cell["cell_type"] == "code":
            source = with_new_names(source)
        if has_region(source, HIDDEN_TESTS):
            source, cell["outputs"] = parted(source, HIDDEN_TESTS)[0], []
            if not re.search(r"(?m)^[ \t]*[^#\s]", source):
                continue
        elif cell["cell_type"] == "markdown" and is_answer:
            source = split_rubric(source)[0]
        cells.append(cell | {"source": source})
    return solution | {"cells": cells}
