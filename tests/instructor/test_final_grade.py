"""The term's final grade, and its settings."""

import pytest

from instructor.giving_back import exported, graded, table
from instructor.handing_in import EXERCISES, configure, new_course, take, write
from term.stand_in import notebook, write_lab
from treeschool_grader.books import open_books
from treeschool_grader.commands.export import term
from treeschool_grader.errors import UsageError

LABS = [*EXERCISES, "03_more"]
PAST = "[due]\n2 = 2026-01-01\n"


@pytest.mark.parametrize(
    ("text", "points", "final", "behind"),
    [
        ("", [10, 5, 9], 80, False),
        ("[final]\ndrop_lowest = 1", [10, 5, 9], 95, False),
        ("[final]\ndrop_lowest = 7", [10, 5, 9], 100, False),
        ("[final]\nweights = {1 = 1, 2 = 3}", [10, 5, 0], 62.5, False),
        ("[final]\ndrop_lowest = 1\nweights = {1 = 1, 2 = 3, 3 = 1}", [5, 5, 10], 75, False),
        (PAST, [10, "missed", 8], 60, False),
        ("", [10, "missed", 8], None, False),
        ("[due]\n2 = 2999-01-01", [10, "missed", 8], 90, False),
        ("[final]\ndrop_lowest = 1", [10, "unreadable", 8], None, False),
        ("[final]\nweights = {1 = 1, 3 = 1}", [10, "unreadable", 8], 90, False),
        ("", [10, 4, 4], 60, True),
        ("[final]\nbehind_percent = 90", [10, 5, 9], 80, True),
    ],
)
def test_the_final_grade(tmp_path, text, points, final, behind):
    course = new_course(tmp_path)
    for lab, each in zip(LABS, points, strict=True):
        write_lab(course, lab, {"f": 10}, {})
        content = notebook({"f": 1 if isinstance(each, str) else each / 10})
        folder = course.submitted("bo" if each == "missed" else "ada", lab)
        write(folder / "lab.ipynb", b"%PDF" if each == "unreadable" else content)
        take(course, lab=lab)
    configure(course, text)
    with open_books(course) as books:
        ada = books.grades.finals["ada"]
    assert (ada.points, ada.is_behind) == (final, behind)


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
def test_a_bad_setting_is_named(tmp_path, text, cause):
    with pytest.raises(UsageError, match=cause):
        new_course(tmp_path, f"[final]\n{text}")


def test_the_page_and_the_export_carry_it(tmp_path):
    course = new_course(tmp_path, "[due]\n1 = 2026-01-01")
    take(course, roster=write(tmp_path / "roster.csv", "ada,Ada <b>\nbo,Bo\ncy,Cy"))
    graded(course, "ada", 7)
    graded(course, "bo", 0)
    assert "Falling behind: 2 of 3." in term(course).lines
    page = course.term_report.read_text(encoding="utf-8")
    assert "Ada &lt;b&gt;" in page and "70.00" in page and "missed" in page
    assert [row["final"] for row in table(course, ["all"])[0].values()] == ["70", "0", "0"]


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
    course = new_course(tmp_path, "[final]\ndrop_lowest = 1")
    graded(course, "1001", 6)
    text, _ = exported(course, to, sheet, ["all"])
    assert text.splitlines()[-1] == last_line and "Final" not in text
