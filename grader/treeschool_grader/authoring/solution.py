"""Completing a solution notebook: given code, hidden cells, and metadata to match its text.

A cell is known by its text, or by the role that nbgrader's toolbar gave it. Nothing that an author
wrote is removed: what cannot be kept is an error that names the cell.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

import nbformat

from treeschool.notebook.parsing import split
from treeschool.notebook.roles import GRADED, START, WRITTEN
from treeschool_grader.authoring.draft import Draft, grading
from treeschool_grader.authoring.given import GivenCells, is_given
from treeschool_grader.course.course_lab import CourseLab, declaration_text
from treeschool_grader.course.own_cells import answer_names
from treeschool_grader.course.regions import (
    HIDDEN_TESTS,
    MARK_SCHEME,
    SOLUTION,
    checked_in,
    exercise_run_by,
    has_own_text,
    has_region,
    hidden_cell,
    parted,
    with_our_markers,
)
from treeschool_grader.labs import declarations

EXERCISE_POINTS, WRITTEN_POINTS, TEST_POINTS = 2.5, 2.0, 1.0
ANSWER_MARKER = "**Your answer:**"
# What editors and kernels keep for themselves.
_TRANSIENT = ("celltoolbar", "jupytext", "widgets")


def complete(draft: Draft, load: Callable[[str], CourseLab]) -> None:
    """Complete the draft in place. `load` returns another lab of the course."""
    notebook = draft.notebook
    completion = _Completion(draft, GivenCells(draft, load))
    notebook.cells = [new for cell in notebook.cells for new in completion.cells_for(cell)]
    notebook.nbformat_minor = 5
    draft.write_metadata()
    for key in _TRANSIENT:
        notebook.metadata.pop(key, None)
    kept = {k: v for k, v in notebook.metadata.get("treeschool", {}).items() if k != "built_from"}
    notebook.metadata.update(
        kernelspec={"display_name": "Python 3", "language": "python", "name": "python3"},
        language_info={"name": "python", "pygments_lexer": "ipython3"},
        treeschool=kept | {"lab": draft.lab, "version": completion.version},
    )


class _Completion:
    """Decides the role of each cell, from the top down."""

    def __init__(self, draft: Draft, given: GivenCells) -> None:
        self._draft, self._given = draft, given
        text = declaration_text(draft.course, draft.lab)
        declaration = declarations.combined(draft.lab, text)
        self.version = declaration.version
        self._declared = {exercise.name for exercise in declaration.exercises}
        self._by_course = {each.name for each in declarations.own(draft.lab, text).exercises}
        for cell in draft.notebook.cells:
            self._require_paired_markers(cell)
        code = [cell for cell in draft.notebook.cells if cell.cell_type == "code"]
        answers = [cell for cell in code if _is_answer(cell) and not is_given(cell.source)]
        for cell in answers:
            self._name_if_declared(cell)
        self._graded = {name for cell in answers for name in GRADED.findall(cell.source)[:1]}
        self._graded &= self._declared
        self._answered = {name for cell in answers for name in answer_names(cell.source)}
        self._checked = {name for cell in code if (name := self._checked_by(cell))}
        self._hidden: dict[str, Any] = {}
        for cell in sorted(code, key=lambda cell: not has_own_text(cell.source)):
            if name := self._run_by(cell):
                self._hidden.setdefault(name, cell)
        # The names of the answer just above, if that was written without nbgrader's toolbar.
        self._untested: list[str] = []
        self._last_answer = "answer"

    def cells_for(self, cell: Any) -> Iterator[Any]:
        """Yield the cells that take a cell's place. For most cells, that is the cell itself."""
        if cell.cell_type == "code":
            untested, self._untested = self._untested, []
            yield from self._code(cell, untested)
        else:
            yield from self._text(cell)

    def _require_paired_markers(self, cell: Any) -> None:
        try:
            for region in (SOLUTION, HIDDEN_TESTS, MARK_SCHEME):
                parted(cell.source, region)
        except ValueError as error:
            raise self._draft.error(cell, f"cannot be handed out: {error}.") from None

    def _name_if_declared(self, cell: Any) -> None:
        names = [name for name in answer_names(cell.source) if name in self._by_course]
        if len(names) > 1:
            raise self._draft.error(cell, f"answers {' and '.join(names)}. Give each its own cell.")
        if names and not GRADED.search(cell.source):
            cell.source = f"# GRADED FUNCTION: {names[0]}\n{cell.source}"

    def _checked_by(self, cell: Any) -> str | None:
        """Return the declared exercise whose check cell this is. It may hold asserts as well."""
        grade_id, statements = grading(cell).get("grade_id", ""), split(cell.source)[0]
        for name in self._graded.intersection(checked_in(cell.source)):
            is_first = statements[0].key == f"check({name})" and not grading(cell).get("points")
            if is_first or grade_id == f"check_{name}" or len(statements) == 1:
                return name
        return None

    def _run_by(self, cell: Any) -> str | None:
        """Return the exercise whose hidden cell this is, even if our lines in it were replaced."""
        name = (grade_id := grading(cell).get("grade_id", "")).removeprefix("hidden_")
        is_emptied = name != grade_id and name in self._graded and cell.get("id") == grade_id
        return exercise_run_by(cell.source) or (name if is_emptied else None)

    def _code(self, cell: Any, untested: list[str]) -> Iterator[Any]:
        draft, role = self._draft, grading(cell)
        if checked_in(cell.source) and role.get("points") == 0 and not self._checked_by(cell):
            # It was a check cell of ours, or is a copy of one, and now checks another answer.
            role = cell.metadata["nbgrader"] = {}
        if is_given(cell.source):
            self._require_nothing_hidden(cell)
            self._given.complete(cell)
        elif _is_answer(cell):
            yield from self._answer(cell)
            return
        elif name := self._run_by(cell):
            self._leave_out_hidden_cell(cell, name)
            return
        elif name := self._checked_by(cell):
            yield from self._check(cell, name)
            return
        elif gone := [name for name in checked_in(cell.source) if name not in self._answered]:
            if gone[0] not in self._declared or cell.source.strip() != f"check({gone[0]})":
                problem = f"checks {gone[0]}, which is no exercise of this lab."
                raise draft.error(cell, f"{problem} Mend that line, or delete it.")
            draft.note(cell, f"is left out, since {gone[0]} is no longer an exercise.")
            return
        elif role.get("grade") or has_region(cell.source, HIDDEN_TESTS) or _tests(cell, untested):
            if not role.get("grade"):
                draft.note(cell, "is now a test cell. Its `points` are in its metadata.")
            draft.give_role(
                cell, f"test_{self._last_answer}", points=draft.points(cell, TEST_POINTS)
            )
        elif role.get("locked"):
            draft.give_role(cell, "read_only")
        elif "slider(" in cell.source:
            cell.metadata["tags"] = sorted({*cell.metadata.get("tags", []), "nbval-ignore-output"})
        yield cell

    def _answer(self, cell: Any) -> Iterator[Any]:
        draft, role = self._draft, grading(cell)
        self._require_nothing_hidden(cell)
        names = GRADED.findall(cell.source)[:1] or answer_names(cell.source)[-1:]
        name = self._last_answer = [*names, "answer"][0]
        yield cell
        if GRADED.search(cell.source) and name in self._graded:
            if START not in with_our_markers(cell.source):
                raise draft.error(cell, f"has no `{START}`, so students would get an empty cell.")
            draft.give_role(cell, f"answer_{name}", fixed=True, solution=True)
            if name in self._by_course - self._checked:
                yield from self._check(nbformat.v4.new_code_cell(f"check({name})"), name)
            elif name not in self._checked:
                raise draft.error(
                    cell,
                    f"has no cell `check({name})`. Put one below it. Or, to grade it by test "
                    "cells of your own alone, delete its `# GRADED FUNCTION` line.",
                )
        elif role.get("grade"):
            points = draft.points(cell, WRITTEN_POINTS)
            draft.give_role(cell, "question", solution=True, points=points)
        else:
            self._untested = [] if role.get("solution") else answer_names(cell.source)
            draft.give_role(cell, f"answer_{name}", solution=True)

    def _check(self, cell: Any, name: str) -> Iterator[Any]:
        """Yield a check cell, and its hidden cell from wherever that stood."""
        draft = self._draft
        if points := grading(cell).get("points"):
            draft.note(cell, f"is worth 0, not {points}: its hidden cell holds the points.")
        # A graded cell, though worth nothing: Validate looks at no other kind.
        draft.give_role(cell, f"check_{name}", fixed=True, points=0)
        hidden = self._hidden.get(name) or nbformat.v4.new_code_cell()
        if not has_own_text(hidden.source):
            hidden.source = hidden_cell(draft.lab, name)
            hidden.metadata["jupyter"] = nbformat.from_dict({"source_hidden": True})
        elif not re.search(r"(?m)^hidden_tests\(", parted(hidden.source, HIDDEN_TESTS)[1]):
            if re.search(r"(?m)^hidden_tests\(", hidden.source):
                raise draft.error(hidden, f"needs `### BEGIN {HIDDEN_TESTS}` and its end again.")
            hidden.source += "\n" + hidden_cell(draft.lab, name)
        points = draft.points(hidden, EXERCISE_POINTS)
        draft.give_role(hidden, f"hidden_{name}", fixed=True, points=points)
        yield from (cell, hidden)

    def _leave_out_hidden_cell(self, cell: Any, name: str) -> None:
        """Refuse to drop a hidden cell that has the author's own lines, if it would be lost.

        `_check` puts each hidden cell back below its exercise's check cell. So it is lost if the
        exercise is gone, or if it is a second hidden cell of that exercise.
        """
        if not has_own_text(cell.source):
            return
        if name not in self._graded:
            raise self._draft.error(
                cell,
                f"has lines of yours, but {name} is not a declared exercise of this lab. "
                "Move them to a test cell of your own, and delete this one.",
            )
        if self._hidden[name] is not cell:
            raise self._draft.error(
                cell,
                f"is a second hidden cell of {name}. To make it a test cell of your own, "
                "delete its three lines that mention hidden tests, and keep the `###` lines.",
            )

    def _require_nothing_hidden(self, cell: Any) -> None:
        if has_region(cell.source, HIDDEN_TESTS):
            raise self._draft.error(cell, "has hidden tests in it. Give them a cell of their own.")

    def _text(self, cell: Any) -> Iterator[Any]:
        draft, role = self._draft, grading(cell)
        if has_region(cell.source, HIDDEN_TESTS):
            raise draft.error(cell, "has hidden tests, but is not a code cell. Make it one.")
        is_question = role.get("solution") or role.get("grade") or WRITTEN.match(cell.source)
        if role.get("task"):
            yield from self._task(cell)
            return
        if cell.cell_type == "markdown" and (is_question or has_region(cell.source, SOLUTION)):
            draft.give_role(
                cell, "written", solution=True, points=draft.points(cell, WRITTEN_POINTS)
            )
        elif has_region(cell.source, SOLUTION) or role.get("solution") or role.get("grade"):
            raise draft.error(cell, "is a raw cell with an answer. Make it Markdown or code.")
        elif role.get("locked"):
            draft.give_role(cell, "read_only")
        yield cell

    def _task(self, cell: Any) -> Iterator[Any]:
        """Turn an nbgrader task into a question, by adding a cell for the answer below it."""
        answer = nbformat.v4.new_markdown_cell(ANSWER_MARKER)
        answer.metadata["nbgrader"] = grading(cell)
        points = self._draft.points(cell, WRITTEN_POINTS)
        self._draft.give_role(answer, "task", solution=True, points=points)
        self._draft.note(cell, "was a task. Its points are now with an answer's cell below it.")
        yield from (cell, answer)


def _is_answer(cell: Any) -> bool:
    marked = GRADED.search(cell.source) or START in with_our_markers(cell.source)
    return bool(marked or grading(cell).get("solution"))


def _tests(cell: Any, names: list[str]) -> bool:
    """Return whether a cell has an assert on one of these names."""
    reads = {name for statement in split(cell.source)[0] for name in statement.reads}
    return "assert" in cell.source and not reads.isdisjoint(names)
