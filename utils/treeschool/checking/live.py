"""`check` and `needs`: the public checks, on the functions in the running notebook."""

from __future__ import annotations

import dis
import linecache
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from types import CodeType
from typing import Any, NoReturn

from treeschool.checking.engine import examine
from treeschool.checking.findings import Finding, Run
from treeschool.checking.lab import Lab, lab_of
from treeschool.checking.suite import Suite
from treeschool.feedback.prints import limit_prints
from treeschool.feedback.rendering import headline, show
from treeschool.feedback.wording import describe
from treeschool.notebook.parsing import split
from treeschool.runners.here import run_here


class CheckFailed(AssertionError):
    """An answer does not pass its public checks."""


def check(function: Callable[..., Any]) -> None:
    """Try an exercise's function on its public cases, and say what is wrong, if anything."""
    lab, finding, cause = _examine(function, sys._getframe(1).f_globals)
    feedback = describe(finding, lab.suite(finding.exercise))
    show([feedback])
    if finding.state == "held_up":
        stop(f"{finding.exercise} is waiting for {cause.exercise}", cause)
    if not finding.passed:
        stop(headline(feedback), cause)


def needs(*functions: Callable[..., Any]) -> None:
    """Stop a lesson's cell, in one line, until these exercises pass their checks."""
    frame, lab = sys._getframe(1), None
    for function in functions:
        lab, finding, cause = _examine(function, frame.f_globals)
        if not finding.passed:
            stop(f"This cell needs {finding.exercise}. Run it again when that check passes.", cause)
    if lab:
        _require_variables(
            lab, "".join(linecache.getlines(frame.f_code.co_filename)), frame.f_globals
        )
        limit_prints(frame.f_globals, lab.exercises)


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
        yield Run(run_here(self._functions[suite.name], suite.cases, suite.seconds))

    def calls(self, exercise: str) -> set[str]:
        names = _globals_read([self._functions[exercise]], self._notebook)
        return {name for name in names if callable(self._notebook.get(name))}

    def variables(self, exercise: str) -> set[str]:
        names = _globals_read([self._functions[exercise]], self._notebook, self._lab.exercises)
        return {name for name in names if not callable(self._notebook.get(name))}


def _examine(
    function: Callable[..., Any], notebook: dict[str, Any]
) -> tuple[Lab, Finding, Finding]:
    """Return the function's lab, its finding, and the finding of the exercise to mend first."""
    if not callable(function):
        raise TypeError("Pass the function itself, without calling it: check(compute_entropy).")
    names = [getattr(function, "__name__", "")]
    names += [name for name, value in notebook.items() if value is function]
    for name in names:
        if lab := lab_of(name):
            findings = examine(lab, KernelAnswers(lab, notebook, {name: function}), [name])
            return lab, findings[name], findings[[*findings[name].held_up_by, name][0]]
    raise LookupError(f"No exercise is named {names[0]!r}. Keep the name that the lab gave it.")


def _require_variables(lab: Lab, cell: str, notebook: dict[str, Any]) -> None:
    """Stop a cell that reads a lesson's variable which an earlier cell has not made yet."""
    statements, _ = split(cell)
    reads = {name for statement in statements for name in statement.reads}
    reads |= _globals_read(map(notebook.get, reads), notebook, lab.exercises)
    missing = reads.difference(notebook, *(statement.binds for statement in statements))
    for name in sorted(missing & lab.makers.keys()):
        line = lab.makers[name].text.partition("\n")[0]
        stop(f"This cell needs {name}. First run the cell above that has the line: {line}")


def _globals_read(
    functions: Iterable[Any], notebook: dict[str, Any], stop_at: Collection[str] = ()
) -> set[str]:
    """Return the notebook's names that the functions read, and those that its functions read."""
    names: set[str] = set()
    waiting: list[Any] = list(filter(callable, functions))
    for function in waiting:
        function = getattr(function, "__wrapped__", function)
        if getattr(function, "__globals__", None) is notebook:
            new = set(_loads(function.__code__)) - names
            names |= new
            waiting += filter(callable, map(notebook.get, new.difference(stop_at)))
    return names


def _loads(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _loads(constant)
