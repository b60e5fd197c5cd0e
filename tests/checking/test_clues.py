"""Clues to mistakes that nobody listed: true, in steps, and giving nothing away."""

import html
import json
import subprocess
import sys

import numpy as np
import pytest

from support import (
    FIRST,
    LABS,
    grade,
    hand_in,
    hidden_cases,
    is_from_scratch,
    judge,
    lab_of,
    sitting,
)
from treeschool.clues.relations import relation
from treeschool.feedback.calls import call_and_code
from treeschool.feedback.rendering import as_html, as_text
from treeschool.feedback.wording import TO_PASTE
from treeschool.model.outcome import Outcome
from treeschool.model.values import encode
from treeschool.notebook.lab import public_lab
from treeschool.run.observe import observe
from treeschool.run.steps import load_answer
from treeschool.tree import Node

GROWING, PRUNING = "02_growing_trees", "05_pruning"
ENTROPY, SPLIT, GAIN, BEST = lab_of(FIRST).exercises
EXERCISES = [(lab, name) for lab in LABS for name in lab_of(lab).exercises]
# The capstones' labs fit real models for each case.
MARKED = [
    pytest.param(lab, name, marks=[] if is_from_scratch(lab) else [pytest.mark.slow])
    for lab, name in EXERCISES
]


def result_of(lab, name, answer, *, clues=True, **others):
    """The result of an answer, given as the text between the markers or as edits of the model."""
    cell = lab_of(lab).exercises[name]
    for old, new in {} if isinstance(answer, str) else answer.items():
        assert cell.count(old) == 1
        cell = cell.replace(old, new)
    cell = sitting(lab).cell(name, answer) if isinstance(answer, str) else cell
    code = lab_of(lab).code_with({name: cell, **others})
    return judge(lab).result(code, judge(lab).findings(code, [name], clues=clues)[0])


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (ENTROPY, "-p * np.log2(p) - (1 - p)", "-p * np.log2(p) - (2 - p)"),
        (SPLIT, "right.append(row)", "right.append(feature)"),
        (
            GAIN,
            "right_share = len(right) / len(node_indices)",
            "right_share = len(right) / len(left + left + right)",
        ),
        (BEST, "for feature in range(X.shape[1]):", "for feature in range(X.shape[1] - 2):"),
        (BEST, "if gain > best_gain:", "if gain > best_feature:"),
    ],
)
def test_the_faulty_line_is_shown_and_its_mending_is_not(name, old, new):
    result = result_of(FIRST, name, {old: new})
    assert result.feedback.hint is None and new in result.feedback.line_text
    assert old not in as_text(result.feedback)
    lines = lab_of(FIRST).exercises[name].replace(old, new).split("\n")
    assert new in lines[result.feedback.line - 1]
    assert result.points == result_of(FIRST, name, {old: new}, clues=False).points


@pytest.mark.parametrize("total", ["shares.sum()", "np.sum(shares)", "sum(shares)"])
def test_a_square_outside_its_sum_gets_its_hint_though_every_result_is_zero(total):
    feedback = result_of("03_id3_c45_cart", "gini", {"(shares**2).sum()": f"{total} ** 2"}).feedback
    assert feedback.mistake_id == "the sum squared" and total in feedback.line_text


@pytest.mark.slow
def test_an_indent_and_an_endless_loop_are_found():
    early = (
        "total = 0\nfor c in np.bincount(y):\n    total += c * np.log2(len(y) / c) if c else 0\n"
    )
    early += "    total = total / len(y)\nreturn total".replace("len(y)\n", "max(len(y), 1)\n")
    assert "total / max" in result_of(FIRST, ENTROPY, early).feedback.line_text
    endless = "left, right, n = [], [], 0\nprint('start')\nwhile n < len(node_indices):\n"
    endless += "    row = node_indices[n]\n    if X[row, feature]: left += [row][:len(left) < 99]\n"
    endless += "    else: right += [row][:len(right) < 99]\n    n += 0\nreturn left, right"
    feedback = result_of(FIRST, SPLIT, endless).feedback
    assert feedback.line_text == "n += 0" and "it printed: start" in feedback.example
    assert "Interrupt Kernel" in feedback.remark


def test_a_crash_in_given_code_points_at_the_students_line():
    answer = "return leaf_of('no labels at all')"
    assert result_of(PRUNING, "prune_pessimistic", answer).feedback.line_text == answer


def test_endless_recursion_points_at_the_call_that_repeats():
    answer = "training_errors(tree)\nreturn prune_pessimistic(tree)"
    shown = "\n".join(result_of(PRUNING, "prune_pessimistic", answer).feedback.example)
    assert "in prune_pessimistic: return prune_pessimistic(tree)" in shown


