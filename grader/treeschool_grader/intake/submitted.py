"""What is in submitted/, however it got there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.course.settings import Settings
from treeschool_grader.files import digest, write_whole
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.originals import Attempts, read_record, work_in
from treeschool_grader.intake.people import People
from treeschool_grader.intake.timestamps import TIMESTAMP, read_timestamp


@dataclass(frozen=True)
class Submission:
    """`path` is None exactly when there is a `refusal`. `timestamp` is in UTC.

    `said_late` and `said_on_time` are the word of a platform that gives no time.
    `read_files` reads the files that were handed in beside the notebook.
    """

    student: str
    name: str
    path: Path | None
    timestamp: datetime | None = None
    said_late: bool = False
    notes: tuple[str, ...] = ()
    refusal: str | None = None
    said_on_time: bool = False
    read_files: Callable[[], dict[str, bytes]] = field(default=dict, compare=False)

    @cached_property
    def digest(self) -> str:
        """Of the file's bytes, or of the refusal."""
        return digest(self.path.read_bytes() if self.path else str(self.refusal))


def students_with_work(course: Course, lab: str) -> list[str]:
    folders = course.root.glob(f"submitted/*/{lab}/")
    return sorted(folder.parent.name for folder in folders if folder.parent.name[0] != ".")


def submissions_of(course: Course, lab: str, settings: Settings) -> list[Submission]:
    people, chooser = People(course), Chooser(course, lab, settings.limits)
    roster = set(people.roster(lab))
    submissions = []
    for student in students_with_work(course, lab):
        folder = course.submitted(student, lab)
        record = read_record(folder)
        # The second case is a run that was killed between making the folder and marking it.
        if record.get("unfinished") or not (record or work_in(folder)):
            if attempts := Attempts(course, student, chooser):
                attempts.settle()
                record = read_record(folder)
        choice = chooser.to_grade(work_in(folder))
        path = choice.item.path if choice.item else None
        if choice.item and (path is None or path.suffix != choice.suffix):
            path = course.private / "unpacked" / student / lab / (lab + choice.suffix)
            write_whole(path, choice.item.read())
        beside = work_in(folder)
        if record.get("attempt") and len(beside) == 1:
            # Only the notebook is placed in submitted/. The rest stays with its attempt.
            beside = Attempts(course, student, chooser).files_of(record["attempt"])
        timestamp, time_note = read_timestamp(folder / TIMESTAMP)
        was_placed = bool(record) and path == folder / (lab + choice.suffix)
        notes = [*record.get("notes", ()), *(() if was_placed else choice.notes), time_note]
        if roster and student not in roster:
            notes.append("Not on the roster.")
        submissions.append(
            Submission(
                student=student,
                name=people.names.get(student) or student,
                path=path,
                timestamp=timestamp,
                said_late=record.get("late") is True,
                notes=tuple(filter(None, notes)),
                refusal=None if path else record.get("refusal") or choice.refusal,
                said_on_time=record.get("late") is False,
                read_files=partial(chooser.files_beside, beside),
            )
        )
    return submissions
