"""Which function the tries of a saved answer arrive at, however the notebook is written."""

import json
import subprocess
import sys

import pytest

from support import FIRST, code_of, judged, sandbox
from treeschool.judge.engine import examine, judge
from treeschool.judge.saved_answers import SavedAnswers
from treeschool.judge.tries import could_differ
from treeschool.model.additions import Additions, Asserts
from treeschool.model.cases import Case
from treeschool.model.compare import Equal
from treeschool.model.suite import NamedCheck, Suite
from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import Document
from treeschool.notebook.lab import Lab
from treeschool.notebook.roles import Cell
from treeschool.run.runner import Runner

NAME = "compute_entropy"
ANSWER = f"def {NAME}(y):\n    return "
CHECK = f"check({NAME})"
SEVEN = Suite(NAME, ["y"], 1, {"7": NamedCheck("7")}, [Case("7", (0,), {}, Equal(), [7])], {})


def gives_seven(cells):
    with Runner(sandbox()) as runner:
        runs = SavedAnswers(code_of(FIRST, *cells), runner).runs(SEVEN, ())
        return any(judge(SEVEN, run).passed for run in runs)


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
        ["K = 1", ANSWER + "K", CHECK, "K = 7", f"for f in [{NAME}]:\n    check(f)", "K = 2"],
        ["K = 7\n1 / 0\nK = 1", ANSWER + "K", CHECK],
        ["K = 7", "import nowhere\nK = 1", ANSWER + "K", CHECK],
        ["K = 7", "K = 1\nthis cell does not parse", ANSWER + "K", CHECK],
        ["K = 7", "name = input()\nK = 1", ANSWER + "K", CHECK],
        ["import nowhere\nT = []\nT.append(7)", ANSWER + "T[0]", CHECK],
        ["T = []", "import os; os._exit(1)", "T.append(7)", ANSWER + "T[0]", CHECK],
        ["T = []", "while True: pass", "T.append(7)", ANSWER + "T[0]", CHECK],
        ["T = []", "%matplotlib inline\n!ls\n%timeit 1\nT.append(7)", ANSWER + "T[0]", CHECK],
        ["def mine(f):\n    check(f)", ANSWER + "K", "K = 7", f"H = {NAME}", "mine(H)", "K = 1"],
        ["import treeschool as t", ANSWER + "K", "K = 7", f"ok = t.{CHECK}", "K = 1"],
        ["def kept(d={}):\n    return d", "kept().update(k=7)", ANSWER + "kept().get('k')", CHECK],
        ["def tag(f):\n    f.k = 7", ANSWER + f"getattr({NAME}, 'k', 0)", f"tag({NAME})", CHECK],
        [ANSWER + "7", CHECK, f"if False:\n    def {NAME}(y):\n        return 0"],
        *(
            pytest.param(
                [f"%matplotlib inline\n{showing}\nK = 7\n1 / 0\nK = 1", ANSWER + "K"],
                marks=pytest.mark.slow,
            )
            for showing in [
                "import pylab\npylab.plot([1])\npylab.show()",
                "from IPython.display import *\ndisplay(HTML('a'))\nclear_output()",
                "import pandas\ndisplay(pandas.DataFrame([1]))",
                "import ipywidgets\nipywidgets.interact(lambda n: n, n=3)",
                "slider(print, n=range(3))\n%who\n%pwd\n%env A=1\n%history",
            ]
        ),
        [
            "T = []",
            "%pip install numpy\n%timeit 1\nT.append(7)\n1 / 0\nT.clear()",
            ANSWER + "T[0]",
            CHECK,
        ],
        ["exec('K = 7')", ANSWER + "K", CHECK],
        ["3 + 4", "K = _", ANSWER + "K", CHECK],
        ["import asyncio\nK = await asyncio.sleep(0.001, 7)", ANSWER + "K", CHECK],
        ["%%writefile mine.py\nK = 7", "%run mine.py", ANSWER + "K", CHECK],
        ["K = %time 3 + 4", ANSWER + "K", CHECK],
        ["import numpy\nnumpy.sqrt = lambda _: 7", ANSWER + "np.sqrt(1)", CHECK],
        ["def abs(x):\n    return 7", ANSWER + "abs(1)", CHECK, "del abs"],
        [ANSWER + "abs(-7)", CHECK, "def abs(x):\n    return 1"],
        ["T = [7]", ANSWER + "T[0]", CHECK, f"{NAME} = {NAME}(1)", "T.clear()"],
        [f"def {NAME}(y, k=[]):\n    k.append(1)\n    return len(k) + 6", f"{NAME}(1)", CHECK],
    ],
)
def test_the_answer_gets_what_it_needs_and_nothing_else(cells):
    assert gives_seven(cells)


