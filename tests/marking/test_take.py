"""`treeschool mark`: sharing answers out, and taking sheets of marks in."""

import json
import re
import shutil

import pytest
from nbgrader.api import Gradebook as StockGradebook

from marking.papers import (
    add_question,
    marked_class,
    paper,
    second_question,
    set_question,
    sheet,
    submit,
)
from support import FIRST, grades_of, hand_in, mark_by_hand, part_of, treeschool
from treeschool_grader.authoring.creation import init
from treeschool_grader.commands import grade as run
from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError
from treeschool_grader.marking.mark_sheet import read_marks
from treeschool_grader.marking.pages import write_pages
from treeschool_grader.marking.take import take_marks

ANSWERS = {
    "ada": "B, since the children are weighted by size.",
    "bo": "A wins: it has a pure child.",
    "007": "B, since the children are weighted by their size.",
    "dee": "A wins, as it has a pure child.",
}
PAGES = ("student", "question", "points", "comment", "rubric", "out of", "lab", "version")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = init(tmp_path_factory.mktemp("graded") / "course")
    set_question(course)
    return marked_class(course, ANSWERS)


@pytest.fixture
def course(graded, tmp_path):
    return Course(shutil.copytree(graded.root, tmp_path / "course"))


def take(course, *rows, replace=False, **header):
    path = sheet(course.root.parent / "marks.csv", *rows, **header)
    return take_marks(course, FIRST, [path], replace=replace)


def piles(course, *markers):
    """Each marker's answers, as their page holds them."""
    write_pages(course, FIRST, markers, course.root.parent / "pages")
    texts = [(course.root.parent / f"pages/{FIRST}-{m}.html").read_text("utf-8") for m in markers]
    return [list(map(json.loads, re.findall(r'class="answer">(.*)</script>', t))) for t in texts]


def students(pile):
    return {answer["student"] for answer in pile}


@pytest.mark.slow
def test_the_commands_put_marks_where_formgrader_and_students_find_them(course, tmp_path):
    made = treeschool(course, "mark", 1, "--markers", "Ann,Ben", "--out", tmp_path / "pages")
    assert made.stdout.count("2 to mark") == 2 and not made.stderr
    files = (
        sheet(tmp_path / "a.csv", ("ada", "written", 1.5, "Give *both* gains.")),
        sheet(tmp_path / "b.csv", ("bo", "written", 0, ""), ("dee", "written", "", "")),
    )
    taken = treeschool(course, "mark", 1, "--take", *files).stdout
    assert "taken in: 2" in taken and "Still to mark: 2" in taken
    with StockGradebook(f"sqlite:///{course.gradebook}", "treeschool") as book:
        grade = book.find_grade("written", FIRST, FIRST, "ada")
        assert (grade.score, grade.needs_manual_grade) == (1.5, False)
        assert book.find_comment("written", FIRST, FIRST, "ada").comment == "Give *both* gains."
        assert book.find_submission(FIRST, "ada").score == 11.5
        assert book.find_grade("written", FIRST, FIRST, "dee").needs_manual_grade
    assert "Give <em>both</em> gains." in course.feedback("ada", FIRST).read_text("utf-8")
    assert "There already: 2" in take_marks(course, FIRST, files).lines[0]
    assert "--take FILE" in treeschool(course, "mark", 1, status=2).stderr


def test_like_answers_go_to_one_marker_and_stay_there(course):
    before = list(map(students, piles(course, "Ann", "Ben")))
    assert sorted(before, key=sorted) == [{"007", "ada"}, {"bo", "dee"}]
    take(course, ("ada", "written", 2, ""), ("007", "written", 2, ""))
    assert list(map(students, piles(course, "Ann", "Ben"))) == before
    # Other markers share what is left evenly.
    left = [sum(not each["given"] for each in pile) for pile in piles(course, "Cat", "Dan")]
    assert left == [1, 1]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("ada", "written", 1, ""), "a conflict: ada has 2 here, and 1 in"),
        (("eve", "written", 1, ""), "no student 'eve'"),
        (("", "written", 1, ""), "no student ''"),
        (("bo", "other", 1, ""), "no question 'other'"),
        (("bo", "written", 2.5, ""), "not from 0 to 2"),
        (("bo", "written", -1, ""), "not from 0 to 2"),
        (("bo", "written", "nan", ""), "not a number"),
        (("bo", "written", "1/2", ""), "not a number"),
        (("bo", "written", 1, "", "", "", "", "", "and more"), "more cells than the header"),
        (("bo", "written", 1, "", "", 3), "out of 3"),
        (("bo", "written", 1, "", "", 2, "02_growing_trees"), "is for 02_growing_trees"),
        (("bo", "written", 1, "", "1: Names B."), "worth 0.5 in .* and 1 in"),
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(course, row, cause):
    before = grades_of(course)
    with pytest.raises(UsageError, match=cause) as refusal:
        take(course, ("ada", "written", 2, "Good.", "0.5: Names B."), row, header=PAGES)
    assert "row 3" in str(refusal.value) and grades_of(course) == before


