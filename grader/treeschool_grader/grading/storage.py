"""Storing results, in an order that makes it safe to stop anywhere.

The gradebook comes first, then formgrader's notebook, then result.json. Until that last is there a
submission counts as not graded, so the next run repeats whatever was cut short.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.course.gradebook import Entry, Gradebook
from treeschool_grader.files import write_whole
from treeschool_grader.intake import Submission
from treeschool_grader.marking.formgrader import marking_notebook
from treeschool_grader.results import Result
from treeschool_grader.source import Source

# nbgrader's exchange writes these, and needs them back to deliver feedback.
_RECEIPTS = ("timestamp.txt", "submission_secret.txt")


def store(
    course: Course,
    book: Gradebook,
    source: Source,
    batch: Sequence[tuple[Submission, Result, Result | None]],
) -> None:
    """Each item is a submission, its result, and the result that was stored before."""
    book.record(source.lab, [_entry(source, *item) for item in batch])
    for submission, result, before in batch:
        folder = course.autograded(submission.student, source.lab)
        write_whole(folder / f"{source.lab}.ipynb", marking_notebook(source, submission, result))
        copy_receipts(course.submitted(submission.student, source.lab), folder)
        if result is not before:
            write_whole(course.result(submission.student, source.lab), result.to_json())


def copy_receipts(submitted: Path, folder: Path) -> None:
    for name in _RECEIPTS:
        if (submitted / name).is_file():
            write_whole(folder / name, (submitted / name).read_bytes())
        else:
            (folder / name).unlink(missing_ok=True)


def _entry(source: Source, submission: Submission, result: Result, before: Result | None) -> Entry:
    scores: dict[str, float | None] = dict.fromkeys(source.points)
    scores |= {name: 0.0 for name, points in source.points.items() if points == 0}
    scores |= {f"hidden_{exercise.name}": exercise.points for exercise in result.exercises}
    if result.written == "" and result.written_marker:
        scores["written"] = 0.0
    old = before.answers() if before else result.answers()
    new = result.answers()
    return Entry(
        submission.student,
        submission.name,
        submission.timestamp,
        scores,
        doubtful=_doubtful(result),
        doubted_before=_doubtful(before) if before else (),
        rewritten=[name for name in scores if _words(old.get(name)) != _words(new.get(name))],
    )


def _doubtful(result: Result) -> list[str]:
    return [f"hidden_{exercise.name}" for exercise in result.exercises if exercise.needs_person]


def _words(answer: str | None) -> list[str]:
    return (answer or "").split()
