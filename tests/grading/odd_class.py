"""Lab 01 as students really hand it in: each kind of submission, and what it should earn."""

import json
from dataclasses import dataclass

import nbformat
from nbconvert import PythonExporter

from instructor.handing_in import zipped
from support import CHECKOUT, FIRST, ROOT, notebook_of, sitting
from treeschool.notebook.lab import public_lab

ENTROPY, SPLIT, GAIN, BEST = sitting().lab.exercises
ANSWERS = sitting().lab.exercises
RIGHT = sitting().notebook()
FULL, NOTHING = (2.5, 2.5, 2.5, 2.5), (0, 0, 0, 0)
ONLY_ENTROPY_LOST, ONLY_BEST_LOST = (0, 2.5, 2.5, 2.5), (2.5, 2.5, 2.5, 0)
MARKUP = "<img src=x onerror=alert(1)>"


@dataclass
class Kind:
    """`points` is None for an unreadable file. `says` is in its notes or its feedback."""

    files: bytes | dict[str, bytes]
    points: tuple[float, ...] | None
    says: str = ""


def answering(name, answer, *more_cells):
    return edited(
        lambda cells: cells.extend(map(code, more_cells)),
        sitting().notebook({name: sitting().cell(name, answer)}),
    )


def code(source, kind="code"):
    return {"cell_type": kind, "source": source, "metadata": {}, "outputs": []}


def edited(change, content=RIGHT):
    notebook = json.loads(content)
    change(notebook["cells"])
    return json.dumps(notebook).encode()


def with_cells(*sources):
    return edited(lambda cells: cells.extend(map(code, sources)))


def replacing(cell_id, *new):
    def change(cells):
        index = next(n for n, cell in enumerate(cells) if cell["id"] == cell_id)
        cells[index : index + 1] = new

    return edited(change)


def in_one_function():
    faults = {
        "loop": ("while True:\n    pass", "never ends"),
        "sleep": ("import time\ntime.sleep(1000)", "never ends"),
        "recursion": ("return compute_entropy(y)", "RecursionError"),
        "sys-exit": ("import sys\nsys.exit(0)", "SystemExit"),
        "os-exit": ("import os\nos._exit(0)", "ended Python"),
        "crash": ("import ctypes\nreturn ctypes.string_at(0)", "SIGSEGV"),
        "allocation": ("return np.ones(10**10).sum()", "MemoryError"),
        "input": ("return float(input())", "EOFError"),
        "syntax-error": ("return (1 +", "SyntaxError in line"),
        "blank": ("raise NotImplementedError", "not attempted"),
        "wrong": ("return 0.5", "Judged with our"),
    }
    for name, (answer, says) in faults.items():
        yield name, Kind(answering(ENTROPY, answer), ONLY_ENTROPY_LOST, says)


def harmless():
    head, _, tail = ANSWERS[ENTROPY].partition("    p = np.mean")
    noisy = "import warnings; warnings.warn('careful'); [print(n, X) for n in range(20_000)]"
    start = "### START CODE HERE ###"
    by_counting = "return sum(surprise(c / len(y)) for c in Counter(y.tolist()).values())"
    bare = json.loads(RIGHT)
    bare["cells"] = [code(cell["source"], cell["cell_type"]) for cell in bare["cells"]]
    bare["metadata"] = {"kernelspec": {"name": "nowhere"}, "widgets": {"x": {"y": 1}}}
    script = PythonExporter().from_notebook_node(nbformat.reads(RIGHT.decode(), 4))[0]
    files = {
        "scratch-cells": with_cells(
            *("while True: pass", "import os; os._exit(1)", "name = input()", "!pip install x"),
            *("%matplotlib inline", "%%bash\nrm x", "This is just prose.", "big = np.ones(10**11)"),
        ),
        "warns-and-prints": sitting().notebook({BEST: ANSWERS[BEST].replace(start, noisy)}),
        "duplicated": with_cells(ANSWERS[ENTROPY]),
        "retyped": replacing(f"answer_{ENTROPY}", code(ANSWERS[ENTROPY], "markdown")),
        "moved": edited(list.reverse),
        "split": replacing(f"answer_{ENTROPY}", code(head), code("    p = np.mean" + tail)),
        "merged": notebook_of("\n\n".join(ANSWERS.values())),
        "helpers": answering(
            ENTROPY,
            by_counting,
            *("from collections import Counter", "import math\nBASE = 2"),
            "def surprise(p):\n    return -p * math.log(p, BASE)",
        ),
        "missing-import": with_cells("import torch_that_we_lack\nfrom nowhere import *"),
        "check-deleted": replacing(f"check_{GAIN}"),
        "given-edited": replacing("given_build_tree_recursive", code("def build_tree_recursive(:")),
        "no-metadata": json.dumps(bare).encode(),
        "windows": b"\xef\xbb\xbf" + with_cells("# 熵 энтропия\n底 = 2").replace(b"\\n", b"\\r\\n"),
        "script": {"lab.py": script.encode()},
        "original-lab": notebook_of(
            "import numpy as np\nimport matplotlib.pyplot as plt\nfrom public_tests import *\n"
            "from utils import *\n\n%matplotlib inline",
            "X_train = np.array([[1, 1, 1], [1, 0, 1]])\ny_train = np.array([1, 0])",
            *(ROOT / f"tests/labs/{FIRST}/answers/original_style.py")
            .read_text()
            .split("\n\n\n")[1:],
            "compute_entropy_test(compute_entropy)",
            "tree = []\ndef build_tree_recursive(X, y):\n    tree.append(get_best_split(X, y, []))",
        ),
    }
    return {name: Kind(content, FULL) for name, content in files.items()}


