"""Made-up marks, and what an export makes of them."""

import csv
import io
import sqlite3
import zipfile
from contextlib import closing

from instructor.handing_in import EXERCISES, LAB, take, write
from term.stand_in import notebook
from treeschool_grader.commands.export import export


def graded(course, student, points, written="", lab=LAB):
    """Put work of these points, out of 8, in submitted/, and grade it. None is unreadable."""
    content = (
        b"%PDF" if points is None else notebook({EXERCISES[lab]: points / 8}, {"written": written})
    )
    write(course.submitted(student, lab) / f"{lab}.ipynb", content)
    take(course, lab=lab)


def mark_every_written_answer(course, points):
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        db.execute(
            "update grade set manual_score = ?, needs_manual_grade = 0 "
            "where cell_id in (select id from base_cell where name = 'written')",
            (points,),
        )
    take(course)


def exported(course, to="csv", sheet=None, labs=(LAB,), **options):
    """The text that is written, and the warnings and notes as one text."""
    out = course.root.parent / "out.csv"
    out.unlink(missing_ok=True)
    path = sheet and write(course.root.parent / "sheet.csv", sheet)
    outcome = export(course, labs, to, path, out, **options)
    return out.read_bytes().decode(), said(outcome)


def said(outcome):
    notes = [line for line in outcome.lines if not line.startswith("Wrote ")]
    return "\n".join([*outcome.warnings, *notes])


def table(course, labs=(LAB,), **options):
    text, warnings = exported(course, labs=labs, **options)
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
    outcome = export(course, [LAB], to, path, folder / "out.csv", folder / "feedback.zip")
    with zipfile.ZipFile(folder / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}, said(outcome)
