"""Which cells are a written answer, and what is kept and drawn of them."""

import base64
import json

import pytest

from marking.papers import code, paper, png, second_question, text
from support import CHECKOUT, FIRST, LABS, lab_of
from treeschool.notebook.document import parse
from treeschool.notebook.lab import public_lab
from treeschool.notebook.roles import Cell
from treeschool.notebook.written import find_answers
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.course.rubric import RubricItem, read_items
from treeschool_grader.judge.answer_cells import PICTURES_MB, STRAY_WORDS, TEXT_KEPT, kept_answer
from treeschool_grader.nbgrader_settings import TEXT_STUB
from treeschool_grader.reports.prose import answer_html


def kept(content, lab=None, question="written", files=None):
    found = find_answers(parse(content).cells, (lab or lab_of(FIRST)).cells)
    return kept_answer(found[question], files or {})


def sources(answer):
    return [cell.source for cell in answer.cells]


@pytest.mark.parametrize(
    ("cells", "words", "has_marker"),
    [
        ([Cell("markdown", "**Your answer:** B.")], ["B."], True),
        ([Cell("markdown", "your answer: B."), Cell("markdown", "More.")], ["B.", "More."], True),
        ([Cell("markdown", "B.", "written")], ["B."], False),
        ([Cell("markdown", "B.")], [], False),
    ],
)
def test_an_answer_is_found_by_its_marker_or_its_id(cells, words, has_marker):
    (found,) = find_answers(cells, [Cell("markdown", TEXT_STUB)]).values()
    assert (sources(found), found.has_marker, found.is_found) == (words, has_marker, bool(words))


@pytest.mark.parametrize("lab", [lab_of(FIRST), public_lab(FIRST)], ids=["grader", "student"])
@pytest.mark.parametrize("first", ["B, since", ""])
def test_an_answer_goes_on_below_added_cells(lab, first):
    below = [code("gain(A)"), text(""), text("## My reasons"), code("gain(B)"), text("So B.")]
    answer = kept(paper(first, *below), lab)
    assert sources(answer) == [
        *filter(None, [first]),
        "gain(A)",
        "## My reasons",
        "gain(B)",
        "So B.",
    ]
    assert not answer.is_blank and answer.notes == []


def test_an_answer_above_its_cell_or_in_place_of_it_is_found():
    above = paper("", change=lambda cells, n: cells.insert(n, text("## Mine\nB.")))
    instead = paper("", change=lambda cells, n: cells.__setitem__(n, text("## Mine\nB.")))
    assert sources(kept(above)) == sources(kept(instead)) == ["## Mine\nB."]


@pytest.mark.parametrize("offset", [-1, 1])
def test_words_typed_into_the_lesson_keep_a_blank_answer_for_a_person(offset):
    def change(cells, n):
        cells[n + offset]["source"] = "".join(cells[n + offset]["source"]) + "\nIt is B."

    answer = kept(paper("", change=change))
    assert (answer.cells, answer.is_blank, answer.notes) == ([], False, [STRAY_WORDS])


def test_a_handout_with_an_older_recap_adds_nothing_to_the_answer():
    def change(cells, n):
        cells[n + 1] = text("## What we learnt\n\nQuite other words.")

    assert sources(kept(paper("B.", change=change))) == ["B."]


@pytest.mark.parametrize("lab", LABS)
def test_each_lab_has_a_rubric_that_adds_up_and_that_students_do_not_get(lab):
    handout = CHECKOUT.notebook(lab).read_bytes()
    for name, question in lab_of(lab).questions.items():
        items = question.rubric()
        assert sum(max(item.points, 0) for item in items) == question.points
        assert not any(item.text in cell.source for item in items for cell in parse(handout).cells)
        assert question.text and kept(handout, lab_of(lab), name).is_blank


def lab_with(*added):
    notebook = json.loads(CHECKOUT.solution(FIRST).read_bytes())
    place = [cell["id"] for cell in notebook["cells"]].index("written") + 1
    notebook["cells"][place:place] = added
    return CourseLab.from_notebook(FIRST, notebook)


@pytest.mark.parametrize("keeps_ids", [True, False])
def test_two_questions_get_their_own_answers(keeps_ids):
    def change(cells, _):
        for cell in () if keeps_ids else cells:
            cell.update(metadata={}, id=None)

    lab, second = lab_with(*second_question("They add.")), second_question("**Your answer:** Two.")
    content = paper("One.", text("More."), *second, text("Your answer: Too."), change=change)
    assert sources(kept(content, lab)) == ["One.", "More."]
    assert sources(kept(content, lab, "why_log")) == ["Two.", "Too."]


def test_a_question_that_the_handout_lacks_is_not_taken_for_blank():
    answer = kept(paper("One."), lab_with(*second_question("They add.")), "why_log")
    assert (answer.cells, answer.is_blank) == ([], False)


def test_a_question_in_its_answers_cell_is_told_from_the_model_answer():
    cell = "Why?\n### BEGIN SOLUTION\nThey add.\n### Rubric\n- 3: Adds.\n### END SOLUTION"
    lab = lab_with(second_question(cell)[1])
    question = lab.questions["why_log"]
    assert (question.text, question.model_answer) == ("Why?", "They add.")
    assert question.rubric() == [RubricItem(3, "Adds.")]
    assert kept(paper("One.", second_question(f"Why?\n{TEXT_STUB}")[1]), lab, "why_log").is_blank


@pytest.mark.parametrize(
    ("cell", "files"),
    [
        (text("![a](attachment:a%20b.png)", attachments={"a b.png": {"image/png": png()}}), {}),
        (text(f"![a](data:image/png;base64,{png()})"), {}),
        (text('<img width=9 src="./a.png">'), {"a.png": base64.b64decode(png())}),
        (code("plot()", {"output_type": "display_data", "data": {"image/png": png() + "\n"}}), {}),
    ],
    ids=["pasted", "colab", "beside", "plotted"],
)
def test_a_picture_is_shown(cell, files):
    page = answer_html(kept(paper("", cell), files=files).cells)
    assert f'src="data:image/png;base64,{png()}"' in page and "attachment" not in page


def test_another_picture_is_a_rewrite_and_another_output_is_not():
    def version(picture, printed):
        pasted = text("![](attachment:a)", attachments={"a": {"image/png": picture}})
        return kept(paper("B.", pasted, code("f()", {"text": printed}))).version

    assert version("AAAA", "1") == version("AAAA", "2") != version("BBBB", "1")


def test_what_is_past_a_limit_is_noted():
    large = {"a": {"image/png": "A" * PICTURES_MB * 2**21}}
    answer = kept(
        paper(
            "![](attachment:a)",
            text("x" * TEXT_KEPT),
            change=lambda c, n: c[n].update(attachments=large),
        )
    )
    assert len(answer.notes) == 2 and sum(map(len, sources(answer))) == TEXT_KEPT


def test_a_rubric_is_read_as_people_type_it():
    typed = "* 0,5 points: Names B:\n  or the second.\n\n+1: Explains.\n- −0.25: Is rude."
    assert read_items(typed) == [
        RubricItem(0.5, "Names B: or the second."),
        RubricItem(1, "Explains."),
        RubricItem(-0.25, "Is rude."),
    ]
    with pytest.raises(ValueError, match="'- Names B.' is not like"):
        read_items("- Names B.")
