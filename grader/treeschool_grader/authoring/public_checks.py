"""The public checks, as the data that the students' toolkit carries."""

from __future__ import annotations

import inspect
import json
from dataclasses import asdict, replace
from typing import Any

from treeschool.checking.cases import Case
from treeschool.checking.catalogue import PublicExercise
from treeschool.checking.examining import program_of, unrunnable
from treeschool.checking.local import run_here
from treeschool.checking.picking import Work
from treeschool.checking.values import encode
from treeschool_grader.declare import Exercise, Lab
from treeschool_grader.errors import UsageError
from treeschool_grader.source import Source
from treeschool_grader.suite import make_case, toolkit_path


def public_files(source: Source, declared: Lab) -> dict[str, str]:
    """The content of each file in the lab's public folder."""
    lesson = source.lesson
    lab = {
        "version": declared.version,
        "exercises": list(lesson.exercises),
        "imports": [part.text for part in lesson.given if part.kind == "import"],
        "variables": sorted(lesson.variables),
        "digests": sorted(lesson.digests),
    }
    files = {
        f"{exercise.name}.json": _exercise(source, exercise) for exercise in declared.exercises
    }
    return files | {"the-lab.json": _lines(lab)}


def _exercise(source: Source, exercise: Exercise) -> str:
    _validate(exercise)
    cases = [
        make_case(exercise, check, given) for check in exercise.checks for given in check.public
    ]
    entry = {
        "name": exercise.name,
        "lab": source.lab,
        "parameters": list(inspect.signature(exercise.reference).parameters),
        "seconds": exercise.seconds,
        "slow_hint": exercise.slow_hint,
        "equal": asdict(exercise.equal),
        "advice": encode({check.name: check.advice for check in exercise.checks if check.advice}),
        "cases": list(map(_case, cases)),
        "mistakes": [],
    }
    # Read back, so that symptoms are found on the very cases that students will run.
    public = PublicExercise.from_json(json.dumps(entry))
    for case, symptom in zip(cases, _symptoms(public, source.model), strict=True):
        if symptom:
            raise UsageError(f"The answer of {exercise.name} fails {case.check!r}: {symptom}")
    mistakes = []
    for mistake in exercise.mistakes:
        work = source.work_with({exercise.name: source.with_mistake(exercise.name, mistake)})
        if broken := unrunnable(work, exercise.name):
            raise UsageError(f"{exercise.name}'s mistake {mistake.name!r}: {broken.remark}")
        symptoms = _symptoms(public, work)
        if not any(symptoms):
            raise UsageError(
                f"{exercise.name}'s mistake {mistake.name!r} passes every public case."
            )
        mistakes.append({"name": mistake.name, "hint": mistake.hint, "symptoms": encode(symptoms)})
    return _lines(entry | {"mistakes": mistakes})


def _validate(exercise: Exercise) -> None:
    names = [check.name for check in exercise.checks]
    general = [check for check in exercise.checks if not check.edge]
    if len(set(names)) < len(names):
        raise UsageError(f"Two checks of {exercise.name} share a name.")
    if not general or not all(check.hidden for check in general):
        raise UsageError(f"{exercise.name} needs a general check, and each one needs hidden cases.")
    if not any(check.public for check in exercise.checks):
        raise UsageError(f"{exercise.name} has no public case.")


def _case(case: Case) -> dict[str, Any]:
    rule = toolkit_path(case.rule)
    if rule:
        case = replace(case, accepted=[])
    return {
        "check": case.check,
        "args": encode(case.args, exact=True),
        "kwargs": encode(case.kwargs, exact=True),
        "withheld": encode(case.withheld, exact=True),
        "accepted": encode(case.accepted),
        "probe": case.probe,
        "rule": rule,
    }


def _symptoms(public: PublicExercise, work: Work) -> list[Any]:
    outcomes = run_here(program_of(work, public.name).load(), public.cases, public.seconds)
    return [case.symptom(outcome) for case, outcome in zip(public.cases, outcomes, strict=True)]


def _lines(entry: dict[str, Any]) -> str:
    """JSON with a line for each case or mistake, so that a change makes a small diff."""

    def field(value: Any) -> str:
        if value and isinstance(value, list) and isinstance(value[0], dict):
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f' "{key}": {field(value)}' for key, value in entry.items()) + "\n}\n"
