"""Marks given by hand, from grading to the student's page."""

import json

import pytest
from nbgrader.api import Gradebook as StockGradebook

from marking.papers import (
    add_question,
    code,
    edit,
    paper,
    second_question,
    set_question,
    submit,
    text,
)
from support import FIRST, grades_of, mark_by_hand, part_of, reasons, sitting
from treeschool_grader.authoring.build import build
from treeschool_grader.commands import grade as run
from treeschool_grader.errors import UsageError
from treeschool_grader.nbgrader_settings import TEXT_STUB


@pytest.fixture
def course(new_course):
    set_question(new_course)
    submit(new_course, ada=paper("B."))
    return new_course


def notes(course):
    said = run.grade(course, FIRST).rows[0].notes
    return [note for note in said if not note.startswith("Attempt ")]


def page(course, student="ada"):
    return course.feedback(student, FIRST).read_text(encoding="utf-8")


def in_formgrader(course, cell, **fields):
    with StockGradebook(f"sqlite:///{course.gradebook}", "treeschool") as book:
        grade = book.find_grade(cell, FIRST, FIRST, "ada")
        for name, value in fields.items():
            setattr(grade, name, value)
        book.db.commit()


@pytest.mark.slow
def test_extra_credit_on_rewritten_code_is_flagged_until_resolved(course):
    assert notes(course) == []
    in_formgrader(course, "hidden_compute_entropy", extra_credit=1)
    plainer = sitting().lab.exercises["compute_entropy"].replace("return", "x = 1; return", 1)
    submit(course, ada=sitting().notebook({"compute_entropy": plainer}, "B."))
    for _ in range(2):
        assert notes(course) == [
            "The mark given by hand to compute_entropy is kept, but that has been rewritten."
        ]
    assert reasons(grades_of(course)["ada"]) == ["REWRITTEN compute_entropy", "UNMARKED written"]
    assert "an earlier version of your answer" in page(course)
    in_formgrader(course, "hidden_compute_entropy", needs_manual_grade=False)
    assert notes(course) == [] and grades_of(course)["ada"].provisional == 11


@pytest.mark.parametrize("points", [1.75, pytest.param(4, marks=pytest.mark.slow)])
def test_a_mark_is_flagged_while_its_question_is_worth_other_points(course, points):
    notes(course)
    mark_by_hand(course, "ada", FIRST, "written", 1.5)
    set_question(course, points)
    for _ in range(2):
        (note,) = notes(course)
        assert "its points have changed" in note
    assert part_of(grades_of(course)["ada"]).by_hand == 1.5
    set_question(course, 2)
    assert notes(course) == []


@pytest.mark.slow
def test_a_second_question_is_graded_marked_and_given_back(course):
    add_question(course)
    submit(
        course,
        ada=paper("", *second_question("**Your answer:** They *add*.")),
        bo=paper("B.", *second_question(TEXT_STUB)),
    )
    ada, bo = run.grade(course, FIRST).rows
    assert [*reasons(ada.grade), *reasons(bo.grade)] == ["UNMARKED why_log", "UNMARKED written"]
    mark_by_hand(course, "ada", FIRST, "why_log", 2.5, "Just so.")
    ada = run.grade(course, FIRST).rows[0]
    assert str(ada.grade) == "12.5 of 15"
    shown = (course.autograded("ada", FIRST) / f"{FIRST}.ipynb").read_text(encoding="utf-8")
    for each in (page(course), shown):
        assert "Why do we take a logarithm?" in each and "They <em>add</em>." in each
        assert "independent questions" not in each and "Says that they add" not in each
    assert "Just so." in page(course)
    submit(course, ada=paper("", *second_question("**Your answer:** No idea.")))
    assert notes(course) == [
        "The mark given by hand to the written answer why_log is kept, but that has been rewritten."
    ]


def test_a_students_page_has_the_whole_answer_and_no_note_for_the_instructor(course):
    notebook = json.loads(paper("", code("gain(B)", {"text": "0.278"}), text("So $B > A$.")))
    notebook["metadata"]["treeschool"]["version"] = 99
    submit(course, ada=json.dumps(notebook))
    assert "review any points" in notes(course)[0]
    assert reasons(grades_of(course)["ada"]) == ["UNMARKED written"]
    mark_by_hand(course, "ada", FIRST, "written", 2, "**Good**: $x^2$")
    notes(course)
    for part in ("gain(B)", "0.278", "<mo>&gt;</mo>", "<strong>Good</strong>", "<msup>"):
        assert part in page(course)
    assert "review any points" not in page(course) and "The model says" not in page(course)


@pytest.mark.slow
def test_build_refuses_a_rubric_that_is_unreadable_or_that_students_would_get(course):
    set_question(course, rubric="- Names B.")
    with pytest.raises(UsageError, match="In the rubric of 'written'"):
        build(course, [FIRST])
    set_question(course)
    edit(course.solution(FIRST), lambda c, n: c.insert(n + 1, text("## Rubric\n- 2: B.", id="r")))
    with pytest.raises(UsageError, match="where students would get it"):
        build(course, [FIRST])
