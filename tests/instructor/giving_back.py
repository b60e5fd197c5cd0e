"""Made-up marks, and what an export makes of them."""

import csv
import io
import sqlite3
import zipfile
from contextlib import closing

from instructor.handing_in import LAB, work, write
from treeschool_grader.course.gradebook import Entry, Gradebook
from treeschool_grader.export import export
from treeschool_grader.files import digest
from treeschool_grader.judge.results import Result


def graded(course, student, points, written=0.0, lab=LAB, rewritten=(), suffix=".ipynb"):
    """Leave what grading leaves. With no points, the submission is unreadable."""
    path = course.submitted(student, lab) / f"{lab}{suffix}"
    if not path.exists():
        write(path, work(student, lab))
    scores = {"hidden": points, "written": None if points is None else written}
    with Gradebook(course) as book:
        book.register(lab)
        book.record(lab, [Entry(student, student, None, scores, rewritten=rewritten)])
    stamp = {"submission": digest(path.read_bytes())}
    result = Result("unreadable" if points is None else "graded", 10, graded=stamp)
    write(course.result(student, lab), result.to_json())


def mark_every_written_answer(course, points):
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        db.execute(
            "update grade set manual_score = ?, needs_manual_grade = 0 "
            "where cell_id in (select id from base_cell where name = 'written')",
            (points,),
        )


def exported(course, to="csv", sheet=None, labs=(LAB,)):
    """The text that is written, and the warnings as one text."""
    out = course.root.parent / "out.csv"
    out.unlink(missing_ok=True)
    path = sheet and write(course.root.parent / "sheet.csv", sheet)
    warnings = export(course, labs, to, path, out)
    return out.read_bytes().decode(), "\n".join(warnings)


def table(course, labs=(LAB,)):
    text, warnings = exported(course, labs=labs)
    return {row["student"]: row for row in csv.DictReader(io.StringIO(text))}, warnings


def column(text, index, delimiter=","):
    return [row[index] for row in csv.reader(io.StringIO(text), delimiter=delimiter)]


def comment_on(course, student, text):
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        db.execute(
            "update comment set manual_comment = ? where notebook_id in (select work.id from "
            "submitted_notebook as work join submitted_assignment as own "
            "on own.id = work.assignment_id where student_id = ?) "
            "and cell_id in (select id from base_cell where name = 'written')",
            (text, student),
        )


def feedback_of(course, to, sheet):
    """The files in the zip of feedback, and the warnings as one text."""
    folder = course.root.parent
    path = write(folder / "sheet.csv", sheet)
    warnings = export(course, [LAB], to, path, folder / "out.csv", folder / "feedback.zip")
    with zipfile.ZipFile(folder / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}, "\n".join(warnings)
