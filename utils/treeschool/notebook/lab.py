"""A lab: its lesson's cells, and each exercise's suite of cases."""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from treeschool.model.additions import Additions, Asserts, suite_of, with_added
from treeschool.model.program import Program
from treeschool.model.suite import Suite
from treeschool.model.survey import SURVEY, Survey
from treeschool.notebook.document import Document
from treeschool.notebook.first_release import released_lesson, text_digest
from treeschool.notebook.parsing import split
from treeschool.notebook.roles import GIVEN, GRADED, HIDDEN, PASTED, WRITTEN, Cell, squeezed
from treeschool.notebook.statements import Entry, Statement

PUBLIC = Path(__file__).parents[1] / "public"
LAB_FILE = "the-lab.json"
CHECKS = "checks"
_FIRST_FOLDER = Path.cwd()
_CLOSING_CELL = re.compile(r"""check_saved\(["']([^"']+)""")


@dataclass(frozen=True)
class Lab:
    """A lab's cells, and the suite of each exercise.

    As students have it: `cells` hold stubs, and the suites only public cases.

    `folder` has the public checks, and is by default the toolkit's own for this name.
    `not_required` names the optional exercises and questions. `pasted` has, by name, the earlier
    lab from which the student brings a function. It is checked like an exercise, for no points.
    The grader's `CourseLab` adds the model answers, the points and the hidden cases.
    """

    name: str
    version: int | None
    cells: tuple[Cell, ...]
    notebook_mb: float = 50
    memory_mb: int = 1024
    folder: Path | None = field(default=None, kw_only=True)
    own: Additions = field(default=Additions(), kw_only=True)
    not_required: Collection[str] = field(default=(), kw_only=True)
    pasted: Mapping[str, str] = field(default_factory=dict, kw_only=True)

    @cached_property
    def exercises(self) -> dict[str, str]:
        """The cell of each exercise's answer, by name, in the lesson's order."""
        sources = {cell.grade_id: cell.source for cell in self.cells}
        tests = {test.grade_id: test for test in self.tests.values()}
        exercises = {}
        for cell in self.cells:
            if test := tests.get(cell.grade_id or ""):
                exercises[test.exercise] = sources.get(test.answer_id, "")
            elif (pasted := PASTED.match(cell.source)) and pasted[1] in self.pasted:
                exercises[pasted[1]] = cell.source
            elif cell.kind == "code" and cell.grade_id not in self.own.answer_ids:
                exercises |= dict.fromkeys(GRADED.findall(cell.source)[:1], cell.source)
        return exercises

    @cached_property
    def tests(self) -> dict[str, Asserts]:
        """The exercises that are an instructor's test cells. The others are declared."""
        return {test.exercise: test for test in self.own.asserts if not test.is_added}

    def answer_of(self, exercise: str) -> str:
        """Return the name that the student defines. Several test cells may share one."""
        return self.tests[exercise].answer if exercise in self.tests else exercise

    def class_heading(self, exercise: str) -> str | None:
        """Return an exercise's cell up to the end of its `class` line, or None for a function."""
        found = re.match(rf"(?ms).*^class {re.escape(exercise)}\b.*?:\n", self.exercises[exercise])
        return found[0] if found else None

    def read_by_asserts(self, exercise: str) -> set[str]:
        """Return the notebook's names that an instructor's asserts on this exercise use."""
        return {name for t in self.own.asserts if t.exercise == exercise for name in t.reads}

    def suite(self, exercise: str) -> Suite:
        if exercise in self.tests:
            return suite_of(self.tests[exercise])
        added = [test for test in self.own.asserts if test.exercise == exercise]
        return with_added(self.declared_suite(exercise), added)

    def declared_suite(self, exercise: str) -> Suite:
        return _public_suite(self.folder or PUBLIC / self.name, exercise)

    def survey(self, exercise: str) -> Survey:
        """Return an exercise's survey, which is empty if it declares no inputs."""
        return _survey((self.folder or PUBLIC / self.name) / f"{exercise}{SURVEY}.json")

    def is_answer(self, cell: Cell) -> bool:
        """Return whether one of the lab's cells is for the student to write."""
        is_marked = GRADED.search(cell.source) or WRITTEN.match(cell.source)
        is_marked = is_marked or PASTED.match(cell.source)
        return bool(is_marked) or cell.grade_id in self.own.answer_ids

    def was_lesson(self, code: str) -> bool:
        """Return whether a code cell is from an earlier release's lesson."""
        return text_digest("code", code) in released_lesson(self.name)

    def restored_from(self, cells: Iterable[Cell]) -> Lab:
        """Return the lab with each withheld cell put back, where a notebook has it unchanged."""
        found = {withheld(cell.source): Cell(cell.kind, cell.source) for cell in cells}
        return replace(self, cells=tuple(found.get(cell.source, cell) for cell in self.cells))

    def stand_ins(self, exercises: Collection[str]) -> tuple[Program, ...]:
        """Return the model answers of these exercises. Students have none."""
        return ()

    @cached_property
    def _lesson(self) -> list[Cell]:
        return [cell for cell in self.cells if not self.is_answer(cell)]

    @cached_property
    def _statements(self) -> list[tuple[Statement, str]]:
        sources = [cell.source for cell in self._lesson if cell.kind == "code"]
        return [(statement, source) for source in sources for statement in split(source)[0]]

    @cached_property
    def lesson_statements(self) -> frozenset[str]:
        return frozenset(statement.key for statement, _ in self._statements)

    @cached_property
    def given(self) -> frozenset[str]:
        """The names that the given cells define."""
        given = [each for each, cell in self._statements if cell.startswith(GIVEN)]
        return frozenset(name for each in given if each.kind != "import" for name in each.binds)

    @cached_property
    def supplied(self) -> dict[str, list[Entry]]:
        """By name, what any answer may use: given code, and the lesson's imports and functions."""
        supplied = defaultdict(list)
        for index, (statement, cell) in enumerate(self._statements, start=-len(self._statements)):
            if (cell.startswith(GIVEN) or statement.is_stateless) and HIDDEN not in cell:
                entry = Entry(statement, index=index)
                for name in statement.binds:
                    supplied[name].append(entry)
        return dict(supplied)

    @cached_property
    def _makers(self) -> dict[str, tuple[Statement, str]]:
        """Each name that the lesson binds, with the first statement that binds it, and its cell."""
        own = [(each, cell) for each, cell in reversed(self._statements) if HIDDEN not in cell]
        return {name: (each, cell) for each, cell in own for name in each.binds}

    def line_that_binds(self, name: str) -> str | None:
        """Return the first line of the lab's statement that defines a name, if there is one."""
        if name in self.exercises and not (name in self.tests and self.tests[name].is_positional):
            return f"{'class' if self.class_heading(name) else 'def'} {name}(...)"
        if name not in self._makers:
            return None
        statement, cell = self._makers[name]
        # An import's own text has only the one name, so the student would not find it.
        if statement.kind == "import":
            return cell.split("\n")[statement.line - 1]
        return statement.text.partition("\n")[0]

    @cached_property
    def variables(self) -> frozenset[str]:
        """The names of the lesson's data, such as `X_train`."""
        return frozenset(self._makers.keys() - self.supplied.keys() - self.exercises.keys())


