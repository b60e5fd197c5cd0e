"""Filling in Blackboard's and Brightspace's sheets, where a column's title holds its maximum."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from treeschool_grader.course.sheets import Sheet, cell, plain
from treeschool_grader.errors import UsageError
from treeschool_grader.export.comments import Comments
from treeschool_grader.export.grade_column import (
    Filling,
    Upload,
    column_for,
    maximum_of,
    only_what_we_give,
    scaled,
    scaling_warning,
)
from treeschool_grader.export.grades import LabGrades
from treeschool_grader.intake.names import name_key
from treeschool_grader.intake.people import People
from treeschool_grader.intake.roster import students_in

BLACKBOARD_TITLE = re.compile(
    r"(?P<name>.*) \[Total Pts: (?P<maximum>[\d.,]+)(?: Score)?\] ?\|\d+", re.IGNORECASE
)
BRIGHTSPACE_TITLE = re.compile(
    r"(?P<name>.*) Points Grade(?: <.*?(?:MaxPoints:(?P<maximum>[\d.,]+).*)?>)?", re.IGNORECASE
)
WHO_IS_WHO = {"lastname", "firstname", "username", "studentid", "orgdefinedid"}
EXAMPLES = {"blackboard": "[Total Pts: 12 Score] |409581", "brightspace": "Points Grade"}


def fill_blackboard(
    sheet: Sheet, labs: Sequence[LabGrades], people: People, comments: Comments
) -> Upload:
    columns = _identity(sheet)
    fillings, warnings = _fill(sheet, labs, people, BLACKBOARD_TITLE)
    if len(fillings) == 1 and comments.any_for(filling := fillings[0]):
        text, form = (_own_column(sheet, t) for t in ("Feedback to Learner", "Feedback Format"))
        if comments.fill(sheet, text, filling):
            columns += [text, form]
            for row in filling.given:
                sheet.put(row, form, "HTML")
    elif any(map(comments.any_for, fillings)):
        warnings.append("The comments were left out: Blackboard takes them for one lab at a time.")
    warnings += [warning for each in fillings for warning in each.warnings()]
    return only_what_we_give(sheet, fillings, columns, warnings)


def fill_brightspace(sheet: Sheet, labs: Sequence[LabGrades], people: People) -> Upload:
    for grades in labs:
        _check_namesakes(sheet, grades, people)
    fillings, warnings = _fill(sheet, labs, people, BRIGHTSPACE_TITLE)
    end = _own_column(sheet, "End-of-Line Indicator")
    for number, _ in list(sheet.body()):
        sheet.put(number, end, "#")
    warnings += [warning for each in fillings for warning in each.warnings()]
    return only_what_we_give(sheet, fillings, [*_identity(sheet), end], warnings)


def _fill(
    sheet: Sheet, labs: Sequence[LabGrades], people: People, form: re.Pattern[str]
) -> tuple[list[Filling], list[str]]:
    header = sheet.rows[sheet.header]
    titles = {i: found for i in range(len(header)) if (found := form.fullmatch(cell(header, i)))}
    fillings, warnings = [], []
    for grades in labs:
        column, notes = column_for(sheet, grades.lab, {i: t["name"] for i, t in titles.items()})
        if column is None:
            raise UsageError(
                f"{sheet.path} has no column like '{grades.lab} {EXAMPLES[str(sheet.platform)]}'. "
                "Give the lab a grade item that is shown in points, and download the sheet again."
            )
        theirs = grades.maximum
        if stated := titles[column]["maximum"]:
            theirs = maximum_of(sheet, sheet.header + 1, stated)
        else:
            notes.append(f"{grades.lab}: the title gives no maximum; grades are out of {theirs:g}.")
        fillings.append(filling := Filling(sheet, column, grades, people))
        for row, student, marks in filling.graded_rows():
            if plain(filling.text_in(row.row)) in ("exempt", "exempted"):
                filling.concerns["graded, but exempt in the sheet, which was kept"].append(student)
            else:
                filling.put_grade(row.row, student, scaled(marks, theirs))
        warnings += notes + scaling_warning(grades, theirs)
    return fillings, warnings


def _check_namesakes(sheet: Sheet, grades: LabGrades, people: People) -> None:
    """Stop if work cannot be matched to a row because its name, the only link, is shared."""
    rows = students_in(sheet)
    matched = people.match_rows(grades.lab, rows, grades.standings)
    free = defaultdict(list)
    for row, student in zip(rows, matched, strict=True):
        if student is None and row.name:
            free[name_key(row.name)].append(row.label)
    for student in sorted(grades.standings.keys() - set(matched)):
        if logins := free.get(name_key(people.names.get(student, ""))):
            raise UsageError(
                f"{sheet.path}: only a name links {people.label(student)} to "
                f"{' or '.join(logins)}, and two students have it. Give this sheet to "
                "`treeschool grade` as --roster, and then say who it is, as in "
                f"`treeschool join {logins[0]} {student}`."
            )


def _identity(sheet: Sheet) -> list[int]:
    return [i for i, title in enumerate(sheet.rows[sheet.header]) if plain(title) in WHO_IS_WHO]


def _own_column(sheet: Sheet, title: str) -> int:
    column = sheet.column(title)
    return sheet.add_column(title) if column is None else column
