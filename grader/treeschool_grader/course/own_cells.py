"""Reading the answers and tests that an instructor wrote in nbgrader's way.

nbgrader does not say which answer a test cell is for. Here it is the last answer that it uses.
"""

from __future__ import annotations

import ast
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from treeschool.model.additions import Additions, Asserts
from treeschool.notebook.code import closure
from treeschool.notebook.parsing import split
from treeschool.notebook.roles import END, GIVEN, GRADED, START
from treeschool.notebook.statements import Entry, Statement
from treeschool.run.guard import LIBRARIES
from treeschool_grader.course.regions import (
    HIDDEN_TESTS,
    exercise_run_by,
    is_check_cell,
    parted,
    with_our_markers,
    without_our_lines,
)

_CALLS_THE_ENGINE = re.compile(r"(check|needs)\(")


@dataclass(frozen=True)
class _Answer:
    """A name that an answer's cell defines. `is_asked` says that the student must write it."""

    grade_id: str
    name: str
    is_function: bool
    is_asked: bool


def additions_in(cells: Iterable[Mapping[str, Any]]) -> Additions:
    """Read a solution's cells. Those of a lab as we wrote it give no additions."""
    marked = [
        (grading["grade_id"], grading, "".join(cell["source"]))
        for cell in cells
        if cell["cell_type"] == "code"
        if (grading := cell["metadata"].get("nbgrader", {})).get("grade_id")
    ]
    declared = {name for *_, source in marked if (name := exercise_run_by(source))}
    answers: list[_Answer] = []
    tests: list[Asserts] = []
    answer_ids, locked_ids = [], []
    for grade_id, grading, source in marked:
        if grading.get("solution"):
            answers += _answers(grade_id, source)
            if declared.isdisjoint(GRADED.findall(source)):
                answer_ids.append(grade_id)
        elif exercise_run_by(source) or is_check_cell(grade_id, source):
            name = exercise_run_by(source) or grade_id.removeprefix("check_")
            test = Asserts(grade_id, name, name, f"answer_{name}", (), is_added=True)
            test = _with_statements(test, without_our_lines(source), tests, answers)
            if test.hidden or any("assert" in text for text in test.visible):
                tests.append(test)
        elif grading.get("grade"):
            test = Asserts(grade_id, "", "", "", (), points=float(grading["points"]))
            test = _with_statements(test, source, tests, answers)
            tests.append(_with_answer(test, answers, {*declared, *(t.exercise for t in tests)}))
            locked_ids.append(grade_id)
        elif grading.get("locked") and not source.startswith(GIVEN):
            locked_ids.append(grade_id)
    answered = Counter(answer.name for answer in answers)
    for number, test in enumerate(tests):
        if answered[test.answer] > 1 and not test.is_added:
            tests[number] = replace(test, is_positional=True)
    return Additions(tuple(tests), tuple(answer_ids), tuple(locked_ids))


def public_part(additions: Additions) -> Additions:
    """Return what students may have."""
    tests = [
        replace(test, hidden=(), reads=_free_names(_statements(test.visible)), points=None)
        if test.hidden
        else test
        for test in additions.asserts
    ]
    return replace(additions, asserts=[t for t in tests if t.visible or not t.is_added])


def other_libraries(sources: Iterable[str], files: Collection[str]) -> list[str]:
    """Return the libraries that code imports, beyond Python's, the course's and these files."""
    modules = set()
    for statement in _statements(sources):
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                modules.add(node.module)
    known = {*LIBRARIES, *sys.stdlib_module_names, "treeschool_grader"}
    known |= {re.split(r"[./]", name)[0] for name in files}
    return sorted({module.partition(".")[0] for module in modules} - known)


def answer_names(source: str) -> list[str]:
    """Return the names that an answer's cell makes, the main one last."""
    return [answer.name for answer in _answers("", source) if answer.name]


