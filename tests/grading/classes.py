"""A class of distinct submissions, and all that grading it leaves behind."""

import sqlite3
from contextlib import closing, suppress

from support import FIRST, hand_in, sitting


def enrol(course, size):
    for number in range(size):
        content = sitting().of_student(number)
        hand_in(course.submitted(f"made-up-{number:03}", FIRST), {f"{FIRST}.ipynb": content})
    # The same hidden cases in every such course.
    (course.private / "secret").write_text("fixed")
    return course


def n_results(course):
    """How many attempts have been judged, even while the grader runs."""
    with suppress(sqlite3.OperationalError):
        address = f"{(course.private / 'results.db').as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as db:
            return db.execute("select count(*) from verdict").fetchone()[0]
    return 0


def left_behind(course):
    """The gradebook's points by student and cell, and every page and result."""
    with closing(sqlite3.connect(course.gradebook)) as db:
        assert db.execute("pragma integrity_check").fetchone() == ("ok",)
        marks = {}
        for student, cell, *points in db.execute(
            """select student_id, name, auto_score, manual_score, needs_manual_grade from grade
            join base_cell on base_cell.id = cell_id
            join submitted_notebook as work on work.id = grade.notebook_id
            join submitted_assignment as own on own.id = work.assignment_id"""
        ):
            marks.setdefault(student, {})[cell] = points
    folders = [course.root / name for name in ("autograded", "feedback", "reports")]
    paths = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return marks, {path.relative_to(course.root): path.read_bytes() for path in paths}
