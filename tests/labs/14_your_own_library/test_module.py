"""`write_module` gathers a notebook's answers into a file that needs no Treeschool."""

import linecache
import sys
from types import ModuleType
from uuid import uuid4

import pytest
from scipy.special import expit

from support import ROOT, lab_of
from treeschool.export import run_without_treeschool
from treeschool.export.module_source import CannotExport

LAB = "14_your_own_library"


def run(*cells):
    """Run cells as IPython does, which keeps their source."""
    notebook = {"__name__": "__main__", "In": []}
    for cell in ["from treeschool.export import write_module", *cells]:
        file = f"<cell {uuid4()}>"
        linecache.cache[file] = (len(cell), None, cell.splitlines(keepends=True), file)
        notebook["In"].append(cell)
        exec(compile(cell, file, "exec"), notebook)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_another_style_of_answer_imports_and_predicts(capsys):
    cells = [cell.source for cell in lab_of(LAB).cells if cell.kind == "code"]
    run(
        cells[0],
        *(cell for cell in cells if cell.startswith("# GIVEN")),
        (ROOT / "tests/labs" / LAB / "answers/shared_base.py").read_text(encoding="utf-8"),
        "write_module('mine.py', BoostedRegressor)",
    )
    run_without_treeschool(
        "import mine, pickle\n"
        "model = mine.BoostedRegressor(1, max_depth=1).fit([[1], [2], [3], [4]], [2, 4, 10, 16])\n"
        "print(pickle.loads(pickle.dumps(model)).predict([[1], [4]]))"
    )
    assert capsys.readouterr().out == "[7. 9.]\n"


def test_the_latest_helpers_constants_and_plain_classes_go_too(capsys):
    run(
        "from dataclasses import dataclass\nfrom math import sqrt as root\nSCALE = 2",
        "@dataclass\nclass Box:\n    size: float",
        "def helper(x):\n    return 0",
        "def helper(x):\n    return SCALE * root(x)",
        "def boxed(x):\n    return Box(helper(x))",
        "write_module('mine.py', boxed)",
    )
    run_without_treeschool("from mine import boxed; print(boxed(9))")
    assert capsys.readouterr().out == "Box(size=6.0)\n"


@pytest.mark.parametrize(
    "above",
    [
        "from scipy.special import expit as other",
        "from scipy.special import ndtr as other",
        "from numpy import cos as other",
        "from math import cos as other",
        "from scipy.stats import norm\ndef other(x):\n    return norm.cdf(x)",
    ],
)
def test_a_librarys_function_is_imported_again(capsys, above):
    run(above, "def f():\n    return other(0.0) > 0.4", "write_module('mine.py', f)")
    run_without_treeschool("from mine import f; print(f())")
    assert capsys.readouterr().out == "True\n"


def test_a_ufunc_is_imported_from_whichever_library_offers_it(monkeypatch, tmp_path):
    library = ModuleType("made_up")
    vars(library).update(__all__=["expit"], expit=expit)
    monkeypatch.setitem(sys.modules, "made_up", library)
    monkeypatch.delitem(sys.modules, "scipy.special")
    run("from made_up import expit", "def f():\n    return expit(0)", "write_module('mine.py', f)")
    assert "from made_up import expit" in (tmp_path / "mine.py").read_text(encoding="utf-8")


def test_the_new_python_cannot_import_treeschool():
    with pytest.raises(RuntimeError, match="ModuleNotFoundError"):
        run_without_treeschool("import treeschool")


@pytest.mark.parametrize(
    ("above", "file", "words"),
    [
        ("", "mine.py", "uses other, which is not defined"),
        ("import numpy\nother = numpy.ones(3)", "mine.py", "Pass it as an argument"),
        ("from treeschool import check as other", "mine.py", "from Treeschool"),
        ("other = 1", "my trees.py", "cannot import"),
        ("other = 1", "numpy.py", "would hide the library"),
    ],
)
def test_what_would_not_import_is_refused(tmp_path, above, file, words):
    with pytest.raises(CannotExport, match=words):
        run(above, "def answer():\n    return other", f"write_module({file!r}, answer)")
    assert list(tmp_path.iterdir()) == []


def test_a_module_is_replaced_only_until_someone_edits_it(tmp_path):
    def write(value):
        run(f"def answer():\n    return {value}", "write_module('mine.py', answer)")

    write(1)
    write(2)
    file = tmp_path / "mine.py"
    file.write_text(file.read_text() + "# mine\n")
    with pytest.raises(FileExistsError):
        write(3)
    assert file.read_text().endswith("return 2\n# mine\n")
