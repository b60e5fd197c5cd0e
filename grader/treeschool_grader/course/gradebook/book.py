"""Recording automatic points and markers' marks, and reading all marks back."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from treeschool_grader.course import Course
from treeschool_grader.course.gradebook import remarks
from treeschool_grader.course.gradebook.cells import register_cells
from treeschool_grader.course.gradebook.remarks import Remark
from treeschool_grader.course.gradebook.rows import put, stored_time
from treeschool_grader.course.rubric import Item
from treeschool_grader.errors import GraderError

COURSE_ID = "treeschool"
_SUBMISSIONS = """
    from submitted_notebook as work
    join submitted_assignment as submission on submission.id = work.assignment_id
    join notebook on notebook.id = work.notebook_id
"""


@dataclass(frozen=True)
class Entry:
    """One submission's automatic points by grade id. None leaves a cell to a person.

    doubtful        cells that have points, and that a person should look at all the same
    doubted_before  those that were so at the last grading, and may have been resolved since
    rewritten       cells whose answer has changed since the last grading
    """

    student: str
    name: str
    timestamp: datetime | None
    scores: Mapping[str, float | None]
    doubtful: Collection[str] = ()
    doubted_before: Collection[str] = ()
    rewritten: Collection[str] = ()


@dataclass(frozen=True)
class HandMark:
    """What a marker gives one answer. It takes the place of all that the answer had by hand."""

    student: str
    question: str
    points: float
    comment: str = ""
    items: tuple[Item, ...] = ()
    extra: float = 0.0


@dataclass(frozen=True)
class Mark:
    """One cell's points.

    is_written   the cell is an answer in words
    items        the rubric items that the answer got
    rewritten    it waits because its answer has changed since a person marked or commented on it
    marked_from  it waits because it was worth these points, and not `maximum`, when it was marked
    """

    automatic: float | None
    by_hand: float | None
    extra: float
    maximum: float
    waiting: bool
    is_written: bool = False
    items: tuple[Item, ...] = ()
    rewritten: bool = False
    marked_from: float | None = None

    @property
    def is_unmarked(self) -> bool:
        is_second_look = self.rewritten or self.marked_from is not None
        has_points = self.by_hand is not None or (is_second_look and self.automatic is not None)
        return self.waiting and not has_points

    @property
    def is_outdated(self) -> bool:
        # Version 0.1 flagged a rewritten answer's mark, and stored no reason.
        has_no_reason = self.waiting and self.by_hand is not None and self.marked_from is None
        return self.rewritten or has_no_reason

    @property
    def points(self) -> float:
        return ((self.automatic or 0.0) if self.by_hand is None else self.by_hand) + self.extra


@dataclass
class Marks:
    """What one student has for one lab. `cells` and `comments` are by grade id."""

    cells: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0.0

    @property
    def score(self) -> float:
        return round(sum(mark.points for mark in self.cells.values()), 4)

    @property
    def total(self) -> float:
        """The score, less the late penalty."""
        return round(self.score - self.penalty, 4)

    @property
    def maximum(self) -> float:
        return round(sum(mark.maximum for mark in self.cells.values()), 4)

    @property
    def given_by_hand(self) -> bool:
        return any(mark.by_hand is not None or mark.extra for mark in self.cells.values())

    @property
    def unmarked(self) -> list[str]:
        """The cells that wait for a person's first mark."""
        return [name for name, m in self.cells.items() if m.is_unmarked]

    @property
    def unmarked_written(self) -> list[str]:
        """Those of `unmarked` that are answers in words."""
        return [name for name in self.unmarked if self.cells[name].is_written]

    @property
    def over_maximum(self) -> list[str]:
        """The cells with more points by hand than they are worth, as after a change of points."""
        return [name for name, m in self.cells.items() if (m.by_hand or 0) > m.maximum]

    @property
    def outdated(self) -> list[str]:
        """The cells with a mark, extra credit or a comment for an answer since rewritten."""
        return [name for name, m in self.cells.items() if m.is_outdated]

    @property
    def reweighted(self) -> list[str]:
        """The cells that were worth other points when they got their mark or extra credit."""
        return [name for name, m in self.cells.items() if m.marked_from is not None]


