"""What must hold of a completed solution. Each error names the cell, and says what to do."""

from __future__ import annotations

import builtins
import re
from collections.abc import Collection, Iterator
from typing import Any

from treeschool.notebook.parsing import split
from treeschool.notebook.roles import GIVEN, GRADED
from treeschool_grader.authoring.creation import installed_course
from treeschool_grader.authoring.draft import Draft, grading
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.course.regions import HIDDEN_TESTS, parted
from treeschool_grader.course.rubric import split_rubric
from treeschool_grader.errors import UsageError
from treeschool_grader.labs import declarations


def validate(draft: Draft, lab: CourseLab) -> None:
    cells = {grading(cell).get("grade_id"): cell for cell in draft.notebook.cells}
    _require_what_is_used(draft, lab)
    for test in lab.own.asserts:
        cell = cells[test.grade_id]
        if re.search(r"(?m)^#+ *(HASHED )?AUTOTEST", cell.source):
            raise draft.error(cell, "uses AUTOTEST, which Treeschool lacks. Write the asserts out.")
        if not (split(cell.source)[1] and split(parted(cell.source, HIDDEN_TESTS)[0])[1]):
            raise draft.error(cell, "is not valid Python, with its hidden tests or without them.")
        if not test.exercise:
            raise draft.error(cell, "is a test, but no answer's cell stands above it.")
        if not (test.visible or test.hidden):
            raise draft.error(cell, "is a test cell with no test in it.")
    used = {name for test in lab.own.asserts for name in test.reads}
    tested = {test.answer_id for test in lab.own.asserts} | lab.points.keys()
    for grade_id in lab.own.answer_ids:
        cell = cells[grade_id]
        if grade_id not in tested and used.isdisjoint(_binds(cell)):
            if GRADED.search(cell.source):
                raise draft.error(
                    cell,
                    "has no tests. Put a test cell below it, or declare it in "
                    f"declarations/{lab.name}.py.",
                )
            draft.note(cell, "is an answer that no test cell uses, so it earns no points.")
    for exercise in declarations.own(lab.name, lab.declaration).exercises:
        if exercise.name not in lab.exercises:
            raise UsageError(
                f"declarations/{lab.name}.py declares {exercise.name}, but no answer's cell in "
                f"solutions/{lab.name} defines it."
            )
    for question in lab.questions.values():
        question.rubric()
    for cell in draft.notebook.cells:
        if cell.cell_type == "code" and not grading(cell):
            if clash := _binds(cell) & {*lab.declared, *lab.given}:
                raise draft.error(
                    cell,
                    f"rebinds {', '.join(sorted(clash))}, which is graded or given. "
                    "Use another name.",
                )


def require_no_secrets(draft: Draft, student_version: Any) -> None:
    cells = {cell.id: cell for cell in draft.notebook.cells}
    for cell in student_version.cells:
        if cell.cell_type == "markdown" and split_rubric(cell.source)[1]:
            raise draft.error(
                cells[cell.id],
                "has a rubric where students would get it. Move it to the end of the model answer. "
                "If it is meant for students, give it another heading than `Rubric`.",
            )


def _require_what_is_used(draft: Draft, lab: CourseLab) -> None:
    """Refuse a lab in which cells still use what the deleted cells of our version made."""
    installed = installed_course()
    if lab.name not in installed.labs():
        return
    ours = load_lab(installed, lab.name)
    known = {name for cell in ours.cells if cell.kind == "code" for name in _binds(cell)}
    code = [cell for cell in draft.notebook.cells if cell.cell_type == "code"]
    stranded = {id(cell): names for cell, names in _stranded(code, known - set(dir(builtins)))}
    if not stranded:
        return
    lines = [
        f"  {draft.name(cell)} needs {', '.join(stranded[id(cell)])}"
        for cell in code
        if id(cell) in stranded
    ]
    lacking = {name for names in stranded.values() for name in names}.difference(*map(_binds, code))
    advice = "Delete these cells too, or put back the cells that made those names."
    if dropped := [name for name in [*sorted(ours.given), *ours.exercises] if name in lacking]:
        dropped = _with_helpers(ours, dropped, set[str]().union(*map(_binds, code)))
        advice = (
            "Delete these cells too. Or keep them and give students the code: add a code cell "
            f"above them with the one line\n  {GIVEN}: {', '.join(dropped)}"
        )
    heading = f"In solutions/{lab.name}, these cells use what has been dropped:"
    raise UsageError("\n".join([heading, *lines, advice]))


def _stranded(cells: list[Any], known: Collection[str]) -> Iterator[tuple[Any, list[str]]]:
    """Yield each cell that reads a known name that is not made, or is made by such a cell."""
    alive, known = list(cells), set(known)
    while True:
        anywhere, above = set[str]().union(*map(_binds, alive)), set[str]()
        for cell in alive:
            above |= _binds(cell)
            lacking = {
                name
                for statement in split(cell.source)[0]
                for name in statement.reads & known
                # A function looks its names up only when it is called.
                if name not in (anywhere if statement.kind == "def" else above)
            }
            if lacking:
                break
        else:
            return
        yield cell, sorted(lacking)
        known |= _binds(cell)
        alive = [each for each in alive if each is not cell]


def _with_helpers(ours: CourseLab, names: list[str], defined: Collection[str]) -> list[str]:
    """Add the functions that these call, where the lab has lost them too."""
    called = {each for name in names for each in ours.model.definitions(name)[0]}
    known = [*sorted(ours.given), *ours.exercises]
    return [name for name in known if name in names or (name in called and name not in defined)]


def _binds(cell: Any) -> set[str]:
    return {name for statement in split(cell.source)[0] for name in statement.binds}
