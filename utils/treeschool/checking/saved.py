"""The closing check: the saved file, picked apart as the grader will."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from treeschool.checking.catalogue import public_exercise, public_lab
from treeschool.checking.document import Document, Unreadable, parse
from treeschool.checking.examining import program_of, unrunnable, written_answer
from treeschool.checking.findings import Finding, public_finding
from treeschool.checking.live import CheckFailed, stop
from treeschool.checking.local import run_here
from treeschool.checking.picking import Lesson, Work, given_statements
from treeschool.checking.rendering import show
from treeschool.checking.statements import split


def check_saved(lab: str, path: str | Path | None = None) -> None:
    """Run the public checks on the notebook as it was last saved, with nothing from the kernel."""
    file = Path(path) if path else _this_notebook(lab)
    try:
        document = parse(file.read_bytes(), script=file.suffix == ".py")
    except (OSError, Unreadable) as error:
        advice = f'If it is saved elsewhere, say where: check_saved("{lab}", "my_copy.ipynb").'
        raise CheckFailed(f"Cannot read {file.name}. {error} {advice}") from None
    work = Work(document.cells, _lesson(lab, document))
    findings: dict[str, Finding] = {}
    for name in work.lesson.exercises:
        findings[name] = unrunnable(work, name) or _examine(work, name, findings)
    failing = [finding for finding in findings.values() if finding.state != "passed"]
    closing = [f"Note: {note}." for note in work.notes] + _reminders(lab, document, work)
    closing.append(
        "If one of these passed its own check above, save the notebook and run this cell again."
        if failing
        else "Every answer in the saved file passes the public checks."
    )
    show(list(findings.values()), f"In the saved file `{file.name}`:", " ".join(closing))
    if failing:
        attempted = (finding for finding in failing if finding.state != "not_attempted")
        stop(
            next(attempted, failing[0]), f"{len(failing)} of {len(findings)} answers are not ready"
        )


def _this_notebook(lab: str) -> Path:
    """JupyterLab and VS Code say which file is open. After a rename, they may be out of date."""
    told = os.environ.get("JPY_SESSION_NAME") or getattr(
        sys.modules["__main__"], "__vsc_ipynb_file__", ""
    )
    candidates = [Path(Path(told).name), Path(f"{lab}.ipynb")]
    if len(beside := list(Path().glob("*.ipynb"))) == 1:
        candidates += beside
    return next((file for file in candidates if file.is_file()), candidates[1])


def _lesson(lab: str, document: Document) -> Lesson:
    # Given cells hold earlier answers, so the toolkit has none and takes the file's own.
    entry = public_lab(lab)
    imports = [statement for text in entry["imports"] for statement in split(text)]
    given = imports + given_statements(document.cells)
    return Lesson(
        entry["exercises"], given, frozenset(entry["digests"]), frozenset(entry["variables"])
    )


def _examine(work: Work, name: str, earlier: dict[str, Finding]) -> Finding:
    exercise = public_exercise(name)
    assert exercise is not None
    outcomes = run_here(program_of(work, name).load(), exercise.cases, exercise.seconds)
    finding = public_finding(exercise, outcomes, sorted(work.select_own(name).lesson_variables))
    called = work.select(name).exercises
    for other in earlier.values():
        if (
            finding.state in ("wrong", "crashed")
            and other.name in called
            and other.state != "passed"
        ):
            return Finding(name, "held_up", remark=f"It calls `{other.name}`. Start there.")
    return finding


def _reminders(lab: str, document: Document, work: Work) -> list[str]:
    reminders = []
    version = public_lab(lab)["version"]
    if document.version not in (None, version):
        reminders.append(f"This notebook is version {document.version}, and the checks {version}.")
    answer, marked = written_answer(document.cells, work.lesson.digests)
    if not marked:
        reminders.append("Begin your written answer with `**Your answer:**`, so that it is found.")
    elif not answer:
        reminders.append("The question in words has no answer yet.")
    return reminders
