"""Handing labs out: as a folder with a toolkit to install, or as one file for each lab."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from importlib.metadata import version
from pathlib import Path
from string import Template

from treeschool.notebook.lab import CHECKS
from treeschool_grader.authoring.lab_history import note_handed_out
from treeschool_grader.authoring.transaction import apply, require_new_folder
from treeschool_grader.course import Course
from treeschool_grader.course.settings import load_settings
from treeschool_grader.release.cautions import (
    already_shown,
    disclosure,
    missing_prerequisites,
    why_open,
)
from treeschool_grader.release.one_file import one_file
from treeschool_grader.release.package_files import (
    TEMPLATES,
    TOOLKIT_NEEDS,
    requirements,
    students_toolkit,
)
from treeschool_grader.release.released_lab import ReleasedLab, as_file, built_copy, released_lab
from treeschool_grader.release.withholding import copied_answers

_STALE = (
    "notebooks/ is out of date, so these labs were made afresh from solutions/. "
    "Run `treeschool build` before you grade them."
)


def release(
    course: Course,
    labs: Sequence[str],
    folder: Path,
    *,
    colab: bool = False,
    solutions: bool = False,
    show_answers: Collection[str] = (),
) -> tuple[list[str], list[str]]:
    """Write the labs. Return a line on each set of answers that they copy, and warnings.

    The answers of a lab that is still open are withheld, unless it is in `show_answers`.
    """
    require_new_folder(folder, "Name a new one, so nothing is mixed in.")
    settings = load_settings(course)
    allowed = {*show_answers, *(labs if solutions else ())}
    with built_copy(course, labs) as (built, was_stale):
        plan = disclosure(course, copied_answers(built, labs), allowed)
        released = [
            released_lab(built, settings, lab, solved=solutions, withheld=plan.withheld[lab])
            for lab in labs
        ]
    files = {f"{e.stem}.ipynb": one_file(e) for e in released} if colab else _handout(released)
    warnings = [_STALE] if was_stale else []
    if solutions:
        opened = {lab: when for lab in labs if (when := why_open(course, lab))}
        warnings += [f"These are the solutions of {lab}, which {opened[lab]}." for lab in opened]
    else:
        warnings += [*plan.warnings, *already_shown(course, labs)]
        warnings += missing_prerequisites(course, settings, labs)
    # Noted first: a lab that is wrongly taken as handed out is only left alone by `upgrade`.
    note_handed_out(course, labs, plan.shown)
    apply(folder, files, "release")
    return plan.lines, warnings


def _handout(labs: Sequence[ReleasedLab]) -> dict[str, bytes]:
    files = {f"toolkit/{name}": content for name, content in students_toolkit().items()}
    for lab in labs:
        files |= {f"{lab.stem}/{path}": content for path, content in lab.files.items()}
        files[f"{lab.stem}/{lab.stem}.ipynb"] = as_file(lab.notebook)
        files |= {f"{lab.stem}/{CHECKS}/{name}": content for name, content in lab.checks.items()}
    fields = {
        "version": version("treeschool"),
        "dependencies": json.dumps(requirements({*TOOLKIT_NEEDS, "jupyterlab"}), indent=4),
        "first": labs[0].stem,
    }
    for name in ("README.md", "environment.yml", "toolkit/pyproject.toml"):
        template = (TEMPLATES / "release" / f"{Path(name).name}.in").read_text(encoding="utf-8")
        files[name] = Template(template).substitute(fields).encode()
    return files
