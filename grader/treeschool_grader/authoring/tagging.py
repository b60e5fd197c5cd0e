"""The preprocessors that we add to nbgrader's own."""

from __future__ import annotations

import re
from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor

from treeschool.notebook.roles import WORKED

_MAY_STOP = re.compile(r"^(needs|check|check_saved)\(", re.MULTILINE)


class TagUnfinished(NbGraderPreprocessor):
    """Lets Run All, and nbval, go on past the cells that wait for an answer."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if cell.cell_type == "code" and _MAY_STOP.search(cell.source):
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "raises-exception"]
        return cell, resources


class ClearWorkedSolutions(NbGraderPreprocessor):
    """Leaves the worked solutions out of the student's lab."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        notebook.cells = [
            cell
            for cell in notebook.cells
            if cell.cell_type == "code" or not WORKED.match(cell.source)
        ]
        return notebook, resources
