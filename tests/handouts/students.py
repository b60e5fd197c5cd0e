"""What a student does with a released lab, and the environments that they do it in."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

import nbformat
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from support import CHECKOUT, hand_in, lab_of
from treeschool_grader.course.settings import Settings
from treeschool_grader.release.one_file import one_file
from treeschool_grader.release.released_lab import released_lab

# Colab's page answers this request. Here a file stands for the page, and without it time runs out.
_MESSAGE = """
import json, pathlib

def blocking_request(request_type, request="", timeout_sec=5, parent=None):
    assert request_type == "get_ipynb"
    page = pathlib.Path(__file__).with_name("page.json")
    return {"ipynb": json.loads(page.read_bytes())} if page.exists() else None
"""
OUTSIDE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


@cache
def as_released(lab, solved=False):
    return released_lab(CHECKOUT, Settings(), lab, solved=solved)


@cache
def in_one_file(lab):
    return one_file(as_released(lab))


def filled_in(content, lab, answers={}):  # noqa: B006
    """A released notebook with the model answers, but for these exercises' cells."""
    notebook = nbformat.reads(content.decode(), 4)
    cells = {f"answer_{name}": text for name, text in (lab_of(lab).exercises | answers).items()}
    for cell in notebook.cells:
        cell.source = cells.get(cell.id, cell.source)
        if cell.source.startswith("**Your answer:**"):
            cell.source = "**Your answer:** In my own words."
    return notebook


def without_metadata(notebook):
    """The notebook as Colab may save it."""
    cells = [
        {name: value for name, value in cell.items() if name != "id"} | {"metadata": {}}
        for cell in notebook.cells
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 0}).encode()


def shown(cell):
    return "".join(
        out.get("text") or out.get("evalue") or out.get("data", {}).get("text/plain", "")
        for out in cell.get("outputs", [])
    )


def errors(notebook):
    outputs = [out for cell in notebook.cells for out in cell.get("outputs", [])]
    return [f"{out.ename}: {out.evalue}" for out in outputs if out.output_type == "error"]


@contextmanager
def kernel(folder, python=sys.executable, *, colab=False, **variables):
    """Yield a function that runs a notebook, or some code, in one kernel started in `folder`."""
    command = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    if colab:
        stand_in = {"google/colab/__init__.py": "", "google/colab/_message.py": _MESSAGE}
        variables["PYTHONPATH"] = str(hand_in(folder / ".site", stand_in))
        command.append("--IPKernelApp.exec_lines=import google.colab")
    manager = AsyncKernelManager()
    manager._kernel_spec = KernelSpec(argv=command, language="python")
    client = NotebookClient(nbformat.v4.new_notebook(), manager, allow_errors=True, timeout=900)

    def run(work):
        is_code = isinstance(work, str)
        client.nb = (
            nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(work)]) if is_code else work
        )
        for number, cell in enumerate(client.nb.cells):
            client.execute_cell(cell, number)
        return shown(client.nb.cells[-1])

    client.reset_execution_trackers()
    environment = OUTSIDE | {"IPYTHONDIR": str(folder / ".ipython")} | variables
    with client.setup_kernel(cwd=str(folder), env=environment, cleanup_kc=True):
        yield run


def open_in_colab(folder, notebook):
    hand_in(folder, {".site/google/colab/page.json": without_metadata(notebook)})


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "-q", *arguments], env=OUTSIDE, check=True)
