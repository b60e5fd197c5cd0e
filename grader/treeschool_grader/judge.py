"""Judging one submission: its answers run in the sandbox, and their values are scored here."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from treeschool.checking.calling import Outcome
from treeschool.checking.document import GRADED, Document, Unreadable, parse
from treeschool.checking.examining import program_of, unrunnable, written_answer
from treeschool.checking.findings import (
    Finding,
    blame_lesson_variables,
    explain,
    not_attempted,
    public_finding,
    trouble,
)
from treeschool.checking.picking import Work
from treeschool.checking.statements import digest
from treeschool.checking.values import brief, clipped
from treeschool_grader.errors import UsageError
from treeschool_grader.results import ExerciseResult, Result
from treeschool_grader.sandbox.runner import Sandbox
from treeschool_grader.source import Source
from treeschool_grader.suite import Suite, declaration

_LIBRARIES = re.compile(r"(?:import|from) (sklearn|xgboost|lightgbm|catboost)\b")
_TEXT_KEPT = 20_000


@dataclass
class _Attempt:
    """One run of an answer on all its cases."""

    finding: Finding
    share: float = 0.0
    hung: bool = False
    hidden_example: list[str] = field(default_factory=list)
    behaviour: str | None = None
    with_model: bool = False


class Judge:
    """Judges one lab under one secret. It makes an exercise's cases once, when first needed."""

    def __init__(
        self, source: Source, secret: str, sandbox: Sandbox, time_factor: float = 1
    ) -> None:
        self.source, self.sandbox = source, sandbox
        self._secret, self._time_factor = secret, time_factor
        self._version = declaration(source.lab).version
        self._declared = {exercise.name: exercise for exercise in declaration(source.lab).exercises}
        self._suites: dict[str, Suite] = {}
        if unknown := [name for name in source.answers if name not in self._declared]:
            raise UsageError(f"This version of Treeschool has no tests for {', '.join(unknown)}.")

    def suite(self, name: str) -> Suite:
        if name not in self._suites:
            self._suites[name] = Suite.of(self._declared[name], self._secret)
        return self._suites[name]

    def submission(self, content: bytes, *, script: bool = False) -> Result:
        try:
            document = parse(content, script=script)
            work = Work(document.cells, self.source.lesson)
            self._require_this_lab(document, work)
        except Unreadable as error:
            return Result("unreadable", self.source.total_points, notes=[str(error)])
        exercises = self.exercises(work, work.lesson.exercises)
        result = Result("graded", self.source.total_points, exercises, work.notes)
        result.notes += self._library_notes(work)
        if absent := [name for name in work.lesson.exercises if work.answer(name) is None]:
            result.notes.append(f"The file has no definition of {', '.join(absent)}")
        if document.version not in (None, self._version):
            result.notes.append(
                f"The notebook is version {document.version} of the lab, and the tests are for "
                f"version {self._version}: review any points that it lost"
            )
        if {document.version, self.source.version} - {None, self._version}:
            for exercise in exercises:
                exercise.needs_person = exercise.status != "passed"
        if "written" in self.source.points:
            result.written, result.written_marker = written_answer(
                document.cells, work.lesson.digests
            )
            if result.written and len(result.written) > _TEXT_KEPT:
                result.written = result.written[:_TEXT_KEPT]
                result.notes.append(f"The written answer is shown up to {_TEXT_KEPT:,} characters")
            if not result.written_marker:
                result.notes.append('The written answer\'s marker, "Your answer:", was not found')
        return result

    def _require_this_lab(self, document: Document, work: Work) -> None:
        marked = {name for cell in document.cells for name in GRADED.findall(cell.source)}
        names = work.lesson.exercises
        if not marked.isdisjoint(names):
            return
        # A later lab defines this one's functions too, in its given cells.
        if document.lab not in (None, self.source.lab):
            raise Unreadable(f"The notebook is {clipped(str(document.lab), 60)}, another lab.")
        if marked:
            theirs = clipped(", ".join(sorted(marked)), 120)
            raise Unreadable(f"The notebook is another lab's: its exercises are {theirs}.")
        if not any(map(work.answer, names)):
            raise Unreadable(f"The file defines none of this lab's functions, such as {names[0]}.")

    def _library_notes(self, work: Work) -> Iterator[str]:
        for name in work.lesson.exercises:
            if self._declared[name].from_scratch:
                imports = [
                    text for part in work.select_own(name).statements for text in part.imports
                ]
                if used := sorted(set(_LIBRARIES.findall("\n".join(imports)))):
                    yield f"{name} uses {' and '.join(used)}, in a from-scratch exercise"

    def exercises(self, work: Work, names: Sequence[str]) -> list[ExerciseResult]:
        """Judge these exercises, which come in the lesson's order."""
        results = []
        failed: dict[str, _Attempt] = {}
        for name in names:
            called = work.select(name).exercises
            blocking = {other: attempt for other, attempt in failed.items() if other in called}
            best = self._best_attempt(work, name, blocking)
            if best.share < 1:
                failed[name] = best
            results.append(self._result(work, name, best))
        return results

    def _best_attempt(self, work: Work, name: str, blocking: dict[str, _Attempt]) -> _Attempt:
        if finding := unrunnable(work, name):
            return _Attempt(finding)
        runs: list[list[str]] = [[], list(blocking)] if blocking else [[]]
        # Its own run would hang too, so wait for that only if it could earn more.
        if any(attempt.hung for attempt in blocking.values()):
            runs.reverse()
        attempts = []
        for replaced in runs:
            attempts.append(self._attempt(work, name, replaced))
            if attempts[-1].share == 1 or attempts[-1].finding.state == "not_attempted":
                return attempts[-1]
        # On equal points, the run with the model answers shows this answer's own mistake.
        return max(attempts, key=lambda attempt: (attempt.share, attempt.with_model))

    def _attempt(self, work: Work, name: str, replaced: Sequence[str]) -> _Attempt:
        suite = self.suite(name)
        program = program_of(
            work, name, [program_of(self.source.model, other) for other in replaced]
        )
        seconds = suite.declared.seconds * self._time_factor
        outcomes = self.sandbox.run(program, suite.cases, seconds, vital=suite.general)
        n_public = len(suite.public.cases)
        borrowed = sorted(work.select_own(name).lesson_variables)
        finding = public_finding(suite.public, outcomes[:n_public], borrowed, quote=not replaced)
        if finding.state == "not_attempted":
            return _Attempt(finding)
        attempt = _Attempt(finding, with_model=bool(replaced))
        _judge_hidden(attempt, suite, outcomes[n_public:], borrowed)
        attempt.share = suite.share(finding.checks)
        if attempt.share < 1:
            attempt.hung = any(outcome.kind == "timeout" for outcome in outcomes)
            attempt.behaviour = _behaviour(suite, outcomes)
        if replaced:
            ours = " and ".join(f"`{other}`" for other in replaced)
            remark = f"Judged with our {ours} in place of yours, so that a mistake counts once."
            finding.remark = f"{finding.remark or ''} {remark}".strip()
        return attempt

    def _result(self, work: Work, name: str, best: _Attempt) -> ExerciseResult:
        answer = work.answer(name)
        if best.share == 0 and answer and answer.is_blank and answer.kind != "broken":
            best = _Attempt(not_attempted(name))
        attempted = best.finding.state != "not_attempted"
        max_points = self.source.max_points(name)
        code = "\n\n".join(statement.text for statement in work.select_own(name).own)
        return ExerciseResult(
            name,
            "passed" if best.share == 1 else "failed" if attempted else "not_attempted",
            min(max_points, round(max_points * best.share, 2)) if best.share < 1 else max_points,
            max_points,
            best.finding,
            carried_forward=best.with_model and best.share > 0,
            hidden_example=best.hidden_example,
            behaviour=best.behaviour,
            code=code[:_TEXT_KEPT],
        )