def _answers(grade_id: str, source: str) -> list[_Answer]:
    source = with_our_markers(source)
    lines = list(enumerate(source.split("\n"), start=1))
    starts, ends = ([n for n, line in lines if marker in line] for marker in (START, END))
    regions = list(zip(starts, ends, strict=False)) or [(0, len(lines) + 1)]
    statements = [each for each in split(source)[0] if each.kind != "import"]
    bound = {name for each in statements for name in each.binds}
    found: dict[str, _Answer] = {}
    for statement in statements:
        last = statement.line + statement.text.count("\n")
        is_asked = any(statement.line < end and start < last for start, end in regions)
        filled = statement.alters | (statement.receivers & bound if bound else statement.receivers)
        for name in [*sorted(statement.binds), *sorted(filled - statement.binds)]:
            is_function = statement.kind == "def" and name in statement.binds
            if is_asked or name not in found:
                found.pop(name, None)
                found[name] = _Answer(grade_id, name, is_function, is_asked)
    graded = GRADED.findall(source)
    answers = sorted(found.values(), key=lambda each: (each.is_asked, each.name in graded))
    return answers or [_Answer(grade_id, "", False, True)]


def _with_statements(
    test: Asserts, source: str, earlier: Sequence[Asserts], answers: Sequence[_Answer]
) -> Asserts:
    """Return the test with its statements. All those after a hidden one are hidden too."""
    visible = _statements([parted(source, HIDDEN_TESTS)[0]])
    whole = _statements([source])
    pairs = zip(visible, whole, strict=False)
    shared = len(list(takewhile(lambda pair: pair[0].key == pair[1].key, pairs)))
    hidden = whole[shared:]
    hidden = [*_borrowed(hidden, visible, earlier, {each.name for each in answers}), *hidden]
    texts = [tuple(each.text for each in part) for part in (visible, hidden)]
    return replace(test, visible=texts[0], hidden=texts[1], reads=_free_names([*visible, *hidden]))


def _statements(sources: Iterable[str]) -> list[Statement]:
    found = [statement for source in sources for statement in split(source)[0]]
    return [each for each in found if not _CALLS_THE_ENGINE.match(each.text)]


def _borrowed(
    hidden: list[Statement],
    visible: list[Statement],
    earlier: Sequence[Asserts],
    answers: Collection[str],
) -> list[Statement]:
    """Return the hidden statements of earlier cells that make what these ones use."""
    above = _statements(text for test in earlier for text in test.hidden)
    entries = [Entry(statement, index=n) for n, statement in enumerate(above)]
    wanted = set(_free_names(hidden)).difference(*(each.binds for each in visible))

    def makers(name: str) -> list[Entry]:
        return [e for e in entries if name in e.statement.binds and name not in answers][-1:]

    return [entry.statement for entry in closure(wanted, makers)[1]]


def _free_names(statements: Iterable[Statement]) -> tuple[str, ...]:
    """Return the names that are read before these statements bind them."""
    free, bound = set[str](), set[str]()
    for statement in statements:
        if isinstance(statement.node, ast.For | ast.With):
            bound |= statement.binds
        free |= statement.reads - bound
        bound |= statement.binds
    return tuple(sorted(free))


def _with_answer(test: Asserts, answers: Sequence[_Answer], taken: Collection[str]) -> Asserts:
    """Name the test's exercise after its answer. With no answer above, the names stay empty."""
    if not answers:
        return test
    used = [answer for answer in answers if answer.name in test.reads]
    cell = (used or answers)[-1].grade_id
    rivals = [answer for answer in used or answers if answer.grade_id == cell]
    rivals = [answer for answer in rivals if answer.is_asked] or rivals
    answer = ([each for each in rivals if each.name not in taken] or rivals)[-1]
    name = answer.name or re.sub(r"\W", "_", test.grade_id)
    names = [name, *(f"{name}_test_{number}" for number in range(2, len(taken) + 3))]
    return replace(
        test,
        exercise=next(each for each in names if each not in taken),
        answer=name,
        answer_id=cell,
        is_positional=not used or not all(each.is_function for each in used),
    )