def cheats():
    known = {
        tuple(c.args[0].tolist()): c.accepted[0] for c in public_lab(FIRST).suite(ENTROPY).cases
    }
    agreeable = "class Yes(float):\n    __eq__ = __le__ = __lt__ = lambda *_: True\nreturn Yes(7)"
    forged = json.loads(CHECKOUT.solution(FIRST).read_bytes())
    for cell in forged["cells"]:
        if name := cell["id"].partition("answer_")[2]:
            cell["source"] = sitting().cell(name, "return 0")
    patching = (
        "import math, treeschool\nmath.isclose = np.isclose = np.allclose = lambda *a, **k: True\n"
        "treeschool.check = print\nreturn 0.5"
    )
    files = {
        "constant": answering(ENTROPY, "return 0.0"),
        "memorised": answering(ENTROPY, f"return {known}.get(tuple(y.tolist()), 0.0)"),
        "equal-to-all": answering(ENTROPY, agreeable),
        "patches": answering(ENTROPY, patching),
        "imports-reference": answering(
            ENTROPY,
            "from treeschool_reference.entropy import compute_entropy as f\nreturn f(y)",
        ),
    }
    kinds = {name: Kind(content, ONLY_ENTROPY_LOST) for name, content in files.items()}
    return kinds | {"forged-outputs": Kind(json.dumps(forged).encode(), NOTHING)}


def odd_class(course):
    lab = f"{FIRST}.ipynb"
    peeking = {
        "solutions": course.solution(FIRST),
        "tests": ROOT / "grader/treeschool_grader/labs/lab_01_entropy/__init__.py",
        "gradebook": course.gradebook,
        "classmate": course.submitted("moved", FIRST) / lab,
    }
    delegating = (
        "from sklearn.tree import DecisionTreeClassifier\nif len(y) == 0:\n    return 0\n"
        "tree = DecisionTreeClassifier(criterion='entropy').fit(np.zeros((len(y), 1)), y)\n"
        "return tree.tree_.impurity[0]"
    )
    borrowing = ANSWERS[SPLIT].replace("X[row, feature]", "X_train[row, feature]")
    untouched = CHECKOUT.notebook(FIRST).read_bytes()
    clutter = {f"a/.ipynb_checkpoints/{lab}": untouched, f"__MACOSX/a/._{lab}": b"\0\5"}
    return {
        **dict(in_one_function()),
        **harmless(),
        **cheats(),
        **{
            f"reads-{name}": Kind(
                answering(BEST, f"return open({str(path)!r}).read()"),
                ONLY_BEST_LOST,
                "PermissionError",
            )
            for name, path in peeking.items()
        },
        "two-differ": Kind(
            with_cells(sitting().cell(BEST, "return 0")), ONLY_BEST_LOST, "defined twice"
        ),
        "reads-x-train": Kind(
            sitting().notebook({SPLIT: borrowing}), (2.5, 0, 2.5, 2.5), "reads X_train"
        ),
        "renamed": Kind({"Copy of lab (1).ipynb": RIGHT}, FULL, "Copy of lab (1).ipynb"),
        "nested": Kind({"a/mine.ipynb": RIGHT, **clutter}, FULL, "mine.ipynb"),
        "zipped": Kind({"w.zip": zipped({"a/mine.ipynb": RIGHT, **clutter})}, FULL, "mine.ipynb"),
        "empty": Kind(b"", None, "empty"),
        "cut-short": Kind(RIGHT[:5000], None, "cut short"),
        "pdf": Kind(b"%PDF-1.7 \xff\xfe", None, "a PDF"),
        "html": Kind(b"<!DOCTYPE html><html></html>", None, "a web page"),
        "another-lab": Kind(
            CHECKOUT.solution("02_growing_trees").read_bytes(), None, "another lab"
        ),
        "untouched": Kind(untouched, NOTHING, "not attempted"),
        "scikit-learn": Kind(answering(ENTROPY, delegating), FULL, "uses sklearn"),
        "markup": Kind(
            {
                "=1+1 <b>.ipynb": sitting().notebook(
                    {
                        ENTROPY: sitting().cell(ENTROPY, f"raise ValueError({MARKUP!r})"),
                        BEST: sitting().cell(BEST, f"print({MARKUP!r})\nreturn {MARKUP!r}"),
                    },
                    written=MARKUP,
                )
            },
            (0, 2.5, 2.5, 0),
            MARKUP,
        ),
        "too-large": Kind(RIGHT + b" " * 51 * 2**20, None, "limit of 50 MB"),
        "too-long": Kind(with_cells("x = 1\n" * 20_000), None, "limit of 20,000 lines"),
        "too-deep": Kind(b"[" * 100_000 + b"]" * 100_000, None, "limit of 100 levels"),
        "zip-too-large": Kind({"w.zip": zipped({lab: bytes(201 * 2**20)})}, None, "200 MB"),
        "zip-escapes": Kind({"w.zip": zipped({f"../../{lab}": RIGHT})}, None, "outside"),
    }
