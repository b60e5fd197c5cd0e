"""The student's version of a solution, and the solution's stored outputs."""

from __future__ import annotations

import copy
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError
from treeschool_grader.nbgrader_settings import SAVE_CELLS, STUDENT_VERSION, configure

_WIDGET = "application/vnd.jupyter.widget-view+json"


def as_text(notebook: Any) -> str:
    return str(nbformat.writes(notebook)) + "\n"


def student_version(course: Course, solution: Any) -> Any:
    """Make what `nbgrader generate_assignment` makes, but write nothing to the gradebook."""
    config = Config()
    configure(config, course.root)
    notebook = copy.deepcopy(solution)
    resources: dict[str, Any] = {}
    for path in STUDENT_VERSION:
        if path != SAVE_CELLS:
            try:
                notebook, _ = import_item(path)(config=config).preprocess(notebook, resources)
            except RuntimeError as error:
                raise UsageError(f"nbgrader cannot make the student's lab: {error}") from None
    return notebook


def with_outputs(course: Course, lab: str) -> Any:
    notebook = nbformat.read(course.solution(lab), as_version=4)
    metadata = copy.deepcopy(notebook.metadata)
    client = NotebookClient(
        notebook, timeout=600, record_timing=False, coalesce_streams=True, store_widget_state=False
    )
    try:
        client.execute(cwd=course.solution(lab).parent)
    except CellExecutionError as error:
        raise UsageError(f"The solution of {lab} does not run.\n{error}") from None
    notebook.metadata = metadata
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # Without its kernel, a stored widget shows only as an error.
            cell.outputs = [out for out in cell.outputs if _WIDGET not in out.get("data", {})]
    return notebook
