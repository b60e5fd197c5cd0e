"""A troubled term that commit 237023b stored gives the same grades, however it is migrated."""

import csv
import os
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from support import FIRST, grades_of, part_of, reasons
from treeschool_grader.commands.adjust import undo, waive
from treeschool_grader.commands.export import export
from treeschool_grader.commands.grade import grade
from treeschool_grader.commands.membership import part, remove
from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError

pytestmark = pytest.mark.xdist_group("released term")
# Rewritten, unmarked, and late with no time. The release gave each of them a number.
WAITING = {"1008", "1009", "1011"}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("released_term.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
    return folder


@pytest.fixture
def course(released, tmp_path):
    return Course(shutil.copytree(released / "course", tmp_path / "course"))


def rows_of(path):
    with open(path, encoding="utf-8", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def exported(course, provisional=True):
    out = course.root.with_suffix(".csv")
    export(course, ["all"], "csv", None, out, provisional=provisional)
    return rows_of(out)


@pytest.fixture(scope="module")
def expected(released):
    rows = rows_of(released / "grades.csv")
    for student in WAITING:
        rows[student][f"{FIRST} status"] = "provisional"
    return rows


def test_the_grades_are_the_same_before_and_after_grading_again(course, expected):
    assert (expected["1002"][FIRST], expected["1001"]["05_pruning maximum"]) == ("7.8", "22")
    assert exported(course) == expected
    for lab in course.labs():
        assert grade(course, lab).outcome.moves == []
    assert exported(course) == expected
    page = course.feedback("1001", FIRST).read_text(encoding="utf-8")
    assert "Give both gains." in page and "+0.5</strong> Gives one gain." in page


def test_only_the_unsettled_grades_are_held_back(course, expected):
    rows = exported(course, provisional=False)
    assert {student for student in rows if rows[student] != expected[student]} == WAITING
    assert {(rows[s][FIRST], rows[s][f"{FIRST} status"], rows[s]["final"]) for s in WAITING} == {
        ("", "waiting", "")
    }
    assert [reasons(grades_of(course)[student]) for student in sorted(WAITING)] == [
        ["REWRITTEN written"],
        ["UNMARKED written"],
        ["LATENESS"],
    ]


def test_a_join_a_removal_and_a_waiver_can_still_be_taken_back(course):
    with pytest.raises(UsageError, match="no command to take back"):
        undo(course)
    part(course, "1006", "fay-by-email")
    remove(course, ["1007"], undo=True)
    waive(course, FIRST, "split_dataset", undo=True)
    grades = grades_of(course)
    assert [grades[s].points for s in ("1006", "fay-by-email", "1007", "1005")] == [
        None,
        8.5,
        12,
        9.5,
    ]


def test_a_kill_at_any_moment_of_the_migration_changes_no_grade(course, expected, monkeypatch):
    """A copy made just before a file takes its place, or a database is opened, is what is left."""
    copies = []

    def copying(function):
        def copied(*arguments, **options):
            # The markers in submitted/ are many and alike.
            if len(copies) < 9 or ".intake" not in str(arguments[0]):
                copies.append(shutil.copytree(course.root, course.root.with_name(str(len(copies)))))
            return function(*arguments, **options)

        return copied

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", copying(os.replace))
        patch.setattr(sqlite3, "connect", copying(sqlite3.connect))
        grades_of(course)
    has_record = [Course(copy).record.exists() for copy in copies]
    assert has_record.count(False) >= 4 and has_record.count(True) >= 3
    for copy in copies:
        assert exported(Course(copy)) == expected


def test_the_migration_changes_none_of_the_old_stores(released, course):
    grades_of(course)
    old = released / "course"
    for path in [*old.glob(".treeschool/*.json"), *old.glob("originals/*/*/attempts.json")]:
        assert (course.root / path.relative_to(old)).read_bytes() == path.read_bytes()


def test_marks_outlast_files_that_were_deleted_or_replaced_by_hand(course, expected):
    for folder in (course.submitted("1002", FIRST), course.originals("1002", FIRST)):
        shutil.rmtree(folder)
    notebook = course.submitted("1001", FIRST) / f"{FIRST}.ipynb"
    notebook.write_bytes(notebook.read_bytes() + b"\n")
    assert grades_of(course)["1001"].status == "not graded"
    grade(course, FIRST)
    assert exported(course) == expected


def test_a_mark_that_was_flagged_for_other_points_still_waits(course):
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        db.execute("update grade set needs_manual_grade = 1 where manual_score = 0.5")
        db.execute(
            "update comment set auto_comment = 'It was marked out of 1.0 points.' "
            "where notebook_id in (select notebook_id from grade where manual_score = 0.5)"
        )
    bo = grades_of(course)["1002"]
    assert reasons(bo) == ["REWEIGHTED written"] and part_of(bo).mark.out_of == 1


def test_a_missing_gradebook_stops_the_migration(course):
    course.gradebook.unlink()
    with pytest.raises(UsageError, match="gradebook.db is missing, and it holds the marks"):
        grade(course, FIRST)
    assert not course.record.exists() and not course.gradebook.exists()
