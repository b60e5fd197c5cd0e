"""Putting a finding into words for the student."""

from __future__ import annotations

import builtins
import textwrap
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from treeschool.clues.trees import picture
from treeschool.feedback import accidents
from treeschool.feedback.calls import arguments_by_name, call_and_code
from treeschool.feedback.clues import relation_clue, rule_clues
from treeschool.feedback.comparison import difference_lines
from treeschool.model.additions import ONLY_DEFINED
from treeschool.model.cases import DIFFERS, Case
from treeschool.model.findings import Finding, SearchResult, SetupFailure, State
from treeschool.model.outcome import LEFTOVER, Outcome
from treeschool.model.suite import Suite
from treeschool.model.values import brief, clipped
from treeschool.notebook.hosts import IN_PAGE
from treeschool.tree import Node

_SCRATCH = "the scratch code below" if IN_PAGE else "a cell"
TO_PASTE = f"# To make this call yourself, paste these lines into {_SCRATCH}:"
# A value that is longer is shown by its differences.
_WIDEST = 60
_SHOWN = {
    "edit": "A small change there, or to its indent or place, makes every public case pass.",
    "second": "After a small change there, only the mistake in the hint is left.",
    "crash": "The error arises in that line, though its cause may lie above it.",
    "coverage": "Every failing case runs that line, and no passing case does.",
}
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
    cell, line    where a clue points, or else where an error was raised, counting from 1
    line_text     the text of the line that a clue points at
    clues         to be shown one at a time, the most revealing last
    picture       two trees that differ, as `clues.trees.picture` describes them
    deprecations  a warning on each line that uses something which its library has deprecated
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
    line_text: str | None = None
    clues: list[str] = field(default_factory=list)
    picture: dict[str, Any] | None = None
    deprecations: list[str] = field(default_factory=list)


def describe(finding: Finding, suite: Suite) -> Feedback:
    feedback, first = Feedback(finding.exercise, finding.state), finding.outcomes[0]
    remarks: list[str | None] = []
    if finding.state == "held_up":
        cause = finding.held_up_by[0]
        feedback.remark = f"It calls `{cause}`, which does not pass its own check yet. Start there."
        return feedback
    feedback.deprecations = [
        f"`{clipped(line, 120)}` may fail for the grader, whose libraries can be newer. "
        f"Change it now. The library says: {clipped(message, 600)}"
        for line, message in islice(finding.deprecations.items(), 3)
    ]
    if first.kind == "absent":
        remarks.append(accidents.absent_advice(finding.exercise))
    elif first.kind == "broken":
        remarks.append(accidents.syntax_advice(first.detail))
        feedback.cell, feedback.line = first.cell, first.line
    elif finding.state == "not_attempted":
        remarks.append(accidents.UNWRITTEN)
    feedback.checks = {suite.checks[id].title: passes for id, passes in finding.checks.items()}
    if finding.failed_case is not None:
        remarks.append(_describe_failure(feedback, finding, suite, finding.failed_case))
    if finding.setup_failure:
        remarks.append(describe_setup_failure(finding.setup_failure))
    if finding.needs_person:
        remarks.append(_FOR_A_PERSON)
    if finding.used_stand_ins and finding.checks:
        ours = " and ".join(f"`{other}`" for other in finding.held_up_by)
        remarks.append(f"Judged with our {ours} in place of yours, so that a mistake counts once.")
        if not finding.passed:
            remarks.append("What your code returned is not shown, since it could hold our answer.")
    if finding.passed and ONLY_DEFINED in finding.checks:
        remarks.append("Its tests are all hidden, so this shows only that it is defined.")
    # An instructor's test cell may print by itself.
    pairs = zip(suite.cases, finding.outcomes, strict=False)
    if finding.passed and any(o.printed.strip() for case, o in pairs if not case.is_asserts):
        remarks.append("It prints as it runs. Remove any `print` that you no longer need.")
    feedback.remark = " ".join(filter(None, remarks)) or None
    return feedback


