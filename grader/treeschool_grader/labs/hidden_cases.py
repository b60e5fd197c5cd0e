"""Making an exercise's cases from its declaration, the reference and a course's secret."""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from treeschool.model.cases import Case
from treeschool.model.outcome import Outcome
from treeschool.model.values import as_plain_data
from treeschool.run.observe import observe
from treeschool_grader.declare import Call, Check, Exercise
from treeschool_grader.errors import GraderError, UsageError


def hidden_cases(exercise: Exercise, secret: str) -> Iterator[Case]:
    for check in exercise.checks:
        if callable(check.hidden):
            seed = hashlib.sha256(f"{secret}/{exercise.name}/{check.name}".encode()).digest()
            rng = np.random.default_rng(int.from_bytes(seed))
            for _ in range(check.repeat):
                yield replace(make_case(exercise, check, check.hidden(rng)), hidden=True)
        else:
            for given in check.hidden or ():
                yield replace(make_case(exercise, check, given), hidden=True)


def make_case(exercise: Exercise, check: Check, given: Call) -> Case:
    """Run the reference on one call, and return the case that expects its result."""
    if not isinstance(given, Call):
        raise UsageError(f"{exercise.name}: each case of {check.name!r} must be a `call(...)`.")
    probe = toolkit_path(check.probe)
    if check.probe and not probe:
        raise UsageError(f"{exercise.name}: a probe is a top-level function in treeschool.probes.")
    case = Case(
        check.name, given.args, given.kwargs, exercise.equal, (), probe, check.rule, given.withheld
    )
    outcome = Outcome.from_report(observe(exercise.function, *pickle.loads(case.packed)))
    fault = f"{outcome.cause}: {outcome.detail}"
    if outcome.kind == "value":
        case = replace(case, accepted=[outcome.value])
        if not exercise.accepted or probe:
            return case
        _, args, kwargs = pickle.loads(case.packed)
        case = replace(case, accepted=list(map(as_plain_data, exercise.accepted(*args, **kwargs))))
        if case.complaint(outcome) is None:
            return case
        fault = "a result that `accepted` does not list"
    raise GraderError(f"The reference of {exercise.name} fails on {check.name!r} with {fault}")


def toolkit_path(function: Callable[..., Any] | None) -> str | None:
    """Return where the students' toolkit has this function, or None if it does not."""
    module, name = getattr(function, "__module__", ""), getattr(function, "__qualname__", "")
    return f"{module}:{name}" if module.startswith("treeschool.") and name.isidentifier() else None
