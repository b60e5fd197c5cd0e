"""Sending an exercise to a person, where the file gives a reason to doubt its points."""

from __future__ import annotations

import re

from treeschool.model.findings import Finding
from treeschool.notebook.document import Document
from treeschool.notebook.ticks import installed_versions, saved_ticks
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.judge.results import Result


def flag_other_version(lab: CourseLab, document: Document, result: Result) -> None:
    """Ask a person about each failure in a notebook that is another version of the lab."""
    version = lab.tests_version
    if document.version not in (None, version):
        result.tell_instructor(
            f"The notebook is version {document.version} of the lab, and the tests are for "
            f"version {version}: review any points that it lost"
        )
    if {document.version, lab.version} - {None, version}:
        for exercise in result.exercises:
            exercise.needs_person = exercise.status != "passed"


def flag_lost_ticks(
    lab: CourseLab, document: Document, findings: list[Finding], result: Result
) -> None:
    """Ask a person where the student's notebook shows a pass of public cases that fail here."""
    ticks = saved_ticks(document)
    for finding, exercise in zip(findings, result.exercises, strict=True):
        name, index = finding.exercise, finding.failed_case
        if index is None:
            fails_in_public = finding.outcomes[0].kind in ("absent", "broken")
        else:
            fails_in_public = not lab.suite(name).cases[index].hidden
        if fails_in_public and name in ticks:
            exercise.needs_person = True
            result.notes.append(
                f"{name} has a tick in the saved notebook, but fails the same checks here. "
                f"It was checked with {ticks[name]}. "
                f"The grader has {installed_versions()}"
            )


def flag_unread_answers(script: bytes, findings: list[Finding], result: Result) -> None:
    """Ask a person where a script has an answer that was not found, as in an unknown export."""
    for finding, exercise in zip(findings, result.exercises, strict=True):
        heading = rf"(def|class) {re.escape(exercise.name)}\b".encode()
        if finding.outcomes[0].kind == "absent" and re.search(heading, script):
            exercise.needs_person = True
            result.notes.append(
                f"{exercise.name} is in the script, but not as code that would run. "
                "The .ipynb file is safer to hand in"
            )
