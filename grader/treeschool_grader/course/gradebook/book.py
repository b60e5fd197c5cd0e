"""Showing grades to formgrader, and finding what a person has changed there since.

A table of our own, `treeschool_shown`, says for each submission which attempt formgrader shows,
and which marks and comments were there when we last looked. Any difference is a person's edit.
"""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from treeschool_grader.course.folder import Course
from treeschool_grader.course.gradebook.cells import register_cells
from treeschool_grader.course.gradebook.rows import put, stored_time
from treeschool_grader.errors import GraderError

COURSE_ID = "treeschool"
_NEW_ID = "lower(hex(randomblob(16)))"
_SHOWN = """create table if not exists treeschool_shown (
    work_id varchar(32) not null primary key, attempt text, by_hand text not null)"""
_SUBMISSIONS = """
    from submitted_notebook as work
    join submitted_assignment as submission on submission.id = work.assignment_id
    join notebook on notebook.id = work.notebook_id
"""

# What a person can change in one submission: for each graded cell, [points, extra credit, the
# flag for a person], and for each answer's cell, the comment. Cells with nothing are left out.
ByHand = dict[str, dict[str, Any]]


class CellRow(NamedTuple):
    """What formgrader shows of one graded cell, and of the comment on its answer."""

    cell: str
    automatic: float | None
    points: float | None
    extra: float | None
    is_flagged: bool
    answer_cell: str | None
    comment: str
    remark: str


class Submission(NamedTuple):
    """What formgrader shows of one attempt. `student` is the id that it came in by."""

    student: str
    name: str
    attempt: str
    time: datetime | None
    penalty: float
    cells: Sequence[CellRow]


class Edit(NamedTuple):
    """A submission that a person has changed. `attempt` is None if we never showed it."""

    work_id: str
    lab: str
    student: str
    attempt: str | None
    before: ByHand
    after: ByHand