def _describe_failure(feedback: Feedback, finding: Finding, suite: Suite, index: int) -> str | None:
    """Fill in the example, the hint and the clues, and return the remark."""
    case, outcome = suite.cases[index], finding.outcomes[index]
    check, feedback.check_id = suite.checks[case.check], case.check
    _add_hint(feedback, finding, suite)
    if case.is_asserts:
        return _describe_asserts(feedback, finding, suite, index)
    if case.hidden:
        how = "is wrong" if outcome.kind == "value" else _trouble(outcome, quote=False)
        advice = check.advice if outcome.kind == "value" else None
        advice = advice or "Read the exercise's rules again."
        return f"The public cases pass, but on another input your answer {how}. {advice}"
    # Beside a model answer, anything that the student's code made could be a copy of it.
    quote = not finding.used_stand_ins
    pairs = zip(suite.cases, finding.outcomes, strict=True)
    public = [pair for pair in pairs if not (pair[0].hidden or pair[0].is_asserts)]
    if quote:
        feedback.cell, feedback.line = outcome.cell or None, outcome.line
        if case.complaint(outcome) is DIFFERS and case.accepted and outcome.kind == "value":
            arguments = arguments_by_name(suite, case)
            feedback.picture = picture(outcome.value, case.accepted[0], case.equal, arguments)
    feedback.example = explain(suite, case, outcome, quote=quote, drawn=bool(feedback.picture))
    feedback.example_of = check.title
    if quote and not outcome.printed.strip():
        if printed := next(filter(None, (each.printed.strip() for _, each in public)), None):
            place = (
                feedback.example.index(TO_PASTE) - 1
                if TO_PASTE in feedback.example
                else len(feedback.example)
            )
            feedback.example[place:place] = ["", *_labelled("on another case it printed:", printed)]
    if finding.parameters:
        return None
    if not finding.mistake and quote:
        feedback.clues += relation_clue(finding, public)
    if not finding.mistake or finding.has_other_slip:
        feedback.clues += rule_clues(finding, public)
    _add_lead(feedback, finding.lead, finding.has_other_slip)
    if finding.undefined:
        return accidents.undefined_advice(*finding.undefined)
    if quote and (advice := accidents.endless_advice(outcome, suite.name)):
        return advice
    if outcome.detail == LEFTOVER and outcome.kind == "stub":
        return "Delete that line, since it stops the code that you wrote."
    # The advice is about this check's rule, and misleads where something else is wrong.
    only_a_corner = check.edge and all(
        map(finding.checks.get, suite.general & finding.checks.keys())
    )
    is_apt = outcome.kind == "value" or (only_a_corner and outcome.kind == "error")
    is_explained = feedback.hint or finding.setup_failure or feedback.clues
    return (
        check.advice
        if is_apt and (not is_explained or only_a_corner and not feedback.hint)
        else None
    )


def _describe_asserts(feedback: Feedback, finding: Finding, suite: Suite, index: int) -> str | None:
    """Of a hidden assert, tell neither its text, nor its message, nor what it printed."""
    case, outcome = suite.cases[index], finding.outcomes[index]
    if case.hidden:
        how = "fails" if outcome.kind == "value" else _trouble(outcome, quote=False)
        return f"The tests that you can see pass, but a hidden one {how}. Read the exercise again."
    feedback.example = explain(suite, case, outcome, quote=not finding.used_stand_ins)
    feedback.example_of = suite.checks[case.check].title
    if outcome.cell and not finding.used_stand_ins:
        feedback.cell, feedback.line = outcome.cell, outcome.line
    return accidents.undefined_advice(*finding.undefined) if finding.undefined else None


def _explain_asserts(case: Case, outcome: Outcome, *, quote: bool) -> list[str]:
    if outcome.kind != "value":
        lines = f"The test {_trouble(outcome, quote=quote)}".split("\n")
    else:
        lines = str(case.complaint(outcome)).split("\n")
        match outcome.value:
            case [_, str(message)] if quote and message.strip():
                lines += _labelled("fails:", clipped(message.strip(), 600))
            case [_, _]:
                lines.append("fails")
    if quote and outcome.printed.strip():
        lines += ["", *_labelled("it printed:", outcome.printed.strip())]
    return lines


def _add_hint(feedback: Feedback, finding: Finding, suite: Suite) -> None:
    if finding.parameters:
        feedback.mistake = feedback.mistake_id = "changed parameters"
        feedback.hint = accidents.parameters_hint(finding.parameters)
    elif finding.mistake:
        known, feedback.mistake_id = suite.mistakes[finding.mistake], finding.mistake
        feedback.mistake, feedback.hint = known.title, known.hint
        if known.made_in:
            feedback.hint = (
                f"Your answer does the work of `{known.made_in}` itself, and its results are those "
                f"of a mistake that is often made there. {known.hint}"
            )
        elif finding.has_other_slip:
            verb = "is" if finding.lead.evidence == "edit" else "may be"
            feedback.hint += f" Something else {verb} wrong too."
    elif finding.lesson_variables and not finding.needs_person:
        feedback.mistake = feedback.mistake_id = "reads the lesson's variables"
        feedback.hint = (
            f"Your answer reads {' and '.join(finding.lesson_variables)} from the lesson. Use the "
            "function's own arguments instead: it has to work on other data too."
        )


