"""One run of `treeschool grade`: take in, judge, store, and write the pages."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.course.settings import load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole
from treeschool_grader.grading.dispatch import Dispatcher
from treeschool_grader.grading.standing import Standing, standings
from treeschool_grader.grading.storage import copy_receipts, store, stored_results
from treeschool_grader.grading.summary import Summary
from treeschool_grader.intake import Submission, submissions_of, take_in
from treeschool_grader.reports.class_report import report_page
from treeschool_grader.reports.feedback_page import feedback_page
from treeschool_grader.reports.similarity import similar_pairs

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
) -> Summary:
    """Grade what is in `paths`, or else all of submitted/. The report covers the whole class."""
    run = _Run(course, lab, jobs, scheduler)
    with course.lock():
        everyone, named = run.take_in(paths, roster)
        with Gradebook(course) as book:
            run.judge(book, [each for each in everyone if each.student in named], force)
            rows = standings(book, lab, run.settings, everyone, run.results)
        run.write_pages([rows[each.student] for each in everyone], named)
    return run.summary


class _Run:
    """The steps of `grade`, and what they hand on to one another."""

    def __init__(self, course: Course, lab: str, jobs: int | None, scheduler: str | None) -> None:
        self._course, self._lab = course, load_lab(course, lab, course.secret())
        self._lab.require_built()
        self.settings = load_settings(course)
        self._dispatcher = Dispatcher(course, self._lab, self.settings.limits, jobs, scheduler)
        self.summary = Summary(lab, list(self._lab.exercises), course.report(lab))
        if (own := self._lab.version) != (installed := self._lab.tests_version):
            self.summary.warnings.append(
                f"This course has version {own} of {lab}, and the installed tests are for "
                f"version {installed}. Lost points are flagged for a person to review."
            )

    def take_in(
        self, paths: Sequence[Path], roster: Path | None
    ) -> tuple[list[Submission], set[str]]:
        """Place the new work. Return the whole class's submissions, and the students to grade."""
        course, lab = self._course, self._lab.name
        intake = take_in(course, lab, paths, roster, self.settings)
        self.summary.unplaced = intake.unplaced
        self.summary.missing = dict(zip(intake.missing, intake.missing_labels, strict=True))
        everyone = submissions_of(course, lab, self.settings)
        if not everyone and not intake.missing:
            raise UsageError(
                f"Nothing has been handed in for {lab}. Name a notebook, folder or zip."
            )
        self.results = stored_results(course, lab)
        students = {each.student for each in everyone}
        # A class is judged by one set of tests, whoever was named.
        tests = self._dispatcher.versions["tests"]
        outdated = {s for s in students & self.results.keys() if self.results[s].had_other(tests)}
        if outdated:
            self.summary.warnings.append(
                f"The tests of {lab} have changed, so it was graded again."
            )
        return everyone, outdated.union(intake.students if paths else students)

    def judge(self, book: Gradebook, submissions: list[Submission], force: bool) -> None:
        """Judge the submissions that have changed, and store every result."""
        course, lab, results = self._course, self._lab, self.results
        book.register(lab.name, self.settings.due.get(lab.name))
        stale, kept = [], []
        for each in submissions:
            result = results.get(each.student)
            if result and not force and self._dispatcher.is_current(each, result):
                kept.append((each, result, result))
            else:
                stale.append(each)
        # A worker's thread may replace `sys.stderr` for a while. So the bar keeps the real one,
        # and the workers end before any error is printed.
        label, console = f"Grading {lab.name}", Console(file=sys.stderr)
        with closing(self._dispatcher.results(stale)) as judged:
            shown = track(judged, label, len(stale), console=console, disable=not stale)
            for batch in _in_batches(shown):
                graded = [(each, new, results.get(each.student)) for each, new in batch]
                store(course, book, lab, graded)
                for each, new, old in graded:
                    self.summary.replaced[each.student], results[each.student] = old, new
        # Stored again all the same: a time, a name or the gradebook itself may have changed.
        store(course, book, lab, kept)
        self.summary.faults = self._dispatcher.faults
        self.summary.warnings += sorted(self._dispatcher.warnings)

    def write_pages(self, rows: list[Standing], named: set[str]) -> None:
        """Write everyone's feedback, since marks may have changed for any, and the report."""
        course, lab, summary = self._course, self._lab, self.summary
        done = [r for r in rows if r.result and r.marks.cells and r.student not in summary.faults]
        summary.graded = [row for row in done if row.student in named]
        for row in done:
            page = course.feedback(row.student, lab.name)
            write_whole(page, feedback_page(lab, row))
            copy_receipts(course.submitted(row.student, lab.name), page.parent)
            # Stock nbgrader once copied it there, hidden case and all.
            page.with_name("result.json").unlink(missing_ok=True)
        summary.similar = similar_pairs(lab, {row.student: row.texts for row in done})
        ungraded = sorted({row.student for row in rows} - {row.student for row in done})
        report = report_page(lab, done, summary, ungraded)
        write_whole(summary.report, report)


def _in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Group results by time. A commit for each is slow, and one for all is lost to a Ctrl-C."""
    batch, started = [], time.monotonic()
    for item in items:
        batch.append(item)
        if time.monotonic() - started >= BATCH_SECONDS:
            yield batch
            batch, started = [], time.monotonic()
    yield batch
