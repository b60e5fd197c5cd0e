"""`treeschool teams` and `treeschool dates`: an instructor's own lists.

A list is checked to its last row before anything is recorded.
"""

from __future__ import annotations

import re
import shlex
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from treeschool_grader.books import Books, Outcome, finish, open_books
from treeschool_grader.course import Course
from treeschool_grader.course.events import Dated, Event, Extended, TeamsGiven
from treeschool_grader.course.names import printable, team_key
from treeschool_grader.course.settings import Settings
from treeschool_grader.course.sheets import Sheet, cell, plain, read_list
from treeschool_grader.course.times import end_of_day, iso, typed_time
from treeschool_grader.errors import UsageError
from treeschool_grader.grades.work import Work
from treeschool_grader.platforms.base import FIRST_NAME, LAST_NAME, id_in

# The surest first, since "Student" holds a name where there is an id beside it.
STUDENT = (
    *("student id", "student number", "id", "canvas user id", "username", "login", "login id"),
    *("email", "email address", "student", "name", "full name", "student name"),
)
# Further columns that only say who a student is, or which group: Canvas's list of groups has them.
WHO_IS_WHO = [*STUDENT, *FIRST_NAME, *LAST_NAME, "user id", "sis user id", "sis login id"]
WHO_IS_WHO += ["section", "sections", "canvas group id", "group id"]
TEAM = ("team", "group", "team name", "group name")
LAB = ("lab", "assignment")
HANDED_IN = ("handed in", "submitted", "submitted at", "submission time", "timestamp", "time")
UNTIL = ("until", "extension until", "extended until", "due", "due date", "deadline")
DAYS = ("days", "extra days", "extension days")
_DAYS = re.compile(r"(?i)'?(\d{1,3}(?:[.,]\d{1,2})?)(?: days?)?")


def take_teams(course: Course, path: Path, labs: Sequence[str]) -> Outcome:
    """Make the list's teams those of these labs."""
    sheet = read_list(path, ("student", *STUDENT), TEAM)
    columns = _columns(sheet, "student and team", STUDENT, TEAM)
    with open_books(course) as books:
        people = books.term.people
        find, teams = people.finder(), defaultdict[str, list[str]](list)
        spellings: dict[str, str] = {}
        seen: dict[str, tuple[str, int]] = {}
        for number, row in sheet.body():
            who, name = (
                id_in(sheet, number, cell(row, columns[0])),
                printable(cell(row, columns[1])),
            )
            with _at_row(sheet, number):
                student, team = find(who), spellings.setdefault(_loosely(name), name)
                first_team, first_row = seen.setdefault(student, (team, number))
                if first_team != team:
                    raise UsageError(f"{student} has another team in row {first_row}.")
                if team and first_row == number:
                    teams[team].append(student)
        if not seen:
            raise UsageError(f"{path} lists no students.")
        if fixed := list(filter(people.has_moodle_groups, labs)):
            raise UsageError(f"The teams of {fixed[0]} come from Moodle. Name only other labs.")
        books.add(
            [TeamsGiven(lab, dict(teams)) for lab in labs if people.listed_teams(lab) != teams]
        )
        lines = [f"{team}: {', '.join(sorted(teams[team]))}" for team in sorted(teams)]
        command = f"teams {path.name} --labs {','.join(labs)}"
        warnings = [warning for lab in labs for warning in _set_aside(books, lab)]
        return finish(books, command, lines or ["There are no teams now."], warnings)


def _set_aside(books: Books, lab: str) -> Iterator[str]:
    """Yield a warning for each team in which one member's file displaces another's."""
    grades = books.grades.labs.get(lab)
    for sender, grade in grades.work.items() if grades else ():
        if grade.team.name and (work := grade.work) and not work.choice:
            if others := [each for each in work.attempts if each.student != sender]:
                yield (
                    f"{lab}, {grade.team.name}: the file of {sender} counts, and not that of "
                    f"{others[-1].student}. To count that one: `treeschool adjust {lab} "
                    f"{shlex.quote(grade.student)} --attempt {work.number_of(others[-1])}`"
                )


def take_dates(course: Course, path: Path, lab: str | None) -> Outcome:
    """Record a list's times and extensions."""
    needed = ("handed in", "until", "days", *HANDED_IN, *UNTIL, *DAYS, "extension")
    sheet = read_list(path, ("student", *STUDENT), needed)
    known = "student, lab, handed in, attempt, until and days"
    kinds = STUDENT, LAB, HANDED_IN, ["attempt"], UNTIL, DAYS, ["extension"]
    columns = _columns(sheet, known, *kinds)
    with open_books(course) as books:
        dates, find = _Dates(books), books.term.people.finder()
        for number, row in sheet.body():
            who, named, handed_in, attempt, *extension = (cell(row, each) for each in columns)
            who = id_in(sheet, number, who)
            with _at_row(sheet, number):
                if handed_in or any(extension):
                    student, own_lab = find(who), _lab(course, named, lab)
                    if any(extension):
                        dates.extend(
                            number, _extension(own_lab, student, books.settings, *extension)
                        )
                    if handed_in:
                        dates.date(number, own_lab, student, handed_in, attempt)
        if not dates.lines and not dates.warnings:
            raise UsageError(f"{path} has no time and no extension in any row.")
        books.add(dates.events)
        return finish(books, f"dates {path.name}", sorted(dates.lines), dates.warnings)


