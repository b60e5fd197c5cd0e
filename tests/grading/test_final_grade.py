"""The term's final grade, and its settings."""

import pytest

from instructor import handing_in
from instructor.giving_back import exported, graded
from support import FIRST, hand_in, sitting, treeschool
from treeschool_grader.course.gradebook import Mark, Marks
from treeschool_grader.course.settings import load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.grading import run
from treeschool_grader.grading.standing import Standing
from treeschool_grader.grading.term import term_rows


def settings_of(course, text):
    (course.root / "course.toml").write_text(f"format = 1\n{text}")
    return load_settings(course)


def standing(points):
    """Of ten points. None is work that has not been graded."""
    return Standing("ada", marks=Marks({"hidden_f": Mark(points, None, 0, 10, False)}))


@pytest.mark.parametrize(
    ("text", "points", "final", "behind"),
    [
        ("", [10, 5, 9], 80, False),
        ("[final]\ndrop_lowest = 1", [10, 5, 9], 95, False),
        ("[final]\ndrop_lowest = 7", [10, 5, 9], 100, False),
        ("[final]\nweights = {1 = 1, 2 = 3}", [10, 5, 0], 62.5, False),
        ("[final]\ndrop_lowest = 1\nweights = {1 = 1, 2 = 3, 3 = 1}", [5, 5, 10], 75, False),
        ("", [10, "missed", 8], 60, False),
        ("[due]\n2 = 2999-01-01", [10, "missed", 8], 90, False),
        ("[final]\ndrop_lowest = 1", [10, None, 8], None, False),
        ("", [10, 4, 4], 60, True),
        ("[final]\nbehind_percent = 90", [10, 5, 9], 80, True),
    ],
)
def test_the_final_grade(new_course, text, points, final, behind):
    labs = {
        lab: {"bo" if each == "missed" else "ada": standing(10 if each == "missed" else each)}
        for lab, each in zip(new_course.labs(), points, strict=False)
    }
    (row,) = term_rows(settings_of(new_course, text), labs, ["ada"])
    assert (row.final, row.is_behind) == (final, behind)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("weights = {99 = 1}", "no lab '99'"),
        ("weights = {1 = 1, 01 = 2}", "two weights"),
        ("weights = {1 = 0}", "all 0"),
        ("weights = {1 = '20%'}", "must be a number"),
        ("drop_lowest = 1.5", "whole number"),
        ("drop = 1", "no setting final.drop"),
    ],
)
def test_a_bad_setting_is_named(new_course, text, cause):
    with pytest.raises(UsageError, match=cause):
        settings_of(new_course, f"[final]\n{text}")


def test_the_page_and_the_export_carry_it(new_course, tmp_path):
    files = {"ada.ipynb": sitting().notebook(), "bo.ipynb": new_course.notebook(FIRST).read_bytes()}
    hand_in(tmp_path, {"roster.csv": "ada,Ada <b>\nbo,Bo\ncy,Cy"})
    run.grade(new_course, FIRST, [hand_in(tmp_path / "in", files)], roster=tmp_path / "roster.csv")
    assert "Falling behind: 2 of 3" in treeschool(new_course, "term").stdout
    page = (new_course.root / "reports/term.html").read_text(encoding="utf-8")
    assert "Ada &lt;b&gt;" in page and "83.3" in page and "missed" in page
    treeschool(new_course, "export", "all", "--to", "csv", "--out", tmp_path / "all.csv")
    rows = (tmp_path / "all.csv").read_text(encoding="utf-8").splitlines()
    assert [row.rpartition(",")[2] for row in rows] == ["final", "83.33", "0", "0"]


@pytest.mark.parametrize(
    ("to", "sheet", "last_line"),
    [
        (
            "canvas",
            "Student,ID,Lab 1 (7),Final (8)\nPoints Possible,,10,50\nAda,1001,,31\n",
            "Ada,1001,6.00,60.00",
        ),
        (
            "blackboard",
            "Username,Lab 1 [Total Pts: 10] |7,Treeschool final [Total Pts: 20] |9\n1001,,\n",
            "1001,6.00,12.00",
        ),
        (
            "blackboard",
            "Username,Lab 1 [Total Pts: 10] |7,Final [Total Pts: 50] |8\n1001,,31\n",
            "1001,6.00",
        ),
    ],
)
def test_a_platform_gets_it_in_a_column_of_its_own_and_never_the_exams(
    tmp_path, to, sheet, last_line
):
    course = handing_in.new_course(tmp_path, "[final]\ndrop_lowest = 1")
    graded(course, "1001", 6)
    text, _ = exported(course, to, sheet, ["all"])
    assert text.splitlines()[-1] == last_line and "Final" not in text
