"""A declaration in the course folder."""

import pickle

import pytest

from own_course.editing import (
    NEW,
    Solution,
    built,
    code,
    example,
    handed_in,
    judged,
    new_lab,
    small_course,
)
from support import FIRST, sitting
from treeschool_grader.authoring.build import build
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.fingerprint import fingerprint
from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole

ENTROPY = "compute_entropy"
SHORT, LONG = example('Exercise("gini", ['), example("def some_labels")


@pytest.fixture
def new_course(tmp_path):
    return small_course(tmp_path / "course", FIRST)


def test_a_new_lab_needs_only_a_model_answer_and_a_few_calls(new_course):
    new_lab(new_course, code(example("def gini")))
    write_whole(new_course.declaration(NEW), SHORT)
    built(new_course, NEW)
    answers = {"return 1 - sum(np.mean(y == k) ** 2 for k in (0, 1))": 2.5, "return 0.5": 0}
    for body, earned in answers.items():
        content = handed_in(new_course, NEW, {"answer_gini": f"def gini(y):\n    {body}"})
        result = judged(new_course, NEW, content)
        assert (result.points, result.max_points, result.notes) == (earned, 2.5, [])


def test_it_adds_an_exercise_a_case_and_mistakes_to_one_of_our_labs(new_course):
    with Solution(new_course) as lab:
        lab.add_below(f"hidden_{ENTROPY}", code(example("def gini")))
    write_whole(new_course.declaration(FIRST), LONG)
    built(new_course, FIRST)

    def first_two(entropy, gini):
        cells = {f"answer_{ENTROPY}": entropy, "answer_gini": gini}
        return judged(new_course, FIRST, handed_in(new_course, FIRST, cells)).exercises[:2]

    model = example("def gini")
    as_gini = sitting().cell(ENTROPY, "return 2 * y.mean() * (1 - y.mean())")
    entropy, gini = first_two(as_gini, model.replace("2 * p", "p"))
    assert (entropy.feedback.hint, gini.feedback.hint) == (
        "This is Gini impurity.",
        "Count both classes.",
    )
    small_only = sitting().lab.exercises[ENTROPY].replace("len(y) == 0", "len(y) in (0, 5000)")
    entropy, gini = first_two(small_only, model.replace("np.mean(y)", "0.75"))
    assert 2 < entropy.points < 2.5 and entropy.feedback.check_id == "A large node"
    assert gini.points == 0 and gini.hidden_example

    lab = load_lab(new_course, FIRST, "a secret")
    lab.suite("gini")
    assert pickle.loads(pickle.dumps(lab)) == lab
    lab.require_built()
    write_whole(new_course.declaration(FIRST), LONG.replace("5000", "6000"))
    changed = load_lab(new_course, FIRST, "a secret")
    assert fingerprint(changed) != fingerprint(lab)
    with pytest.raises(UsageError, match="Run `treeschool build 01_entropy`"):
        changed.require_built()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("np.array([0, 1])", "np.aray([0, 1])", "line 6, does not run: AttributeError"),
        ("LAB =", "lab =", "must set `LAB"),
        ('"gini"', '"giny"', "declares giny, but no answer's cell"),
        ("call(np.array([0, 1]))", "np.array([0, 1])", "must be a `Check"),
        ("call(np.array([0, 1]))", "call()", "gini fails on .* TypeError"),
    ],
)
def test_a_faulty_declaration_is_named(new_course, old, new, words):
    new_lab(new_course, code(example("def gini")))
    write_whole(new_course.declaration(NEW), SHORT.replace(old, new))
    with pytest.raises(UsageError, match=words):
        build(new_course, [NEW])
