"""Why one student lost points, as a script that repeats each failing case."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from treeschool.feedback.calls import call_and_code
from treeschool.feedback.wording import TO_PASTE, describe, explain
from treeschool.model.findings import Finding
from treeschool.model.values import clipped
from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import parse
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.course.fingerprint import fingerprint
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.course.settings import load_settings
from treeschool_grader.course.waivers import waived
from treeschool_grader.errors import UsageError
from treeschool_grader.export.grades import grades_of
from treeschool_grader.grading.standing import Standing
from treeschool_grader.intake.dates import Dates
from treeschool_grader.intake.people import People
from treeschool_grader.judge.submission import Judge
from treeschool_grader.sandbox.client import Sandbox

_WARNING = "This shows hidden cases. Run as a script, it runs the student's code unconfined."


def why(course: Course, name: str, who: str, exercise: str | None) -> tuple[str, list[str]]:
    """Return the script, in which all that is not code is a comment, and any warnings."""
    lab, settings = load_lab(course, name, course.secret()), load_settings(course)
    wanted = [lab_exercise(lab, exercise)] if exercise else list(lab.exercises)
    with course.lock(), Gradebook(course) as book:
        people = People(course)
        student = people.main_id(people.finder()(who))
        grades = grades_of(course, name, settings, book, people, Dates(course))
    if (row := grades.standings.get(student)) is None:
        raise UsageError(f"{people.label(student)} has handed in nothing for {name}.")
    lines, warnings = _comment([f"{row.label}, {name}. {_WARNING}", *_marks(row)]), list[str]()
    result, submission = row.result, row.submission
    if row.status == "not graded" or (result and result.had_other(fingerprint(lab))):
        raise UsageError(f"The work or the tests have changed. First run: treeschool grade {name}")
    if result and result.exercises and submission and submission.path:
        excused = waived(course, name)
        lost = [e.name for e in result.exercises if e.status != "passed" and e.name in wanted]
        document = parse(submission.path.read_bytes(), script=submission.path.suffix == ".py")
        code, sandbox = (
            StudentCode(document, lab),
            Sandbox(settings.limits.memory_mb, [course.root]),
        )
        judge = Judge(lab, sandbox, settings.limits.time_factor)
        for finding in judge.findings(code, lost, submission.read_files()):
            heading = f"===== {finding.exercise}{' (waived)' * (finding.exercise in excused)} ====="
            lines += ["", *_comment([heading]), *_failures(lab, code, finding)]
        warnings += filter(None, [sandbox.warning])
        sandbox.close()
    return "\n".join(lines), warnings


def lab_exercise(lab: CourseLab, word: str) -> str:
    """Return the exercise that is given by its name or its number."""
    names = list(lab.exercises)
    for number, name in enumerate(names, start=1):
        if word.strip().lower() in (name, str(number)):
            return name
    raise UsageError(f"{lab.name} has no exercise {word!r}. It has: {', '.join(names)}.")


def _marks(row: Standing) -> Iterator[str]:
    marks = row.marks
    yield f"Grade: {marks.total:g} of {marks.maximum:g}" if row.grade else f"Status: {row.status}"
    for cell, mark in marks.cells.items() if row.grade else ():
        if mark.maximum and mark.points != mark.maximum:
            how = (
                "by hand"
                if mark.by_hand is not None
                else "not marked yet"
                if mark.waiting
                else "by the tests"
            )
            comment = marks.comments.get(cell.replace("hidden_", "answer_", 1), "")
            part = cell.removeprefix("hidden_")
            yield f"  {part}: {mark.points:g} of {mark.maximum:g}, {how}. {comment}"
    if marks.penalty:
        yield f"  Taken off for lateness: {marks.penalty:g}"
    yield from row.notes


def _failures(lab: CourseLab, code: StudentCode, finding: Finding) -> Iterator[str]:
    """Yield the code that was judged, and then the first failing case of each check."""
    suite = lab.suite(finding.exercise)
    feedback = describe(finding, suite)
    yield from _comment(filter(None, [feedback.remark, feedback.hint]))
    if not finding.program or not finding.checks:
        return
    answer, asserted = lab.answer_of(finding.exercise), lab.read_by_asserts(finding.exercise)
    related = {entry.statement.text for entry in code.related(answer, also=asserted)[1]}
    stand_ins = [step.text for each in finding.program.stand_ins for step in each.steps[1:]]
    own = [step.text for step in finding.program.steps if step.text in related]
    yield "\n\n".join(["import numpy as np", *stand_ins, *own])
    failed = {id for id, passes in finding.checks.items() if not passes}
    for case, outcome in zip(suite.cases, finding.outcomes, strict=True):
        if case.check in failed and case.complaint(outcome):
            failed.remove(case.check)
            shown = explain(suite, case, outcome, quote=True)
            title = (
                f"{suite.checks[case.check].title} (a {'hidden' if case.hidden else 'public'} case)"
            )
            if case.is_asserts:
                # A cell's hidden statements go on from its visible ones.
                parts = [each.args[0] for each in suite.cases if each.check == case.check]
                yield from ["", *_comment([title, *shown]), *(s for part in parts for s in part)]
                continue
            call, lines = call_and_code(suite, case)
            *setup, last = lines or [call]
            yield ""
            yield from _comment([title, *shown[1 : shown.index(TO_PASTE) - 1 if lines else None]])
            yield from [*setup, f"print({last})"]


def _comment(texts: Iterable[str]) -> list[str]:
    return [f"# {line}".rstrip() for text in texts for line in clipped(text, 2000).split("\n")]
