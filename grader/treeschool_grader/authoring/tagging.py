"""The preprocessors that we add to nbgrader's own."""

from __future__ import annotations

import copy
import re
from typing import Any

from nbgrader.preprocessors import ComputeChecksums, NbGraderPreprocessor, SaveCells

from treeschool.notebook.old_names import with_new_names
from treeschool.notebook.roles import GIVEN, WORKED
from treeschool_grader.course.regions import (
    as_autograded,
    exercise_run_by,
    is_tests,
    with_our_markers,
    without_slides,
)

_ESSENTIAL = re.compile(r"^(from|import) treeschool\b|^check_saved\(", re.MULTILINE)
_MAY_STOP = re.compile(r"^(needs|check|check_saved)\(|^raise NotImplementedError", re.MULTILINE)


class TagUnfinished(NbGraderPreprocessor):
    """Lets Run All, and nbval, go on past the cells that wait for an answer."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if cell.cell_type == "code" and "raises-exception" not in cell.metadata.get("tags", []):
            has_asserts = is_tests(cell) and not exercise_run_by(cell.source)
            if has_asserts or _MAY_STOP.search(cell.source):
                cell.metadata["tags"] = [*cell.metadata.get("tags", []), "raises-exception"]
        return cell, resources


class KeepEssentialCells(NbGraderPreprocessor):
    """Keeps a student from deleting the imports or the last check. They can still be edited."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if cell.cell_type == "code" and _ESSENTIAL.search(cell.source):
            cell.metadata["deletable"] = False
        return cell, resources


class UseOurMarkers(NbGraderPreprocessor):
    """Lets a solution have `### BEGIN SOLUTION` beside our markers. nbgrader takes one spelling."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        cell.source = with_our_markers(cell.source)
        return cell, resources


class UseNewNames(NbGraderPreprocessor):
    """Gives the student's lab today's module names, if the solution has the first release's."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if cell.cell_type == "code":
            cell.source = with_new_names(cell.source)
        return cell, resources


class SaveAutogradedCells(SaveCells):
    """Gives the gradebook, for each cell of tests, the code that `autograde` is to put there."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        saved, lab = copy.deepcopy(notebook), resources["nbgrader"]["assignment"]
        # A notebook that `treeschool build` has not seen is nbgrader's alone.
        for cell in filter(is_tests, saved.cells if "treeschool" in saved.metadata else ()):
            cell.source = as_autograded(lab, cell.metadata.nbgrader.grade_id, cell.source)
        super().preprocess(*ComputeChecksums(parent=self).preprocess(saved, resources))
        return notebook, resources


class ClearWorkedSolutions(NbGraderPreprocessor):
    """Leaves the worked solutions and the slides out of the student's lab."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        notebook.cells = [
            cell
            for cell in without_slides(notebook.cells)
            if cell.cell_type == "code" or not WORKED.match(cell.source)
        ]
        return notebook, resources


class ClearGivenCode(NbGraderPreprocessor):
    """Leaves given code out of feedback, since it may answer a lab that is still open."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if cell.cell_type == "code" and cell.source.startswith(GIVEN):
            cell.source = cell.source.partition("\n")[0]
        return cell, resources
