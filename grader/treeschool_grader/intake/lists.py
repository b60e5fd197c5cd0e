"""Taking in an instructor's own lists: of teams, and of submission times and extensions.

A list is checked to its last row before anything is saved.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, time
from pathlib import Path
from zoneinfo import ZoneInfo

from treeschool_grader.course import Course
from treeschool_grader.course.settings import Extension, Settings, load_settings
from treeschool_grader.course.sheets import Sheet, cell, read_list
from treeschool_grader.errors import UsageError
from treeschool_grader.intake.dates import Dates
from treeschool_grader.intake.names import printable, team_key
from treeschool_grader.intake.people import People
from treeschool_grader.intake.platforms import local_time
from treeschool_grader.intake.submission import Submission
from treeschool_grader.intake.submitted import submissions_of
from treeschool_grader.intake.timestamps import parse_timestamp

# The surest first, since "Student" holds a name where there is an id beside it.
STUDENT = (
    *("student id", "id", "canvas user id", "username", "login", "login id", "email"),
    *("email address", "student", "name", "full name"),
)
TEAM = ("team", "group", "team name", "group name")
HANDED_IN = ("handed in", "submitted", "submitted at", "submission time", "timestamp", "time")
UNTIL = ("until", "extension until", "extended until", "due", "due date", "deadline")
DAYS = ("days", "extra days", "extension days")
NEEDED_FOR_DATES = tuple(
    title for own in zip(HANDED_IN, UNTIL, DAYS * 2, strict=True) for title in own
)


def take_teams(course: Course, path: Path, labs: Sequence[str]) -> dict[str, list[str]]:
    """Make the list's teams those of these labs, and return each team's members."""
    sheet = read_list(path, ("student", *STUDENT), TEAM)
    student_column, team_column = sheet.first_column(STUDENT), sheet.first_column(TEAM)
    with course.lock():
        people = People(course)
        find, teams = people.finder(), defaultdict[str, list[str]](list)
        spellings: dict[str, str] = {}
        seen: dict[str, tuple[str, int]] = {}
        for number, row in sheet.body():
            with _at_row(sheet, number):
                student, name = find(cell(row, student_column)), printable(cell(row, team_column))
                team = spellings.setdefault(team_key(name), name)
                first_team, first_row = seen.setdefault(student, (team, number))
                if first_team != team:
                    raise UsageError(f"{student} has another team in row {first_row}.")
                if team and first_row == number:
                    teams[team].append(student)
        if not seen:
            raise UsageError(f"{path} lists no students.")
        if fixed := [lab for lab in labs if lab in people.moodle_groups]:
            raise UsageError(f"The teams of {fixed[0]} come from Moodle. Name only other labs.")
        for lab in labs:
            people.set_teams(lab, dict(teams))
        people.save()
    return dict(teams)


def take_dates(course: Course, path: Path, lab: str | None) -> tuple[list[str], list[str]]:
    """Record a list's times and extensions. Return a line on each, and any warnings."""
    sheet = read_list(path, ("student", *STUDENT), NEEDED_FOR_DATES)
    columns = [sheet.first_column(titles) for titles in (STUDENT, ["lab"], HANDED_IN, UNTIL, DAYS)]
    settings = load_settings(course)
    zone = settings.time_zone
    lines, warnings = [], []
    with course.lock():
        people, dates = People(course), Dates(course)
        find, work = people.finder(), dict[str, dict[str, Submission]]()
        seen: dict[tuple[str, ...], tuple[object, int]] = {}

        def is_new(number: int, value: object, *key: str) -> bool:
            first, row = seen.setdefault(key, (value, number))
            if first != value:
                raise UsageError(f"{key[0]} has another {key[2]} for {key[1]} in row {row}.")
            return row == number

        for number, row in sheet.body():
            who, named, handed_in, until, days = (cell(row, column) for column in columns)
            if not (handed_in or until or days):
                continue
            with _at_row(sheet, number):
                student, own_lab = find(who), _lab(course, named, lab)
                about = f"{people.label(student)}, {own_lab}"
                if until or days:
                    extension = _extension(until, days, own_lab, settings)
                    if is_new(number, extension, student, own_lab, "extension"):
                        dates.set_extension(own_lab, student, extension)
                        end = extension.until and f"due {extension.until.astimezone(zone):%F %R}"
                        lines.append(f"{about}: {end or f'extra days: {extension.days:g}'}")
                if handed_in:
                    moment = _moment(handed_in, zone)
                    if own_lab not in work:
                        found = submissions_of(course, own_lab, settings, people, dates)
                        work[own_lab] = {each: s for s in found for each in s.ids}
                    if not (own := work[own_lab].get(student)):
                        warnings.append(f"{about}: no work is in, so the time was left out.")
                    elif is_new(number, moment, own.team or student, own_lab, "time"):
                        dates.set_time(own_lab, own, moment)
                        lines.append(f"{about}: handed in {moment.astimezone(zone):%F %R}")
        if not lines and not warnings:
            raise UsageError(f"{path} has no time and no extension in any row.")
        dates.save()
    return lines, warnings


