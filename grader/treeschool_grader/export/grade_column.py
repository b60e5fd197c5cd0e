"""Code shared by the platforms' exports, for filling in a column of grades."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from treeschool_grader.course.gradebook import Marks
from treeschool_grader.course.sheets import NUMBER, Sheet, cell, plain
from treeschool_grader.errors import UsageError
from treeschool_grader.export.grades import LabGrades, warnings_of
from treeschool_grader.grading.standing import Standing
from treeschool_grader.intake.people import People
from treeschool_grader.intake.roster import Enrolled, students_in

DECIMAL = re.compile(r"\d+([.,])\d{1,2}")
THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


# The totals of a Canvas assignment group, which may be named after a lab.
TOTAL = re.compile(r"(current|final)(score|points|grade)$")


@dataclass
class Upload:
    """What goes to the platform. `by_lab` has the rows that `sheet` cannot hold, for each lab."""

    sheet: Sheet
    warnings: list[str]
    by_lab: dict[str, Sheet] = field(default_factory=dict)


class Filling:
    """One lab's column of a sheet.

    `given` has the standing for each row that got a grade. `concerns` maps each warning to the
    students it is about.
    """

    def __init__(self, sheet: Sheet, column: int, grades: LabGrades, people: People) -> None:
        self._sheet, self._grades, self._people = sheet, grades, people
        self.lab, self.column = grades.lab, column
        self.given: dict[int, Standing] = {}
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
                concern = "no grade here, so the platform's is kept"
                self.concerns[concern].append(student or row.label)

    def text_in(self, row: int) -> str:
        return cell(self._sheet.rows[row - 1], self.column)

    def put_grade(self, row: int, student: str, points: float) -> None:
        old = number_in(self.text_in(row))
        if old is not None and old != round(points, 2):
            self.concerns["another grade in the sheet was replaced"].append(student)
        self.put_number(row, points)
        self.given[row] = self._grades.standings[student]

    def put_number(self, row: int, number: float) -> None:
        self._sheet.put(row, self.column, f"{number:.2f}".replace(".", self._decimal_mark))

    def warnings(self) -> list[str]:
        return warnings_of(self._grades.lab, self.concerns)


def only_what_we_give(
    sheet: Sheet,
    fillings: Sequence[Filling],
    other_columns: Sequence[int],
    warnings: list[str],
    top_rows: Sequence[int] = (),
) -> Upload:
    """Cut a filled sheet down to `other_columns` and the grades that we gave.

    A platform posts every cell, so a blank would clear a grade and an old one would undo a newer.
    A student who lacks a grade for one of the labs therefore goes into a sheet for each other lab.
    """
    fillings = [filling for filling in fillings if filling.given] or fillings
    complete = set.intersection(*(set(each.given) for each in fillings)) if fillings else set()

    def part(rows: set[int], own: Sequence[Filling]) -> Sheet:
        return sheet.part([*top_rows, *rows], sorted([*other_columns, *(f.column for f in own)]))

    rest = [(filling, filling.given.keys() - complete) for filling in fillings]
    by_lab = {filling.lab: part(rows, [filling]) for filling, rows in rest if rows}
    return Upload(part(complete, fillings), warnings, by_lab)


def column_for(sheet: Sheet, lab: str, titles: dict[int, str]) -> tuple[int | None, list[str]]:
    """Return which of `titles` is the lab's, and a warning unless it has the lab's name."""
    header = sheet.rows[sheet.header]
    exact = [i for i, title in titles.items() if plain(title) == plain(lab)]
    found = exact or [i for i, title in titles.items() if _refers_to(plain(title), lab)]
    if len(found) > 1:
        rivals = " and ".join(repr(header[i]) for i in found)
        raise UsageError(f"{sheet.path}: {rivals} could each be {lab}. Title just one of them so.")
    if not found:
        return None, []
    note = f"{lab}: the grades went into the column {cell(header, found[0])!r}."
    return found[0], [] if exact else [note]


def _refers_to(title: str, lab: str) -> bool:
    """Return whether a column title refers to the lab.

    For 01_entropy, these do: "Lab 1", "Lab 01: Entropy", "Entropy", "Homework 01_entropy".
    """
    number, _, topic = lab.partition("_")
    short = (
        rf"lab0*{plain(number).lstrip('0')}|(lab)?(0*{plain(number).lstrip('0')})?{plain(topic)}"
    )
    is_named = re.fullmatch(short, title) or (plain(lab) in title and not TOTAL.search(title))
    return bool(topic and is_named)


def scaling_warning(grades: LabGrades, theirs: float) -> list[str]:
    ours = grades.maximum
    note = f"{grades.lab}: {ours:g} points were scaled to the sheet's {theirs:g}."
    return [note] if ours and theirs and theirs != ours else []


def number_in(text: str) -> float | None:
    text = text.removeprefix("'")
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def maximum_in(sheet: Sheet, row: int, column: int) -> float:
    return maximum_of(sheet, row, cell(sheet.rows[row - 1], column))


def maximum_of(sheet: Sheet, row: int, text: str) -> float:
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
