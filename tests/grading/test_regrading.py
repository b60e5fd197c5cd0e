"""Grading again: what is skipped, what is said, and what is never lost."""

import json
import sqlite3

import pytest

from support import FIRST, grade, hand_in, mark_by_hand, points_of, sitting, treeschool
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.errors import UsageError
from treeschool_grader.grading import run
from treeschool_grader.judge.results import Result
from treeschool_grader.reports.table import table

NATS = {"compute_entropy": sitting().slip("compute_entropy", "natural logarithm")}


def submit(course, **notebooks):
    for student, content in notebooks.items():
        hand_in(course.submitted(student, FIRST), {f"{FIRST}.ipynb": content})


def marks(course):
    with Gradebook(course) as book:
        return book.marks(FIRST)


def edit_solution(course, change):
    notebook = json.loads(course.solution(FIRST).read_bytes())
    change(notebook, {cell["id"]: cell for cell in notebook["cells"]})
    course.solution(FIRST).write_text(json.dumps(notebook))


@pytest.fixture
def course(new_course):
    submit(new_course, ada=sitting().notebook(written="B."), bo=sitting().notebook(NATS))
    assert run.grade(new_course, FIRST).n_judged == 2
    return new_course


def test_only_what_has_changed_is_judged_again(course):
    assert run.grade(course, FIRST).n_judged == 0
    submit(course, bo=sitting().notebook())
    again = run.grade(course, FIRST)
    assert again.n_judged == 1 and "Points changed: bo, from 7.5 to 10" in table(again)
    assert run.grade(course, FIRST, force=True).n_judged == 2
    (course.root / "course.toml").write_text("format = 1\n[limits]\ntime_factor = 2")
    assert run.grade(course, FIRST).n_judged == 2


def test_changed_tests_are_announced_and_keep_marks_given_by_hand(course):
    mark_by_hand(course, "ada", FIRST, "written", 1.5, "Give both gains.")
    mark_by_hand(course, "bo", FIRST, "hidden_compute_entropy", 2.0, "Only the base.")
    edit_solution(
        course,
        lambda _, cells: cells["hidden_split_dataset"]["metadata"]["nbgrader"].update(points=4),
    )
    again = run.grade(course, FIRST)
    assert "tests of 01_entropy have changed" in again.warnings[0]
    assert again.as_json()["changed"][0] == {"student": "ada", "before": 10, "after": 11.5}
    ada, bo = marks(course)["ada"], marks(course)["bo"]
    assert (ada.total, ada.comments, ada.outdated) == (13, {"written": "Give both gains."}, [])
    assert (bo.total, bo.comments) == (11, {"answer_compute_entropy": "Only the base."})
    assert "Only the base." in course.feedback("bo", FIRST).read_text(encoding="utf-8")


def test_changed_tests_regrade_everyone_though_only_one_is_named(course, tmp_path):
    (course.private / "secret").write_text("another")
    hand_in(tmp_path, {"cy.ipynb": sitting().notebook()})
    assert run.grade(course, FIRST, [tmp_path / "cy.ipynb"]).n_judged == 3


def test_a_mark_on_a_rewritten_answer_is_kept_and_flagged_until_resolved(course):
    mark_by_hand(course, "ada", FIRST, "written", 1.5)
    submit(course, ada=sitting().notebook(NATS, written="B."))
    assert run.grade(course, FIRST).graded[0].notes == []
    submit(course, ada=sitting().notebook(written="No, A."))
    for _ in range(2):
        assert "has been rewritten" in run.grade(course, FIRST).graded[0].notes[0]
    assert marks(course)["ada"].cells["written"].by_hand == 1.5
    mark_by_hand(course, "ada", FIRST, "written", 1.5)
    assert run.grade(course, FIRST, force=True).graded[0].notes == []


def test_a_blank_written_answer_needs_no_marking_until_it_is_written(course):
    submit(course, ada=sitting().notebook(written=""))
    assert run.grade(course, FIRST).graded[0].marks.unmarked == []
    submit(course, ada=sitting().notebook(written="B."))
    assert run.grade(course, FIRST).graded[0].marks.unmarked == ["written"]


def test_another_version_of_the_lab_is_graded_and_its_losses_flagged(course):
    old = json.loads(sitting().notebook(NATS))
    old["metadata"]["treeschool"]["version"] = 99
    submit(course, bo=json.dumps(old).encode())
    bo = run.grade(course, FIRST).graded[1]
    assert bo.result.points == 7.5 and "version 99" in bo.notes[0]
    assert sorted(bo.marks.unmarked) == ["hidden_compute_entropy", "written"]


def test_another_labs_download_displaces_nothing(course, tmp_path):
    hand_in(tmp_path, {"ada.ipynb": sitting("02_growing_trees").notebook()})
    (ada,) = run.grade(course, FIRST, [tmp_path / "ada.ipynb"]).graded
    assert ada.result.points == 10 and "passed over" in ada.notes[-1]


def test_lowered_points_are_warned_of_in_the_export(course, tmp_path):
    mark_by_hand(course, "ada", FIRST, "written", 1.5)
    edit_solution(
        course, lambda _, cells: cells["written"]["metadata"]["nbgrader"].update(points=1)
    )
    exporting = ("export", 1, "--to", "csv", "--out", tmp_path / "grades.csv")
    assert "changed since grading" in treeschool(course, *exporting).stderr
    assert "more than it is worth" in run.grade(course, FIRST).graded[0].notes[0]
    assert "more than its answer is worth" in treeschool(course, *exporting).stderr


def test_a_course_of_another_version_is_reported(course):
    edit_solution(course, lambda notebook, _: notebook["metadata"]["treeschool"].update(version=0))
    again = run.grade(course, FIRST)
    assert "has version 0" in again.warnings[0] and again.graded[0].result.points == 10


def test_a_cell_that_leaves_the_lab_keeps_its_mark(course):
    mark_by_hand(course, "ada", FIRST, "written", 1.5)
    edit_solution(course, lambda notebook, cells: notebook["cells"].remove(cells["written"]))
    ada = run.grade(course, FIRST).graded[0].marks
    assert (ada.total, ada.maximum) == (11.5, 10)


def test_a_lost_gradebook_or_result_is_made_again(course):
    before = marks(course)
    course.gradebook.unlink()
    course.result("bo", FIRST).write_text("{")
    assert run.grade(course, FIRST).n_judged == 1
    assert marks(course) == before


def test_a_newer_result_format_is_not_overwritten(course):
    course.result("bo", FIRST).write_text('{"format": 99}')
    with pytest.raises(UsageError, match="newer Treeschool"):
        Result.read(course.result("bo", FIRST))


def test_naming_one_notebook_grades_it_alone_and_reports_on_all(course, tmp_path):
    hand_in(tmp_path, {"cy.ipynb": sitting().notebook()})
    assert points_of(grade(course, "01", tmp_path / "cy.ipynb")) == {"cy": 10}
    assert "3 graded" in course.report(FIRST).read_text(encoding="utf-8")


def test_a_damaged_gradebook_is_named_and_left_alone(course):
    course.gradebook.write_bytes(b"not a database" * 100)
    assert "gradebook.db" in treeschool(course, "grade", 1, status=1).stderr
    with pytest.raises(sqlite3.DatabaseError):
        sqlite3.connect(course.gradebook).execute("select * from grade")
