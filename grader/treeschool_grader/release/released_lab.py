"""A lab as it is handed out: its notebook, with the points and due date, and its public checks."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from treeschool.notebook.lab import CHECKS, LAB_FILE, PUBLIC
from treeschool.notebook.old_names import with_new_names
from treeschool.problems.stored import file_name
from treeschool_grader.authoring.build import build
from treeschool_grader.authoring.public_checks import lab_file
from treeschool_grader.authoring.transaction import scratch_copy
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.course.regions import (
    HIDDEN_TESTS,
    MARK_SCHEME,
    has_region,
    parted,
    without_slides,
)
from treeschool_grader.course.rubric import split_rubric
from treeschool_grader.course.settings import Settings
from treeschool_grader.files import package_files
from treeschool_grader.release.withholding import CopiedAnswer, withhold

# The id of the cell that states the points and the due date.
TERMS = "points-and-due-date"


@dataclass(frozen=True)
class ReleasedLab:
    """A lab that is ready to hand out: its notebook, its public checks, and the course's files.

    `stem` names its file and its folder. `files` are by their path from the notebook.
    """

    stem: str
    name: str
    notebook: dict[str, Any]
    checks: dict[str, bytes]
    files: dict[str, bytes]

    @property
    def code(self) -> list[str]:
        return [source_of(cell) for cell in self.notebook["cells"] if cell["cell_type"] == "code"]

    @property
    def problems(self) -> dict[str, bytes]:
        """The file of the lab's practice problems, by name, if the toolkit has one."""
        path = PUBLIC / self.name / file_name(self.name)
        return {path.name: path.read_bytes()} if path.is_file() else {}


@contextmanager
def built_copy(course: Course, labs: Sequence[str]) -> Iterator[tuple[Course, bool]]:
    """Yield a copy of the course with these labs built, and whether they were out of date."""
    with scratch_copy(course) as copy:
        yield copy, bool(build(copy, labs))


def released_lab(
    course: Course,
    settings: Settings,
    name: str,
    *,
    solved: bool,
    withheld: Collection[CopiedAnswer] = (),
) -> ReleasedLab:
    """Return a built lab as students get it, or its solutions, without the `withheld` answers."""
    files = {
        path.removeprefix(f"{name}/"): content
        for path, content in package_files(course.notebook(name).parent).items()
        if not path.endswith(".ipynb") and not path.startswith(f"{name}/{CHECKS}/")
    }
    if solved:
        notebook = _for_students(json.loads(course.solution(name).read_bytes()))
    else:
        notebook = json.loads(course.notebook(name).read_bytes())
        cell = {"cell_type": "markdown", "id": TERMS, "metadata": {}}
        notebook["cells"].insert(1, cell | {"source": _terms(load_lab(course, name), settings)})
    notebook, checks = withhold(notebook, public_checks(course, settings, name), withheld)
    return ReleasedLab(f"{name}_solutions" if solved else name, name, notebook, checks, files)


def public_checks(course: Course, settings: Settings, lab: str) -> dict[str, bytes]:
    """Read the files of a built lab's public checks: the course's own, or else the toolkit's."""
    own = course.notebook(lab).parent / CHECKS
    folder = own if (own / LAB_FILE).is_file() else PUBLIC / lab
    checks = {path.name: path.read_bytes() for path in sorted(folder.glob("*.json"))}
    if folder != own:
        student = json.loads(course.notebook(lab).read_bytes())
        checks[LAB_FILE] = lab_file(lab, student, settings).encode()
    return checks


def source_of(cell: Mapping[str, Any]) -> str:
    return "".join(cell["source"])


def as_file(notebook: dict[str, Any]) -> bytes:
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _terms(lab: CourseLab, settings: Settings) -> str:
    """Return the text that states the points, the due date and the cost of lateness."""
    optional = lab.uncounted(settings.count_optional)
    points = {f"`{name}`": lab.max_points(name) for name in lab.exercises if name not in optional}
    in_words = [question.points for name, question in lab.questions.items() if name not in optional]
    if n_written := sum(each > 0 for each in in_words):
        points[f"the written answer{'s' * (n_written > 1)}"] = sum(in_words)
    parts = ", ".join(f"{each:g} for {what}" for what, each in points.items())
    lines = [f"**Points:** {sum(points.values()):g} in all{parts and ': '}{parts}."]
    if optional:
        names = [
            f"`{name}`" if name in lab.exercises else "a question in words" for name in optional
        ]
        lines.append(f"**Optional:** {', '.join(names)}. You get feedback on these, but no points.")
    elif lab.optional:
        lines[0] += " In this class, the optional exercises count too."
    if due := settings.due.get(lab.name):
        lines.append(f"**Due:** {due:%A} {due.day} {due:%B %Y, %H:%M} ({settings.time_zone.key}).")
        if (late := settings.late).percent_per_day and late.max_percent:
            lines[-1] += (
                f" Late work loses {late.percent_per_day:g}% of its score for each day begun"
            )
            lines[-1] += f", up to {late.max_percent:g}%." if late.max_percent < 100 else "."
    return "\n\n".join(lines)


def _for_students(solution: dict[str, Any]) -> dict[str, Any]:
    """Take out of a solution what is for teachers: slides, rubrics, and hidden tests."""
    cells = []
    for cell in without_slides(solution["cells"]):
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
