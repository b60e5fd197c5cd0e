"""What a student sees from check(), needs() and check_saved()."""

import numpy as np
import pytest

from support import CHECKOUT, FIRST, sitting
from treeschool import check, check_saved, needs
from treeschool.checking.live import CheckFailed

ENTROPY, SPLIT, GAIN, BEST = sitting().lab.exercises


def in_kernel(line, **answers):
    kernel = {"__name__": "__main__", "np": np, "check": check, "needs": needs}
    kernel["X_train"] = np.ones((10, 3), dtype=int)
    for cell in [*(sitting().lab.exercises | answers).values(), line]:
        exec(cell, kernel)


def test_a_right_answer_passes_in_one_line(capsys):
    in_kernel(f"check({ENTROPY})")
    assert capsys.readouterr().out == "✓ compute_entropy: all 3 checks pass\n"


@pytest.mark.parametrize(
    ("checked", "answer", "error", "shown"),
    [
        (ENTROPY, "raise NotImplementedError", NotImplementedError, "not attempted"),
        (ENTROPY, "return 0.25", CheckFailed, "expected 1.0, got 0.25"),
        (ENTROPY, "pass", CheckFailed, "is a `return` missing?"),
        (ENTROPY, "return y[99]", CheckFailed, "crashed, 0 of 3"),
        (GAIN, "return 0.25", CheckFailed, "held up by an earlier exercise"),
        (BEST, "raise NotImplementedError", NotImplementedError, "It calls `compute_entropy`"),
    ],
)
def test_each_way_of_failing_is_told_apart(capsys, checked, answer, error, shown):
    with pytest.raises(error):
        in_kernel(f"check({checked})", compute_entropy=sitting().cell(ENTROPY, answer))
    assert shown in capsys.readouterr().out


def test_an_endless_loop_is_stopped(capsys):
    endless = sitting().cell(ENTROPY, "while len(y) == 0:\n    pass\nreturn 1")
    with pytest.raises(CheckFailed):
        in_kernel(f"check({ENTROPY})", compute_entropy=endless)
    assert "✗ An empty node" in capsys.readouterr().out


def test_a_known_mistake_gets_its_hint(capsys):
    with pytest.raises(CheckFailed):
        in_kernel(f"check({ENTROPY})", compute_entropy=sitting().slip(ENTROPY, "natural logarithm"))
    assert "nats" in capsys.readouterr().out.partition("Hint:")[2]


def test_reading_the_lessons_table_is_pointed_out(capsys):
    borrowing = sitting().lab.exercises[SPLIT].replace("X[row, f", "X_train[row, f")
    with pytest.raises(CheckFailed):
        in_kernel(f"check({SPLIT})", split_dataset=borrowing)
    assert "reads X_train" in capsys.readouterr().out


def test_a_lesson_cell_names_the_exercise_that_it_needs():
    blank = sitting().cell(SPLIT, "raise NotImplementedError")
    with pytest.raises(NotImplementedError, match="This cell needs split_dataset"):
        in_kernel(f"needs({ENTROPY}, {SPLIT})", split_dataset=blank)


def test_checking_a_result_in_place_of_the_function_is_explained():
    with pytest.raises(TypeError, match="without calling it"):
        check(0.5)


def test_the_saved_solution_passes(capsys):
    check_saved(FIRST, CHECKOUT.solution(FIRST))
    assert "Every answer in the saved file passes" in capsys.readouterr().out


def test_a_helper_that_lives_only_in_the_kernel_is_missed(tmp_path, capsys):
    saved = tmp_path / "mine.ipynb"
    saved.write_bytes(sitting().notebook({ENTROPY: sitting().cell(ENTROPY, "return gone(y)")}, ""))
    with pytest.raises(CheckFailed, match="3 of 4 answers are not ready"):
        check_saved(FIRST, saved)
    shown = capsys.readouterr().out
    assert "name 'gone' is not defined" in shown and "has no answer yet" in shown
