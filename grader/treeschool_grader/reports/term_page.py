"""The term's page: students by labs."""

from __future__ import annotations

from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.course.settings import load_settings
from treeschool_grader.export.grades import grades_of
from treeschool_grader.files import write_whole
from treeschool_grader.grading.term import TermRow, term_rows
from treeschool_grader.intake.people import People
from treeschool_grader.reports.templates import render


def write_term_page(course: Course) -> tuple[Path, list[TermRow], list[str]]:
    """Write the page. Return its path, its rows, and the warnings that an export would give."""
    settings = load_settings(course)
    with course.lock(), Gradebook(course) as book:
        grades = [grades_of(course, lab, settings, book) for lab in course.labs()]
        people = People(course)
    labs = {each.lab: each.standings for each in grades if each.standings}
    students = {student for lab in labs for student in (*labs[lab], *people.roster(lab))}
    rows = term_rows(settings, labs, sorted(students))
    path = course.root / "reports" / "term.html"
    page = render("term.html", rows=rows, labs=labs, names=people.names, final=settings.final)
    write_whole(path, page)
    return path, rows, [warning for each in grades if each.standings for warning in each.warnings]
