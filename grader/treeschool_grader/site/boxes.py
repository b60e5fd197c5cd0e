"""The cells of a lab that the reader writes in, as the page's script knows them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from treeschool.notebook.roles import PASTED, PLACEHOLDER
from treeschool_grader.files import digest
from treeschool_grader.release.released_lab import source_of
from treeschool_grader.site.edition import SiteLab


@dataclass(frozen=True)
class Box:
    """One cell to write in.

    key            names the work in the browser's storage, and lasts from edition to edition
    cell           the id of its cell in the lab's notebook
    start          its text before the reader writes
    before, after  the rest of that cell, around the reader's words
    checks         for each exercise that it answers, a digest of the public checks
    lacking        for each of them that a browser cannot check, the library that it needs
    pasted         the function that the reader brings from an earlier lab, if it is for one
    """

    key: str
    cell: str
    title: str
    is_code: bool
    start: str
    before: str = ""
    after: str = ""
    checks: dict[str, str] = field(default_factory=dict)
    lacking: dict[str, str] = field(default_factory=dict)
    pasted: str | None = None

    @property
    def anchor(self) -> str:
        return f"box-{self.cell}"


def boxes_of(lab: SiteLab, lacking: Mapping[str, str] = {}) -> list[Box]:
    """Return a lab's boxes. `lacking` has the exercises that a browser cannot check."""
    boxes = [box for cell in lab.cells if (box := _box(lab, cell))]
    titles = [box.title for box in boxes]
    return [
        replace(
            box,
            title=f"{box.title} ({titles[: n + 1].count(box.title)})"
            if titles.count(box.title) > 1
            else box.title,
            checks={name: each for name, each in box.checks.items() if name not in lacking},
            lacking={name: lacking[name] for name in box.checks if name in lacking},
        )
        for n, box in enumerate(boxes)
    ]


def _box(lab: SiteLab, cell: dict[str, Any]) -> Box | None:
    source, grading = source_of(cell), cell["metadata"].get("nbgrader", {})

    def versions(names: list[str]) -> dict[str, str]:
        suites = {name: lab.released.checks.get(f"{name}.json") for name in names}
        return {
            n: digest(repr([suites[n], lab.tests.get(n)]))
            for n in names
            if suites[n] or n in lab.tests
        }

    if cell["cell_type"] == "code" and (pasted := PASTED.match(source)):
        name = pasted[1]
        return Box(
            f"pasted_{name}", cell["id"], name, True, source, checks=versions([name]), pasted=name
        )
    if not grading.get("solution"):
        return None
    key = grading["grade_id"]
    if cell["cell_type"] != "code":
        before, is_found, after = source.partition(PLACEHOLDER)
        # A blank line lets the answer begin with a list, a table or a heading.
        before = before.rstrip(" ") + "\n\n"
        return Box(
            key, cell["id"], "Your answer in words", False, "", before, after if is_found else ""
        )
    names = [name for name, (answer, _) in lab.tests.items() if answer == key]
    return Box(
        key, cell["id"], next(iter(names), "Your answer"), True, source, checks=versions(names)
    )