class _Dates:
    """The events of a list of dates, with a line on each."""

    def __init__(self, books: Books) -> None:
        self._books, self._zone, self._people = books, books.settings.time_zone, books.term.people
        self._seen: dict[tuple[str, str], tuple[object, int]] = {}
        self.events, self.lines, self.warnings = list[Event](), list[str](), list[str]()

    def extend(self, row: int, extension: Extended) -> None:
        lab, student = extension.lab, extension.student
        if self._is_first(row, f"extension for {lab}", student, extension, student):
            listed = self._books.term.labs[lab].extensions
            # The row replaces the student's earlier one, under whichever of their ids.
            own = [
                Extended(lab, each) for each in self._people.ids_of(student)[1:] if each in listed
            ]
            self.events += [e for e in (extension, *own) if listed.get(e.student) != e]
            end = extension.until and typed_time(extension.until, self._zone).astimezone(self._zone)
            said = f"due {end:%Y-%m-%d %H:%M}" if end else f"extra days: {extension.days:g}"
            self.lines.append(f"{self._people.label(student)}, {lab}: {said}")

    def date(self, row: int, lab: str, student: str, text: str, number: str) -> None:
        time, about = typed_time(text, self._zone), f"{self._people.label(student)}, {lab}"
        facts, grades = self._books.term.labs[lab], self._books.grades.labs.get(lab)
        grade = grades and grades.students.get(student)
        if not (grade and (work := grade.work)):
            self.warnings.append(f"{about}: no work is in, so the time was left out.")
            return
        if number:
            dated = self._numbered(lab, student, work, time, number)
        else:
            own = [each for each in work.attempts if self._people.main_id(each.student) == student]
            is_settled = not own or (work.attempt in own and not work.rival)
            dated = Dated(lab, (work.attempt if is_settled else own[-1]).id, iso(time))
            others = {each.id for each in own or work.attempts} - {dated.attempt}
            if dated.time in map(facts.times.get, others):
                self.warnings.append(
                    f"{about}: an earlier attempt has this time, so it was left out. If it is the "
                    "new attempt's too, give that one's number in a column 'attempt'."
                )
                return
        if self._is_first(row, f"time for {lab}", dated.attempt, dated.time, student):
            if facts.times.get(dated.attempt) != dated.time or (
                number and dated not in facts.datings
            ):
                self.events.append(dated)
            self.lines.append(f"{about}: handed in {time.astimezone(self._zone):%Y-%m-%d %H:%M}")

    def _numbered(self, lab: str, student: str, work: Work, time: datetime, number: str) -> Dated:
        """Date the attempt of this number, or the one that this same row has dated before.

        A new time can change the attempts' order, and a list must be safe to take in again.
        """
        if not (number.isdecimal() and 1 <= int(number) <= len(work.attempts)):
            raise UsageError(f"{student} has attempts 1 to {len(work.attempts)}, not {number!r}.")
        each = [Dated(lab, attempt.id, iso(time), int(number)) for attempt in work.attempts]
        given = self._books.term.labs[lab].datings
        return next(filter(given.__contains__, each), each[int(number) - 1])

    def _is_first(self, row: int, what: str, whose: str, value: object, student: str) -> bool:
        """Return whether no row above gives this value. Raise an error if one gives another."""
        first, first_row = self._seen.setdefault((what, whose), (value, row))
        if first != value:
            raise UsageError(f"{student} has another {what} in row {first_row}.")
        return first_row == row


def _columns(sheet: Sheet, known: str, *kinds: Sequence[str]) -> list[int | None]:
    """Return a column for each kind. Refuse a sheet that has anything in any other column."""
    columns, titles = list(map(sheet.first_column, kinds)), set(map(plain, WHO_IS_WHO))
    names = [i for i, title in enumerate(sheet.rows[sheet.header]) if plain(title) in titles]
    sheet.refuse_unused({*columns, *names}, known)
    return columns


def _loosely(team: str) -> str:
    """Return a team's name without what differs when two people type it."""
    return team_key(unicodedata.normalize("NFKC", team).rstrip("."))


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


def _extension(
    lab: str, student: str, settings: Settings, until: str, days: str, either: str
) -> Extended:
    """Read a row's extension. The column `extension` may hold either a date or a number of days."""
    if sum(map(bool, (until, days, either))) > 1:
        raise UsageError("give either days or until, not both.")
    if lab not in settings.due:
        raise UsageError(f"{lab} has no due date in course.toml, so none can be extended.")
    if number := _DAYS.fullmatch(days or either):
        return Extended(lab, student, days=float(number[1].replace(",", ".")))
    if days:
        raise UsageError(f"{days!r} is not a number of days, such as 3 or 1.5.")
    text, zone = until or either, settings.time_zone
    end = end_of_day(text, zone) or typed_time(text, zone)
    if end < settings.due[lab]:
        raise UsageError(f"{text!r} is before the due date of {lab}.")
    return Extended(lab, student, until=iso(end))