class Gradebook:
    """Use it in a `with` block. Each method is one transaction."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._db = sqlite3.connect(course.gradebook, timeout=60, isolation_level=None)
        with self._transaction() as db:
            if not db.execute("select 1 from sqlite_master").fetchone():
                schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
                for statement in schema.split(";"):
                    db.execute(statement)

    def __enter__(self) -> Gradebook:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._db:
                self._db.execute("begin immediate")
                yield self._db
        except sqlite3.Error as error:
            raise GraderError(f"Cannot use {self._course.gradebook}: {error}.") from error

    def register(self, lab: str, due: datetime | None = None) -> None:
        solution, released = (
            json.loads(path.read_bytes())
            for path in (self._course.solution(lab), self._course.notebook(lab))
        )
        with self._transaction() as db:
            db.execute("insert or ignore into course values (?)", (COURSE_ID,))
            new = (uuid4().hex, lab, COURSE_ID)
            db.execute("insert or ignore into assignment (id, name, course_id) values (?,?,?)", new)
            db.execute(
                "update assignment set duedate = coalesce(?, duedate) where name = ?",
                (stored_time(due), lab),
            )
            (assignment,) = db.execute(
                "select id from assignment where name = ?", (lab,)
            ).fetchone()
            notebook = put(db, "notebook", {"name": lab, "assignment_id": assignment})
            register_cells(db, notebook, solution, released)

    def record(self, lab: str, entries: Iterable[Entry]) -> None:
        with self._transaction() as db:
            notebook, assignment = db.execute(
                "select id, assignment_id from notebook where name = ?", (lab,)
            ).fetchone()
            cells = db.execute(
                "select id, name, type from base_cell where notebook_id = ?", (notebook,)
            ).fetchall()
            for entry in entries:
                self._add_student(entry)
                key = {"assignment_id": assignment, "student_id": entry.student}
                submission = put(
                    db, "submitted_assignment", key, timestamp=stored_time(entry.timestamp)
                )
                key = {"notebook_id": notebook, "assignment_id": submission}
                work = put(db, "submitted_notebook", key)
                for cell, _, kind in cells:
                    if kind == "SolutionCell":
                        put(db, "comment", {"cell_id": cell, "notebook_id": work})
                for cell, name, kind in cells:
                    if kind != "SolutionCell" and name in entry.scores:
                        self._record_grade(work, cell, name, entry)

    def _record_grade(self, work: str, cell: str, name: str, entry: Entry) -> None:
        """Store a cell's automatic points, and whether it waits for a person."""
        db, score, key = self._db, entry.scores[name], {"cell_id": cell, "notebook_id": work}
        by_hand, extra, waited = db.execute(
            "select manual_score, extra_credit, needs_manual_grade from grade "
            "where cell_id = :cell_id and notebook_id = :notebook_id",
            key,
        ).fetchone() or (None, None, None)
        comment, before = remarks.read(db, work, name)
        after = before if waited else Remark(before.items)
        is_rewritten, is_doubtful = name in entry.rewritten, name in entry.doubtful
        if is_rewritten:
            after = Remark(rewritten=by_hand is not None or bool(extra or comment))
        if after.rewritten or after.marked_from is not None:
            waits = True
        elif by_hand is not None or (
            is_doubtful and name in entry.doubted_before and not is_rewritten and waited is not None
        ):
            # A person may have resolved it since.
            waits = bool(waited)
        else:
            waits = score is None or is_doubtful
        put(db, "grade", key, auto_score=score, needs_manual_grade=waits)
        if after != before:
            remarks.write(db, work, name, after)

    def give(self, lab: str, marks: Iterable[HandMark]) -> None:
        """Store marks as formgrader would, either all or none. Each student must be graded."""
        with self._transaction() as db:
            rows = db.execute(f"select student_id, work.id {_SUBMISSIONS} where name = ?", (lab,))
            works = dict(rows.fetchall())
            for mark in marks:
                work = works[mark.student]
                of_cell = (
                    "where notebook_id = ? and cell_id in (select id from base_cell where name = ?)"
                )
                db.execute(
                    "update grade set manual_score = ?, extra_credit = ?, needs_manual_grade = 0 "
                    + of_cell,
                    (mark.points, mark.extra or None, work, mark.question),
                )
                db.execute(
                    f"update comment set manual_comment = ? {of_cell}",
                    (mark.comment or None, work, mark.question),
                )
                remarks.write(db, work, mark.question, Remark(mark.items))

    def _add_student(self, entry: Entry) -> None:
        """A name is not split, since its order is not known. One typed into nbgrader stays."""
        self._db.execute("insert or ignore into student (id) values (?)", (entry.student,))
        if entry.name != entry.student:
            self._db.execute(
                "update student set first_name = '', last_name = ? "
                "where id = ? and first_name is null and last_name is null",
                (entry.name, entry.student),
            )

    def apply_deadlines(self, lab: str, fractions: Mapping[str, float]) -> None:
        """Take this share off each student's score as it now stands, marks by hand included."""
        marks = self.marks(lab)
        with self._transaction() as db:
            rows = db.execute(f"select student_id, work.id {_SUBMISSIONS} where name = ?", (lab,))
            db.executemany(
                "update submitted_notebook set late_submission_penalty = ? where id = ?",
                [
                    (round(fractions[student] * max(marks[student].score, 0), 2) or None, work)
                    for student, work in rows.fetchall()
                    if student in fractions and student in marks
                ],
            )

    def marks(self, lab: str) -> dict[str, Marks]:
        """The marks of each student who has been graded."""
        marks: dict[str, Marks] = defaultdict(Marks)
        with self._transaction() as db:
            comments = db.execute(
                f"""select student_id, cell.name, manual_comment, auto_comment {_SUBMISSIONS}
                join comment on comment.notebook_id = work.id
                join base_cell as cell on cell.id = comment.cell_id
                where notebook.name = ? and (manual_comment != '' or auto_comment != '')""",
                (lab,),
            ).fetchall()
            noted = {(student, name): Remark.parse(text) for student, name, _, text in comments}
            grades = db.execute(
                f"""select student_id, late_submission_penalty, cell.name, auto_score, manual_score,
                    coalesce(extra_credit, 0.0), max_score, needs_manual_grade, cell_type
                {_SUBMISSIONS}
                join grade on grade.notebook_id = work.id
                join base_cell as cell on cell.id = grade.cell_id
                join grade_cells on grade_cells.id = cell.id where notebook.name = ?""",
                (lab,),
            )
            for student, penalty, name, automatic, by_hand, extra, maximum, waiting, kind in grades:
                remark = noted.get((student, remarks.answer_of(name)), Remark())
                marks[student].cells[name] = Mark(
                    automatic,
                    by_hand,
                    extra,
                    maximum,
                    bool(waiting),
                    is_written=kind == "markdown",
                    items=remark.items if by_hand is not None else (),
                    rewritten=bool(waiting) and remark.rewritten,
                    marked_from=remark.marked_from if waiting else None,
                )
                marks[student].penalty = penalty or 0.0
            for student, name, comment, _ in comments:
                if comment:
                    marks[student].comments[name] = comment
        return dict(marks)
