"""The one preprocessor that we add to nbgrader's own."""

from __future__ import annotations

import re
from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor

_MAY_STOP = re.compile(r"^(needs|check|check_saved)\(", re.MULTILINE)


class TagUnfinished(NbGraderPreprocessor):
    """Lets Run All, and nbval, go on past the cells that wait for an answer."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if cell.cell_type == "code" and _MAY_STOP.search(cell.source):
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "raises-exception"]
        return cell, resources
