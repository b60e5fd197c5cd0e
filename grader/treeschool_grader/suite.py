"""An exercise's cases, made from its declaration, the reference and a course's secret."""

from __future__ import annotations

import hashlib
import importlib
import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from treeschool.checking.calling import Outcome, observe
from treeschool.checking.cases import Case
from treeschool.checking.catalogue import PublicExercise, public_exercise
from treeschool.checking.values import plain
from treeschool_grader.declare import Call, Check, Exercise, Lab
from treeschool_grader.errors import GraderError, UsageError

GENERAL_WEIGHT, EDGE_WEIGHT = 3, 1


def declaration(lab: str) -> Lab:
    module = f"treeschool_grader.labs.lab_{lab}"
    try:
        declared: Lab = importlib.import_module(module).LAB
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise UsageError(f"This version of Treeschool has no tests for {lab}.") from None
    return declared


def toolkit_path(function: Callable[..., Any] | None) -> str | None:
    """Where students' toolkits have this function, or None if they do not."""
    module, name = getattr(function, "__module__", ""), getattr(function, "__qualname__", "")
    return f"{module}:{name}" if module.startswith("treeschool.") and name.isidentifier() else None


def make_case(exercise: Exercise, check: Check, given: Call) -> Case:
    probe = toolkit_path(check.probe)
    if check.probe and not probe:
        raise UsageError(f"{exercise.name}: a probe is a top-level function in treeschool.probes.")
    case = Case(
        check.name, given.args, given.kwargs, exercise.equal, (), probe, check.rule, given.withheld
    )
    _, args, kwargs = pickle.loads(case.packed)
    if exercise.accepted and not probe:
        return replace(
            case, accepted=[plain(right) for right in exercise.accepted(*args, **kwargs)]
        )
    outcome = Outcome.from_report(observe(exercise.reference, probe, args, kwargs))
    if outcome.kind != "value":
        cause = f"{outcome.cause}: {outcome.detail}"
        raise GraderError(f"The reference of {exercise.name} fails on {check.name!r} with {cause}")
    return replace(case, accepted=[outcome.value])


@dataclass(frozen=True)
class Suite:
    """All the cases of one exercise. The public ones come first, and run first."""

    declared: Exercise
    public: PublicExercise
    hidden: list[Case]

    @classmethod
    def of(cls, exercise: Exercise, secret: str) -> Suite:
        public = public_exercise(exercise.name)
        shown = [check.name for check in exercise.checks if check.public]
        if public is None or list(dict.fromkeys(case.check for case in public.cases)) != shown:
            raise GraderError(f"The checks of {exercise.name} are stale. Run `treeschool build`.")
        hidden = []
        for check in exercise.checks:
            if check.hidden:
                seed = hashlib.sha256(f"{secret}/{exercise.name}/{check.name}".encode()).digest()
                rng = np.random.default_rng(int.from_bytes(seed))
                hidden += [
                    make_case(exercise, check, check.hidden(rng)) for _ in range(check.repeat)
                ]
        return cls(exercise, public, hidden)

    @property
    def cases(self) -> list[Case]:
        return [*self.public.cases, *self.hidden]

    @property
    def general(self) -> list[str]:
        return [check.name for check in self.declared.checks if not check.edge]

    def share(self, verdicts: dict[str, bool]) -> float:
        """The part of the points that these verdicts earn."""
        if not any(verdicts.get(name) for name in self.general):
            return 0.0
        weights = {c.name: EDGE_WEIGHT if c.edge else GENERAL_WEIGHT for c in self.declared.checks}
        return sum(weight for name, weight in weights.items() if verdicts[name]) / sum(
            weights.values()
        )
