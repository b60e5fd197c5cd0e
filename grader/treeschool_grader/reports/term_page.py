"""The term's page: students by labs."""

from __future__ import annotations

from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.course.settings import load_settings
from treeschool_grader.export.grades import grades_of
from treeschool_grader.export.term_grades import term_of
from treeschool_grader.files import write_whole
from treeschool_grader.grading.term import TermRow
from treeschool_grader.intake.dates import Dates
from treeschool_grader.intake.people import People
from treeschool_grader.reports.templates import render


def write_term_page(course: Course) -> tuple[Path, list[TermRow], list[str]]:
    """Write the page. Return its path, its rows, and the warnings that an export would give."""
    settings = load_settings(course)
    with course.lock(), Gradebook(course) as book:
        people, dates = People(course), Dates(course)
        grades = [grades_of(course, lab, settings, book, people, dates) for lab in course.labs()]
    grades = [each for each in grades if each.standings]
    rows, labs = term_of(settings, grades, people), {each.lab: each.standings for each in grades}
    path = course.root / "reports" / "term.html"
    page = render("term.html", rows=rows, labs=labs, names=people.names, final=settings.final)
    write_whole(path, page)
    return path, rows, [warning for each in grades for warning in each.warnings]
