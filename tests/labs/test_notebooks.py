"""Both versions of each lab run under nbval, and what is generated is up to date."""

import os
import re
import subprocess
import sys

import nbformat
import pytest

from support import CHECKOUT, FIRST, LABS, ROOT, slow_but
from treeschool_grader.authoring.build import build
from warm import run_module


def nbval(path):
    """Require nbval to pass, and return the errors and warnings that it let through."""
    plugins = ["-p", "nbval.plugin", "-p", "labs.nbval_errors", "-p", "no:cacheprovider"]
    arguments = ["-q", *plugins, "--nbval", "--nbval-current-env", path]
    runner = "warm_kernel" if sys.platform == "linux" else "pytest"
    run = run_module(runner, arguments, ROOT, os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})
    assert run.returncode == 0, run.stdout[-6000:]
    return set(re.findall("let through: (.*)", run.stdout))


@pytest.mark.parametrize("lab", slow_but(LABS, FIRST, "08_xgboost"))
def test_nbval_gets_the_solutions_stored_outputs(lab):
    cells = nbformat.read(CHECKOUT.solution(lab), 4).cells
    # nbval does not compare a cell that was never run.
    assert all(cell.execution_count for cell in cells if cell.cell_type == "code")
    assert nbval(CHECKOUT.solution(lab)) == set()


@pytest.mark.slow
def test_stock_nbval_passes_in_a_kernel_that_starts_anew():
    solution = CHECKOUT.solution("02_growing_trees")
    command = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", solution]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout[-6000:]


@pytest.mark.parametrize("lab", slow_but(LABS, FIRST))
def test_nbval_meets_only_not_implemented_in_the_untouched_lab(lab):
    assert nbval(CHECKOUT.notebook(lab)) == {"NotImplementedError"}


@pytest.mark.parametrize("lab", slow_but(LABS, FIRST, "06_random_forests"))
def test_generated_files_and_given_cells_are_current(lab):
    assert build(CHECKOUT, [lab], write=False) == []


@pytest.mark.parametrize("lab", LABS)
def test_the_students_version_has_the_solutions_lesson(lab):
    """This is the quick part of the test above, which runs every known mistake."""

    def lesson(path):
        cells = [cell for cell in nbformat.read(path, 4).cells if cell.id != "slides"]
        graded = [
            c
            for c in cells
            if {"solution", "grade"} & {k for k, v in c.metadata.get("nbgrader", {}).items() if v}
        ]
        return [
            c.source for c in cells if c not in graded and "### Worked solution" not in c.source
        ]

    assert lesson(CHECKOUT.notebook(lab)) == lesson(CHECKOUT.solution(lab))