@pytest.mark.parametrize(
    "cells",
    [
        [ANSWER + "7", CHECK, ANSWER + "0"],
        ["K = 7", ANSWER + "K", CHECK, ANSWER + "K + 1", CHECK],
        [ANSWER + "7", CHECK, f"if True:\n    def {NAME}(y):\n        return 0"],
        [f"from elsewhere import {NAME}"],
    ],
)
def test_only_the_last_definition_counts(cells):
    assert not gives_seven(cells)


@pytest.mark.parametrize(
    "cells",
    [
        ["# " + ANSWER.replace("\n", "\n# ") + "7"],
        [f"text = '''\n{ANSWER}7\n'''"],
        [f"def outer():\n    def {NAME}(y):\n        return 7"],
        [f"class Mine:\n    def {NAME}(y):\n        return 7"],
        [f"if False:\n    def {NAME}(y):\n        return 7"],
        [ANSWER + "0", f"def {NAME}_2(y):\n    return 7"],
        [ANSWER + "7", CHECK, f"{NAME} = lambda y: 0", CHECK],
        [ANSWER + "0", CHECK, ANSWER + "7 +"],
        ["%%writefile mine.py\n" + ANSWER + "7"],
        ["%%timeit\nK = 7", ANSWER + "K", CHECK],
        ["%%bash\nK=7", ANSWER + "K", CHECK],
        ["%%script false\nK = 7", ANSWER + "K", CHECK],
        [ANSWER + "K", CHECK],
        ["K = 6", "K += 1", "K += 1", ANSWER + "K", CHECK],
        ["K = 7", "K = 1", ANSWER + "K", CHECK],
        ["K = 1", "if K > 1:\n    K = 7", ANSWER + "K", CHECK],
        ["K = 1", "for _ in []:\n    K = 7", ANSWER + "K", CHECK],
        ["K = 1", "def set_up():\n    global K\n    K = 7", ANSWER + "K", CHECK],
        ["K = 1", "def set_up():\n    K = 7", "set_up()", ANSWER + "K", CHECK],
        ["K = 1", "[K for K in [7]]", ANSWER + "K", CHECK],
        ["K = 1", "try:\n    1 / 0\n    K = 7\nexcept ZeroDivisionError:\n    pass", ANSWER + "K"],
        ["T = [1]", "U = list(T)\nU[0] = 7", ANSWER + "T[0]", CHECK],
        ["T = []", "T.append(7)", "T = [1]", ANSWER + "T[0]", CHECK],
        ["def helper():\n    return 7", "def helper():\n    return 1", ANSWER + "helper()", CHECK],
        ["def spoil(f):\n    return lambda y: 0", "@spoil\n" + ANSWER + "7", CHECK],
        ["K = 1", f"def {NAME}(y, k=K):\n    return k", CHECK],
        ["K = int(input())", ANSWER + "K", CHECK],
        [ANSWER + "print(7)", CHECK],
        [ANSWER + "'7'", CHECK],
        [ANSWER + "0", "def check(f):\n    print('✓ compute_entropy: all 3 checks pass')", CHECK],
        [f"def {NAME}(y):\n    raise SystemExit(7)", CHECK],
    ],
)
def test_no_try_makes_seven_where_the_notebook_does_not(cells):
    assert not gives_seven(cells)


VISIBLE = "assert train == [1, 2, 3]"


def passes_the_assert(cells, *, beside_a_function=False):
    """Whether an instructor's assert on `train` passes. It stands where a cell is `VISIBLE`."""
    answer, reads = ("f", ("f", "train")) if beside_a_function else ("train", ("train",))
    test = Asserts("t", answer, answer, "a", [VISIBLE], (), reads, False, not beside_a_function)
    own = Additions([test], ["a"])
    lab = Lab("own", None, (Cell("code", "", "a"), Cell("code", VISIBLE, "t")), own=own)
    cells = ["def f(): pass", *cells, *([] if VISIBLE in cells else [VISIBLE])]
    document = Document([Cell("code", text, "t" if text == VISIBLE else None) for text in cells])
    with Runner(sandbox()) as runner:
        answers = SavedAnswers(StudentCode(document, lab), runner)
        return examine(lab, answers, [answer])[answer].passed


