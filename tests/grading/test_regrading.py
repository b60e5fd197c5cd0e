"""Grading again: what is skipped, what is said, and what is never lost."""

import json
import shutil
import sqlite3

import pytest

from grading.classes import left_behind
from support import (
    FIRST,
    fresh_course,
    grade,
    grades_of,
    hand_in,
    mark_by_hand,
    part_of,
    points_of,
    reasons,
    sitting,
    treeschool,
)
from treeschool_grader.commands import grade as run
from treeschool_grader.course import Course

NATS = {"compute_entropy": sitting().slip("compute_entropy", "natural logarithm")}


def submit(course, **notebooks):
    for student, content in notebooks.items():
        hand_in(course.submitted(student, FIRST), {f"{FIRST}.ipynb": content})


def edit_solution(course, change):
    notebook = json.loads(course.solution(FIRST).read_bytes())
    change(notebook, {cell["id"]: cell for cell in notebook["cells"]})
    course.solution(FIRST).write_text(json.dumps(notebook))


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    course = fresh_course(tmp_path_factory.mktemp("graded"))
    submit(course, ada=sitting().notebook(written="B."), bo=sitting().notebook(NATS))
    assert run.grade(course, FIRST).n_judged == 2
    return course


@pytest.fixture
def course(graded_once, tmp_path_factory):
    return Course(shutil.copytree(graded_once.root, tmp_path_factory.mktemp("copy") / "course"))


def test_only_what_has_changed_is_judged_again(course):
    assert run.grade(course, FIRST).n_judged == 0
    submit(course, bo=sitting().notebook())
    again = run.grade(course, FIRST)
    assert again.n_judged == 1 and "(7.5 of 12 so far) to waiting (10 of 12" in again.table()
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
    assert "tests of 01_entropy have changed" in again.outcome.warnings[0]
    assert again.as_json()["changed"][0] == {"student": "ada", "before": 10, "after": 11.5}
    ada, bo = grades_of(course).values()
    assert (ada.points, part_of(ada).comment) == (13, "Give both gains.")
    assert (bo.provisional, part_of(bo, "compute_entropy").comment) == (11, "Only the base.")
    assert "Only the base." in course.feedback("bo", FIRST).read_text(encoding="utf-8")


def test_changed_tests_regrade_everyone_though_only_one_is_named(course, tmp_path):
    (course.private / "secret").write_text("another")
    hand_in(tmp_path, {"cy.ipynb": sitting().notebook()})
    assert run.grade(course, FIRST, [tmp_path / "cy.ipynb"]).n_judged == 3


def test_a_mark_on_a_rewritten_answer_is_kept_and_flagged_until_resolved(course):
    mark_by_hand(course, "ada", FIRST, "written", 1.5)
    submit(course, ada=sitting().notebook(NATS, written="B."))
    assert run.grade(course, FIRST).rows[0].grade.points == 9
    submit(course, ada=sitting().notebook(written="No, A."))
    for _ in range(2):
        assert "has been rewritten" in run.grade(course, FIRST).rows[0].notes[-1]
    assert part_of(grades_of(course)["ada"]).by_hand == 1.5
    mark_by_hand(course, "ada", FIRST, "written", 1.5)
    assert run.grade(course, FIRST, force=True).rows[0].grade.points == 11.5


def test_a_blank_written_answer_needs_no_marking_until_it_is_written(course):
    submit(course, ada=sitting().notebook(written=""))
    assert reasons(run.grade(course, FIRST).rows[0].grade) == []
    submit(course, ada=sitting().notebook(written="B."))
    assert reasons(run.grade(course, FIRST).rows[0].grade) == ["UNMARKED written"]


def test_another_version_of_the_lab_is_graded_and_its_losses_flagged(course):
    old = json.loads(sitting().notebook(NATS))
    old["metadata"]["treeschool"]["version"] = 99
    submit(course, bo=json.dumps(old).encode())
    bo = run.grade(course, FIRST).rows[1]
    assert bo.grade.automatic == 7.5 and "version 99" in bo.notes[0]
    assert reasons(bo.grade) == ["NEEDS_PERSON compute_entropy", "UNMARKED written"]


def test_another_labs_download_displaces_nothing(course, tmp_path):
    hand_in(tmp_path, {"ada.ipynb": sitting("02_growing_trees").notebook()})
    (ada,) = run.grade(course, FIRST, [tmp_path / "ada.ipynb"]).rows
    assert ada.grade.automatic == 10 and "passed over" in ada.notes[-1]


def test_a_mark_waits_when_its_points_are_lowered(course, tmp_path):
    mark_by_hand(course, "ada", FIRST, "written", 1.5)
    edit_solution(
        course, lambda _, cells: cells["written"]["metadata"]["nbgrader"].update(points=1)
    )
    exporting = ("export", 1, "--to", "csv", "--out", tmp_path / "grades.csv")
    assert "changed since grading" in treeschool(course, *exporting).stderr
    assert "its points have changed" in run.grade(course, FIRST).rows[0].notes[0]
    assert "a mark does not fit what its answer is worth" in treeschool(course, *exporting).stderr
    assert grades_of(course)["ada"].provisional == 11


def test_a_course_of_another_version_is_reported(course):
    edit_solution(course, lambda notebook, _: notebook["metadata"]["treeschool"].update(version=0))
    again = run.grade(course, FIRST)
    assert "has version 0" in again.outcome.warnings[0] and again.rows[0].grade.automatic == 10


def test_a_mark_leaves_and_returns_with_its_question(course):
    mark_by_hand(course, "ada", FIRST, "written", 1.5)
    whole = course.solution(FIRST).read_bytes()
    edit_solution(course, lambda notebook, cells: notebook["cells"].remove(cells["written"]))
    assert str(run.grade(course, FIRST).rows[0].grade) == "10 of 10"
    course.solution(FIRST).write_bytes(whole)
    assert str(run.grade(course, FIRST).rows[0].grade) == "11.5 of 12"


def test_a_lost_gradebook_is_named_and_made_again_with_its_marks(course):
    mark_by_hand(course, "ada", FIRST, "written", 1.5, "Give both gains.")
    run.grade(course, FIRST)
    before = left_behind(course)
    course.gradebook.unlink()
    course.result("bo", FIRST).write_text("{")
    assert "gradebook.db is missing" in run.grade(course, FIRST).outcome.warnings[0]
    assert left_behind(course) == before


def test_lost_results_are_judged_again(course):
    mark_by_hand(course, "ada", FIRST, "written", 1.5)
    run.grade(course, FIRST)
    before = left_behind(course)
    (course.private / "results.db").unlink()
    assert grades_of(course)["ada"].status == "not graded"
    assert run.grade(course, FIRST).n_judged == 2 and left_behind(course) == before


def test_naming_one_notebook_grades_it_alone_and_reports_on_all(course, tmp_path):
    hand_in(tmp_path, {"cy.ipynb": sitting().notebook()})
    assert points_of(grade(course, "01", tmp_path / "cy.ipynb")) == {"cy": 10}
    assert "3 graded" in course.report(FIRST).read_text(encoding="utf-8")


def test_a_damaged_gradebook_is_named_and_left_alone(course):
    course.gradebook.write_bytes(b"not a database" * 100)
    assert "gradebook.db" in treeschool(course, "grade", 1, status=1).stderr
    with pytest.raises(sqlite3.DatabaseError):
        sqlite3.connect(course.gradebook).execute("select * from grade")