def _add_lead(feedback: Feedback, lead: SearchResult, has_other_slip: bool) -> None:
    if lead.unused_argument:
        feedback.clues.append(
            f"The argument `{lead.unused_argument}` has no effect on your result."
        )
    if lead.evidence and lead.text:
        shown = _SHOWN["second" if has_other_slip and lead.evidence == "edit" else lead.evidence]
        place = f"line {lead.line} of " + (f"cell {lead.cell}" if lead.cell else "its cell")
        feedback.clues.append(f"Look at {place}: `{lead.text}`. {shown}")
        feedback.line_text, feedback.cell, feedback.line = lead.text, lead.cell, lead.line


def describe_setup_failure(setup_failure: SetupFailure) -> str:
    step, why = (
        setup_failure.step,
        _trouble(setup_failure.outcome, quote=True).partition("\n")[0].rstrip("."),
    )
    subject = "The answer"
    if step:
        text = clipped(step.text.partition("\n")[0], 80)
        subject = f"`{text}`" + (f" (cell {step.cell}, line {step.line})" if step.cell else "")
    return f"{subject} {why}."


def explain(
    suite: Suite, case: Case, outcome: Outcome, *, quote: bool, drawn: bool = False
) -> list[str]:
    """Show the call, what was expected and what came of it, then code that makes the same call."""
    if case.is_asserts:
        return _explain_asserts(case, outcome, quote=quote)
    call, code = call_and_code(suite, case)
    lines = [call]
    complaint = case.complaint(outcome)
    if outcome.kind != "value":
        lines += _trouble(outcome, quote=quote).split("\n")
    if complaint is not DIFFERS:
        lines += textwrap.wrap(str(complaint), 90) if quote else []
    elif drawn and isinstance(outcome.value, Node):
        lines.append("gives another tree than expected: see the picture below")
    elif case.accepted:
        lines += _expected_and_got(suite, case, outcome, quote and outcome.kind == "value")
    if quote and outcome.printed.strip():
        lines += ["", *_labelled("it printed:", outcome.printed.strip())]
    if accidents.never_ends(outcome):
        return [*lines, *accidents.arguments_only(code)]
    return [*lines, "", TO_PASTE, *code] if code else lines


def _trouble(outcome: Outcome, *, quote: bool) -> str:
    """Say why there was no value. Without `quote`, use no text that the student's code made."""
    if outcome.kind in ("timeout", "stopped"):
        return f"{outcome.cause}\n{outcome.detail}" if quote and outcome.detail else outcome.cause
    if outcome.kind == "stub":
        where = f" in {outcome.cause}" if quote and outcome.cause else ""
        return f"reached `raise NotImplementedError`{where}"
    if quote and outcome.cause:
        return f"raised {outcome.cause}: {outcome.detail}"
    standard = isinstance(getattr(builtins, outcome.cause, None), type)
    return f"raised {outcome.cause if standard else 'an error'}"


def _expected_and_got(suite: Suite, case: Case, outcome: Outcome, with_got: bool) -> list[str]:
    # More digits, where fewer would make a wrong number look right.
    for digits in (4, 8, 12):
        shown = [brief(right, digits) for right in case.accepted]
        got = brief(outcome.value, digits)
        if got not in shown:
            break
    expected = ("\nor\n" if "\n" in shown[0] else " or ").join(dict.fromkeys(shown[:6]))
    if not with_got:
        return _labelled("expected", expected)
    if outcome.value is None and not any(None in each.accepted for each in suite.cases):
        got += " (is a `return` missing?)"
    if "\n" not in expected + got and len(expected + got) < 60:
        return [f"expected {expected}, got {got}"]
    if len(case.accepted) == 1 and max(len(expected), len(got)) > _WIDEST:
        if lines := difference_lines(outcome.value, case.accepted[0], case.equal):
            return lines
    return _labelled("expected", expected) + _labelled("got     ", got)


def _labelled(label: str, text: str) -> list[str]:
    first, *rest = text.split("\n")
    return [f"{label} {first}", *(" " * (len(label) + 1) + line for line in rest)]
