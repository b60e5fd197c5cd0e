"""The folder in which a page's Python runs, and a trial of the model answers there."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any

from treeschool.notebook.lab import CHECKS
from treeschool.page.requests import PAGE_FILE
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.files import zipped
from treeschool_grader.release.released_lab import source_of
from treeschool_grader.site.boxes import boxes_of
from treeschool_grader.site.edition import SiteLab
from treeschool_grader.site.packages import kept, node
from treeschool_grader.site.runtime import runtime

_MISSING = re.compile(r"No module named '(\w+)")


def lab_files(lab: SiteLab) -> dict[str, bytes]:
    cells = [
        {
            "kind": cell["cell_type"],
            "source": source_of(cell),
            "grade_id": cell["metadata"].get("nbgrader", {}).get("grade_id"),
            "id": cell["id"],
        }
        for cell in lab.cells
    ]
    page = json.dumps({"lab": lab.name, "cells": cells, "values": lab.values})
    checks = {f"{CHECKS}/{name}": content for name, content in lab.released.checks.items()}
    return lab.released.problems | checks | lab.released.files | {PAGE_FILE: page.encode()}


def trial_of(lab: SiteLab, model: CourseLab) -> dict[str, Any]:
    """Return the requests that check a lab's model answers, and the files that they need."""
    edits = {cell.id: cell.source for cell in model.cells if model.is_answer(cell)}
    requests = [
        ["check", {"edits": edits, "cell": box.cell, "exercises": list(box.checks)}]
        for box in boxes_of(lab)
        if box.checks
    ]
    return {"lab": b64encode(zipped(lab_files(lab))).decode(), "requests": requests}


def obstacles(trials: Sequence[dict[str, Any]]) -> list[dict[str, str]]:
    """Make these trials in the pages' Python, and return the exercises that fail in each.

    Each has the library that it lacks, or an empty text if it fails in some other way.
    """

    def failures() -> list[dict[str, str]]:
        return [dict(_failures(replies)) for replies in node("trial", trials, runtime().files)]

    found: list[dict[str, str]] = kept("trials", runtime().folder + json.dumps(trials), failures)
    return found


def _failures(replies: Sequence[Any]) -> Iterator[tuple[str, str]]:
    for reply in replies:
        for feedback in (result["feedback"] for result in reply["results"]):
            if feedback["state"] != "passed":
                missing = _MISSING.search(f"{reply['error']} {feedback}")
                yield feedback["name"], missing[1] if missing else ""
