"""Reading the class roster from a platform's grade sheet or a plain list."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from treeschool_grader.course.sheets import PARTICIPANT, Sheet, cell, plain, read_sheet
from treeschool_grader.errors import UsageError
from treeschool_grader.intake.names import team_key

ID_TITLES = ("id", "student id", "username", "user", "login", "student", "email", "email address")
NAME_TITLES = ("name", "full name", "student name", "student")
GROUP_TITLES = ("Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep")
# Not "brightspace", since no id in its sheet is the number in its zip.
BRIGHTSPACE_SHEET = "brightspace sheet"
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


@dataclass(frozen=True)
class Enrolled:
    """One student's row. `label` is the platform's number, or the id in a plain list.

    The fields from `handed_in` on are the text of a Moodle worksheet's cells.
    """

    platform: str | None
    label: str
    name: str
    row: int
    email: str = ""
    aliases: tuple[str, ...] = ()
    handed_in: str = ""
    status: str = ""
    due: str = ""
    group: str = ""


def read_roster(path: Path) -> list[Enrolled]:
    return students_in(read_sheet(path))


def students_in(sheet: Sheet) -> list[Enrolled]:
    readers = {"canvas": _canvas, "moodle": _moodle, None: _plain_list}
    read = readers.get(sheet.platform, _by_login)
    groups: dict[str, str] = {}
    students: dict[str, Enrolled] = {}
    for student in read(sheet):
        first = students.setdefault(student.label, student)
        if first is not student and (sheet.platform or first.name != student.name):
            raise sheet.fault(student.row, f"{student.label} is also in row {first.row}.")
        if (group := groups.setdefault(team_key(student.group), student.group)) != student.group:
            cause = f"the groups {group!r} and {student.group!r} are alike in a zip. Rename one."
            raise sheet.fault(student.row, cause)
    if not students:
        raise UsageError(f"{sheet.path} lists no students.")
    return list(students.values())


def _name(sheet: Sheet) -> list[int | None]:
    """Return the columns that hold a student's name: first and last, or the full name."""
    whole = (sheet.column(title) for title in NAME_TITLES)
    parts = [sheet.column("first name"), sheet.column("last name", "surname")]
    if parts != [None, None]:
        return parts
    return [next((column for column in whole if column is not None), None)]


def _joined(row: list[str], columns: list[int | None]) -> str:
    return " ".join(cell(row, column) for column in columns).strip()


def _canvas(sheet: Sheet) -> Iterator[Enrolled]:
    id_column, names = sheet.column("ID"), _name(sheet)
    others = [sheet.column("SIS Login ID"), sheet.column("SIS User ID"), sheet.column("Email")]
    # A class list of the instructor's own making may share these titles, with ids of any form.
    from_canvas = others[:2] != [None, None] or sheet.column("Section") is not None
    for number, row in sheet.body():
        label, name = cell(row, id_column), _joined(row, names)
        aliases = tuple(filter(None, (cell(row, column) for column in others)))
        if name in ("Student, Test", "Test Student") or not (label or aliases):
            continue
        if digits := re.fullmatch(r"'?(\d+)(?:[.,]0{1,2})?", label):
            yield Enrolled("canvas", digits[1], name, number, aliases=aliases)
        elif from_canvas or not label:
            raise sheet.fault(
                number, f"the ID {label!r} is not a Canvas id. Save that column as plain digits."
            )
        else:
            yield Enrolled(None, label, name, number, aliases=aliases)


def _moodle(sheet: Sheet) -> Iterator[Enrolled]:
    english = sheet.column("Identifier")
    rows = list(sheet.body())
    width = len(sheet.rows[sheet.header])
    addresses = (i for _, row in rows for i in range(width) if EMAIL.fullmatch(cell(row, i)))
    email = sheet.column("Email address")
    if email is None:
        email = next(addresses, None)
    names = _name(sheet)
    # Under anonymous marking the second column is the status, the same for many.
    if english is None and (email or len({cell(row, 1) for _, row in rows}) > len(rows) / 2):
        names = [1]
    others = [sheet.column("Username"), sheet.column("ID number")]
    details = [
        sheet.column(title) for title in ("Last modified (submission)", "Status", "Due date")
    ]
    details.append(sheet.first_column(GROUP_TITLES))
    for number, row in rows:
        identifier = cell(row, english or 0)
        if participant := PARTICIPANT.fullmatch(identifier):
            aliases = tuple(filter(None, (cell(row, column) for column in others)))
            address, name = cell(row, email).lower(), _joined(row, names)
            said = (cell(row, column) for column in details)
            yield Enrolled("moodle", participant[1], name, number, address, aliases, *said)
        elif cell(row, email) or (identifier and _joined(row, names)):
            raise sheet.fault(number, f"{identifier!r} is not like 'Participant 2001'.")


def _by_login(sheet: Sheet) -> Iterator[Enrolled]:
    """Yield the students of a Blackboard or Brightspace sheet."""
    platform = BRIGHTSPACE_SHEET if sheet.platform == "brightspace" else sheet.platform
    columns = [sheet.column(title) for title in ("Username", "OrgDefinedId", "Student ID", "Email")]
    names = _name(sheet)
    for number, row in sheet.body():
        ids = list(filter(None, (cell(row, column).removeprefix("#") for column in columns)))
        if not ids or (platform == "blackboard" and not cell(row, columns[0])):
            raise sheet.fault(number, "the student's Username is missing.")
        yield Enrolled(platform, ids[0], _joined(row, names), number, aliases=tuple(ids[1:]))


def _plain_list(sheet: Sheet) -> Iterator[Enrolled]:
    """Yield the students of a plain list.

    Each line has an id, then perhaps a name and an email address. Or a header names the columns.
    """
    id_column: int | None = 0
    names: list[int | None] = [1]
    sheet.header = -1
    filled = [(i, row) for i, row in enumerate(sheet.rows) if "".join(row).strip()]
    for index, row in filled[:5]:
        titles = list(map(plain, row))
        known = [plain(title) for title in (*ID_TITLES, *NAME_TITLES) if plain(title) in titles]
        if known:
            sheet.header = index
            id_column, names = titles.index(known[0]), _name(sheet)
            break
    for index, row in filled:
        label, name = cell(row, id_column), _joined(row, names)
        is_header = sheet.header >= 0 and (index <= sheet.header or row == sheet.rows[sheet.header])
        if is_header or label.startswith(("#", "```")):
            continue
        if not label:
            raise sheet.fault(index + 1, "the student's id is missing.")
        if len(row) > 4 and sheet.header < 0 and "".join(row[4:]).strip():
            raise sheet.fault(
                index + 1,
                "this is neither a Canvas sheet (with Student and ID), a Moodle worksheet "
                "(with Identifier) nor a list of ids. Is its header missing?",
            )
        addresses = tuple(value.strip() for value in row if EMAIL.fullmatch(value.strip()))
        yield Enrolled(None, label, "" if name in addresses else name, index + 1, "", addresses)
