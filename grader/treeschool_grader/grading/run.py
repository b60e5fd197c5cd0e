"""One run of `treeschool grade`, from the download to the class report."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from treeschool_grader.course import Course
from treeschool_grader.course.deadlines import lateness
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.course.settings import load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole
from treeschool_grader.grading.dispatch import Judging
from treeschool_grader.grading.outcome import Graded, Run
from treeschool_grader.grading.storage import copy_receipts, store
from treeschool_grader.intake import submissions_of, take_in
from treeschool_grader.reports.class_report import report_page
from treeschool_grader.reports.feedback_page import feedback_page
from treeschool_grader.results import Result
from treeschool_grader.source import Source
from treeschool_grader.suite import declaration

Item = TypeVar("Item")
BATCH_SECONDS = 0.5


def grade(
    course: Course,
    lab: str,
    paths: Sequence[Path] = (),
    *,
    roster: Path | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Run:
    """Grade what is in `paths`, or else all of submitted/. The report covers the whole class."""
    settings, source = load_settings(course), Source.of(course, lab)
    run = Run(lab, list(source.answers), course.report(lab), warnings=_version_warnings(source))
    with course.lock():
        intake = take_in(course, lab, paths, roster, settings)
        run.unplaced, run.missing = intake.unplaced, intake.missing
        everyone = submissions_of(course, lab, settings)
        if not everyone and not intake.missing:
            raise UsageError(
                f"Nothing has been handed in for {lab}. Name a notebook, folder or zip."
            )
        stored = {each.student: Result.read(course.result(each.student, lab)) for each in everyone}
        judging = Judging(course, source, settings.limits)
        named = set(intake.students if paths else stored)
        # A class is judged by one set of tests, whoever was named.
        if by_old_tests := {s for s, result in stored.items() if _had_other_tests(result, judging)}:
            named |= by_old_tests
            run.warnings.append(f"The tests of {lab} have changed, so it was graded again.")
        chosen = [each for each in everyone if each.student in named]
        stale = [s for s in chosen if force or not judging.is_current(s, stored[s.student])]

        results = {student: result for student, result in stored.items() if result}
        replaced: dict[str, Result | None] = {}
        with Gradebook(course) as book:
            book.register(lab, settings.due.get(lab))
            judged = _with_progress(judging.results(stale, jobs, scheduler), len(stale), lab)
            for batch in _in_batches(judged):
                store(course, book, source, [(s, new, stored[s.student]) for s, new in batch])
                results |= {each.student: result for each, result in batch}
                replaced |= {each.student: stored[each.student] for each, _ in batch}
            # Stored again all the same: a time, a name or the gradebook itself may have changed.
            done = {each.student for each in stale}
            kept = [(s, results[s.student]) for s in chosen if s.student not in done]
            store(course, book, source, [(each, result, result) for each, result in kept])
            late = {each.student: lateness(settings, lab, each) for each in everyone}
            book.apply_deadlines(lab, {student: cost.fraction for student, cost in late.items()})
            marks = book.marks(lab)

        run.n_judged, run.faults = len(replaced), judging.faults
        run.warnings += sorted(judging.warnings)
        rows = [
            Graded(each, results[student], marks[student], late[student], replaced.get(student))
            for each in everyone
            if (student := each.student) in results and student in marks
            if student not in run.faults
        ]
        run.graded = [row for row in rows if row.student in named]
        for row in run.graded:
            page = course.feedback(row.student, lab)
            write_whole(page, feedback_page(source, row))
            copy_receipts(course.submitted(row.student, lab), page.parent)
        ungraded = sorted({each.student for each in everyone} - {row.student for row in rows})
        write_whole(run.report, report_page(source, rows, run.unplaced, run.missing, ungraded))
    return run


def _had_other_tests(stored: Result | None, judging: Judging) -> bool:
    return stored is not None and stored.graded.get("tests") != judging.versions["tests"]


def _version_warnings(source: Source) -> list[str]:
    installed = declaration(source.lab).version
    if source.version == installed:
        return []
    return [
        f"This course has version {source.version} of {source.lab}, and the installed tests are "
        f"for version {installed}. Lost points are flagged for a person to review."
    ]


def _with_progress(items: Iterable[Item], total: int, lab: str) -> Iterable[Item]:
    console = Console(stderr=True)
    return track(items, f"Grading {lab}", total, console=console, disable=total == 0)


def _in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """One commit for each would be slow, and one for all would lose the whole run to a Ctrl-C."""
    batch, started = [], time.monotonic()
    for item in items:
        batch.append(item)
        if time.monotonic() - started >= BATCH_SECONDS:
            yield batch
            batch, started = [], time.monotonic()
    yield batch