@pytest.mark.parametrize(("points", "comment"), [(1, ""), (2, "Other words.")])
def test_what_was_given_in_formgrader_yields_only_to_replace(course, points, comment):
    mark_by_hand(course, "ada", FIRST, "written", 2, "Good.")
    with pytest.raises(UsageError, match="a conflict: ada .* --replace"):
        take(course, ("ada", "written", points, comment))
    take(course, ("ada", "written", points, comment), replace=True)
    ada = part_of(grades_of(course)["ada"])
    assert (ada.by_hand, ada.comment) == (points, comment or "Good.")


def test_two_markers_who_agree_keep_both_comments(course):
    take(course, ("ada", "written", 1, "Why?"), ("ada", "written", "1.0", "Say more."))
    assert part_of(grades_of(course)["ada"]).comment == "Why?\n\nSay more."


def test_a_mark_for_an_answer_rewritten_since_is_refused(course):
    def row():
        (answer,) = [each for each in piles(course, "Ann")[0] if each["student"] == "ada"]
        return ("ada", "written", 2, "", "", 2, FIRST, answer["version"])

    old = row()
    submit(course, ada=paper("No, A."))
    with pytest.raises(UsageError, match="ada has new work"):
        take(course, old, header=PAGES)
    run.grade(course, FIRST, [course.submitted("ada", FIRST).parent])
    with pytest.raises(UsageError, match="rewritten since it was marked"):
        take(course, old, header=PAGES, replace=True)
    with pytest.raises(UsageError, match="rewritten since it was given to a marker"):
        take(course, old[:4])
    take(course, row(), header=PAGES)
    assert grades_of(course)["ada"].points == 12


@pytest.mark.slow
def test_rubric_items_reach_the_student_and_outlast_a_regrade(course):
    take(course, ("ada", "written", 0.5, "", "0.5: Names B."), header=PAGES)
    run.grade(course, FIRST, force=True)
    page = course.feedback("ada", FIRST).read_text("utf-8")
    assert "+0.5</strong> Names B." in page and "Missing (1):</strong> Explains" in page
    assert "The model says" not in page


@pytest.mark.slow
def test_each_question_is_shared_and_taken_apart(new_course):
    add_question(new_course)
    submit(
        new_course, ada=paper("B.", *second_question("Adds.")), bo=paper("", *second_question("?"))
    )
    run.grade(new_course, FIRST)
    (pile,) = piles(new_course, "Ann")
    found = [(each["question"], each["student"]) for each in pile]
    assert found == [("written", "ada"), ("why_log", "ada"), ("why_log", "bo")]
    take(new_course, ("ada", "written", 1, ""), ("ada", "why_log", 3, ""))
    assert [each.points for each in grades_of(new_course).values()] == [14, None]


@pytest.mark.parametrize(
    "saved",
    [
        'student,question,points,comment\nada,written,1.5,"Good, but;\nwhy?"\n',
        '\ufeffStudent;Question;Points;Comment\r\nada;written;1,5;"Good, but;\r\nwhy?"\r\n;;;\r\n',
        'Lab 1\n\ncomment\tpoints \tstudent\tquestion\n"Good, but;\nwhy?"\t1.50\t ada\twritten',
    ],
)
def test_a_sheet_is_read_as_spreadsheets_save_it(tmp_path, saved):
    (tmp_path / "marks.csv").write_bytes(saved.encode())
    (row,) = read_marks(tmp_path / "marks.csv")
    assert (row.student, row.question, row.points) == ("ada", "written", 1.5)
    assert row.comment == "Good, but;\nwhy?"


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "needs a header with these columns"),
        (b"student,question,comment\n", "'points'"),
        (b"student,question,points,comment,\nada,written,1,Good, but why?\n", "no title above"),
        (b'student,question,points,comment\nada,written,1,"Good\nbo,written,2,\n', "quote"),
        (b"student,question,points,comment\nada,written,1,tr\xe8s\n", "not UTF-8"),
    ],
)
def test_a_file_that_is_no_sheet_of_marks_is_refused(tmp_path, saved, cause):
    (tmp_path / "marks.csv").write_bytes(saved)
    with pytest.raises(UsageError, match=cause):
        read_marks(tmp_path / "marks.csv")


