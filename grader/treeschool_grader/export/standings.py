"""Where each student stands in a lab, and what about that needs a person."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from treeschool_grader.course import Course
from treeschool_grader.course.deadlines import lateness
from treeschool_grader.course.gradebook import Gradebook, Marks
from treeschool_grader.course.settings import Settings
from treeschool_grader.grading.versions import submission_version, tests_version
from treeschool_grader.intake import Submission, submissions_of
from treeschool_grader.intake.people import People
from treeschool_grader.results import Result
from treeschool_grader.source import Source

Status = Literal["graded", "unreadable", "not graded", "no submission"]
MOST_NAMES = 20


@dataclass(frozen=True)
class Standing:
    """Only work that is graded has `marks`."""

    status: Status = "no submission"
    marks: Marks | None = None


@dataclass(frozen=True)
class LabGrades:
    lab: str
    standings: dict[str, Standing]
    warnings: list[str]


def grades_of(course: Course, lab: str, settings: Settings, book: Gradebook) -> LabGrades:
    """The lab's marks, under the deadlines as they now are."""
    submissions = {each.student: each for each in submissions_of(course, lab, settings)}
    late = {student: lateness(settings, lab, each) for student, each in submissions.items()}
    book.apply_deadlines(lab, {student: cost.fraction for student, cost in late.items()})
    marks = book.marks(lab)
    tests = tests_version(Source.of(course, lab), course.secret())
    standings: dict[str, Standing] = {}
    concerns: dict[str, list[str]] = defaultdict(list)
    for student in sorted(submissions.keys() | marks.keys()):
        submission, result = submissions.get(student), Result.read(course.result(student, lab))
        standing = standings[student] = _standing(submission, result, marks.get(student))
        for concern in _concerns(standing, submission, result):
            concerns[concern].append(student)
        if result and result.graded.get("tests", tests) != tests:
            stale = "the tests or points have changed since grading (run `treeschool grade`)"
            concerns[stale].append(student)
        if standing.marks and submission and late[student].unsure:
            doubt = "late by the platform's word" if submission.said_late else "time not known"
            concerns[f"lateness is unsure ({doubt}), so nothing was taken off"].append(student)
    warnings = warnings_of(lab, concerns) if standings else [f"{lab}: nothing has been handed in."]
    return LabGrades(lab, standings, warnings)


def unused_extensions(settings: Settings, people: People) -> list[str]:
    """A mistyped name would otherwise cost its student the extension without a word."""
    unknown = sorted({student for student, _ in settings.extensions} - people.names.keys())
    concern = "an extension is for an id that is neither in submitted/ nor on a roster"
    return warnings_of("course.toml", {concern: unknown} if unknown else {})


def warnings_of(subject: str, concerns: Mapping[str, Sequence[str]]) -> list[str]:
    """One line for each concern, with the students whom it touches."""
    lines = []
    for concern, students in concerns.items():
        more = f" and {len(students) - MOST_NAMES} more" if len(students) > MOST_NAMES else ""
        lines.append(f"{subject}: {concern}: {', '.join(students[:MOST_NAMES])}{more}.")
    return lines


def _standing(
    submission: Submission | None, result: Result | None, marks: Marks | None
) -> Standing:
    if submission and result and _is_replaced(submission, result):
        return Standing("not graded")
    if result and result.status == "unreadable" and not (marks and marks.given_by_hand):
        return Standing("unreadable")
    if marks and (marks.given_by_hand or _has_automatic_points(marks)):
        return Standing("graded", marks)
    return Standing("not graded")


def _is_replaced(submission: Submission, result: Result) -> bool:
    """Whether the student has handed in something else since this result."""
    return result.graded.get("submission") != submission_version(submission.content())


def _has_automatic_points(marks: Marks) -> bool:
    return any(mark.automatic is not None and mark.maximum for mark in marks.cells.values())


def _concerns(
    standing: Standing, submission: Submission | None, result: Result | None
) -> Iterator[str]:
    if standing.status == "unreadable":
        yield "unreadable, so no grade is given"
    if standing.status == "not graded":
        yield "the latest work is not graded yet (run `treeschool grade`), so no grade is given"
    if standing.marks is None:
        return
    if "written" in standing.marks.unmarked:
        yield "the written answer is unmarked, and counts as 0"
    if set(standing.marks.unmarked) - {"written"}:
        yield "an exercise waits for a person's review, and counts as it stands"
    if standing.marks.outdated:
        yield "a mark given by hand is for an answer that has since been rewritten"
    if standing.marks.over_maximum:
        yield "a mark given by hand is more than its answer is worth"
    if submission is None:
        yield "the marks are for work that is no longer in submitted/"
    elif result is None:
        yield "the marks are not from a finished `treeschool grade`"
