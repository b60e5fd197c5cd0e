"""What an instructor has added to a lab, and the cases that their asserts make."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from treeschool.model.cases import ASSERTS_PROBE, Case
from treeschool.model.compare import Equal
from treeschool.model.complaint import Complaint
from treeschool.model.suite import NamedCheck, Suite

TEST_SECONDS = 10
ONLY_DEFINED = "only defined"


@dataclass(frozen=True)
class Asserts:
    """A cell of asserts. It is an exercise of its own, unless it `is_added` to a declared one.

    answer           the name that it tests, which the cell `answer_id` defines
    visible, hidden  its statements. Only the grader has the hidden ones
    reads            the notebook's names that they use
    is_positional    it tests a variable or the like, whose value depends on what has run above
    points           what the cell is worth, if its last statement may give a part of that
    """

    grade_id: str
    exercise: str
    answer: str
    answer_id: str
    visible: Sequence[str]
    hidden: Sequence[str] = ()
    reads: Sequence[str] = ()
    is_added: bool = False
    is_positional: bool = False
    points: float | None = None


@dataclass(frozen=True)
class Additions:
    """The cells, files and libraries that an instructor has added to a lab.

    `answer_ids` and `locked_ids` are grade ids. `files` come with the lab, beside it.

    `libraries` are those that the lab imports, beyond the course's own.
    """

    asserts: Sequence[Asserts] = ()
    answer_ids: Sequence[str] = ()
    locked_ids: Sequence[str] = ()
    files: Sequence[str] = ()
    libraries: Sequence[str] = ()

    @classmethod
    def from_entry(cls, entry: dict[str, Any]) -> Additions:
        return cls([Asserts(**each) for each in entry.pop("asserts", ())], **entry)


def suite_of(test: Asserts) -> Suite:
    """Return the suite of a test cell. It has one check, since nbgrader gives all or nothing."""
    has_visible = any("assert" in text or test.answer in text for text in test.visible)
    if has_visible or test.hidden:
        id, check = test.grade_id, NamedCheck("The test cell")
    else:
        id, check = ONLY_DEFINED, NamedCheck("It is defined")
        test = replace(test, visible=[*test.visible, test.answer], points=None)
    return Suite(test.exercise, [], TEST_SECONDS, {id: check}, _cases(test, id), {})


def with_added(suite: Suite, added: Sequence[Asserts]) -> Suite:
    """Add a check for each cell. It weighs as a corner case, so it earns nothing by itself."""
    if not added:
        return suite
    checks, cases = dict(suite.checks), list(suite.cases)
    for number, test in enumerate(added):
        title = "Your instructor's other asserts" if number else "Your instructor's asserts"
        checks[test.grade_id] = NamedCheck(title, edge=True)
        cases += _cases(test, test.grade_id)
    return replace(suite, checks=checks, cases=sorted(cases, key=lambda case: case.hidden))


def partial_share(case: Case, got: Any) -> float:
    """Return the part of its points that a test cell gives by ending in a number."""
    points = case.withheld.get("points") if case.is_asserts else None
    return got / points if points and isinstance(got, int | float) and 0 < got < points else 0.0


def _cases(test: Asserts, check: str) -> list[Case]:
    def case(statements: Sequence[str], *, hidden: bool, is_last: bool) -> Case:
        facts = {"points": test.points if is_last else None}
        return Case(
            check, (list(statements),), {}, Equal(), (), ASSERTS_PROBE, _rule, facts, hidden
        )

    public = case(test.visible, hidden=False, is_last=not test.hidden)
    return [public, case(test.hidden, hidden=True, is_last=True)] if test.hidden else [public]


def _rule(got: Any, statements: Sequence[str], points: float | None) -> Complaint | None:
    """Complain of a statement that failed. Its text is our copy, not the student's process's."""
    if isinstance(got, list):
        return Complaint(f"statement {got[0]:d}", statements[got[0]])
    if points and got is not None and 0 <= got < points - 1e-9:
        return Complaint("partial", f"It gives {got:.4g} of its {points:g} points.")
    return None
