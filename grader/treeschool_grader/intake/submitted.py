"""What is in submitted/, however it got there."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from treeschool_grader.course import Course
from treeschool_grader.course.settings import Settings
from treeschool_grader.files import write_whole
from treeschool_grader.intake.dates import Dates
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.originals import Attempts, read_record, work_in
from treeschool_grader.intake.people import People
from treeschool_grader.intake.submission import Submission
from treeschool_grader.intake.teams import work_that_counts
from treeschool_grader.intake.timestamps import TIMESTAMP, normalise_timestamp, read_timestamp


def students_with_work(course: Course, lab: str) -> list[str]:
    folders = course.root.glob(f"submitted/*/{lab}/")
    return sorted(folder.parent.name for folder in folders if folder.parent.name[0] != ".")


def submissions_of(
    course: Course,
    lab: str,
    settings: Settings,
    people: People | None = None,
    dates: Dates | None = None,
) -> list[Submission]:
    """Return the work that counts: one submission for each student or team."""
    people, dates = people or People(course), dates or Dates(course)
    roster, submissions = set(people.roster(lab)), []
    for each in work_that_counts(people, lab, _in_folders(course, lab, settings, people)):
        notes = list(each.notes)
        if roster and roster.isdisjoint(each.students):
            notes.append("Not on the roster.")
        if twin := people.doubles.get(each.student):
            notes.append(f"The roster shows that this is {twin}: run `treeschool join --listed`.")
        submissions.append(dates.applied(lab, replace(each, notes=tuple(notes))))
    return submissions


def _in_folders(course: Course, lab: str, settings: Settings, people: People) -> list[Submission]:
    chooser = Chooser(course, lab, settings.limits)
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
        normalise_timestamp(folder / TIMESTAMP)
        timestamp, time_note = read_timestamp(folder / TIMESTAMP)
        was_placed = bool(record) and path == folder / (lab + choice.suffix)
        notes = [*record.get("notes", ()), *(() if was_placed else choice.notes), time_note]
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
                addresses=record.get("addresses", {}),
            )
        )
    return submissions
