"""No platform: a class list of the instructor's own, and the grades as a plain CSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence

from treeschool_grader.course.sheets import Sheet, cell, plain
from treeschool_grader.errors import UsageError
from treeschool_grader.grades import Grades
from treeschool_grader.grades.lab_grades import StudentGrade
from treeschool_grader.platforms.base import (
    EMAIL,
    FIRST_NAME,
    LAST_NAME,
    NAME_TITLES,
    Enrolled,
    id_in,
    joined,
    name_columns,
    other_ids,
    titles_of,
)

# The surest first, since "Student" holds a name where there is an id beside it.
ID_TITLES = (
    *("id", "student id", "student number", "student no", "student id number", "id number"),
    *("matriculation number", "registration number", "candidate number", "user id", "username"),
    *("user", "login", "login id", "netid"),
)
EMAIL_TITLES = ("email", "email address")
_KNOWN = {plain(t) for t in (*ID_TITLES, *EMAIL_TITLES, *NAME_TITLES, *FIRST_NAME, *LAST_NAME)}
_LIKE_AN_ID = re.compile(r"'?[^\W\d]{0,3}(?:\d[.,])?\d{3,}\S*|[^@\s]+@[^@\s]+")
_NO_HEADER = "Is its header missing? Give the ids' column the title 'id'."
COLUMNS = ("", " maximum", " late penalty", " status")


def students(sheet: Sheet) -> Iterator[Enrolled]:
    """Yield the students of a plain list.

    Each line has an id, then perhaps a name and an email address. Or a header names the columns.
    """
    filled = [(i, row) for i, row in enumerate(sheet.rows) if "".join(row).strip()]
    sheet.header = next((i for i, row in filled[:5] if titles_of(row) & _KNOWN), -1)
    if sheet.header >= 0:
        rows = list(sheet.body())
        ids, names = _id_columns(sheet, [row for _, row in rows]), name_columns(sheet)
    else:
        rows = [(i + 1, row) for i, row in filled if not cell(row, 0).startswith(("#", "```"))]
        ids, names = [0], [1]
        _require_ids_first(sheet, rows)
    for number, row in rows:
        label, name = id_in(sheet, number, cell(row, ids[0])), joined(row, names)
        if label.startswith("#"):
            continue
        if not plain(label):
            raise sheet.fault(number, "the student's id is missing.")
        addresses = [value.strip() for value in row if EMAIL.fullmatch(value.strip())]
        aliases = other_ids([*addresses, *(cell(row, column) for column in ids[1:])])
        name = "" if name in addresses else name
        yield Enrolled(None, label, name, number, "", aliases)


def _id_columns(sheet: Sheet, rows: Sequence[list[str]]) -> list[int]:
    """Return the columns that hold ids, the surest first."""
    if found := [column for column in map(sheet.column, ID_TITLES) if column is not None]:
        return found
    header, email = sheet.rows[sheet.header], sheet.first_column(EMAIL_TITLES)
    for column, title in enumerate(header):
        values = [cell(row, column) for row in rows]
        are_ids = len(set(values)) == len(values) and all(map(_LIKE_AN_ID.fullmatch, values))
        if values and are_ids and plain(title) not in _KNOWN and email is None:
            raise UsageError(f"{sheet.path}: if {title!r} holds the ids, give it the title 'id'.")
    only = sheet.first_column(["student", *EMAIL_TITLES, *NAME_TITLES])
    if only is None:
        raise UsageError(f"{sheet.path} has names but no ids. Add a column with the title 'id'.")
    return [only]


def _require_ids_first(sheet: Sheet, rows: Sequence[tuple[int, list[str]]]) -> None:
    """Refuse a list whose first row is a header that we do not know, or whose ids come later."""
    for number, row in rows:
        if "".join(row[4:]).strip():
            cause = "this is neither a platform's sheet nor a list of ids."
            raise sheet.fault(number, f"{cause} {_NO_HEADER}")
    for column in range(4) if rows else ():
        first, *rest = (_LIKE_AN_ID.fullmatch(cell(row, column)) for _, row in rows)
        if rest and all(rest) and not first and (column == 0 or cell(rows[0][1], column)):
            cause = f"{cell(rows[0][1], column)!r} looks like a title."
            raise sheet.fault(rows[0][0], f"{cause} Give the ids' column the title 'id'.")
        are_numbers = all(cell(row, column).isdigit() for _, row in rows)
        if first and are_numbers and not any(_LIKE_AN_ID.fullmatch(cell(r, 0)) for _, r in rows):
            raise sheet.fault(rows[0][0], f"the ids seem not to come first. {_NO_HEADER}")


def grades_csv(
    grades: Grades, labs: Sequence[str], names: Mapping[str, str], final: bool, provisional: bool
) -> str:
    """Return a row for each student, with four columns for each lab, and perhaps the final."""
    out = io.StringIO()
    writer = csv.writer(out)
    titles = [lab + title for lab in labs for title in COLUMNS]
    writer.writerow(["student", "name", *titles, *["final"] * final])
    for student, overall in grades.finals.items():
        row = [_as_text(student), _as_text(names.get(student) or student)]
        for lab in labs:
            row += _cells(grades.labs[lab].students[student], provisional)
        if final:
            row.append(_number(overall.provisional if provisional else overall.points))
        writer.writerow(row)
    return out.getvalue()


def _cells(grade: StudentGrade, provisional: bool) -> list[str]:
    points = grade.provisional if provisional else grade.points
    if points is None:
        return ["", "", "", grade.status]
    status = "provisional" if grade.status == "waiting" else grade.status
    return [*map(_number, (points, grade.maximum, grade.penalty)), status]


def _number(number: float | None) -> str:
    return "" if number is None else f"{number:.10g}"


def _as_text(name: str) -> str:
    """Return a name with an apostrophe in front, if a spreadsheet would run it as a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
