"""What a platform's sheet tells besides who is who: excusals, and Moodle's times and extensions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from treeschool_grader.course import Course
from treeschool_grader.course.events import Event, Excused, WorksheetRead
from treeschool_grader.course.people import People
from treeschool_grader.course.settings import Settings
from treeschool_grader.course.sheets import Sheet
from treeschool_grader.course.term import Term
from treeschool_grader.course.times import iso, local_time
from treeschool_grader.intake.matching import match_rows
from treeschool_grader.platforms import moodle, platform_of, students_in
from treeschool_grader.platforms.base import Enrolled


def sheet_news(
    course: Course,
    term: Term,
    people: People,
    settings: Settings,
    labs: Sequence[str],
    sheet: Sheet,
    uploading: Container[str] = (),
) -> Iterator[Event]:
    """Yield what a sheet for these labs says, and the record does not.

    A worksheet's time goes to an attempt that has none, unless its id is `uploading` a new one.
    An excusal is never taken back from here, since the sheet may be older than it.
    """
    rows = students_in(sheet)
    students = match_rows(people, labs[0], rows, people.names)
    for each, row in _worksheet_rows(people, labs[0], rows, students).items():
        said = moodle.worksheet_event(labs[0], each, row, settings.time_zone)
        if said != term.labs[labs[0]].worksheet.get(each, WorksheetRead(labs[0], each)):
            yield said
    facts = term.labs[labs[0]]
    attempts = facts.attempts_by_student()
    for sender, text in worksheet_times(people, labs[0], rows, students).items():
        if sender in attempts and sender not in uploading:
            latest = max(reversed(attempts[sender]), key=lambda each: "moodle" in each.addresses)
            if (time := local_time(text, settings.time_zone)) and not facts.time_of(latest):
                yield replace(latest, time=iso(time))
    platform, every_lab = platform_of(sheet), course.labs()
    for lab in every_lab:
        exempt = platform.exempt_rows(sheet, lab, every_lab) if platform else set()
        for student, row in zip(students, rows, strict=True):
            if student and row.row in exempt:
                if not term.labs[lab].excusal_of(people.ids_of(student)):
                    yield Excused(lab, student, by_sheet=True)


def worksheet_times(
    people: People, lab: str, rows: Sequence[Enrolled], students: Sequence[str | None]
) -> dict[str, str]:
    """Return the worksheet's time for each id under which Moodle's zip brought work."""
    own = _worksheet_rows(people, lab, rows, students)
    numbers, folders, times = people.moodle_numbers(lab), people.team_folders(lab), {}
    for student, row in own.items():
        if row.handed_in.strip("-"):
            if numbers.get(row.label) == student:
                times[people.placed[lab][f"moodle:{lab}:{row.label}"]] = row.handed_in
            times |= dict.fromkeys(folders.get(row.group, ()), row.handed_in)
    return times


def _worksheet_rows(
    people: People, lab: str, rows: Sequence[Enrolled], students: Sequence[str | None]
) -> dict[str, Enrolled]:
    """Return each student's row of a Moodle worksheet, unless it is another assignment's.

    That shows in the participant numbers, which then differ from those in the lab's zip.
    """
    numbers = {student: number for number, student in people.moodle_numbers(lab).items()}
    pairs = zip(students, rows, strict=True)
    own = {people.main_id(s): row for s, row in pairs if s and row.platform == "moodle"}
    agree = Counter(numbers[s] == row.label for s, row in own.items() if s in numbers)
    if agree[False] > agree[True]:
        return {}
    return {s: row for s, row in own.items() if numbers.get(s, row.label) == row.label}
