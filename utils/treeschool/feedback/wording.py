"""Putting a finding into words for the student."""

from __future__ import annotations

import builtins
from dataclasses import dataclass, field

from treeschool.checking.cases import DIFFERS, Case
from treeschool.checking.findings import Finding, Setback, State
from treeschool.checking.suite import Suite
from treeschool.checking.values import brief, clipped
from treeschool.runners.outcome import Outcome, named

_UNWRITTEN = "Write your answer between the markers, in place of `raise NotImplementedError`."
_FOR_A_PERSON = (
    "The grader has only the course's libraries and the files that are handed in, and no keyboard, "
    "network or new process. So it cannot run this answer as it stands, and asks a person to look."
)


@dataclass
class Feedback:
    """What the student is told about one exercise. It never shows a hidden case.

    checks        by title, whether each check passes
    example       the lines that show how the check `example_of` fails
    check_id, mistake_id  the ids of the first check that fails, and of the known `mistake`
    cell, line    where the student's code raised an error, counting from 1
    """

    name: str
    state: State
    checks: dict[str, bool] = field(default_factory=dict)
    example: list[str] = field(default_factory=list)
    example_of: str | None = None
    remark: str | None = None
    hint: str | None = None
    mistake: str | None = None
    check_id: str | None = None
    mistake_id: str | None = None
    cell: int | None = None
    line: int | None = None


def describe(finding: Finding, suite: Suite) -> Feedback:
    feedback, first = Feedback(finding.exercise, finding.state), finding.outcomes[0]
    remarks: list[str | None] = []
    if finding.state == "held_up":
        cause = finding.held_up_by[0]
        feedback.remark = f"It calls `{cause}`, which does not pass its own check yet. Start there."
        return feedback
    if first.kind == "absent":
        remarks.append(f"No definition of `{finding.exercise}` was found.")
    elif first.kind == "broken":
        remarks.append(clipped(first.detail, 300))
        feedback.cell, feedback.line = first.cell, first.line
    elif finding.state == "not_attempted":
        remarks.append(_UNWRITTEN)
    feedback.checks = {suite.checks[id].title: passes for id, passes in finding.checks.items()}
    if finding.failed_case is not None:
        remarks.append(_describe_failure(feedback, finding, suite, finding.failed_case))
    if finding.setback:
        remarks.append(describe_setback(finding.setback))
    if finding.needs_person:
        remarks.append(_FOR_A_PERSON)
    if finding.used_stand_ins and finding.checks:
        ours = " and ".join(f"`{other}`" for other in finding.held_up_by)
        remarks.append(f"Judged with our {ours} in place of yours, so that a mistake counts once.")
    feedback.remark = " ".join(filter(None, remarks)) or None
    return feedback


def _describe_failure(feedback: Feedback, finding: Finding, suite: Suite, index: int) -> str | None:
    """Fill in the example and the hint, and return the remark."""
    case, outcome = suite.cases[index], finding.outcomes[index]
    check, feedback.check_id = suite.checks[case.check], case.check
    if finding.mistake:
        known, feedback.mistake_id = suite.mistakes[finding.mistake], finding.mistake
        feedback.mistake, feedback.hint = known.title, known.hint
    elif finding.lesson_variables and not finding.needs_person:
        feedback.mistake = feedback.mistake_id = "reads the lesson's variables"
        feedback.hint = (
            f"Your answer reads {' and '.join(finding.lesson_variables)} from the lesson. Use the "
            "function's own arguments instead: it has to work on other data too."
        )
    if case.hidden:
        how = "is wrong" if outcome.kind == "value" else _trouble(outcome, quote=False)
        advice = check.advice or "Read the exercise's rules again."
        return f"The public cases pass, but on another input your answer {how}. {advice}"
    # Beside a model answer, anything that the student's code made could be a copy of it.
    quote = not finding.used_stand_ins
    feedback.example, feedback.example_of = explain(suite, case, outcome, quote=quote), check.title
    if quote:
        feedback.cell, feedback.line = outcome.cell or None, outcome.line
    return None if finding.mistake or finding.setback else check.advice


def describe_setback(setback: Setback) -> str:
    step, why = setback.step, _trouble(setback.outcome, quote=True).partition("\n")[0].rstrip(".")
    subject = "The answer"
    if step:
        text = clipped(step.text.partition("\n")[0], 80)
        subject = f"`{text}`" + (f" (cell {step.cell}, line {step.line})" if step.cell else "")
    return f"{subject} {why}."


def explain(suite: Suite, case: Case, outcome: Outcome, *, quote: bool) -> list[str]:
    """Show the call, what was expected and what came of it, then the longer arguments."""
    call, arguments = _call(suite, case)
    lines = [call]
    complaint = case.complaint(outcome)
    if outcome.kind != "value":
        lines += _trouble(outcome, quote=quote).split("\n")
    if complaint is not DIFFERS:
        lines += [str(complaint)] if quote else []
    elif case.accepted:
        lines += _expected_and_got(case, outcome, quote and outcome.kind == "value")
    if arguments:
        lines += ["", *arguments]
    if quote and outcome.printed.strip():
        lines += ["", *_labelled("it printed:", outcome.printed.strip())]
    return lines


def _trouble(outcome: Outcome, *, quote: bool) -> str:
    """Say why there was no value. Without `quote`, use no text that the student's code made."""
    if outcome.kind in ("timeout", "stopped"):
        return outcome.cause
    if outcome.kind == "stub":
        where = f" in {outcome.cause}" if quote and outcome.cause else ""
        return f"reached `raise NotImplementedError`{where}"
    if quote and outcome.cause:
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


def _call(suite: Suite, case: Case) -> tuple[str, list[str]]:
    names = list(suite.parameters)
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
        return f"{suite.name}({', '.join(inline)})", below
    done = (probe.__doc__ or f"Call {suite.name}").strip().split("\n")[0].rstrip(".")
    return done + (f" ({', '.join(inline)})" if inline else ""), below


def _labelled(label: str, text: str) -> list[str]:
    first, *rest = text.split("\n")
    return [f"{label} {first}", *(" " * (len(label) + 1) + line for line in rest)]
