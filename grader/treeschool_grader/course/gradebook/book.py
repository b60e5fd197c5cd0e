"""Recording automatic points, and reading all marks back. No mark given by hand is written here."""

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
from treeschool_grader.course.gradebook.cells import register_cells
from treeschool_grader.course.gradebook.rows import put, stored_time
from treeschool_grader.errors import GraderError

COURSE_ID = "treeschool"
_SUBMISSIONS = """
    from submitted_notebook as work
    join submitted_assignment as submission on submission.id = work.assignment_id
    join notebook on notebook.id = work.notebook_id
"""
# A mark given by hand waits for a person only if its answer was rewritten, until they resolve it.
_RECORD_GRADE = """
    insert into grade (id, notebook_id, cell_id, auto_score, needs_manual_grade)
    values (:id, :work, :cell, :score, :score is null or :doubtful)
    on conflict (cell_id, notebook_id) do update set
        auto_score = :score,
        needs_manual_grade = case
            when manual_score is not null then needs_manual_grade or :rewritten
            when :doubted_before and :doubtful and not :rewritten then needs_manual_grade
            else excluded.needs_manual_grade end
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
class Mark:
    automatic: float | None
    by_hand: float | None
    extra: float
    maximum: float
    waiting: bool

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
        return [name for name, m in self.cells.items() if m.waiting and m.by_hand is None]

    @property
    def over_maximum(self) -> list[str]:
        """The cells with more points by hand than they are worth, as after a change of points."""
        return [name for name, m in self.cells.items() if (m.by_hand or 0) > m.maximum]

    @property
    def outdated(self) -> list[str]:
        """The cells marked by hand whose answer has since been rewritten."""
        return [name for name, m in self.cells.items() if m.waiting and m.by_hand is not None]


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
                for cell, name, kind in cells:
                    if kind == "SolutionCell":
                        put(db, "comment", {"cell_id": cell, "notebook_id": work})
                    elif name in entry.scores:
                        values = {"id": uuid4().hex, "work": work, "cell": cell}
                        flags = {
                            "doubtful": name in entry.doubtful,
                            "doubted_before": name in entry.doubted_before,
                            "rewritten": name in entry.rewritten,
                        }
                        db.execute(_RECORD_GRADE, values | flags | {"score": entry.scores[name]})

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
            grades = db.execute(
                f"""select student_id, late_submission_penalty, cell.name, auto_score, manual_score,
                    coalesce(extra_credit, 0.0), max_score, needs_manual_grade {_SUBMISSIONS}
                join grade on grade.notebook_id = work.id
                join base_cell as cell on cell.id = grade.cell_id
                join grade_cells on grade_cells.id = cell.id where notebook.name = ?""",
                (lab,),
            )
            for student, penalty, name, automatic, by_hand, extra, maximum, waiting in grades:
                marks[student].cells[name] = Mark(automatic, by_hand, extra, maximum, bool(waiting))
                marks[student].penalty = penalty or 0.0
            comments = db.execute(
                f"""select student_id, cell.name, manual_comment {_SUBMISSIONS}
                join comment on comment.notebook_id = work.id
                join base_cell as cell on cell.id = comment.cell_id
                where notebook.name = ? and manual_comment != ''""",
                (lab,),
            )
            for student, name, comment in comments:
                marks[student].comments[name] = comment
        return dict(marks)
