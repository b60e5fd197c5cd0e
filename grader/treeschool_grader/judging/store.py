"""results.db: the judge's result for every attempt, and the grades that were last shown.

Nothing here is a person's work. If the file is lost, `treeschool grade` makes it again.
"""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from treeschool_grader.course import Course
from treeschool_grader.errors import GraderError
from treeschool_grader.grades.inputs import Score, Verdict
from treeschool_grader.judge.results import Result

# A result can be large, so it stands apart from its verdict, which every command reads.
_SCHEMA = """
    create table if not exists verdict (lab, attempt, json, primary key (lab, attempt));
    create table if not exists result (lab, attempt, json, primary key (lab, attempt));
    create table if not exists shown (
        lab, student, grade, automatic, page, primary key (lab, student));
    create table if not exists steps_shown (id primary key, count);
    create table if not exists analysis (lab primary key, inputs, json)
"""
FINAL = "final"
BEING_WRITTEN = "being written"
NOT_IN_CLASS = "not in the class"


class Shown(NamedTuple):
    """A grade as the pages last showed it. `page` is a digest of all that its page is made from."""

    grade: str
    automatic: float | None = None
    page: str = ""


class ResultStore:
    """A course's results.db. Use it in a `with` block."""

    def __init__(self, course: Course) -> None:
        self._path = course.private / "results.db"
        self._db = sqlite3.connect(self._path)
        with self._transaction() as db:
            # Waiting for the disk would hold the workers up, and a kill needs no such care.
            db.execute("pragma synchronous = off")
            db.executescript(_SCHEMA)

    def __enter__(self) -> ResultStore:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._db:
                yield self._db
        except sqlite3.Error as error:
            advice = "If it is damaged, delete it, and run `treeschool grade` for each lab."
            raise GraderError(f"Cannot use {self._path}: {error}. {advice}") from error

    def add(self, lab: str, judged: Iterable[tuple[str, Verdict, Result]]) -> None:
        """Store the verdict and the result of each of these attempts."""
        with self._transaction() as db:
            for attempt, verdict, result in judged:
                db.execute("delete from analysis where lab = ?", (lab,))
                for table, text in (("verdict", json.dumps(verdict)), ("result", result.to_json())):
                    db.execute(f"replace into {table} values (?,?,?)", (lab, attempt, text))

    def verdicts(self) -> dict[str, dict[str, Verdict]]:
        """Return every verdict, by lab and then by attempt."""
        found: dict[str, dict[str, Verdict]] = defaultdict(dict)
        with self._transaction() as db:
            for lab, attempt, text in db.execute("select * from verdict"):
                unreadable, is_untouched, listed, *rest = json.loads(text)
                scores = {part: Score._make(score) for part, score in listed.items()}
                found[lab][attempt] = Verdict(unreadable, is_untouched, scores, *rest)
        return found

    def result_json(self, lab: str, attempt: str) -> str:
        with self._transaction() as db:
            statement = "select json from result where lab = ? and attempt = ?"
            return str(db.execute(statement, (lab, attempt)).fetchone()[0])

    def result(self, lab: str, attempt: str) -> Result:
        return Result.from_json(self.result_json(lab, attempt))

    def shown(self) -> dict[tuple[str, str], Shown]:
        """Return what was last shown, by lab and student. A final grade's lab is `FINAL`."""
        with self._transaction() as db:
            return {row[:2]: Shown(*row[2:]) for row in db.execute("select * from shown")}

    def begin_pages(self, lab: str, students: Iterable[str]) -> None:
        """Note that these students' pages are being written, until `set_shown` says otherwise."""
        with self._transaction() as db:
            statement = "update shown set page = ? where lab = ? and student = ?"
            db.executemany(statement, ((BEING_WRITTEN, lab, student) for student in students))

    def steps_shown(self) -> int | None:
        """Return how many steps the record had when a command last ran to its end."""
        with self._transaction() as db:
            return next(iter(db.execute("select count from steps_shown").fetchone() or ()), None)

    def set_shown(self, changes: dict[tuple[str, str], Shown | None], n_steps: int) -> None:
        with self._transaction() as db:
            db.execute("replace into steps_shown values (1, ?)", (n_steps,))
            for key, shown in changes.items():
                if shown:
                    db.execute("replace into shown values (?,?,?,?,?)", (*key, *shown))
                else:
                    db.execute("delete from shown where lab = ? and student = ?", key)

    def analysis(self, lab: str, inputs: str) -> str | None:
        """Return the stored analysis of a class's answers, if it was made from these inputs."""
        with self._transaction() as db:
            statement = "select json from analysis where lab = ? and inputs = ?"
            return next(iter(db.execute(statement, (lab, inputs)).fetchone() or ()), None)

    def set_analysis(self, lab: str, inputs: str, text: str) -> None:
        with self._transaction() as db:
            db.execute("replace into analysis values (?,?,?)", (lab, inputs, text))
