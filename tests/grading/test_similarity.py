"""The list of alike submissions, on answers that were written one by one."""

import re
from functools import cache

from benchmarks.copying import class_of

from support import FIRST, grade, hand_in, lab_of, points_of, sitting
from treeschool_grader.reports.similarity import MODEL, model_texts, similar_pairs

LAB = "03_id3_c45_cart"


@cache
def honest():
    texts, copiers = class_of(lab_of(LAB))
    return {name: own for name, own in texts.items() if name not in {c["id"] for c in copiers}}


def pairs(more):
    return {frozenset(pair.students) for pair in similar_pairs(lab_of(LAB), honest() | more)}


def disguised(texts):
    """The code with other names for its variables, and a comment on every line."""
    names = {name for text in texts.values() for name in re.findall(r"(\w+) = ", text)}
    pattern = re.compile(rf"(?<![.\w])({'|'.join(names)})\b(?!\()")
    return {
        part: pattern.sub(r"my_\1", text).replace("\n", "  # mine\n")
        for part, text in texts.items()
        if part != "written"
    }


def test_nobody_who_worked_alone_is_listed():
    assert pairs({}) == set()


def test_renamed_variables_and_comments_hide_nothing():
    for student, texts in list(honest().items())[:4]:
        assert pairs({"copier": disguised(texts)}) == {frozenset([student, "copier"])}


def test_a_copy_of_the_model_answers_is_listed():
    assert frozenset([MODEL, "copier"]) in pairs({"copier": disguised(model_texts(lab_of(LAB)))})


def test_a_ring_of_copies_gives_one_pair_for_each_member():
    student, texts = next(iter(honest().items()))
    found = pairs({f"copier-{number}": texts for number in range(200)})
    assert len(found) == 200 and all(student in pair for pair in found)


def test_the_report_lists_equal_notebooks_and_no_grade_changes(new_course, tmp_path):
    words = "Split B wins, since <b>two</b> lucky mushrooms cannot outweigh the ninety-eight others"
    notebook = sitting().notebook(written=f"{words} that stay as mixed as they ever were.")
    graded = grade(
        new_course, 1, hand_in(tmp_path / "in", dict.fromkeys(["a.ipynb", "b.ipynb"], notebook))
    )
    assert graded["similar"][0]["students"] == ["a", "b"]
    assert points_of(graded) == {"a": 10, "b": 10}
    report = new_course.report(FIRST).read_text(encoding="utf-8")
    assert "&lt;b&gt;two" in report and "a lead for a person" in report


def test_many_copies_of_the_model_are_not_paired_with_one_another():
    code = lab_of(LAB).exercises
    found = pairs({f"copier-{number}": code for number in range(50)})
    assert len(found) == 50 and all(MODEL in pair for pair in found)