def test_an_id_is_matched_though_a_spreadsheet_changed_it(course):
    take(course, ("7", "Written", 1, ""), ("ADA", "written", 2, ""))
    assert (grades_of(course)["007"].points, grades_of(course)["ada"].points) == (11, 12)


def test_commas_in_a_long_comment_do_not_hide_the_semicolons(tmp_path):
    comment = "One, two.\n" * 5 + "Three."
    (tmp_path / "m.csv").write_text(f'student;question;points;comment\nada;written;1;"{comment}"')
    assert read_marks(tmp_path / "m.csv")[0].comment == comment


def test_new_pages_keep_the_points_that_markers_gave_an_item(course, tmp_path):
    take(course, ("ada", "written", 0.25, "", "0.25: Names B."), header=PAGES)
    warnings = write_pages(course, FIRST, ["Ann"], tmp_path).warnings
    assert "worth 0.25 in the marks so far, and 0.5 in the rubric" in warnings[-1]
    assert '"points": 0.25, "text": "Names B."}, {' in (tmp_path / f"{FIRST}-Ann.html").read_text(
        "utf-8"
    )


@pytest.mark.slow
def test_a_teams_answer_is_marked_once_under_any_members_id(course, tmp_path):
    # Eve is known from another lab.
    hand_in(course.submitted("eve", "02_growing_trees"), {"eve.ipynb": "{}"})
    teams = sheet(
        tmp_path / "teams.csv", ("ada", "Oak"), ("eve", "Oak"), header=("student", "team")
    )
    treeschool(course, "teams", teams, "--labs", 1)
    take(course, ("eve", "written", 1.5, ""))
    assert grades_of(course)["ada"].points == 11.5
    assert "The work of Oak" in course.feedback("ada", FIRST).read_text("utf-8")


def marker(course, name, *rows):
    return sheet(course.root.parent / f"{name}.csv", *rows, header=PAGES)


@pytest.mark.parametrize(
    ("ann", "ben", "cause"),
    [
        (("ada", 0.5, "0.5: Names B."), ("ada", 0.5, "0.5: Gives both gains."), "other items"),
        (
            ("ada", 2, "0.5: Names B.\n0.5: Gives both gains.\n1: Explains the weights."),
            ("bo", 1, "1: Says B."),
            "the rubrics differ",
        ),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_markers_who_used_other_items_are_in_conflict(course, ann, ben, cause, together):
    files = [
        marker(course, name, (student, "written", points, "", items))
        for name, (student, points, items) in {"ann": ann, "ben": ben}.items()
    ]
    if not together:
        take_marks(course, FIRST, [files.pop(0)])
    with pytest.raises(UsageError, match=cause):
        take_marks(course, FIRST, files)


def test_replace_says_what_it_changed_and_clear_reaches_the_gradebook(course):
    take(course, ("ada", "written", 2, "Good."), ("dee", "written", "clear", ""))
    done = take(course, ("ada", "written", 1, "Half."), replace=True)
    assert done.lines[0] == (
        "Replaced for ada, written: 2 became 1; the comment 'Good.' became 'Half.'."
    )
    assert done.moves[0][2:] == (FIRST, "12 of 12", "11 of 12")
    with pytest.raises(UsageError, match="ada has no mark here, and already has 1"):
        take(course, ("ada", "written", "Clear", ""))
    take(course, ("ada", "written", "Clear", ""), replace=True)
    with StockGradebook(f"sqlite:///{course.gradebook}", "treeschool") as book:
        grade = book.find_grade("written", FIRST, FIRST, "ada")
        assert (grade.manual_score, grade.needs_manual_grade) == (None, True)
    assert grades_of(course)["ada"].status == "waiting"


def test_a_zero_comes_with_what_was_missing(course):
    take(course, ("ada", "written", 0, "", "1: Says why."), header=(*PAGES[:4], "missed"))
    assert "Missing (1):</strong> Says why." in course.feedback("ada", FIRST).read_text("utf-8")