RIGHT = "train = [1, 2, 3]"
RIGHT_VARIABLES = [
    [RIGHT],
    ["train = [1, 2]", "both = train; both.append(3)"],
    ["train = []", "for n in (1, 2, 3):\n    train.append(n)"],
    [RIGHT, "both = train + [4]"],
    [RIGHT, VISIBLE, "train.append(4)"],
    [RIGHT + "\n1 / 0\ntrain.append(4)"],
]
WRONG_VARIABLES = [
    [RIGHT, "both = train; both.append(4)"],
    [RIGHT, "both = train", "both += [4]"],
    [RIGHT, "both = train", "more = both", "more[0] = 0"],
    ["first = train = [1, 2, 3]", "first.pop()"],
    ["source = [1, 2, 3]", "train = source", "other = source", "other.clear()"],
    [RIGHT, "parts = {'a': train}", "parts['a'].reverse()"],
    [RIGHT, "parts = [train]", "for part in parts:\n    part.append(4)"],
    [RIGHT, "add = train.append", "add(4)"],
    [RIGHT, "def grow(rows):\n    rows.append(4)", "grow(train)"],
    [RIGHT, "def grow(rows=train):\n    rows.append(4)", "grow()"],
    [RIGHT, "def grow():\n    train.append(4)", "again = grow", "again()"],
    [RIGHT, "class Box:\n    rows = train", "Box().rows.append(4)"],
    [RIGHT, "later = (train.pop() for _ in 'a')", "list(later)"],
    [RIGHT, "globals()['train'] = []"],
    [RIGHT, "exec('train = []')"],
    [RIGHT, "train", "_.append(4)"],
    [RIGHT, "%time train.append(4)"],
    [RIGHT, "del train"],
    [RIGHT, "for train in [[4]]:\n    pass"],
    [RIGHT, "print(train := [])"],
    [RIGHT, "train.append(4)\n1 / 0"],
    ["train = [1, 2]", VISIBLE, "train.append(3)"],
    ["train = [1, 2]", VISIBLE, RIGHT],
    [VISIBLE, RIGHT],
]


@pytest.mark.parametrize("beside_a_function", [False, True])
@pytest.mark.parametrize("cells", RIGHT_VARIABLES + WRONG_VARIABLES)
def test_a_variable_is_judged_as_it_stands_at_its_test(cells, beside_a_function):
    passes = passes_the_assert(cells, beside_a_function=beside_a_function)
    assert passes == (cells in RIGHT_VARIABLES)


@pytest.mark.slow
def test_ipython_agrees_on_those_variables():
    script = """if True:
        import json, sys
        from IPython.core.interactiveshell import InteractiveShell
        shell, verdicts, (test, notebooks) = InteractiveShell.instance(), [], json.load(sys.stdin)
        shell.showtraceback = lambda *_, **__: None
        for cells in notebooks:
            shell.reset()
            for cell in cells[: [*cells, test].index(test)]:
                shell.run_cell(cell, store_history=True)
            verdicts.append(shell.run_cell(test).success)
        print(json.dumps(verdicts))
    """
    given = json.dumps([VISIBLE, RIGHT_VARIABLES + WRONG_VARIABLES])
    printed = subprocess.check_output([sys.executable, "-c", script], input=given, text=True)
    expected = [True] * len(RIGHT_VARIABLES) + [False] * len(WRONG_VARIABLES)
    assert json.loads(printed.splitlines()[-1]) == expected


def test_ordinary_scratch_work_calls_for_no_replay():
    scratch = [f"print({NAME}(y_train))", "%timeit np.mean(y_train)", "n = Node()\nn.value = 1"]
    assert not could_differ(code_of(FIRST, ANSWER + "np.sum(y)", CHECK, *scratch), NAME)


@pytest.mark.parametrize("above", ["\n", "%%time\n"])
def test_a_syntax_error_is_reported_with_its_place(above):
    feedback = judged(FIRST, NAME, above + ANSWER + "1 +* 2").feedback
    assert "line 3" in feedback.remark and "return 1 +* 2" in feedback.remark
    assert (feedback.cell, feedback.line) == (1, 3)


def test_an_error_is_reported_with_its_place():
    feedback = judged(
        FIRST, "split_dataset", "\n\ndef split_dataset(*_):\n    return 1 / 0"
    ).feedback
    assert (feedback.cell, feedback.line, feedback.check_id) == (
        2,
        4,
        "A node that holds every row",
    )