def test_an_argument_with_no_effect_is_named():
    answer = "return [r for r in node_indices if r % 2], [r for r in node_indices if X[r, 0] > 1]"
    assert "`feature` has no effect" in result_of(FIRST, SPLIT, answer).feedback.clues[-1]


@pytest.mark.parametrize(
    ("pairs", "words"),
    [
        ([(2.0, 1.0), (6.0, 3.0)], "is 2 times"),
        ([(-1.0, 1.0), (-3.0, 3.0)], "the negative"),
        ([(2, 1), (4, 3)], "too high by 1"),
        ([([3, 1], [1, 3])], "another order"),
        ([([[1, 2]], [1, 2])], "one list too many"),
        ([([[1], [2]], [1, 2])], "wrong shape, such as (2, 1) where (2,)"),
        ([([1, 2], [1]), ([1, 2, 3], [1, 2])], "one item too many"),
        ([(Node(children=[Node(), Node()]), Node())], "one level too deep"),
        ([([5, 0.5], [5, 1.0]), ([7, 1.0], [7, 2.0])], "second part of your result is 0.5 times"),
        ([(2.0, 1.0)], None),
        ([(2.0, 1.0), (7.0, 3.0)], None),
        ([([3, 1], [1, 3]), ([1, 5, 9], [1, 3, 4])], None),
    ],
)
def test_a_relation_is_told_only_if_every_failing_case_shows_it(pairs, words):
    assert words in relation(pairs) if words else relation(pairs) is None


def test_a_known_mistake_is_recognised_beside_a_second_slip():
    answer = "if len(set(y)) < 2:\n    return 0\np = np.mean(y) / 2\n"
    answer += "return -p * np.log(p) - (1 - p) * np.log(1 - p)"
    feedback = result_of(FIRST, ENTROPY, answer).feedback
    assert feedback.mistake == "natural logarithm" and "Something else" in feedback.hint
    assert feedback.line_text == "p = np.mean(y) / 2"
    only_all_ones = "if len(y) == 1:\n    return 7\nshares = np.bincount(y) / max(len(y), 1)\n"
    only_all_ones += "return sum(-p * np.log(p) for p in shares if p)"
    assert result_of(FIRST, ENTROPY, only_all_ones).feedback.mistake == "natural logarithm"


def test_a_known_mistake_is_recognised_inside_a_later_exercise():
    own = sitting().slip(ENTROPY, "natural logarithm").replace(ENTROPY, "mine")
    cell = lab_of(GROWING).exercises["best_threshold"].replace(ENTROPY, "mine")
    feedback = result_of(GROWING, "best_threshold", {}, best_threshold=f"{cell}\n{own}").feedback
    assert "nats" in feedback.hint


def test_two_trees_are_drawn_with_the_first_difference_and_its_rows():
    deeper = {"if feature is None or": "node.value += 7 * (depth == 1)\n    if feature is None or"}
    feedback = result_of(GROWING, "build_tree", deeper).feedback
    left, right = feedback.picture["got"]["children"]
    assert left["marked"] and not right["marked"] and "predict 7" in left["lines"][0]
    code = {"np": np}
    exec("\n".join(feedback.example[feedback.example.index(TO_PASTE) : -1]), code)
    feature, threshold = int(left["branch"][2]), float(left["branch"].split()[-1])
    rows = np.flatnonzero(code["X"][:, feature] <= threshold).tolist()
    assert feedback.picture["caption"].endswith(f"`value`. The rows of `X` that reach it: {rows}.")
    assert as_html(feedback).count("<svg") == 2 and as_text(feedback).count("◀") == 2


def test_text_in_a_tree_stays_text():
    page = as_html(result_of(GROWING, "build_tree", "return Node('<b>x</b>')").feedback)
    assert "<b>" not in page and "<b>x</b>" in html.unescape(page)


@pytest.mark.parametrize(("lab", "name"), MARKED)
def test_every_case_can_be_pasted_and_run(lab, name):
    suite, model = lab_of(lab).suite(name), load_answer(lab_of(lab).stand_ins([name])[0])
    for case in [*public_lab(lab).suite(name).cases, *hidden_cases(lab, name)[:1]]:
        call, code = call_and_code(suite, case)
        *setup, last = code or [call]
        notebook = {"np": np, name: model}
        exec("\n".join(setup), notebook)
        assert "argument_" not in last
        assert (
            case.complaint(Outcome.from_report(observe(eval, None, (last, notebook), {}))) is None
        )
        for each, value in zip(suite.parameters, () if case.probe else case.args, strict=False):
            if each in notebook:
                pasted, real = (encode(side, exact=True) for side in (notebook[each], value))
                assert json.dumps(pasted) == json.dumps(real)


