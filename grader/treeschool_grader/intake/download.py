"""Importing a download into the course's submitted/ folder."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from treeschool_grader.course import Course
from treeschool_grader.course.settings import MEGABYTE, Settings
from treeschool_grader.errors import UsageError
from treeschool_grader.intake.dates import Dates
from treeschool_grader.intake.items import Item, Refused
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.originals import Attempts
from treeschool_grader.intake.parcels import Parcel, Sorter
from treeschool_grader.intake.people import People
from treeschool_grader.intake.platforms import local_time
from treeschool_grader.intake.roster import Enrolled, read_roster
from treeschool_grader.intake.submitted import students_with_work
from treeschool_grader.intake.teams import students_covered, worksheet_rows
from treeschool_grader.intake.timestamps import TIMESTAMP, parse_timestamp
from treeschool_grader.intake.unplaced import update_unplaced


@dataclass(frozen=True)
class Intake:
    """The result of importing submissions.

    `students` had work in the paths. `missing` are on the roster, and neither they nor their team
    have handed in anything. `missing_labels` has the same students as "Name (id)". `unplaced` has
    a sentence for each file of this import or an earlier one that has matched no student yet.
    """

    students: list[str]
    unplaced: list[str]
    missing: list[str]
    missing_labels: list[str] = field(default_factory=list)


def take_in(
    course: Course, lab: str, paths: Sequence[Path], roster: Path | None, settings: Settings
) -> Intake:
    outside, students = _check_paths(course, lab, paths)
    rows = read_roster(roster) if roster else []
    course.private.mkdir(mode=0o700, exist_ok=True)
    with FileLock(course.private / "intake.lock"), ExitStack() as zips:
        people, dates = People(course), Dates(course)
        enrolled = people.enrol(lab, rows) if rows else []
        sorter = Sorter(course, lab, zips, people.canvas_ids())
        sorter.add(outside)
        if outside and not sorter.parcels and not students:
            causes = "".join(f"\n  {cause}" for cause, _ in sorter.unplaced[:10])
            raise UsageError(f"Found no submission in {', '.join(map(str, outside))}.{causes}")

        owners = people.place(lab, (parcel.claim for parcel in sorter.parcels))
        if rows or owners:
            people.save()
        own_rows = worksheet_rows(people, lab, rows, enrolled)
        times = _worksheet_times(people, lab, own_rows)
        if own_rows:
            dates.take_worksheet(lab, own_rows, settings.time_zone)
            dates.save()

        parcels: dict[str, list[Parcel]] = defaultdict(list)
        for parcel in sorter.parcels:
            parcels[owners[parcel.claim][0]].append(parcel)
        chooser = Chooser(course, lab, settings.limits)
        parcels_taken: list[Parcel] = []
        for student, own in parcels.items():
            attempts = Attempts(course, student, chooser)
            counted, rivals = _separate_conflicts(own)
            parcels_taken += counted
            rivalry = None
            for rival in rivals:
                cause = f"other files are already {student}'s. Rename one, or take it in alone."
                sorter.unplaced += [(f"{_where(rival, i)}: {cause}", i) for i in rival.items]
                rivalry = f"Other files under this name, in {rival.source}, were not placed."
            for parcel in counted:
                is_listed = parcel.claim.platform == "moodle" and parcel is counted[-1]
                said = times.get(student, "") if is_listed else parcel.time
                time, time_note = _time_of(parcel, said, settings)
                notes = (owners[parcel.claim][1], time_note, rivalry)
                attempts.add(parcel, time, list(filter(None, notes)))
            attempts.settle()
        for student in times.keys() - parcels.keys():
            if time := local_time(times[student], settings.time_zone):
                Attempts(course, student, chooser).date_latest(time)

        unplaced = update_unplaced(course, lab, outside, sorter, parcels_taken, settings)
    covered = students_covered(people, lab, students_with_work(course, lab))
    missing = sorted(set(people.roster(lab)) - covered)
    labels = [people.label(student) for student in missing]
    return Intake(sorted(students.union(parcels)), unplaced, missing, labels)


def _worksheet_times(people: People, lab: str, rows: dict[str, Enrolled]) -> dict[str, str]:
    """Return the worksheet's time for each id under which Moodle's zip brought work."""
    said = {student: row.handed_in for student, row in rows.items() if row.handed_in.strip("-")}
    numbers = people.numbers_known(lab)
    times = {
        each: time
        for student, time in said.items()
        if numbers.get(rows[student].label) == student
        for each in people.ids_of(student)
    }
    folders = people.team_folders(lab)
    for student, time in said.items():
        times |= dict.fromkeys(folders.get(rows[student].group, ()), time)
    return times


def _check_paths(course: Course, lab: str, paths: Sequence[Path]) -> tuple[list[Path], set[str]]:
    """Return the paths to import, and the students named by paths already in submitted/."""
    outside, students = {}, set()
    submitted = course.root.resolve() / "submitted"
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            raise UsageError(f"There is no file or folder {path}.")
        if path.is_file() and path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods"):
            raise UsageError(f"{path} is a sheet, not a student's work. Put --roster before it.")
        real = path.resolve()
        if real == submitted.parent:
            raise UsageError(f"{path} is the course itself. Name the download, or no path at all.")
        student = real.relative_to(submitted).parts[:1] if real.is_relative_to(submitted) else None
        if student == ():
            students.update(students_with_work(course, lab))
        elif student and course.submitted(student[0], lab).is_dir():
            students.add(student[0])
        else:
            outside[real.parent / path.name] = path
    return list(outside.values()), students


def _separate_conflicts(parcels: list[Parcel]) -> tuple[list[Parcel], list[Parcel]]:
    """Return the parcels to keep, and those that conflict with them.

    Two different files with one name, imported together and not from a platform, may belong to two
    people. So only the first is kept.
    """
    plain = [parcel for parcel in parcels if parcel.claim.platform is None]
    rivals = [parcel for parcel in plain[1:] if not _alike(parcel, plain[0])]
    return [p for p in parcels if p.claim.platform or p is plain[0]], rivals


def _alike(one: Parcel, other: Parcel) -> bool:
    if [item.size for item in one.items] != [item.size for item in other.items]:
        return False
    pairs = zip(one.items, other.items, strict=True)
    try:
        return all(a.size < 100 * MEGABYTE and a.read() == b.read() for a, b in pairs)
    except Refused:
        return False


def _where(parcel: Parcel, item: Item) -> str:
    folder = "" if item.stem == parcel.claim.label else f"{parcel.claim.label}/"
    return f"{parcel.source}/{folder}{item.name}"


def _time_of(parcel: Parcel, said: str, settings: Settings) -> tuple[datetime | None, str | None]:
    """Return (submission time, note). The note is set if the platform's time cannot be parsed."""
    if said:
        time = local_time(said, settings.time_zone)
        unread = f"The time {said!r} was not understood: check lateness and the order of attempts."
        return time, None if time else unread
    # In a platform's download, a file of this name came from the student, so it is not trusted.
    if parcel.claim.platform is None:
        for item in parcel.items:
            if item.name == TIMESTAMP and item.size < 100:
                with suppress(Refused):
                    return parse_timestamp(item.read()), None
    return None, None
