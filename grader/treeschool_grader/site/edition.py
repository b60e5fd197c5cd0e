"""What an edition of the website may show of each lab. All that it withholds is decided here."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from treeschool.notebook.parsing import split
from treeschool.notebook.roles import SLIDES
from treeschool_grader.authoring.worked_solutions import worked_solutions
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, declaration_of
from treeschool_grader.course.settings import Settings
from treeschool_grader.release.released_lab import TERMS, ReleasedLab, released_lab, source_of
from treeschool_grader.release.withholding import CopiedAnswer
from treeschool_grader.site.outputs import CellResult, Output


@dataclass(frozen=True)
class SiteLab:
    """A lab as one edition has it. Nothing else of a course reaches its website.

    outputs    by cell id, what a lesson's cell shows, or None if that would show an answer
    values     by cell id, the lesson's data that no answer had a part in
    solutions  by exercise or question, the steps of its worked solution, if they are posted
    slides     the text of the deck, which may be empty
    tests      for each exercise, the grade id of its answer, and its visible asserts
    open_ended the exercises whose answers may use any library
    """

    released: ReleasedLab
    title: str
    outputs: dict[str, list[Output] | None]
    values: dict[str, dict[str, str]]
    solutions: dict[str, list[list[str]]]
    slides: str
    tests: dict[str, tuple[str, list[str]]]
    open_ended: set[str]

    @property
    def name(self) -> str:
        return self.released.name

    @property
    def cells(self) -> list[dict[str, Any]]:
        return list(self.released.notebook["cells"])

    @property
    def terms(self) -> str:
        """The text that states the points and the due date. The learner's edition has none."""
        return "".join(source_of(cell) for cell in self.cells if cell["id"] == TERMS)


def site_lab(
    course: Course,
    settings: Settings | None,
    lab: CourseLab,
    results: Mapping[str, CellResult],
    *,
    solved: bool,
    withheld: Collection[CopiedAnswer] = (),
) -> SiteLab:
    """Return a built lab as the website has it. With no `settings`, it has no points or dates."""
    name = lab.name
    released = released_lab(course, settings or Settings(), name, solved=False, withheld=withheld)
    if settings is None:
        cells = [cell for cell in released.notebook["cells"] if cell["id"] != TERMS]
        released = replace(released, notebook=released.notebook | {"cells": cells})
    behind = {id: answers for id, answers in _answers_behind(lab).items() if id in results}
    # The result of a course's own exercise may be its answer, as a variable's value is.
    ours = declaration_of(name).exercises
    harmless = {f"answer_{each.name}" for each in ours if not each.builds_example}
    solution = json.loads(course.solution(name).read_bytes())["cells"]
    texts = [source_of(cell) for cell in solution if cell["cell_type"] == "markdown"]
    return SiteLab(
        released,
        lab.title,
        {id: results[id].outputs if solved or behind[id] <= harmless else None for id in behind},
        {id: results[id].values for id in behind if not behind[id]},
        json.loads(worked_solutions(lab)) if solved else {},
        next((text for text in texts if SLIDES.match(text)), ""),
        {
            name: (
                lab.tests[name].answer_id if name in lab.tests else f"answer_{name}",
                [
                    text
                    for each in lab.own.asserts
                    if each.exercise == name
                    for text in each.visible
                ],
            )
            for name in lab.exercises
        },
        {name for name, each in lab.declared.items() if not each.from_scratch},
    )


def _answers_behind(lab: CourseLab) -> dict[str, set[str]]:
    """Return, for each code cell of the lesson, the grade ids of the answers it may depend on."""
    cells = [(cell, split(cell.source)[0]) for cell in lab.cells if cell.kind == "code"]
    modules = {n for _, own in cells for s in own if s.kind == "import" for n in s.binds}
    behind: dict[str, set[str]] = defaultdict(set)
    # What each function reads. It looks a name up only when it is called.
    inside: dict[str, set[str]] = defaultdict(set)
    by_cell = {}
    for cell, statements in cells:
        read = list({name for statement in statements for name in statement.reads})
        for name in read:
            read += inside[name].difference(read)
        found = set[str]().union(*(behind[name] for name in read))
        if lab.is_answer(cell):
            found.add(cell.grade_id or "")
        else:
            by_cell[cell.id or ""] = found
        for each in statements:
            changed = each.receivers if each.kind != "def" else frozenset()
            for name in (each.binds | each.alters | changed) - modules:
                behind[name] |= found
                inside[name] |= each.reads if each.kind == "def" else set()
    return by_cell
