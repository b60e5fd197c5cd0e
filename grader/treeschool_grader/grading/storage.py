"""Storing results, in an order that makes it safe to stop anywhere.

The gradebook comes first, then formgrader's notebook, then result.json. Until that last is there a
submission counts as not graded, so the next run repeats whatever was cut short.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.course.gradebook import Entry, Gradebook
from treeschool_grader.files import write_whole
from treeschool_grader.intake import Submission
from treeschool_grader.judge.results import Result
from treeschool_grader.marking.formgrader import marking_notebook

# nbgrader's exchange writes these, and needs them back to deliver feedback.
_RECEIPTS = ("timestamp.txt", "submission_secret.txt")


def stored_results(course: Course, lab: str) -> dict[str, Result]:
    """Read the lab's results, by student."""
    paths = course.root.glob(f"autograded/*/{lab}/result.json")
    return {path.parts[-3]: result for path in paths if (result := Result.read(path))}


def store(
    course: Course,
    book: Gradebook,
    lab: CourseLab,
    batch: Sequence[tuple[Submission, Result, Result | None]],
) -> None:
    """Store a batch. Each item is a submission, its result, and the result that it had before."""
    book.record(lab.name, [_entry(lab, *item) for item in batch])
    for submission, result, before in batch:
        folder = course.autograded(submission.student, lab.name)
        write_whole(folder / f"{lab.name}.ipynb", marking_notebook(lab, submission, result))
        copy_receipts(course.submitted(submission.student, lab.name), folder)
        if result is not before:
            write_whole(course.result(submission.student, lab.name), result.to_json())


def copy_receipts(submitted: Path, folder: Path) -> None:
    for name in _RECEIPTS:
        if (submitted / name).is_file():
            write_whole(folder / name, (submitted / name).read_bytes())
        else:
            (folder / name).unlink(missing_ok=True)


def _entry(lab: CourseLab, submission: Submission, result: Result, before: Result | None) -> Entry:
    scores: dict[str, float | None] = dict.fromkeys(lab.points)
    scores |= {name: 0.0 for name, points in lab.points.items() if points == 0}
    scores |= {exercise.test_id: exercise.points for exercise in result.exercises}
    scores |= {name: 0.0 for name in lab.questions if result.answer_to(name).is_blank}
    # The same file is not rewritten, even if a newer grader picks other lines from it.
    is_new = before and before.graded.get("submission") != result.graded.get("submission")
    old = before.answers() if before and is_new else result.answers()
    new = result.answers()
    changed = [name for name in scores if _words(old.get(name)) != _words(new.get(name))]
    return Entry(
        submission.student,
        submission.name,
        submission.timestamp,
        scores,
        doubtful=_doubtful(result),
        doubted_before=_doubtful(before) if before else (),
        rewritten=list(scores) if is_new and result.status == "unreadable" else changed,
    )


def _doubtful(result: Result) -> list[str]:
    return [exercise.test_id for exercise in result.exercises if exercise.needs_person]


def _words(answer: str | None) -> list[str]:
    return (answer or "").split()