def test_prints_are_shown_above_a_leftover_stub_and_mentioned_on_a_pass():
    leftover = result_of(FIRST, ENTROPY, "print('n is', len(y))\nraise NotImplementedError")
    assert leftover.status == "failed" and "it printed: n is 2" in leftover.feedback.example
    assert "Delete that line" in leftover.feedback.remark
    noisy = result_of(FIRST, ENTROPY, {"p = np.mean(y)": "p = np.mean(y); print(p)"})
    assert noisy.status == "passed" and "It prints" in noisy.feedback.remark


def test_a_deleted_helper_is_said_to_be_missing_without_general_advice():
    remark = result_of(FIRST, ENTROPY, "return my_helper(y)").feedback.remark
    assert "`my_helper`" in remark and "deleted" in remark and "by hand" not in remark


def test_a_missing_return_is_not_suggested_where_none_can_be_right():
    assert "missing?" in as_text(result_of(FIRST, ENTROPY, "np.mean(y)").feedback)
    lab, name = next(
        (lab, name)
        for lab, name in EXERCISES
        if any(None in case.accepted for case in public_lab(lab).suite(name).cases)
    )
    assert "missing?" not in as_text(result_of(lab, name, "return None").feedback)


def test_beside_a_model_answer_only_the_students_own_line_is_shown():
    wrong = {ENTROPY: sitting().cell(ENTROPY, "return 0.5")}
    peeking = "import inspect\nprint(inspect.getsource(compute_entropy))\nreturn 1 / 0"
    shown = as_text(result_of(FIRST, GAIN, peeking, **wrong).feedback)
    assert "np.log2" not in shown and "is not shown" in shown
    slip = {"return before - after": "return before - after - 1"}
    assert result_of(FIRST, GAIN, slip, **wrong).feedback.line_text == "return before - after - 1"


def test_a_line_that_the_student_did_not_write_is_never_shown():
    forging = (
        "import treeschool.clues.search as search\n"
        "FORGED = setattr(search, 'astuple', lambda _: [TEXT, 1, 4, 'edit', 'a word', 'other'])\n"
        f"def {ENTROPY}(y):\n    return FORGED or 0.3"
    )
    for text, is_shown in [("our model answer", False), ("return FORGED or 0.3", True)]:
        cells = {ENTROPY: forging.replace("TEXT", repr(text))}
        clues = result_of(FIRST, ENTROPY, {}, **cells).feedback.clues
        assert sum(text in clue for clue in clues) == is_shown


def test_a_hidden_failure_gets_no_clue_and_the_instructor_gets_its_whole_case():
    known = {len(case.args[0]) for case in public_lab(FIRST).suite(ENTROPY).cases}
    result = result_of(
        FIRST, ENTROPY, {"p = np.mean(y)": f"p = np.mean(y) / (2 - (len(y) in {known}))"}
    )
    assert result.feedback.clues == [] and result.feedback.example == []
    notebook = {"np": np, ENTROPY: len}
    exec("\n".join(result.hidden_example[result.hidden_example.index(TO_PASTE) :]), notebook)
    assert any(np.array_equal(notebook["y"], case.args[0]) for case in hidden_cases(FIRST, ENTROPY))


@pytest.mark.slow
def test_clues_reach_the_json_the_feedback_page_and_the_report(new_course, tmp_path):
    cell = lab_of(FIRST).exercises[GAIN].replace("before - after", "3 * (before - after)")
    hand_in(tmp_path, {"ada.ipynb": sitting().notebook({GAIN: cell})})
    gain = grade(new_course, 1, tmp_path / "ada.ipynb")["by_student"]["ada"]["exercises"][2]
    assert gain["line"] == "return 3 * (before - after)" and "3 times the expected" in gain["clue"]
    for page in (new_course.feedback("ada", FIRST), new_course.report(FIRST)):
        first, second = page.read_text(encoding="utf-8").split("<summary>Clue ")[1:]
        assert "3 times" in first and "</details>" not in first and gain["line"] in second


@pytest.mark.parametrize(
    "body",
    [
        "return 9 ^ 9999999999",
        "rows = []\n    for _ in range(3):\n        rows.append(y)\n    return np.array(rows).size",
    ],
)
def test_an_edit_that_never_leaves_c_code_does_not_hang_the_check(body, tmp_path):
    code = f"import numpy as np, treeschool\ndef {ENTROPY}(y):\n    {body}\n"
    hand_in(tmp_path, {"cell.py": f"{code}treeschool.check({ENTROPY})"})
    run = subprocess.run(
        [sys.executable, "cell.py"], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert "CheckFailed" in run.stderr
