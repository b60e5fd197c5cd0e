"""Code shared by the Canvas and Moodle exports, for filling in a column of grades."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from treeschool_grader.course.gradebook import Marks
from treeschool_grader.course.sheets import NUMBER, Sheet, cell
from treeschool_grader.export.grades import LabGrades, warnings_of
from treeschool_grader.grading.standing import Standing
from treeschool_grader.intake.people import People
from treeschool_grader.intake.roster import Enrolled, students_in

DECIMAL = re.compile(r"\d+([.,])\d{1,2}")
THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class Filling:
    """One lab's column of a sheet. `concerns` maps each warning to the students it is about."""

    def __init__(self, sheet: Sheet, column: int, grades: LabGrades, people: People) -> None:
        self._sheet, self._column, self._grades, self._people = sheet, column, grades, people
        self._decimal_mark = _decimal_mark(sheet)
        self.concerns: dict[str, list[str]] = defaultdict(list)

    def graded_rows(self) -> Iterator[tuple[Enrolled, str, Marks]]:
        """Yield each row that should get a grade, with its student and their marks."""
        rows, standings = students_in(self._sheet), self._grades.standings
        students = self._people.match_rows(self._grades.lab, rows, among=standings)
        if lacking := sorted(standings.keys() - set(students)):
            self.concerns["handed in work, but not in the sheet"] = lacking
        for row, student in zip(rows, students, strict=True):
            marks = standings.get(student or "", Standing()).grade
            if student and marks:
                yield row, student, marks
            elif number_in(self.text_in(row.row)) is not None:
                concern = "no grade here, so the one in the sheet was kept"
                self.concerns[concern].append(student or row.label)

    def text_in(self, row: int) -> str:
        return cell(self._sheet.rows[row - 1], self._column)

    def put_grade(self, row: int, student: str, points: float) -> None:
        old = number_in(self.text_in(row))
        if old is not None and old != round(points, 2):
            self.concerns["another grade in the sheet was replaced"].append(student)
        self.put_number(row, points)

    def put_number(self, row: int, number: float) -> None:
        self._sheet.put(row, self._column, f"{number:.2f}".replace(".", self._decimal_mark))

    def warnings(self) -> list[str]:
        return warnings_of(self._grades.lab, self.concerns)


def number_in(text: str) -> float | None:
    text = text.removeprefix("'")
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def maximum_in(sheet: Sheet, row: int, column: int) -> float:
    text = cell(sheet.rows[row - 1], column)
    maximum = number_in(text)
    if maximum is None or THOUSANDS.fullmatch(text.removeprefix("'")):
        raise sheet.fault(row, f"the maximum {text!r} is unclear. Write it like 100 or 12.5.")
    return maximum


def scaled(marks: Marks, maximum: float) -> float:
    return marks.total * maximum / marks.maximum if maximum and marks.maximum else marks.total


def _decimal_mark(sheet: Sheet) -> str:
    """Return the sheet's most common decimal mark, or else the usual one for its delimiter."""
    found = (DECIMAL.fullmatch(value.strip()) for _, row in sheet.body() for value in row)
    marks = [number[1] for number in found if number]
    return max(".,", key=marks.count) if marks else "," if sheet.delimiter == ";" else "."
