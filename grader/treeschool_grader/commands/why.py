"""Why one student lost points, as a script that repeats each failing case."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from treeschool.feedback.calls import call_and_code
from treeschool.feedback.wording import TO_PASTE, describe, explain
from treeschool.model.findings import Finding
from treeschool.model.values import clipped
from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import parse
from treeschool_grader.books import Books, open_books
from treeschool_grader.commands.adjust import grade_of, part_named
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.course.fingerprint import fingerprint
from treeschool_grader.errors import UsageError
from treeschool_grader.grades.lab_grades import StudentGrade
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.originals import files_of
from treeschool_grader.judge.submission import Judge
from treeschool_grader.reports.notes import Notes
from treeschool_grader.sandbox.client import Sandbox

_WARNING = "This shows hidden cases. Run as a script, it runs the student's code unconfined."


def why(course: Course, name: str, who: str, exercise: str | None) -> tuple[str, list[str]]:
    """Return the script, in which all that is not code is a comment, and any warnings."""
    with open_books(course, name) as books:
        lab, limits, parts = books.lab(name), books.settings.limits, books.outline(name).parts
        wanted = [part_named(parts, name, exercise)] if exercise else parts
        grade = grade_of(books, name, who)
        label, work, verdict = books.term.people.label(grade.student), grade.work, grade.verdict
        if grade.status == "no submission":
            raise UsageError(f"{label} has handed in nothing for {name}.")
        has_files = work and work.attempt.files
        if has_files and (not verdict or verdict.stamp["tests"] != fingerprint(lab)):
            raise UsageError(
                f"The work or the tests have changed. First run: treeschool grade {name}"
            )
        result = books.store.result(name, work.attempt.id) if work and verdict else None
        notes = Notes(books.term, name).for_instructor(grade, result)
        said = [f"{label}, {name}. {_WARNING}", *_marks(grade), *_attempts(books, grade), *notes]
    lines, names = _comment(said), [part.name for part in wanted]
    lost = (
        [e.name for e in result.exercises if e.status != "passed" and e.name in names]
        if result
        else []
    )
    if not (work and has_files and lost):
        return "\n".join(lines), books.warnings
    chooser, files = Chooser(course, name, limits), files_of(course, work.attempt)
    if not (choice := chooser.to_grade(files)).file:
        raise UsageError(str(choice.refusal))
    code = StudentCode(parse(choice.file.read(), script=choice.suffix == ".py"), lab)
    sandbox = Sandbox(limits.memory_mb, [course.root])
    for finding in Judge(lab, sandbox, limits.time_factor).findings(
        code, lost, chooser.files_beside(files)
    ):
        waived = " (waived)" if finding.exercise in books.term.labs[name].waived else ""
        heading = _comment([f"===== {finding.exercise}{waived} ====="])
        lines += ["", *heading, *_failures(lab, code, finding)]
    warnings = [*books.warnings, *filter(None, [sandbox.warning])]
    sandbox.close()
    return "\n".join(lines), warnings


def _marks(grade: StudentGrade) -> Iterator[str]:
    yield f"Grade: {grade}"
    for each in grade.parts if grade.provisional is not None else ():
        if each.part.counts and each.points != each.part.points:
            by_tests = "not marked yet" if each.automatic is None else "by the tests"
            how = by_tests if each.by_hand is None else "by hand"
            said = f"{each.comment} {each.why}".strip()
            yield f"  {each.part.name}: {each.points:g} of {each.part.points:g}, {how}. {said}"
    if grade.extra:
        yield f"  Extra: {grade.extra.points:g}. {grade.extra.why}"
    if grade.penalty:
        yield f"  Taken off for lateness: {grade.penalty:g}"
    for wait in grade.waits:
        yield f"  It waits, as {wait.reason.heading}: {wait.command(grade.lab, grade.student)}"


def _attempts(books: Books, grade: StudentGrade) -> Iterator[str]:
    """Yield a line on each attempt, with the number that `adjust --attempt` takes."""
    facts, verdicts = books.term.labs[grade.lab], books.verdicts[grade.lab]
    for number, attempt in enumerate(grade.work.attempts if grade.work else (), start=1):
        time, verdict = facts.time_of(attempt), verdicts.get(attempt.id)
        when = f"{time.astimezone(books.settings.time_zone):%Y-%m-%d %H:%M}" if time else "no time"
        points = sum(score.points or 0 for score in verdict.scores.values()) if verdict else 0
        state = "unreadable" if verdict and verdict.unreadable else f"{points:g} from the tests"
        counts = " (counts)" if grade.work and attempt is grade.work.attempt else ""
        folder = f"originals/{attempt.student}/{grade.lab}/{attempt.folder}"
        yield f"Attempt {number}{counts}: {when}, {state if verdict else 'not graded'}, {folder}"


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
