"""Filling in a column of grades, which is much the same on every platform."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from treeschool_grader.course.names import listed
from treeschool_grader.course.sheets import NUMBER, Sheet, cell, plain
from treeschool_grader.errors import UsageError
from treeschool_grader.platforms.base import Enrolled

DECIMAL = re.compile(r"\d+([.,])\d{1,2}")
THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# The totals of a Canvas assignment group, which may be named after a lab.
TOTAL = re.compile(r"(current|final)(score|points|grade)$")
# What the platforms write for a student who is excused, or who was not given the assignment.
EXEMPT = ("ex", "na", "exempt", "exempted")


class Entry(NamedTuple):
    """What one student is to get in a column. `points` is None if there is no grade to give."""

    points: float | None
    is_excused: bool = False
    comment: Sequence[str] = ()


class Column(NamedTuple):
    """A lab's grades, or the final ones.

    rows     the sheet's rows, each with its student if the course knows them
    entries  by student
    """

    title: str
    maximum: float
    rows: Sequence[tuple[Enrolled, str | None]]
    entries: Mapping[str, Entry]


class Concerns:
    """Warnings and notes. Each is said once, with all the labs and students that it touches."""

    def __init__(self) -> None:
        self._students: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._notes: dict[str, list[str]] = defaultdict(list)

    def warn(self, concern: str, lab: str = "", *students: str) -> None:
        self._students[concern][lab] += students

    def note(self, subject: str, detail: str) -> None:
        self._notes[subject].append(detail)

    @property
    def warnings(self) -> list[str]:
        lines = []
        for concern, labs in self._students.items():
            if len(labs) == 1:
                ((lab, students),) = labs.items()
                lines.append(": ".join(filter(None, [lab, concern, listed(students)])) + ".")
            else:
                each = (f"{lab} ({listed(own)})" if own else lab for lab, own in labs.items())
                lines.append(f"{concern}: {'; '.join(each)}.")
        return lines

    @property
    def notes(self) -> list[str]:
        return [f"{subject}: {'; '.join(details)}." for subject, details in self._notes.items()]


@dataclass
class Export:
    """A sheet, and the columns to put into it.

    labs           the names of all the course's labs
    sent_comments  by lab, digests of the comments that were exported before; more are added
    """

    sheet: Sheet
    columns: Sequence[Column]
    labs: Sequence[str]
    sent_comments: dict[str, set[str]]
    concerns: Concerns


@dataclass
class FilledSheet:
    """What goes to the platform. `by_lab` has the rows that `sheet` cannot hold, for each lab."""

    sheet: Sheet
    by_lab: dict[str, Sheet] = field(default_factory=dict)


class Filling:
    """One column of a sheet, as it is filled in. `given` has the student of each filled row."""

    def __init__(self, export: Export, grades: Column, column: int) -> None:
        self._sheet, self._concerns = export.sheet, export.concerns
        self.grades, self.column = grades, column
        self.given: dict[int, str] = {}
        self._decimal_mark = decimal_mark(export.sheet)

    def graded_rows(self, excused_as: str = "") -> Iterator[tuple[Enrolled, str, float]]:
        """Yield each row that should get a grade, with its student and their points.

        An excused student gets `excused_as`, on a platform that takes such a word.
        """
        for row, student in self.grades.rows:
            entry, text = self.grades.entries.get(student or ""), self.text_in(row.row)
            if plain(text) in EXEMPT:
                continue
            if student and entry and entry.points is not None:
                yield row, student, entry.points
            elif student and entry and entry.is_excused and excused_as:
                self._sheet.put(row.row, self.column, excused_as)
                self.given[row.row] = student
            elif student and entry and entry.is_excused:
                self.warn("excused here, so excuse them on the platform too", student)
            elif number_in(text) is not None:
                self.warn("no grade here, so the platform's is kept", student or row.label)

    def fill(self, maximum: float, excused_as: str = "") -> None:
        """Give every row its grade, out of the sheet's `maximum`."""
        self.note_scaling(maximum)
        for row, student, points in self.graded_rows(excused_as):
            self.put_grade(row.row, student, self.scaled(points, maximum))

    def scaled(self, points: float, maximum: float) -> float:
        return points * maximum / self.grades.maximum if maximum and self.grades.maximum else points

    def note_scaling(self, theirs: float) -> None:
        if (ours := self.grades.maximum) and theirs and theirs != ours:
            detail = f"{self.grades.title} from {ours:g} to {theirs:g}"
            self._concerns.note("Points were scaled to the sheet's maximum", detail)

    def text_in(self, row: int) -> str:
        return cell(self._sheet.rows[row - 1], self.column)

    def put_grade(self, row: int, student: str, points: float) -> None:
        old = number_in(self.text_in(row))
        if old is not None and old != round(points, 2):
            self.warn("another grade in the sheet was replaced", student)
        self.put_number(row, points)
        self.given[row] = student

    def put_number(self, row: int, number: float) -> None:
        text = f"{number:.2f}"
        self._sheet.put(row, self.column, text.replace(".", self._decimal_mark))

    def comment_for(self, row: int) -> Sequence[str]:
        return self.grades.entries[self.given[row]].comment

    @property
    def has_comments(self) -> bool:
        return any(map(self.comment_for, self.given))

    def warn(self, concern: str, *students: str) -> None:
        self._concerns.warn(concern, self.grades.title, *students)


