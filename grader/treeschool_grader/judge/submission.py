"""Judging one submission: the engine runs its answers in the sandbox, and here they get points."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from treeschool.checking.saved_code import examine_saved
from treeschool.feedback.wording import describe, describe_setup_failure, explain
from treeschool.model.findings import Finding
from treeschool.model.suite import Suite
from treeschool.model.values import brief, clipped
from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import Document, Unreadable, parse
from treeschool.notebook.lab import lab_named_in
from treeschool.notebook.roles import GRADED
from treeschool.notebook.statements import Entry
from treeschool.notebook.written import find_answers
from treeschool.run.launcher import Launcher
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.files import digest
from treeschool_grader.judge import doubts
from treeschool_grader.judge.answer_cells import STRAY_WORDS, kept_answer
from treeschool_grader.judge.results import ExerciseResult, Result

_LIBRARY = re.compile(
    r"(?m)^ *(?:from |import (?:[\w. ]+, *)*)(sklearn|xgboost|lightgbm|catboost)\b"
)
_TEXT_KEPT = 20_000
_NO_MARKER = 'The written answer\'s marker, "Your answer:", was not found'


class Judge:
    """Judges submissions to one lab, one at a time."""

    def __init__(self, lab: CourseLab, sandbox: Launcher, time_factor: float = 1) -> None:
        self.lab, self._sandbox, self._time_factor = lab, sandbox, time_factor

    def submission(
        self, content: bytes, *, script: bool = False, files: Mapping[str, bytes] = {}
    ) -> Result:
        """Judge a notebook or a script. `files` were handed in beside it."""
        try:
            document = parse(content, script=script)
            code = StudentCode(document, self.lab)
            self._require_this_lab(document, code)
        except Unreadable as error:
            return Result("unreadable", self.lab.total_points, notes=[str(error)])
        findings = self.findings(code, self.lab.exercises, files, clues=True)
        exercises = [self.result(code, finding) for finding in findings]
        result = Result("graded", self.lab.total_points, exercises, list(code.notes))
        self._add_notes(code, findings, result)
        doubts.flag_other_version(self.lab, document, result)
        doubts.flag_lost_ticks(self.lab, document, findings, result)
        if script:
            doubts.flag_unread_answers(content, findings, result)
        self._add_written_answers(document, files, result)
        return result

    def findings(
        self,
        code: StudentCode,
        names: Iterable[str],
        files: Mapping[str, bytes] = {},
        *,
        clues: bool = False,
    ) -> list[Finding]:
        """Judge these exercises in the sandbox, with the course's files beside the student's."""
        beside = {**files, **self.lab.files}
        return examine_saved(
            code, names, self._sandbox, beside, clues=clues, time_factor=self._time_factor
        )

    def result(self, code: StudentCode, finding: Finding) -> ExerciseResult:
        """Turn a finding into points, words for the student, and details for the instructor."""
        name, suite = finding.exercise, self.lab.suite(finding.exercise)
        most, index = self.lab.max_points(name), finding.failed_case
        own = [entry.statement.text for entry in _answers_code(code, name) if not entry.is_lesson]
        result = ExerciseResult(
            name,
            finding.state if finding.state in ("passed", "not_attempted") else "failed",
            most if finding.passed else min(most, round(most * finding.share, 2)),
            most,
            describe(finding, suite),
            carried_forward=finding.used_stand_ins and finding.share > 0,
            code="\n\n".join(own)[:_TEXT_KEPT],
            needs_person=finding.needs_person,
            grade_id=self.lab.tests[name].grade_id if name in self.lab.tests else None,
        )
        if index is not None:
            result.behaviour = _behaviour(suite, finding, suite.cases[index].hidden)
            if suite.cases[index].hidden:
                case, outcome = suite.cases[index], finding.outcomes[index]
                result.hidden_example = explain(suite, case, outcome, quote=True)
        return result

    def _require_this_lab(self, document: Document, code: StudentCode) -> None:
        marked = [name for cell in document.cells for name in GRADED.findall(cell.source)]
        names = list(self.lab.exercises)
        # A later lab may have this one's answers pasted in, above its own.
        if (
            marked
            and marked[-1] not in names
            and lab_named_in(document) not in (None, self.lab.name)
        ):
            marked = [name for name in marked if name not in names]
        # An instructor's own answers may have no such line, and a lab may have no exercise at all.
        if set(marked) & set(names) or self._has_own_cells(document):
            return
        # A later lab defines this one's functions too, in its given cells.
        if document.lab not in (None, self.lab.name):
            raise Unreadable(f"The notebook is {clipped(str(document.lab), 60)}, another lab.")
        if marked:
            theirs = clipped(", ".join(sorted(set(marked))), 120)
            raise Unreadable(f"The notebook is another lab's: its exercises are {theirs}.")
        if names and not any(map(code.answer, names)):
            raise Unreadable(f"The file defines none of this lab's functions, such as {names[0]}.")

    def _has_own_cells(self, document: Document) -> bool:
        ids = {cell.grade_id for cell in document.cells}
        return document.lab == self.lab.name and not ids.isdisjoint(self.lab.own.answer_ids)

    def _add_notes(self, code: StudentCode, findings: list[Finding], result: Result) -> None:
        for finding in findings:
            name = finding.exercise
            text = "\n".join(entry.statement.text for entry in _answers_code(code, name))
            is_from_scratch = name in self.lab.declared and self.lab.declared[name].from_scratch
            if is_from_scratch and (used := set(_LIBRARY.findall(text))):
                libraries = " and ".join(sorted(used))
                result.tell_instructor(f"{name} uses {libraries}, in a from-scratch exercise")
            if finding.setup_failure and finding.needs_person:
                why = describe_setup_failure(finding.setup_failure)
                result.notes.append(f"{name} could not be run. {why}")
        if absent := [each.exercise for each in findings if each.outcomes[0].kind == "absent"]:
            names = dict.fromkeys(map(self.lab.answer_of, absent))
            result.notes.append(f"The file has no definition of {', '.join(names)}")

    def _add_written_answers(
        self, document: Document, files: Mapping[str, bytes], result: Result
    ) -> None:
        """Store the answer to each question in words, with notes on what may be missing."""
        answers = find_answers(document.cells, self.lab.cells)
        for name in self.lab.questions:
            found, which = answers[name], "" if name == "written" else f" ({name})"
            answer = result.written_answers[name] = kept_answer(found, files)
            for note in answer.notes:
                tell = result.tell_instructor if note == STRAY_WORDS else result.notes.append
                tell(note + which)
            if not found.has_marker:
                result.notes.append(_NO_MARKER + which)
            if name == "written":
                is_known = answer.cells or (found.is_found and not found.has_strays)
                result.written = answer.markdown if is_known else None
                result.written_marker = found.has_marker


def _answers_code(code: StudentCode, exercise: str) -> list[Entry]:
    """Return an answer and what it may depend on, without other exercises or earlier attempts."""
    name, code = code.lab.answer_of(exercise), code.without_copies
    _, entries = code.related(name, without=code.lab.exercises.keys() - {name})
    superseded = set(code.attempts(name)) - {code.answer(name)}
    return [entry for entry in entries if entry not in superseded]


def _behaviour(suite: Suite, finding: Finding, hidden: bool) -> str:
    """Digest how an answer fails the public cases, or with `hidden` the hidden ones."""
    pairs = zip(suite.cases, finding.outcomes, strict=True)
    symptoms = [case.symptom(outcome) for case, outcome in pairs if case.hidden == hidden]
    return digest(" ".join(brief(symptom, digits=6) for symptom in symptoms))
