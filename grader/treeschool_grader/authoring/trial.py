"""Grading a course's model answers, so that the build stops if they and the tests disagree."""

from __future__ import annotations

from typing import Any

from treeschool.feedback.wording import describe_setup_failure, explain
from treeschool.model.findings import Finding
from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import parse
from treeschool_grader.authoring.creation import installed_course
from treeschool_grader.authoring.draft import Draft, grading
from treeschool_grader.authoring.student_version import as_text
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.course.settings import load_settings
from treeschool_grader.declare import Mistake
from treeschool_grader.errors import UsageError
from treeschool_grader.judge.submission import Judge
from treeschool_grader.labs.declarations import own
from treeschool_grader.sandbox.client import Sandbox

_DISAGREES = """\
is a model answer that fails the tests of {name}, so a student who wrote it would lose points:
{reason}
Mend it, or the code that it calls. If you mean to ask for something else, make it an exercise of \
your own: give the function another name, and test cells or a declaration."""


def try_own_tests(draft: Draft, lab: CourseLab, student_version: Any) -> None:
    """Require the solution to earn everything, and warn where the untouched lab earns anything.

    Only the exercises whose tests or model answer the course has changed are tried.
    """
    tested = {test.exercise for test in lab.own.asserts}.union(lab.declared_by_course)
    rewritten = _rewritten(lab)
    if not (names := [name for name in lab.exercises if name in tested | rewritten]):
        return
    limits = load_settings(draft.course).limits
    cells = {grading(cell).get("grade_id"): cell for cell in draft.notebook.cells}
    sandbox = Sandbox(limits.memory_mb, private=[draft.course.root])
    judge = Judge(lab, sandbox, limits.time_factor)
    try:
        for finding in judge.findings(_code(draft.notebook, lab), names):
            if finding.passed:
                continue
            name, own_test = finding.exercise, cells.get(_failed_check(lab, finding))
            if name in rewritten and not own_test:
                problem = _DISAGREES.format(name=name, reason=_reason(lab, finding))
                raise draft.error(cells[f"answer_{name}"], problem)
            cell = own_test or cells[lab.test_id(name)]
            raise draft.error(cell, f"fails the model answer:\n{_reason(lab, finding)}")
        for finding in judge.findings(
            _code(student_version, lab), [n for n in names if n in tested]
        ):
            if finding.share and lab.max_points(finding.exercise):
                draft.note(cells[lab.test_id(finding.exercise)], "gives points to a blank answer.")
        for exercise in own(lab.name, lab.declaration).exercises:
            for number, answer in enumerate(exercise.alternatives, start=1):
                text = lab.with_mistake(exercise.name, Mistake("", "", answer))
                (finding,) = judge.findings(lab.code_with({exercise.name: text}), [exercise.name])
                if not finding.passed:
                    reason = _reason(lab, finding)
                    raise UsageError(f"Alternative {number} of {exercise.name} fails:\n{reason}")
    finally:
        sandbox.close()


def _rewritten(lab: CourseLab) -> set[str]:
    """Return our exercises whose model answer, or some code that it uses, is not as we wrote it."""
    installed = installed_course()
    if lab.name not in installed.labs():
        return set()
    ours = load_lab(installed, lab.name)

    def code(of: CourseLab, name: str) -> list[str]:
        return [entry.statement.key for entry in of.model.related(name)[1]]

    names = lab.declared.keys() & ours.exercises.keys()
    return {name for name in names if code(lab, name) != code(ours, name)}


def _code(notebook: Any, lab: CourseLab) -> StudentCode:
    """Read a notebook as a submission, whose cells of tests hold only what students get."""
    document = parse(as_text(notebook).encode())
    visible = {cell.grade_id or "": cell for cell in lab.cells if cell.grade_id in lab.points}
    document.cells[:] = [
        cell if lab.is_answer(cell) else visible.get(cell.grade_id or "", cell)
        for cell in document.cells
    ]
    return StudentCode(document, lab)


def _failed_check(lab: CourseLab, finding: Finding) -> str:
    index = finding.failed_case
    return "" if index is None else lab.suite(finding.exercise).cases[index].check


def _reason(lab: CourseLab, finding: Finding) -> str:
    suite, index = lab.suite(finding.exercise), finding.failed_case
    lines = [finding.outcomes[0].detail or f"{lab.answer_of(suite.name)} is not defined, or blank."]
    if index is not None:
        lines = explain(suite, suite.cases[index], finding.outcomes[index], quote=True)
    if finding.setup_failure:
        lines.append(describe_setup_failure(finding.setup_failure))
    return "\n".join(f"  {line}" for line in lines)