def only_what_we_give(
    sheet: Sheet,
    fillings: Sequence[Filling],
    other_columns: Sequence[int],
    top_rows: Sequence[int] = (),
) -> FilledSheet:
    """Cut a filled sheet down to `other_columns` and the grades that we gave.

    A platform posts every cell, so a blank would clear a grade and an old one would undo a newer.
    A student who lacks a grade for one of the labs therefore goes into a sheet for each other lab.
    """
    fillings = [filling for filling in fillings if filling.given] or fillings
    complete = set.intersection(*(set(each.given) for each in fillings)) if fillings else set()

    def part(rows: set[int], own: Sequence[Filling]) -> Sheet:
        return sheet.part([*top_rows, *rows], sorted([*other_columns, *(f.column for f in own)]))

    rest = [(filling, filling.given.keys() - complete) for filling in fillings]
    by_lab = {filling.grades.title: part(rows, [filling]) for filling, rows in rest if rows}
    return FilledSheet(part(complete, fillings), by_lab)


def columns_like(lab: str, titles: Mapping[int, str], labs: Sequence[str]) -> list[int]:
    """Return those of the columns whose title is the lab's name, or else refers to it."""
    number = lab.partition("_")[0].lstrip("0")
    is_only = sum(each.partition("_")[0].lstrip("0") == number for each in labs) <= 1
    exact = [i for i, title in titles.items() if plain(title) == plain(lab)]
    return exact or [i for i, title in titles.items() if _refers_to(plain(title), lab, is_only)]


def column_for(export: Export, lab: str, titles: Mapping[int, str]) -> int | None:
    """Return which of `titles` is the lab's, and note it unless it has the lab's name."""
    sheet, found = export.sheet, columns_like(lab, titles, export.labs)
    header = sheet.rows[sheet.header]
    if len(found) > 1:
        rivals = " and ".join(repr(header[i]) for i in found)
        raise UsageError(f"{sheet.path}: {rivals} could each be {lab}. Title just one of them so.")
    if found and plain(titles[found[0]]) != plain(lab):
        export.concerns.note("Columns used", f"{cell(header, found[0])!r} for {lab}")
    return found[0] if found else None


def exempt_in(sheet: Sheet, columns: Sequence[int]) -> set[int]:
    """Return the rows that are excused in a lab's column, if it is clear which that is."""
    rows = sheet.body() if len(columns) == 1 else ()
    return {number for number, row in rows if plain(cell(row, columns[0])) in EXEMPT}


def identity_columns(sheet: Sheet, titles: set[str]) -> list[int]:
    return [i for i, title in enumerate(sheet.rows[sheet.header]) if plain(title) in titles]


def _refers_to(title: str, lab: str, by_number: bool) -> bool:
    """Return whether a column title refers to the lab.

    For 01_entropy, these do: "Lab 1", "Lab 01: Entropy", "Entropy", "Homework 01_entropy".
    """
    number, _, topic = lab.partition("_")
    digits = rf"0*{plain(number).lstrip('0')}"
    is_short = re.fullmatch(rf"(lab)?({digits})?{plain(topic)}", title)
    is_numbered = by_number and re.fullmatch(f"lab{digits}", title)
    return bool(
        topic and (is_short or is_numbered or plain(lab) in title and not TOTAL.search(title))
    )


def number_in(text: str) -> float | None:
    text = text.removeprefix("'")
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def maximum_of(sheet: Sheet, row: int, text: str) -> float:
    maximum = number_in(text)
    if maximum is None or THOUSANDS.fullmatch(text.removeprefix("'")):
        raise sheet.fault(row, f"the maximum {text!r} is unclear. Write it like 100 or 12.5.")
    return maximum


def decimal_mark(sheet: Sheet) -> str:
    """Return the sheet's most common decimal mark, or else the usual one for its delimiter."""
    found = (DECIMAL.fullmatch(value.strip()) for _, row in sheet.body() for value in row)
    marks = [number[1] for number in found if number]
    return max(".,", key=marks.count) if marks else "," if sheet.delimiter == ";" else "."
