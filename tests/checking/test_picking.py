"""Which of a student's statements are run for an answer, and what then comes of it."""

import pytest

from support import FIRST, source
from treeschool.checking.document import Cell
from treeschool.checking.examining import program_of, unrunnable, written_answer
from treeschool.checking.picking import Work

ANSWER = "def compute_entropy(y):\n    return "


def work_of(cells):
    return Work([Cell("code", text) for text in cells], source(FIRST).lesson)


@pytest.mark.parametrize(
    "cells",
    [
        [ANSWER + "0", ANSWER + "7"],
        ["compute_entropy = lambda y: 7"],
        ["def mine(y):\n    return 7", "compute_entropy = mine"],
        [ANSWER + "K", "K = 1", "K = K + 6"],
        ["K = 3\nK += 4", ANSWER + "K"],
        ["K = -9993\n" + "K += 1\n" * 10_000, ANSWER + "K"],
        ["é = 'é'; K = 7; A = 1 / 0", ANSWER + "K"],
        ["K = 7", ANSWER + "K", "check(compute_entropy)", "K = 10"],
        [ANSWER + "K", "check(compute_entropy)", "K = 7"],
        ["def set_up():\n    global K\n    K = 7", "set_up()", ANSWER + "K"],
        [
            "T = {}\ndef keep(f):\n    T[0] = f",
            "@keep\ndef seven():\n    return 7",
            ANSWER + "T[0]()",
        ],
        ["T = {'a': {}}\nT['a']['b'] = 7", ANSWER + "T['a']['b']"],
        [
            "from functools import singledispatch\n@singledispatch\ndef f(x):\n    return 0",
            "@f.register\ndef _(x: int):\n    return 7",
            ANSWER + "f(y)",
        ],
        [
            "from dataclasses import dataclass\nfrom typing import ClassVar",
            "@dataclass\nclass N:\n    base: ClassVar[int] = 7\n    y: np.ndarray",
            ANSWER + "N(y).base",
        ],
        [
            "SEEN = []\ndef compute_entropy(y):\n    SEEN.append(y)\n    return 6 + len(SEEN)",
            "compute_entropy(1)\nprint(SEEN)",
        ],
        ["A, K = 1, 7", ANSWER + "K"],
        ["T = {}\nfor n in range(8):\n    T[n] = n", ANSWER + "T[7]"],
        ["T = []\nT.append(7)", ANSWER + "T[0]"],
        ["K = 7", ANSWER + "K", "for K in range(3):\n    print(K)"],
        ["from math import *", ANSWER + "floor(7.5)"],
        ["import math, nowhere", ANSWER + "math.floor(7.5)"],
        [
            "try:\n    import nowhere as m\nexcept ImportError:\n    import math as m",
            ANSWER + "m.floor(7.5)",
        ],
        ["class Seven:\n    n = 7", ANSWER + "Seven.n"],
        ["import functools", "@functools.cache\n" + ANSWER + "7"],
        ["%%time\n" + ANSWER + "7"],
        ["!pip install numpy\n" + ANSWER + "7\n%timeit compute_entropy(1)"],
        [ANSWER + "7\nthis line is prose"],
        [ANSWER + "7\nprint(compute_entropy(1 / 0))\nwhile True: pass"],
        ["def compute_entropy(y: Unknown) -> AlsoUnknown:\n    return 7"],
        [ANSWER + "int(np.sqrt(49))", "np.sqrt = None"],
        ["def helper():\n    return 7\ndef broken(:\n    pass", ANSWER + "helper()"],
        ["底 = 7", ANSWER + "底"],
    ],
)
def test_the_answer_gets_what_it_needs_and_nothing_else(cells):
    assert program_of(work_of(cells), "compute_entropy").load()(0) == 7


def test_a_syntax_error_is_reported_with_its_line():
    finding = unrunnable(work_of(["\n" + ANSWER + "1 +* 2"]), "compute_entropy")
    assert "line 3" in finding.remark and "return 1 +* 2" in finding.remark


def test_importing_the_name_is_no_answer():
    work = work_of(["from elsewhere import compute_entropy"])
    assert unrunnable(work, "compute_entropy").state == "not_attempted"


@pytest.mark.parametrize(
    ("cells", "found"),
    [
        ([Cell("markdown", "**Your answer:** B.")], ("B.", True)),
        ([Cell("markdown", "your answer: B."), Cell("markdown", "More.")], ("B.\n\nMore.", True)),
        ([Cell("markdown", "B.", "written")], ("B.", False)),
        ([Cell("markdown", "B.")], (None, False)),
    ],
)
def test_the_written_answer_is_found_by_its_marker(cells, found):
    assert written_answer(cells, ()) == found
