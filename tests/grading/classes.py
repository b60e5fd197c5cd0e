"""A class of distinct submissions, and all that grading it leaves behind."""

import sqlite3
from contextlib import closing

from support import FIRST, hand_in, sitting
from treeschool_grader.course.gradebook import Gradebook


def enrol(course, size):
    for number in range(size):
        content = sitting().of_student(number)
        hand_in(course.submitted(f"made-up-{number:03}", FIRST), {f"{FIRST}.ipynb": content})
    # The same hidden cases in every such course.
    (course.private / "secret").write_text("fixed")
    return course


def n_results(course):
    return len(list(course.root.glob("autograded/*/*/result.json")))


def left_behind(course):
    with closing(sqlite3.connect(course.gradebook)) as db:
        assert db.execute("pragma integrity_check").fetchone() == ("ok",)
    with Gradebook(course) as book:
        marks = book.marks(FIRST)
    folders = [course.root / name for name in ("autograded", "feedback", "reports")]
    paths = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return marks, {path.relative_to(course.root): path.read_bytes() for path in paths}
