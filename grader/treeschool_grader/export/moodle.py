"""Filling in a Moodle grading worksheet."""

from __future__ import annotations

import re

from treeschool_grader.course.sheets import Sheet, cell, plain
from treeschool_grader.errors import UsageError
from treeschool_grader.export.comments import Comments
from treeschool_grader.export.grade_column import Filling, Upload, maximum_in, number_in, scaled
from treeschool_grader.export.grades import LabGrades
from treeschool_grader.intake.people import People
from treeschool_grader.intake.roster import students_in

GRADED_BEFORE = (
    "Moodle skips a row that was graded after the worksheet was downloaded. "
    "If you have uploaded or graded since, export again with a fresh worksheet."
)


def fill_moodle(sheet: Sheet, grades: LabGrades, people: People, comments: Comments) -> Upload:
    """Fill in the worksheet, and cut out the old grades and comments that it would send back."""
    grade_column, maximum_column, warnings = _columns(sheet, grades.lab)
    filling = Filling(sheet, grade_column, grades, people)
    rows = [student.row for student in students_in(sheet)]
    was_graded = any(map(filling.text_in, rows)) or comments.was_exported(grades.lab)
    changeable = sheet.column("Grade can be changed")
    numbers = {student: number for number, student in people.numbers_known(grades.lab).items()}
    for row, student, marks in filling.graded_rows():
        maximum = maximum_in(sheet, row.row, maximum_column)
        points = scaled(marks, maximum)
        allowed = min(max(points, 0), maximum)
        filling.put_grade(row.row, student, allowed)
        concerns = {
            f"Moodle takes only 0 to {maximum:g}, so the grade was cut": abs(allowed - points)
            > 1e-9,
            "the grade is locked in Moodle, which will skip it": (
                plain(cell(sheet.rows[row.row - 1], changeable)) == "no"
            ),
            "the work came in under another number (is this another assignment's worksheet?)": (
                numbers.get(student, row.label) != row.label
            ),
        }
        for concern in filter(concerns.get, concerns):
            filling.concerns[concern].append(student)

    columns = list(range(len(sheet.rows[sheet.header])))
    comment = _comment_column(sheet, rows, maximum_column)
    if comment is not None and not comments.fill(sheet, comment, filling):
        columns.remove(comment)
        comment = None
    elif comment is None and comments.any_for(filling):
        warnings.append("The comments were left out: there is no column 'Feedback comments'.")
    kept = [
        row
        for row in rows
        if row in filling.given or not (filling.text_in(row) or cell(sheet.rows[row - 1], comment))
    ]
    warnings += [*filling.warnings(), *[GRADED_BEFORE] * was_graded]
    return Upload(sheet.part(kept, columns), warnings)


def _comment_column(sheet: Sheet, rows: list[int], maximum: int) -> int | None:
    """Find the comments. In any language they come last, after a column of times and dashes."""
    if sheet.column("Identifier") is not None:
        return sheet.column("Feedback comments")
    last = max(i for i, title in enumerate(sheet.rows[sheet.header]) if title.strip())

    def holds_times(column: int) -> bool:
        texts = (cell(sheet.rows[row - 1], column) for row in rows)
        return all(text == "-" or re.search(r"\d{4}.*\d[:.h]\d\d", text) for text in texts)

    return last if last > maximum + 3 and holds_times(last - 1) and not holds_times(last) else None


def _columns(sheet: Sheet, lab: str) -> tuple[int, int, list[str]]:
    """Return the columns of the grade and of its maximum, and any warning about them."""
    if sheet.column("Identifier") is None:
        maximum = _find_maximum_column(sheet)
        title = cell(sheet.rows[sheet.header], maximum - 1)
        return maximum - 1, maximum, [f"{lab}: the grades went into the column {title!r}."]
    grade, stated = sheet.column("Grade"), sheet.column("Maximum Grade")
    if grade is None or stated is None:
        raise UsageError(
            f"{sheet.path} has no column {'Grade' if grade is None else 'Maximum Grade'!r}. "
            "Set the assignment's grade type to Point, and download the worksheet again."
        )
    if sheet.column("Last modified (grade)") is None:
        return grade, stated, ["Moodle needs the column 'Last modified (grade)', which is missing."]
    return grade, stated, []


def _find_maximum_column(sheet: Sheet) -> int:
    """Find the column of the maximum grade from its values, since titles vary by language.

    It holds the same number in every row, and is just to the right of the grades.
    """
    rows = [sheet.rows[student.row - 1] for student in students_in(sheet)]
    found = set()
    for column in range(2, len(sheet.rows[sheet.header])):
        maxima = {number_in(cell(row, column)) for row in rows}
        given = filter(None, (cell(row, column - 1) for row in rows))
        if len(maxima) == 1 and maxima.pop() and None not in map(number_in, given):
            found.add(column)
    # Where all have the same grade already, that column looks like a maximum too.
    found -= {column - 1 for column in found}
    if len(found) != 1:
        raise UsageError(
            f"{sheet.path}: cannot tell which columns hold the grade and its maximum. "
            "Switch Moodle to English, and download and upload the worksheet so."
        )
    return found.pop()
