"""`check` and `needs`: the public checks, on the functions in the running notebook."""

from __future__ import annotations

import dis
import sys
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any, NoReturn

from treeschool.checking.catalogue import PublicExercise, public_exercise, public_lab
from treeschool.checking.findings import Finding, public_finding
from treeschool.checking.local import run_here
from treeschool.checking.rendering import headline, show

# The definition of each exercise that last passed, so that `needs` does not test it again.
_passing: dict[str, Callable[..., Any]] = {}


class CheckFailed(AssertionError):
    """An answer does not pass its public checks."""


def check(function: Callable[..., Any]) -> None:
    """Try an exercise's function on its public cases, and say what is wrong, if anything."""
    notebook = sys._getframe(1).f_globals
    exercise = _exercise_of(function, notebook)
    finding = _examine(exercise, function, notebook)
    if finding.state in ("wrong", "crashed") and (
        cause := _holding_up(exercise, function, notebook)
    ):
        remark = f"It calls `{cause.name}`, which does not pass its own check yet. Start there."
        show([Finding(exercise.name, "held_up", remark=remark)])
        stop(cause, f"{exercise.name} is waiting for {cause.name}")
    show([finding])
    if finding.state != "passed":
        stop(finding, headline(finding))


def needs(*functions: Callable[..., Any]) -> None:
    """Stop a lesson's cell, in one line, until these exercises pass their checks."""
    notebook = sys._getframe(1).f_globals
    for function in functions:
        exercise = _exercise_of(function, notebook)
        if _passing.get(exercise.name) is function:
            continue
        finding = _examine(exercise, function, notebook)
        if finding.state != "passed":
            cause = _holding_up(exercise, function, notebook) or finding
            stop(cause, f"This cell needs {exercise.name}. Run it again when that check passes.")


def stop(cause: Finding, message: str) -> NoReturn:
    """Raise, as nbgrader's Validate notices nothing else, but without a traceback to read."""
    error = (NotImplementedError if cause.state == "not_attempted" else CheckFailed)(message)
    error._render_traceback_ = lambda: [message]  # type: ignore[union-attr]
    raise error


def _exercise_of(function: Callable[..., Any], notebook: dict[str, Any]) -> PublicExercise:
    if not callable(function):
        raise TypeError("Pass the function itself, without calling it: check(compute_entropy).")
    names = [getattr(function, "__name__", "")]
    names += [name for name, value in notebook.items() if value is function]
    for name in names:
        if exercise := public_exercise(name):
            return exercise
    raise LookupError(f"No exercise is named {names[0]!r}. Keep the name that the lab gave it.")


def _examine(
    exercise: PublicExercise, function: Callable[..., Any], notebook: dict[str, Any]
) -> Finding:
    lab = public_lab(exercise.lab)
    own = _globals_read(function, notebook, stop_at=set(lab["exercises"]))
    borrowed = sorted(
        name for name in own & set(lab["variables"]) if not callable(notebook.get(name))
    )
    outcomes = run_here(function, exercise.cases, exercise.seconds)
    finding = public_finding(exercise, outcomes, borrowed)
    if finding.state == "passed":
        _passing[exercise.name] = function
    return finding


def _holding_up(
    exercise: PublicExercise, function: Callable[..., Any], notebook: dict[str, Any]
) -> Finding | None:
    """The first earlier exercise that `function` calls and that fails its own check."""
    order = public_lab(exercise.lab)["exercises"]
    called = _globals_read(function, notebook, stop_at=set())
    for name in order[: order.index(exercise.name)]:
        earlier = public_exercise(name)
        if earlier and name in called and callable(notebook.get(name)):
            finding = _examine(earlier, notebook[name], notebook)
            if finding.state != "passed":
                return finding
    return None


def _globals_read(function: Any, notebook: dict[str, Any], stop_at: set[str]) -> set[str]:
    """The notebook's names that `function` reads, itself or through the notebook's functions."""
    names: set[str] = set()
    waiting = [function]
    while waiting:
        current = waiting.pop()
        if getattr(current, "__globals__", None) is notebook:
            new = set(_loads(current.__code__)) - names
            names |= new
            waiting += [notebook.get(name) for name in new - stop_at]
    return names


def _loads(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _loads(constant)
