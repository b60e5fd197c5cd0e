"""The students' package: their labs, and the toolkit as a package of its own."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from string import Template

from treeschool_grader.course import Course
from treeschool_grader.course.deadlines import deadline_for
from treeschool_grader.course.settings import Settings, load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole
from treeschool_grader.labs.course_lab import copied_names, load_lab
from treeschool_grader.release.package_files import (
    TEMPLATES,
    TOOLKIT_NEEDS,
    requirements,
    toolkit_files,
)


def release(course: Course, labs: Sequence[str], folder: Path) -> tuple[list[str], list[str]]:
    """Write the package. Return a line on each set of answers that it reveals, and warnings."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(
            f"{folder} is not an empty folder. Name a new one, so nothing is mixed in."
        )
    settings = load_settings(course)
    fields = {
        "version": version("treeschool"),
        "dependencies": json.dumps(requirements({*TOOLKIT_NEEDS, "jupyterlab"}), indent=4),
        "first": labs[0],
    }
    files = {f"toolkit/{name}": content for name, content in toolkit_files(course, labs).items()}
    files |= {f"{lab}/{lab}.ipynb": course.notebook(lab).read_bytes() for lab in labs}
    for name in ("README.md", "environment.yml", "toolkit/pyproject.toml"):
        template = (TEMPLATES / "release" / f"{Path(name).name}.in").read_text(encoding="utf-8")
        files[name] = Template(template).substitute(fields).encode()
    revealed = revealed_answers(course, labs)
    for name, content in files.items():
        write_whole(folder / name, content)
    lines = [
        f"The given cells of {lab} show answers of {earlier}: {', '.join(names)}"
        for (lab, earlier), names in revealed.items()
    ]
    warnings = [
        f"{lab} shows answers of {earlier}, which {when}."
        for lab, earlier in revealed
        if (when := _still_open(settings, earlier))
    ]
    return lines, warnings


def revealed_answers(course: Course, labs: Sequence[str]) -> dict[tuple[str, str], list[str]]:
    """Return the exercises that given cells answer, by the cells' lab and the exercises' lab."""
    loaded = {lab: load_lab(course, lab) for lab in course.labs()}
    home = {name: lab for lab in loaded for name in loaded[lab].exercises}
    revealed = defaultdict(list)
    for lab in labs:
        for cell in loaded[lab].cells:
            for name in copied_names(cell.source):
                if name in home:
                    revealed[lab, home[name]].append(name)
    return dict(revealed)


def _still_open(settings: Settings, lab: str) -> str | None:
    if lab not in settings.due:
        return "has no due date in course.toml"
    extended = (deadline_for(settings, lab, student) for student, _ in settings.extensions)
    last = max([settings.due[lab], *filter(None, extended)])
    how = "is open" if last == settings.due[lab] else "an extension keeps open"
    return f"{how} until {last:%Y-%m-%d %H:%M}" if last > datetime.now(UTC) else None