@contextmanager
def _at_row(sheet: Sheet, number: int) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise sheet.fault(number, str(error)) from None


def _lab(course: Course, named: str, default: str | None) -> str:
    if named:
        return course.lab_named(re.sub(r"(?i)^(?:lab *|')|[.,]0+$", "", named))
    if default is None:
        raise UsageError("no lab is named. Fill in a column 'lab', or give --lab.")
    return default


def _extension(until: str, days: str, lab: str, settings: Settings) -> Extension:
    if until and days:
        raise UsageError("give either days or until, not both.")
    if lab not in settings.due:
        raise UsageError(f"{lab} has no due date in course.toml, so none can be extended.")
    if days:
        if not (number := re.fullmatch(r"(?i)'?(\d{1,3}(?:[.,]\d{1,2})?)(?: days?)?", days)):
            raise UsageError(f"{days!r} is not a number of days, such as 3 or 1.5.")
        return Extension(days=float(number[1].replace(",", ".")))
    zone = settings.time_zone
    end = _end_of_day(until, zone) or _moment(until, zone)
    if end < settings.due[lab]:
        raise UsageError(f"{until!r} is before the due date of {lab}.")
    return Extension(until=end)


def _end_of_day(text: str, zone: ZoneInfo) -> datetime | None:
    """Return the end of the day, if `text` is a date alone."""
    noon = local_time(f"{_year_first(text)} 12:00", zone)
    return datetime.combine(noon.astimezone(zone), time.max, zone) if noon else None


def _moment(text: str, zone: ZoneInfo) -> datetime:
    """Parse a date and time, which is in `zone` unless it names its own."""
    clear = _year_first(text)
    found = local_time(clear, zone)
    if not found and re.search(r":\d\d[\d.]* ?(Z|UTC|GMT|[+-]\d\d:?\d\d)$", clear):
        found = parse_timestamp(clear.encode())
    elif not found and re.fullmatch(r"[\d-]{10}[T ]\d\d:[\d:.]+", clear):
        with suppress(ValueError):
            found = datetime.fromisoformat(clear).replace(tzinfo=zone)
    if not found or not 1970 < found.year < 9000:
        raise UsageError(
            f"{text!r} is not a clear date and time. Write it year first, as in 2026-03-01 23:10."
        )
    return found.astimezone(UTC)


def _year_first(text: str) -> str:
    """Rewrite 2026/03/01 and 01.03.2026 as 2026-03-01. 01/03/2026 has two meanings, and stays."""
    text = re.sub(r"^(\d{4})[/.](\d\d?)[/.](\d\d?)\b", r"\1-\2-\3", text.removeprefix("'"))
    return re.sub(r"^(\d\d?)\.(\d\d?)\.(\d{4})\b", r"\3-\2-\1", text)
