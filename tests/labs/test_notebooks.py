"""Both versions of each lab run under nbval, and what is generated is up to date."""

import re
import subprocess
import sys

import nbformat
import pytest

from support import CHECKOUT, LABS
from treeschool_grader.authoring.build import build


def nbval(path):
    """Require nbval to pass, and return the errors and warnings that it let through."""
    command = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", path]
    plugins = ["-p", "no:cacheprovider", "-p", "labs.nbval_errors"]
    run = subprocess.run([*command, *plugins], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout[-6000:]
    return set(re.findall("let through: (.*)", run.stdout))


@pytest.mark.parametrize("lab", LABS)
def test_nbval_gets_the_solutions_stored_outputs(lab):
    cells = nbformat.read(CHECKOUT.solution(lab), 4).cells
    # nbval does not compare a cell that was never run.
    assert all(cell.execution_count for cell in cells if cell.cell_type == "code")
    assert nbval(CHECKOUT.solution(lab)) == set()


@pytest.mark.parametrize("lab", LABS)
def test_nbval_meets_only_not_implemented_in_the_untouched_lab(lab):
    assert nbval(CHECKOUT.notebook(lab)) == {"NotImplementedError"}


@pytest.mark.parametrize("lab", LABS)
def test_generated_files_and_given_cells_are_current(lab):
    assert build(CHECKOUT, [lab], write=False) == []
