"""The oracle: a notebook run from top to bottom in a real kernel."""

import hashlib
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from .making import Student
from .names import names_in


def ticks_in(text: str) -> set[str]:
    return set(re.findall(r"^✓ (\w+): ", text, re.MULTILINE))


def run_in_kernel(student: Student, cache: Path) -> set[str]:
    """The exercises that `check` ticked. The outputs are saved in the notebook."""
    cells = _cells_to_run(student)
    sources = [cell.source for cell in cells]
    digest = hashlib.sha256(json.dumps([sources, student.files]).encode()).hexdigest()
    stored = cache / f"{student.name}-{digest[:16]}.ipynb"
    if not stored.exists():
        cache.mkdir(parents=True, exist_ok=True)
        nbformat.write(_execute(student, sources), stored.with_suffix(".part"))
        stored.with_suffix(".part").replace(stored)
    ticked: set[str] = set()
    for cell, ran in zip(cells, nbformat.read(stored, as_version=4).cells, strict=True):
        cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
        for output in ran.outputs:
            ticked |= ticks_in(output.get("data", {}).get("text/plain", ""))
    return ticked


def _execute(student: Student, sources: list[str]) -> Any:
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    with tempfile.TemporaryDirectory() as folder:
        student.write_files(Path(folder))
        client = NotebookClient(notebook, kernel_name="python3", allow_errors=True, timeout=300)
        return client.execute(cwd=folder, stderr=subprocess.DEVNULL)


def _cells_to_run(student: Student) -> list[Any]:
    """The student's cells, and each lesson cell that sets a name which those read.

    That includes a lesson cell that would spoil an answer by taking its helper's name.
    """
    cells = [cell for cell in student.notebook.cells if cell.id in student.own | student.lesson]
    names = [names_in(cell.source) for cell in cells]
    kept = {index for index, cell in enumerate(cells) if cell.id in student.own}
    last_check = max(index for index in kept if re.search(r"\bcheck\b", cells[index].source))
    waiting = [index for index in kept if index <= last_check]
    while waiting:
        reader = waiting.pop()
        for name in names[reader].reads:
            setters = [index for index in range(last_check) if name in names[index].binds]
            needed = set([index for index in setters if index <= reader][-1:])
            if name in names[reader].reads_when_called and cells[reader].id in student.own:
                needed |= {index for index in setters if index > reader}
            waiting += needed - kept
            kept |= needed
    return [cells[index] for index in sorted(kept)]
