"""What was found about one exercise, ready to be shown. Judging is done elsewhere."""

from __future__ import annotations

import builtins
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from treeschool.checking.calling import Outcome, named
from treeschool.checking.cases import DIFFERS, Case
from treeschool.checking.catalogue import PublicExercise
from treeschool.checking.values import brief

State = Literal["passed", "wrong", "crashed", "not_attempted", "held_up"]


@dataclass
class Finding:
    """`checks` maps each check's name to its verdict; `example` shows how `example_of` failed."""

    name: str
    state: State
    checks: dict[str, bool] = field(default_factory=dict)
    example: list[str] = field(default_factory=list)
    example_of: str | None = None
    remark: str | None = None
    hint: str | None = None
    mistake: str | None = None


def not_attempted(name: str, remark: str | None = None) -> Finding:
    default = "Write your answer between the markers, in place of `raise NotImplementedError`."
    return Finding(name, "not_attempted", remark=remark or default)


def public_finding(
    exercise: PublicExercise,
    outcomes: Sequence[Outcome],
    lesson_variables: Sequence[str] = (),
    *,
    quote: bool = True,
) -> Finding:
    """Judge the public cases. Without `quote`, nothing of the student's making is shown."""
    if all(outcome.kind == "stub" and outcome.cause == exercise.name for outcome in outcomes):
        return not_attempted(exercise.name)
    finding = Finding(exercise.name, "passed")
    for case, outcome in zip(exercise.cases, outcomes, strict=True):
        right = case.complaint(outcome) is None
        finding.checks[case.check] = finding.checks.get(case.check, True) and right
        if not right and finding.state == "passed":
            finding.state = "wrong" if outcome.kind == "value" else "crashed"
            finding.example = explain(exercise, case, outcome, quote=quote)
            finding.example_of = case.check
            finding.remark = exercise.advice.get(case.check)
    if mistake := exercise.diagnose(outcomes):
        finding.hint, finding.mistake, finding.remark = mistake.hint, mistake.name, None
    if finding.state != "passed":
        blame_lesson_variables(finding, lesson_variables)
    return finding


def blame_lesson_variables(finding: Finding, names: Sequence[str]) -> None:
    if names and finding.hint is None:
        finding.mistake = "reads the lesson's variables"
        finding.hint = (
            f"Your answer reads {' and '.join(names)} from the lesson. Use the function's own "
            "arguments instead: it has to work on other data too."
        )


def explain(exercise: PublicExercise, case: Case, outcome: Outcome, *, quote: bool) -> list[str]:
    """The call, what was expected and what came of it, then the longer arguments."""
    call, arguments = _call(exercise, case)
    lines = [call]
    complaint = case.complaint(outcome)
    if outcome.kind != "value":
        lines += trouble(outcome, quote=quote).split("\n")
    if outcome.kind == "value" and complaint != DIFFERS:
        lines += [str(complaint)] if quote else []
    elif case.accepted:
        lines += _expected_and_got(case, outcome, quote and outcome.kind == "value")
    if arguments:
        lines += ["", *arguments]
    if quote and outcome.printed.strip():
        lines += ["", *_labelled("it printed:", outcome.printed.strip())]
    return lines


def trouble(outcome: Outcome, *, quote: bool) -> str:
    """Why there was no value."""
    if outcome.kind in ("timeout", "stopped"):
        return outcome.cause
    if outcome.kind == "stub":
        where = f" in {outcome.cause}" if quote and outcome.cause else ""
        return f"reached `raise NotImplementedError`{where}"
    if quote:
        return f"raised {outcome.cause}: {outcome.detail}"
    standard = isinstance(getattr(builtins, outcome.cause, None), type)
    return f"raised {outcome.cause if standard else 'an error'}"


def _expected_and_got(case: Case, outcome: Outcome, with_got: bool) -> list[str]:
    # More digits, where fewer would make a wrong number look right.
    for digits in (4, 8, 12):
        shown = [brief(right, digits) for right in case.accepted]
        got = brief(outcome.value, digits)
        if got not in shown:
            break
    expected = ("\nor\n" if "\n" in shown[0] else " or ").join(dict.fromkeys(shown[:6]))
    if not with_got:
        return _labelled("expected", expected)
    if outcome.value is None and None not in case.accepted:
        got += " (is a `return` missing?)"
    if "\n" not in expected + got and len(expected + got) < 60:
        return [f"expected {expected}, got {got}"]
    return _labelled("expected", expected) + _labelled("got     ", got)


def _call(exercise: PublicExercise, case: Case) -> tuple[str, list[str]]:
    names = list(exercise.parameters)
    if case.probe:
        probe = named(case.probe)
        names = list(probe.__code__.co_varnames[1 : probe.__code__.co_argcount])
    names += [f"argument_{number + 1}" for number in range(len(names), len(case.args))]
    inline, below = [], []
    for index, (name, value) in enumerate(
        [*zip(names, case.args, strict=False), *case.kwargs.items()]
    ):
        text = brief(value, digits=8)
        if hasattr(value, "shape") or "\n" in text or len(text) > 30:
            below += _labelled(f"{name} =", text)
            inline.append(name if index < len(case.args) else f"{name}={name}")
        else:
            inline.append(text if index < len(case.args) and not case.probe else f"{name}={text}")
    if not case.probe:
        return f"{exercise.name}({', '.join(inline)})", below
    done = (probe.__doc__ or f"Call {exercise.name}").strip().split("\n")[0].rstrip(".")
    return done + (f" ({', '.join(inline)})" if inline else ""), below


def _labelled(label: str, text: str) -> list[str]:
    first, *rest = text.split("\n")
    return [f"{label} {first}", *(" " * (len(label) + 1) + line for line in rest)]