def withheld(source: str) -> str:
    """Return what the students' toolkit holds for a cell that they may not read yet: a digest."""
    return f"# withheld {hashlib.sha256(squeezed(source).encode()).hexdigest()[:16]}"


def lab_named_in(document: Document) -> str | None:
    """Return the lab that a notebook's metadata names, or else its closing cell, if either does."""
    named = [found[1] for cell in document.cells if (found := _CLOSING_CELL.match(cell.source))]
    return document.lab or next(reversed(named), None)


def public_lab(name: str, notebook_folder: Path | None = None) -> Lab:
    """Load a lab from the `checks` folder beside the notebook, or else from the toolkit."""
    for lab in _labs_beside(notebook_folder):
        if lab.name == name:
            return lab
    if not (PUBLIC / name / LAB_FILE).is_file():
        known = ", ".join(sorted(path.parent.name for path in PUBLIC.glob(f"*/{LAB_FILE}")))
        raise LookupError(
            f"This toolkit has no checks for lab {name!r}. It has: {known}. "
            f"If the lab came with a folder named `{CHECKS}`, keep that beside the notebook."
        )
    return _load(PUBLIC / name, name)


def lab_of(exercise: str) -> Lab | None:
    """Return the lab that has an exercise of this name, looking where `public_lab` does."""
    for lab in _labs_beside():
        if exercise in lab.exercises:
            return lab
    path = next(PUBLIC.glob(f"*/{exercise}.json"), None) if exercise.isidentifier() else None
    if path:
        return _load(path.parent, path.parent.name)
    # An exercise that is a test cell has no file of its own.
    return next((lab for lab in _toolkit_labs() if exercise in lab.tests), None)


def is_given(name: str) -> bool:
    """Return whether a function is given code here, though a lesson may still wait for it."""
    if any(name in lab.given for lab in _labs_beside()):
        return True
    return lab_of(name) is None and any(name in lab.given for lab in _toolkit_labs())


def known_labs() -> list[Lab]:
    """Return the lab beside the notebook, if there is one, and then the toolkit's labs."""
    return [*_labs_beside(), *_toolkit_labs()]


def _toolkit_labs() -> Iterator[Lab]:
    """Yield the toolkit's labs. A one-file lab's toolkit has the course's version of that lab."""
    return (_load(path.parent, path.parent.name) for path in PUBLIC.glob(f"*/{LAB_FILE}"))


def notebook_folders() -> list[Path]:
    """Return each folder that may be the running notebook's. A cell can change folder."""
    told = getattr(sys.modules["__main__"], "__vsc_ipynb_file__", None)
    return [*([Path(told).parent] if told else []), Path(), _FIRST_FOLDER]


def _labs_beside(notebook_folder: Path | None = None) -> Iterator[Lab]:
    """Yield the lab in each folder that may be the notebook's."""
    for folder in (notebook_folder, *notebook_folders()):
        if folder and os.path.isfile(folder / CHECKS / LAB_FILE):
            yield _load((folder / CHECKS).resolve())


@cache
def _load(folder: Path, name: str | None = None) -> Lab:
    """Read a lab. By default its name is that in its closing cell, since folders get renamed."""
    entry = json.loads((folder / LAB_FILE).read_bytes())
    cells = tuple(Cell(**cell) for cell in entry["cells"])
    named = [found[1] for cell in cells if (found := _CLOSING_CELL.match(cell.source))]
    name = name or [*named, folder.parent.name][0]
    own = Additions.from_entry(entry.pop("own", {}))
    return Lab(name, **entry | {"cells": cells}, folder=folder, own=own)


@cache
def _public_suite(folder: Path, exercise: str) -> Suite:
    return Suite.from_json((folder / f"{exercise}.json").read_text(encoding="utf-8"))


@cache
def _survey(path: Path) -> Survey:
    return Survey.from_json(path.read_text(encoding="utf-8") if path.is_file() else "")
