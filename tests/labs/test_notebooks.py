"""Both versions of each lab run under nbval, and what is generated is up to date."""

import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from support import CHECKOUT, LABS
from treeschool_grader.building.build import build


def nbval(path):
    command = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", path]
    run = subprocess.run([*command, "-p", "no:cacheprovider"], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-6000:]


@pytest.mark.parametrize("lab", LABS)
def test_nbval_gets_the_solutions_stored_outputs(lab):
    cells = nbformat.read(CHECKOUT.solution(lab), 4).cells
    # nbval does not compare a cell that was never run.
    assert all(cell.execution_count for cell in cells if cell.cell_type == "code")
    nbval(CHECKOUT.solution(lab))


@pytest.mark.parametrize("lab", LABS)
def test_the_untouched_lab_raises_only_not_implemented(lab):
    notebook = nbformat.read(CHECKOUT.notebook(lab), 4)
    NotebookClient(notebook, timeout=300).execute(cwd=CHECKOUT.notebook(lab).parent)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {out.ename for out in outputs if out.output_type == "error"} == {"NotImplementedError"}
    assert [out.text for out in outputs if out.get("name") == "stderr"] == []


@pytest.mark.parametrize("lab", LABS)
def test_nbval_runs_the_untouched_lab(lab):
    nbval(CHECKOUT.notebook(lab))


@pytest.mark.parametrize("lab", LABS)
def test_generated_files_and_given_cells_are_current(lab):
    assert build(CHECKOUT, [lab], write=False) == []
