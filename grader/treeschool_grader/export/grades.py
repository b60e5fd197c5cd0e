"""A lab's grades for export, and what the instructor should know about them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.fingerprint import fingerprint
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.course.settings import Settings
from treeschool_grader.grading.standing import Standing, standings
from treeschool_grader.grading.storage import stored_results
from treeschool_grader.intake import submissions_of
from treeschool_grader.intake.dates import Dates
from treeschool_grader.intake.people import People
from treeschool_grader.intake.submitted import students_with_work
from treeschool_grader.intake.teams import by_student

MOST_NAMES = 20
UNCOUNTED = (
    "this work counts for nobody. Its team was removed, or it may be another group's: "
    "take in the download again, with --roster"
)


@dataclass(frozen=True)
class LabGrades:
    """`standings` is by student, so the members of a team have the same one."""

    lab: str
    standings: dict[str, Standing]
    warnings: list[str]

    @property
    def maximum(self) -> float:
        return max((s.marks.maximum for s in self.standings.values() if s.grade), default=0.0)

    @property
    def has_grades(self) -> bool:
        return any(standing.grade for standing in self.standings.values())


def grades_of(
    course: Course, lab: str, settings: Settings, book: Gradebook, people: People, dates: Dates
) -> LabGrades:
    """Return the lab's standings, with a warning for each thing that needs a person."""
    submissions = submissions_of(course, lab, settings, people, dates)
    stored = standings(book, lab, settings, submissions, stored_results(course, lab))
    rows = by_student(people, lab, stored)
    tests = fingerprint(load_lab(course, lab, course.secret()))
    concerns: dict[str, list[str]] = defaultdict(list)
    for student, standing in {row.student: row for row in rows.values()}.items():
        for concern in (*_concerns(standing, tests), *_intake_concerns(standing, people)):
            concerns[concern].append(student)
    counted = {each for work in submissions for each in work.ids}
    if lost := people.present(s for s in students_with_work(course, lab) if s not in counted):
        concerns[UNCOUNTED] = lost
    warnings = (
        warnings_of(lab, concerns) if concerns or rows else [f"{lab}: nothing has been handed in."]
    )
    return LabGrades(lab, rows, warnings)


def unused_extensions(settings: Settings, people: People) -> list[str]:
    """Warn of extensions for unknown ids, since a mistyped one would be lost without a word."""
    unknown = sorted({student for student, _ in settings.extensions} - people.names.keys())
    concern = "an extension is for an id that is neither in submitted/ nor on a roster"
    return warnings_of("course.toml", {concern: unknown} if unknown else {})


def warnings_of(subject: str, concerns: Mapping[str, Sequence[str]]) -> list[str]:
    """Return one line for each concern, with the students whom it touches."""
    lines = []
    for concern, students in concerns.items():
        more = f" and {len(students) - MOST_NAMES} more" if len(students) > MOST_NAMES else ""
        lines.append(f"{subject}: {concern}: {', '.join(students[:MOST_NAMES])}{more}.")
    return lines


def _intake_concerns(standing: Standing, people: People) -> Iterator[str]:
    if (submission := standing.submission) is None:
        return
    if submission.is_draft:
        yield "a draft, never submitted in Moodle, is graded like any other work"
    if submission.passed_over:
        yield "work came under several ids of one team or student, and only this one's counts"
    if submission.team == "Default group" and len(submission.students) > 1:
        yield "all who are in no Moodle group share one submission, and so its grade"
    if submission.student in people.doubles:
        yield "the roster shows a second id of a known student (run `treeschool join --listed`)"


def _concerns(standing: Standing, tests: str) -> Iterator[str]:
    submission, result = standing.submission, standing.result
    if standing.status == "unreadable":
        cause = " ".join(result.notes[:1] if result else ()).rstrip(".")
        yield f"unreadable, so no grade is given ({cause})"
    if standing.status == "not graded":
        yield "the latest work is not graded yet (run `treeschool grade`), so no grade is given"
    if result and result.had_other(tests):
        yield "the tests or points have changed since grading (run `treeschool grade`)"
    if standing.grade is None:
        return
    if standing.marks.unmarked_written:
        yield "the written answer is unmarked, and counts as 0"
    if standing.marks.unmarked != standing.marks.unmarked_written:
        yield "an exercise waits for a person's review, and counts as it stands"
    if standing.marks.outdated:
        yield "a mark given by hand is for an answer that has since been rewritten"
    if standing.marks.reweighted:
        yield "a mark given by hand is from before its answer's points changed"
    if standing.marks.over_maximum:
        yield "a mark given by hand is more than its answer is worth"
    if submission is None:
        yield "the marks are for work that is no longer in submitted/"
    elif result is None:
        yield "the marks are not from a finished `treeschool grade`"
    if submission and standing.lateness.unsure:
        doubt = "late by the platform's word" if submission.said_late else "time not known"
        doubt = "an extension's date was not understood" if submission.timestamp else doubt
        yield f"lateness is unsure ({doubt}), so nothing was taken off"
