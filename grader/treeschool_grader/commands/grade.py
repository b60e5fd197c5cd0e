"""`treeschool grade`: take in, judge, and write the pages."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from treeschool_grader.books import Books, finish, open_books
from treeschool_grader.commands.summary import Summary, summary_of
from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError
from treeschool_grader.intake.download import take_in
from treeschool_grader.judging.dispatch import Dispatcher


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
    """Take in `paths`, and judge all that needs it. The summary is of the paths' students."""
    with open_books(course, lab) as books:
        dispatcher = dispatcher_for(books, lab, jobs, scheduler)
        intake = take_in(course, books.term, books.settings, lab, paths, roster)
        books.add(intake.events)
        attempts, verdicts = list(books.term.labs[lab].attempts.values()), books.verdicts[lab]
        if not attempts and not books.term.people.roster(lab):
            raise UsageError(
                f"Nothing has been handed in for {lab}. Name a notebook, folder or zip."
            )
        rostered = ["--roster", roster.name] if roster else []
        books.commit(" ".join(["grade", lab, *(path.name for path in paths[:5]), *rostered]))

        warnings, tests = [*_on_versions(books, lab), *intake.warnings], dispatcher.stamp["tests"]
        stale = dispatcher.stale(attempts, verdicts)
        if any(
            a.files and verdicts[a.id].stamp["tests"] != tests for a in stale if a.id in verdicts
        ):
            warnings.append(f"The tests of {lab} have changed, so it was graded again.")
        named = intake.students if paths else {each.student for each in attempts}
        due = {each.id for each in stale}
        wanted = [each for each in attempts if each.id in due or (force and each.student in named)]
        dispatcher.judge(wanted, verdicts, books.store)
        books.forget_grades()
        outcome = finish(books, None, (), [*warnings, *sorted(dispatcher.warnings)], whole_lab=lab)
        return summary_of(books, lab, named, dispatcher, outcome)


def dispatcher_for(
    books: Books, lab: str, jobs: int | None = None, scheduler: str | None = None
) -> Dispatcher:
    limits = books.settings.limits
    return Dispatcher(books.course, books.lab(lab), books.outline(lab), limits, jobs, scheduler)


def _on_versions(books: Books, lab: str) -> list[str]:
    own, installed = books.lab(lab).version, books.lab(lab).tests_version
    warning = (
        f"This course has version {own} of {lab}, and the installed tests are for "
        f"version {installed}. Lost points are flagged for a person to review."
    )
    return [warning] if own != installed else []
