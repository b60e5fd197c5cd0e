"""The page's Python, here in an ordinary one: running a box, and reading a notebook back."""

import json
import sys
from base64 import b64encode

import pytest

from support import CHECKOUT, FIRST, hand_in, lab_of, notebook_of, sitting
from treeschool.page.requests import Page
from treeschool_grader.site.boxes import boxes_of
from treeschool_grader.site.edition import site_lab
from treeschool_grader.site.lab_python import lab_files

MODEL = {f"answer_{name}": cell for name, cell in lab_of(FIRST).exercises.items()}
ENTROPY, SPLIT, GAIN, BEST = MODEL


@pytest.fixture(scope="module")
def lab():
    return site_lab(CHECKOUT, None, lab_of(FIRST), {}, solved=False)


@pytest.fixture
def python(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(hand_in(tmp_path, lab_files(lab)))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    limit = sys.getrecursionlimit()
    yield Page()
    sys.setrecursionlimit(limit)


def checked(python, cell, **edits):
    reply = python.check(MODEL | edits, cell, [cell.removeprefix("answer_")])
    return reply["error"], reply["results"][0]["feedback"]


def read(python, lab, content):
    return python.read(b64encode(content).decode(), False, [box.cell for box in boxes_of(lab)])


def test_a_run_has_the_answers_above_as_they_now_stand_and_nothing_older(python, capsys):
    assert python.run(MODEL, SPLIT, "left = 5\nfloat(compute_entropy(y_train))") == {"error": None}
    changed = MODEL | {ENTROPY: "print('above')\ndef compute_entropy(y):\n    return 3"}
    error = python.run(changed, SPLIT, "print(compute_entropy([]))\nleft")["error"]
    assert capsys.readouterr().out == "1.0\n3\n"
    assert error == "Line 2: left\nNameError: name 'left' is not defined"


def test_a_helper_that_is_filled_in_a_loop_above_is_whole(python):
    above = f"TWO = []\nfor _ in 'ab':\n    TWO.append(1)\n{MODEL[ENTROPY]}"
    above = above.replace("np.log2(p)", "np.log(p) / np.log(len(TWO))")
    assert checked(python, BEST, **{ENTROPY: above})[1]["state"] == "passed"


@pytest.mark.parametrize(
    "above",
    [
        "def compute_entropy(y)\n    return 5 % 2",
        "def entropy(y):\n    return 1",
        "def compute_entropy(y):\n    return 9\n1 / 0",
    ],
)
def test_an_answer_is_held_up_by_a_faulty_one_above(python, above):
    error, feedback = checked(python, GAIN, **{ENTROPY: above})
    assert (error, feedback["state"]) == (None, "held_up")
    assert "compute_entropy" in feedback["remark"]


@pytest.mark.parametrize("answer", ["", "def entropy(y):\n    return 1"])
def test_an_answer_under_another_name_is_told_so(python, answer):
    assert "No definition of" in checked(python, ENTROPY, **{ENTROPY: answer})[1]["remark"]


def test_an_unused_import_that_fails_is_shown_and_the_answer_still_checked(python):
    error, feedback = checked(python, ENTROPY, **{ENTROPY: f"import absent\n{MODEL[ENTROPY]}"})
    assert "no other library" in error and feedback["state"] == "passed"


def test_a_name_from_an_import_that_failed_is_not_called_a_slip_of_spelling(python):
    answer = "from absent import entropy\ndef compute_entropy(y):\n    return entropy(y)"
    assert "no other library" in checked(python, ENTROPY, **{ENTROPY: answer})[1]["remark"]


def test_numpys_settings_last_for_one_request(python, capsys):
    for scratch in ("np.set_printoptions(precision=1)\nexit()", "np.array([0.125])"):
        python.reply(json.dumps(["run", {"edits": {}, "cell": ENTROPY, "scratch": scratch}]))
    assert capsys.readouterr().out == "array([0.125])\n"


def test_an_error_below_an_answer_is_shown_and_the_answer_still_checked(python):
    error, feedback = checked(python, ENTROPY, **{ENTROPY: f"{MODEL[ENTROPY]}\ncompute_entropy(3)"})
    assert "in compute_entropy: if len(y) == 0:\nTypeError" in error
    assert feedback["state"] == "passed"


def test_an_answer_that_reads_the_lessons_data_gets_that_hint(python):
    answer = MODEL[SPLIT].replace("X[", "X_train[")
    assert "reads X_train from the lesson" in checked(python, SPLIT, **{SPLIT: answer})[1]["hint"]


def test_a_notebook_from_jupyter_brings_its_helpers_scratch_and_words(python, lab):
    answer = MODEL[ENTROPY].replace("np.mean(y)", "share(y)")
    notebook = json.loads(sitting().notebook({"compute_entropy": answer}, "B wins."))
    place = next(n for n, cell in enumerate(notebook["cells"]) if cell["id"] == ENTROPY)
    helper = "def share(y):\n    return np.mean(y)"
    added = json.loads(notebook_of(helper, "print(compute_entropy([1]))"))["cells"]
    notebook["cells"][place : place + 1] = [added[0], notebook["cells"][place], added[1]]
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)
    found = read(python, lab, json.dumps(notebook).encode())
    assert found["answers"] == MODEL | {ENTROPY: f"{helper}\n\n\n{answer}", "written": "B wins."}
    assert found["scratch"] == {ENTROPY: "print(compute_entropy([1]))"}


def test_answers_in_one_cell_go_each_to_its_box(python, lab):
    found = read(python, lab, notebook_of("\n".join(MODEL.values())))["answers"]
    assert [text.count("\ndef ") + text.startswith("def ") for text in found.values()] == [1] * 4
    assert checked(python, BEST, **found)[1]["state"] == "passed"


def test_an_untouched_lab_brings_nothing_and_a_strangers_notebook_is_refused(python, lab):
    assert read(python, lab, CHECKOUT.notebook(FIRST).read_bytes()) == {
        "answers": {},
        "scratch": {},
    }
    assert "none of the exercises" in read(python, lab, notebook_of("x = 1"))["error"]