def _judge_hidden(
    attempt: _Attempt, suite: Suite, outcomes: Sequence[Outcome], borrowed: Sequence[str]
) -> None:
    """Add the hidden cases' verdicts. The student learns of them only by their checks' names."""
    finding = attempt.finding
    finding.checks = {c.name: finding.checks.get(c.name, True) for c in suite.declared.checks}
    pairs = zip(suite.hidden, outcomes, strict=True)
    for check, group in groupby(pairs, key=lambda pair: pair[0].check):
        if not finding.checks[check]:
            continue
        failure = next((pair for pair in group if pair[0].complaint(pair[1]) is not None), None)
        if failure is None:
            continue
        finding.checks[check] = False
        if finding.state == "passed":
            case, outcome = failure
            finding.state = "wrong" if outcome.kind == "value" else "crashed"
            attempt.hidden_example = explain(suite.public, case, outcome, quote=True)
            how = "is wrong" if outcome.kind == "value" else trouble(outcome, quote=False)
            advice = suite.public.advice.get(check, "Read the exercise's rules again.")
            finding.remark = (
                f"The public cases pass, but on another input your answer {how}. {advice}"
            )
            if outcome.kind == "timeout" and suite.public.slow_hint:
                finding.hint, finding.mistake = suite.public.slow_hint, "too slow"
            blame_lesson_variables(finding, borrowed)


def _behaviour(suite: Suite, outcomes: Sequence[Outcome]) -> str:
    """A name for how an answer fails: on the public cases, or else on the hidden ones."""
    n_public = len(suite.public.cases)
    symptoms = [
        case.symptom(outcome) for case, outcome in zip(suite.public.cases, outcomes, strict=False)
    ]
    if not any(symptoms):
        pairs = zip(suite.hidden, outcomes[n_public:], strict=True)
        symptoms = [case.symptom(outcome) for case, outcome in pairs]
    return digest(" ".join(brief(symptom, digits=6) for symptom in symptoms))
