"""A lab's declaration: the one that came with Treeschool, and what the course adds to it."""

from __future__ import annotations

import importlib
import traceback
from collections.abc import Callable
from dataclasses import fields, replace
from functools import cache, wraps
from importlib.util import find_spec
from typing import Any

from treeschool_grader.declare import Declaration, Exercise
from treeschool_grader.errors import UsageError

NOTHING = Declaration()


@cache
def packaged(lab: str) -> Declaration:
    """Return the package's declaration, which is empty for a lab that is not ours."""
    module = f"treeschool_grader.labs.lab_{lab}"
    if "." in lab or find_spec(module) is None:
        return NOTHING
    declared: Declaration = importlib.import_module(module).LAB
    return declared


@cache
def own(lab: str, source: str) -> Declaration:
    """Run the text of the course's declarations/<lab>.py, and return its `LAB`."""
    if not source:
        return NOTHING
    file = f"declarations/{lab}.py"
    names: dict[str, Any] = {"__name__": "declaration"}
    try:
        exec(compile(source, file, "exec", dont_inherit=True), names)
    except Exception as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        place = f"{file}, line {lines[-1]}," if lines else file
        raise UsageError(f"{place} does not run: {type(error).__name__}: {error}") from None
    declared = names.get("LAB")
    if not isinstance(declared, Declaration):
        raise UsageError(f"{file} must set `LAB = Declaration(exercises=[...])`.")
    if not all(isinstance(each, Exercise) for each in declared.exercises):
        raise UsageError(f"In {file}, each of the `exercises` must be an `Exercise(...)`.")
    seen = [each.name for each in declared.exercises]
    if twice := {name for name in seen if seen.count(name) > 1}:
        raise UsageError(f"{file} declares {', '.join(sorted(twice))} twice. Join the two.")
    return declared


def combined(lab: str, source: str) -> Declaration:
    """An exercise that the course gives by name adds to ours. One with a reference replaces it."""
    ours, theirs = packaged(lab), own(lab, source)
    exercises = {each.name: each for each in ours.exercises}
    for each in theirs.exercises:
        is_addition = isinstance(each.reference, str) and each.name in exercises
        exercises[each.name] = _extended(exercises[each.name], each) if is_addition else each
    return Declaration(max(ours.version, theirs.version), list(exercises.values()))


def with_reference(exercise: Exercise, model_answer: Callable[..., Any]) -> Exercise:
    """Return an exercise that was declared by name, with its model answer as the reference."""

    @wraps(model_answer)
    def reference(*args: Any, **kwargs: Any) -> Any:
        return model_answer(*args, **kwargs)

    reference.__name__ = exercise.name
    return replace(exercise, reference=reference)


def _extended(ours: Exercise, theirs: Exercise) -> Exercise:
    changes = {
        item.name: getattr(theirs, item.name)
        for item in fields(Exercise)
        if item.name != "reference" and getattr(theirs, item.name) != item.default
    }
    for name in ("checks", "mistakes", "alternatives"):
        changes[name] = [*getattr(ours, name), *getattr(theirs, name)]
    return replace(ours, **changes)
