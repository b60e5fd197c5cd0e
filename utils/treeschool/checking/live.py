"""`check` and `needs`: the public checks, on the functions in the running notebook."""

from __future__ import annotations

import linecache
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import Any, NoReturn

from treeschool.checking.engine import examine, with_clues
from treeschool.checking.findings import Finding, Lead, Run, Search
from treeschool.checking.lab import Lab, is_given, lab_of
from treeschool.checking.suite import Suite
from treeschool.clues.functions import globals_read
from treeschool.feedback.calls import arguments_by_name
from treeschool.feedback.prints import limit_prints
from treeschool.feedback.rendering import headline, show
from treeschool.feedback.wording import describe
from treeschool.notebook.parsing import split
from treeschool.runners.here import run_here
from treeschool.worked_solutions import offer


class CheckFailed(AssertionError):
    """An answer does not pass its public checks."""


def check(function: Callable[..., Any]) -> None:
    """Try an exercise's function on its public cases, and say what is wrong, if anything."""
    lab, finding, cause = _examine(function, sys._getframe(1).f_globals, clues=True)
    feedback = describe(finding, lab.suite(finding.exercise))
    is_stuck = finding.state not in ("passed", "held_up")
    show([feedback], after=offer("For the worked solution", finding.exercise) * is_stuck)
    if finding.state == "held_up":
        stop(f"{finding.exercise} is waiting for {cause.exercise}", cause)
    if not finding.passed:
        stop(headline(feedback), cause)


def needs(*functions: Callable[..., Any]) -> None:
    """Stop a lesson's cell, in one line, until these exercises pass their checks."""
    frame, lab = sys._getframe(1), None
    for function in functions:
        if is_given(getattr(function, "__name__", "")):
            continue
        lab, finding, cause = _examine(function, frame.f_globals)
        if not finding.passed:
            stop(f"This cell needs {finding.exercise}. Run it again when that check passes.", cause)
    if lab:
        _require_variables(
            lab, "".join(linecache.getlines(frame.f_code.co_filename)), frame.f_globals
        )
        limit_prints(frame.f_globals, lab.exercises)


def case_argument(exercise: str, number: int, name: str) -> Any:
    """Return an argument of a public case. A failed check names one that is too long to show."""
    if (lab := lab_of(exercise)) is None:
        raise LookupError(f"No exercise is named {exercise!r}.")
    suite = lab.suite(exercise)
    return deepcopy(arguments_by_name(suite, suite.cases[number])[name])


def stop(message: str, cause: Finding | None = None) -> NoReturn:
    """Raise an error, which is all that nbgrader's Validate notices, but show no traceback."""
    is_unwritten = cause is not None and cause.state == "not_attempted"
    error = (NotImplementedError if is_unwritten else CheckFailed)(message)
    error._render_traceback_ = lambda: [message]  # type: ignore[union-attr]
    raise error


class KernelAnswers:
    """The functions in a running notebook. `checked` are used in place of its own."""

    def __init__(self, lab: Lab, notebook: dict[str, Any], checked: dict[str, Any]) -> None:
        self._lab, self._notebook = lab, notebook
        self._functions: dict[str, Any] = {
            name: notebook.get(name) for name in lab.exercises
        } | checked

    def runs(self, suite: Suite, stand_ins: object) -> Iterator[Run]:
        names, function = dict(self._notebook), self._functions[self._lab.answer_of(suite.name)]
        try:
            outcomes = run_here(function, suite.cases, suite.seconds)
        finally:
            # An instructor's asserts run among the notebook's names, and must leave them alone.
            if any(case.is_asserts for case in suite.cases):
                for name in self._notebook.keys() - names.keys():
                    del self._notebook[name]
                self._notebook |= names
        yield Run(outcomes)

    def lead(self, search: Search, program: object) -> Lead:
        from treeschool.clues.search import search_for

        name = search.suite.name
        # The student is waiting, so it is the wall clock that counts.
        is_its_own = self._notebook.get(name) is self._functions[name]
        return search_for(search, self._notebook, time.monotonic) if is_its_own else Lead()

    def calls(self, exercise: str) -> set[str]:
        names = globals_read([self._functions[exercise]], self._notebook)
        return {name for name in names if callable(self._notebook.get(name))}

    def variables(self, exercise: str) -> set[str]:
        names = globals_read([self._functions[exercise]], self._notebook, self._lab.exercises)
        return {name for name in names if not callable(self._notebook.get(name))}


def _examine(
    function: Callable[..., Any], notebook: dict[str, Any], *, clues: bool = False
) -> tuple[Lab, Finding, Finding]:
    """Return the function's lab, its finding, and the finding of the exercise to mend first."""
    if not callable(function):
        raise TypeError("Pass the function itself, without calling it: check(compute_entropy).")
    names = [getattr(function, "__name__", "")]
    names += [name for name, value in notebook.items() if value is function]
    for name in names:
        if lab := lab_of(name):
            answers = KernelAnswers(lab, notebook, {name: function})
            # A later test cell may use names that the notebook has not made yet.
            later = [
                other
                for other, test in lab.tests.items()
                if test.answer == name and not _unmade(lab, test.reads, notebook)
            ]
            findings = examine(lab, answers, [name, *later])
            name = next((each for each in [name, *later] if not findings[each].passed), name)
            finding = with_clues(lab, answers, findings[name]) if clues else findings[name]
            return lab, finding, findings[[*findings[name].held_up_by, name][0]]
    raise LookupError(f"No exercise is named {names[0]!r}. Keep the name that the lab gave it.")


def _unmade(lab: Lab, names: Iterable[str], notebook: dict[str, Any]) -> list[str]:
    return [
        n for n in names if n not in notebook and (n in lab.exercises or lab.line_that_binds(n))
    ]


def _require_variables(lab: Lab, cell: str, notebook: dict[str, Any]) -> None:
    """Stop a cell that reads a lesson's variable which an earlier cell has not made yet."""
    statements, _ = split(cell)
    reads = {name for statement in statements for name in statement.reads}
    reads |= globals_read(map(notebook.get, reads), notebook, lab.exercises)
    missing = reads.difference(notebook, *(statement.binds for statement in statements))
    for name in sorted(missing):
        if line := lab.line_that_binds(name):
            stop(f"This cell needs {name}. First run the cell above that has the line: {line}")
