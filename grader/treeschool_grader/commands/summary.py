"""What a run of `treeschool grade` came to, as JSON and as a table."""

from __future__ import annotations

import textwrap
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rich.cells import cell_len, set_cell_size

from treeschool_grader.books import Books, Outcome
from treeschool_grader.books.publishing import move_lines
from treeschool_grader.course.names import printable
from treeschool_grader.grades.lab_grades import LabGrades, StudentGrade
from treeschool_grader.grades.waits import Reason
from treeschool_grader.intake.unplaced import unplaced
from treeschool_grader.judging.dispatch import Dispatcher
from treeschool_grader.judging.store import NOT_IN_CLASS
from treeschool_grader.reports.class_report import analysis_of, missing_students
from treeschool_grader.reports.notes import Notes, Waiting, waiting_in, waiting_lines

_WIDEST_NAME, _LONGEST_NOTE = 40, 400


class Row(NamedTuple):
    """One submission that counts. `student` is the id that it came in by."""

    student: str
    label: str
    grade: StudentGrade
    exercises: list[dict[str, Any]]
    notes: list[str]


@dataclass
class Summary:
    """One run of `treeschool grade`.

    rows     those of the students who were named, or who were judged in this run
    missing  by id, the label of each student who handed in nothing
    faults   by student, where the grader itself failed: those were left as they were
    """

    lab: str
    grades: LabGrades
    rows: list[Row]
    n_judged: int
    outcome: Outcome
    waiting: dict[Reason, list[Waiting]]
    unplaced: list[str]
    missing: dict[str, str]
    faults: dict[str, str]
    similar: list[dict[str, Any]]
    report: Path

    @property
    def changed(self) -> list[dict[str, Any]]:
        """Each submission whose automatic points have changed, with the old points and the new."""
        before = self.outcome.before
        return [
            {"student": row.student, "before": old.automatic, "after": row.grade.automatic}
            for row in self.rows
            if (old := before.get((self.lab, row.grade.student)))
            and old.automatic != row.grade.automatic
            and old.grade not in ("not graded", NOT_IN_CLASS)
        ]

    def as_json(self) -> dict[str, Any]:
        submissions = [
            {
                "student": row.student,
                "status": "unreadable" if row.grade.automatic is None else "graded",
                "points": row.grade.automatic,
                "max_points": self.grades.automatic_maximum,
                "notes": row.notes,
                "exercises": row.exercises,
            }
            for row in self.rows
        ]
        waiting = [
            {"student": each.student, "reason": each.wait.detail, "command": each.command}
            for cases in self.waiting.values()
            for each in cases
        ]
        moved = [
            {"student": each.student, "lab": each.lab, "before": each.before, "after": each.after}
            for each in self.outcome.moves
        ]
        return {
            "lab": self.lab,
            "submissions": submissions,
            "changed": self.changed,
            "moved": moved,
            "waiting": waiting,
            "unplaced": self.unplaced,
            "missing": list(self.missing),
            "faults": self.faults,
            "warnings": self.outcome.warnings,
            "similar": self.similar,
            "report": str(self.report),
        }

    def table(self) -> str:
        width = min(max([7, *(cell_len(row.label) for row in self.rows)]), _WIDEST_NAME)
        names = [part.name for part in self.grades.outline.parts if not part.is_written]
        numbers = [str(number + 1) for number in range(len(names))]
        key = "  ".join(f"{n}\xa0{name}" for n, name in zip(numbers, names, strict=True))
        lines = [*textwrap.wrap(key, 90), "", _line("Student", width, numbers, "Points", "Grade")]
        for row in self.rows:
            earned = {
                each["name"]: f"{each['points']:g}"
                for each in row.exercises
                if each["points"] or each["status"] != "not_attempted"
            }
            cells = [earned.get(name, "-" if row.exercises else "") for name in names]
            points, most = row.grade.automatic, self.grades.automatic_maximum
            total = "unreadable" if points is None else f"{points:g} / {most:g}"
            grade = row.grade.status if row.grade.points is None else str(row.grade)
            lines.append(_line(row.label, width, cells, total, grade))
            lines += [f"    {_one_line(note)}" for note in row.notes]
        return "\n".join([*lines, "", *self._closing()]).replace("\xa0", " ")

    def _closing(self) -> Iterator[str]:
        # A first grade is in the table already.
        in_table = {student for row in self.rows for student in row.grade.team.students}
        moves = self.outcome.moves
        worth_a_line = {
            move.student
            for move in moves
            if (move.lab, move.student) in self.outcome.before or move.student not in in_table
        }
        if worth_a_line:
            yield from move_lines([move for move in moves if move.student in worth_a_line])
        for cause in self.unplaced:
            yield f"Not placed: {_one_line(cause)}"
        if self.missing:
            yield f"Handed in nothing: {', '.join(map(_one_line, self.missing.values()))}"
        yield from (f"Waiting: {line}" for line in waiting_lines(self.waiting))
        yield f"{self.n_judged} graded, {len(self.rows) - self.n_judged} unchanged."
        if self.similar:
            yield f"Pairs that are alike, to look at in the report: {len(self.similar)}."
        yield f"Report: {self.report}"


def summary_of(
    books: Books, lab: str, named: Collection[str], dispatcher: Dispatcher, outcome: Outcome
) -> Summary:
    grades, people, notes = books.grades.labs[lab], books.term.people, Notes(books.term, lab)
    rows, n_judged = [], 0
    for sender, grade in grades.work.items():
        assert grade.work
        is_judged = any(each.id in dispatcher.judged for each in grade.work.attempts)
        is_named = any(each.student in named for each in grade.work.attempts)
        if grade.verdict and sender not in dispatcher.faults and (is_judged or is_named):
            result = books.store.result(lab, grade.work.attempt.id)
            points = {each.part.name: each for each in grade.parts if not each.part.is_written}
            exercises = [
                each.summary()
                | {"points": points[each.name].automatic}
                | ({"needs_person": False} if points[each.name].is_waived else {})
                for each in result.exercises
                if each.name in points
            ]
            said = notes.for_instructor(grade, result)
            rows.append(Row(sender, people.label(sender), grade, exercises, said))
            n_judged += is_judged
    return Summary(
        lab,
        grades,
        rows,
        n_judged,
        outcome,
        waiting_in(books.grades, [lab]),
        unplaced(books.course, lab),
        {student: people.label(student) for student in missing_students(grades, notes)},
        dispatcher.faults,
        analysis_of(books.lab(lab), grades, people, books.store).similar,
        books.course.report(lab),
    )


def _line(label: str, width: int, cells: list[str], total: str, grade: str) -> str:
    columns, label = "".join(cell.rjust(6) for cell in cells), _one_line(label)
    label = label if cell_len(label) <= width else f"{set_cell_size(label, width - 3)}..."
    return f"{set_cell_size(label, width)}{columns}{total.rjust(13)}  {grade}"


def _one_line(text: str) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= _LONGEST_NOTE else f"{line[:_LONGEST_NOTE]}..."