class Gradebook:
    """A course's gradebook, which is made if it is missing. Use it in a `with` block."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._db = sqlite3.connect(course.gradebook, timeout=60, isolation_level=None)
        with self._transaction() as db:
            if not db.execute("select 1 from sqlite_master").fetchone():
                schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
                for statement in schema.split(";"):
                    db.execute(statement)
            db.execute(_SHOWN)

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

    def query(self, statement: str, *values: object) -> list[Any]:
        with self._transaction() as db:
            return db.execute(statement, values).fetchall()

    def register(self, lab: str) -> None:
        """Make the gradebook's cells for a lab those of its solution."""
        with self._transaction():
            self._register(lab)

    def _register(self, lab: str) -> tuple[str, str]:
        db, paths = self._db, (self._course.solution(lab), self._course.notebook(lab))
        db.execute("insert or ignore into course values (?)", (COURSE_ID,))
        assignment = put(db, "assignment", {"name": lab}, course_id=COURSE_ID)
        notebook = put(db, "notebook", {"name": lab, "assignment_id": assignment})
        register_cells(db, notebook, *(json.loads(path.read_bytes()) for path in paths))
        return assignment, notebook

    def edits(self, since_start: bool = False) -> list[Edit]:
        """Return the submissions that were changed since we last looked, or since they began."""
        with self._transaction():
            return self._edits(since_start=since_start)

    def _edits(self, lab: str | None = None, since_start: bool = False) -> list[Edit]:
        now, edits = self._by_hand(lab), []
        for work, name, student, attempt, shown in self._db.execute(
            f"""select work.id, name, student_id, attempt, by_hand {_SUBMISSIONS}
            left join treeschool_shown on work_id = work.id where ?1 is null or name = ?1""",
            (lab,),
        ):
            before = json.loads(shown) if shown and not since_start else {}
            if before != now.get(work, {}):
                edits.append(Edit(work, name, student, attempt, before, now.get(work, {})))
        return edits

    def _by_hand(self, lab: str | None) -> dict[str, ByHand]:
        """Read what a person can change, by submission, for one lab or for all."""
        found: dict[str, ByHand] = defaultdict(dict)
        cells = """join base_cell as cell on cell.id = cell_id
            where (?1 is null or cell_id in (select base_cell.id from base_cell
                join notebook on notebook.id = base_cell.notebook_id where notebook.name = ?1))"""
        for work, cell, points, extra, flag in self._db.execute(
            f"""select grade.notebook_id, cell.name, manual_score, extra_credit, needs_manual_grade
            from grade {cells}
            and (manual_score is not null or extra_credit != 0 or needs_manual_grade)""",
            (lab,),
        ):
            found[work].setdefault("grades", {})[cell] = [points, extra or 0, bool(flag)]
        for work, cell, comment in self._db.execute(
            f"""select comment.notebook_id, cell.name, manual_comment
            from comment {cells} and manual_comment != ''""",
            (lab,),
        ):
            found[work].setdefault("comments", {})[cell] = comment
        return found

    def worth(self, lab: str) -> dict[str, float]:
        """Return what formgrader says that each graded cell is worth."""
        statement = """select cell.name, max_score from grade_cells
            join base_cell as cell on cell.id = grade_cells.id
            join notebook on notebook.id = cell.notebook_id where notebook.name = ?"""
        return dict(self.query(statement, lab))

    def acknowledge(self, edits: Iterable[Edit]) -> None:
        """Note that these edits are in the record."""
        with self._transaction() as db:
            rows = [(edit.work_id, edit.attempt, json.dumps(edit.after)) for edit in edits]
            db.executemany("replace into treeschool_shown values (?,?,?)", rows)

    def show(
        self,
        lab: str,
        due: datetime | None,
        submissions: Iterable[Submission],
        senders: Collection[str],
    ) -> None:
        """Write these submissions, and delete those that we wrote for any id but the `senders`.

        One that a person has edited in the meantime is left for the next command to take in.
        """
        with self._transaction() as db:
            assignment, notebook = self._register(lab)
            dated = "update assignment set duedate = coalesce(?, duedate) where id = ?"
            db.execute(dated, (stored_time(due), assignment))
            edited = {edit.student for edit in self._edits(lab)}
            listed = "select name, type, id from base_cell where notebook_id = ?"
            cells = {(name, kind): id for name, kind, id in db.execute(listed, (notebook,))}
            written = {
                self._write(assignment, notebook, cells, each): each.attempt
                for each in submissions
                if each.student not in edited
            }
            now = self._by_hand(lab)
            rows = [(work, at, json.dumps(now.get(work, {}))) for work, at in written.items()]
            db.executemany("replace into treeschool_shown values (?,?,?)", rows)
            for work, submission, student in db.execute(
                f"""select work.id, submission.id, student_id {_SUBMISSIONS}
                join treeschool_shown on work_id = work.id where notebook.id = ?""",
                (notebook,),
            ).fetchall():
                if student not in senders and student not in edited:
                    self._delete(work, submission)

    def _write(
        self, assignment: str, notebook: str, cells: dict[tuple[str, str], str], each: Submission
    ) -> str:
        db = self._db
        db.execute("insert or ignore into student (id) values (?)", (each.student,))
        if each.name != each.student:
            # A name is not split, since its order is not known. One typed into nbgrader stays.
            db.execute(
                "update student set first_name = '', last_name = ? "
                "where id = ? and first_name is null and last_name is null",
                (each.name, each.student),
            )
        key = {"assignment_id": assignment, "student_id": each.student}
        submission = put(db, "submitted_assignment", key, timestamp=stored_time(each.time))
        key = {"notebook_id": notebook, "assignment_id": submission}
        work = put(db, "submitted_notebook", key, late_submission_penalty=each.penalty or None)
        rows = {row.cell: row[1:5] for row in each.cells}
        # A cell that the lab no longer has shows nothing. Its marks stay in the record.
        db.executemany(
            f"""insert into grade (id, notebook_id, cell_id, auto_score, manual_score, extra_credit,
                needs_manual_grade) values ({_NEW_ID}, ?1, ?2, ?3, ?4, ?5, ?6)
            on conflict (cell_id, notebook_id) do update
            set auto_score = ?3, manual_score = ?4, extra_credit = ?5, needs_manual_grade = ?6""",
            [
                (work, cell, *rows.get(name, (0, None, None, False)))
                for (name, kind), cell in cells.items()
                if kind == "GradeCell"
            ],
        )
        db.executemany(
            f"""insert into comment (id, notebook_id, cell_id, manual_comment, auto_comment)
            values ({_NEW_ID}, ?1, ?2, ?3, ?4) on conflict (cell_id, notebook_id) do update
            set manual_comment = ?3, auto_comment = ?4""",
            [
                (work, cell, row.comment or None, row.remark or None)
                for row in each.cells
                if (cell := cells.get((row.answer_cell or "", "SolutionCell")))
            ],
        )
        return work

    def _delete(self, work: str, submission: str) -> None:
        for table in ("grade", "comment"):
            self._db.execute(f"delete from {table} where notebook_id = ?", (work,))
        self._db.execute("delete from treeschool_shown where work_id = ?", (work,))
        self._db.execute("delete from submitted_notebook where id = ?", (work,))
        self._db.execute("delete from submitted_assignment where id = ?", (submission,))
