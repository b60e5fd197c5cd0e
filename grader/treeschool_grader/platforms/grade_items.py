"""What Blackboard's and Brightspace's sheets share: logins, and a maximum in a column's title."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from treeschool_grader.course.sheets import Sheet, cell
from treeschool_grader.errors import UsageError
from treeschool_grader.platforms.base import Enrolled, id_in, joined, name_columns, other_ids
from treeschool_grader.platforms.column import (
    Export,
    Filling,
    column_for,
    columns_like,
    exempt_in,
    maximum_of,
)

WHO_IS_WHO = {"lastname", "firstname", "username", "studentid", "orgdefinedid"}


def students_by_login(sheet: Sheet, platform: str, needs_username: bool) -> Iterator[Enrolled]:
    columns = [sheet.column(title) for title in ("Username", "OrgDefinedId", "Student ID", "Email")]
    names = name_columns(sheet)
    for number, row in sheet.body():
        ids = list(filter(None, (cell(row, column).removeprefix("#") for column in columns)))
        if not ids or (needs_username and not cell(row, columns[0])):
            raise sheet.fault(number, "the student's Username is missing.")
        login = id_in(sheet, number, ids[0])
        yield Enrolled(platform, login, joined(row, names), number, aliases=other_ids(ids[1:]))


def exempt_rows(form: re.Pattern[str], sheet: Sheet, lab: str, labs: Sequence[str]) -> set[int]:
    names = {column: title["name"] for column, title in _titles(sheet, form).items()}
    return exempt_in(sheet, columns_like(lab, names, labs))


def fill_items(export: Export, form: re.Pattern[str], example: str) -> list[Filling]:
    """Fill in the columns whose titles have this form. `example` ends such a title."""
    sheet, titles, fillings = export.sheet, _titles(export.sheet, form), []
    for grades in export.columns:
        column = column_for(export, grades.title, {i: t["name"] for i, t in titles.items()})
        if column is None:
            raise UsageError(
                f"{sheet.path} has no column like '{grades.title} {example}'. "
                "Give the lab a grade item that is shown in points, and download the sheet again."
            )
        fillings.append(filling := Filling(export, grades, column))
        if stated := titles[column]["maximum"]:
            filling.fill(maximum_of(sheet, sheet.header + 1, stated))
        else:
            filling.warn(f"the title gives no maximum; grades are out of {grades.maximum:g}")
            filling.fill(grades.maximum)
    return fillings


def own_column(sheet: Sheet, title: str) -> int:
    """Return the column with this title, adding it if needed."""
    column = sheet.column(title)
    return sheet.add_column(title) if column is None else column


def _titles(sheet: Sheet, form: re.Pattern[str]) -> dict[int, re.Match[str]]:
    header = sheet.rows[sheet.header]
    return {i: found for i in range(len(header)) if (found := form.fullmatch(cell(header, i)))}
