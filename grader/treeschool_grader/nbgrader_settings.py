"""How nbgrader is set up for a course. A course's nbgrader_config.py calls `configure`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from treeschool.notebook.roles import END, PLACEHOLDER, START

CODE_STUB = f"{START}\nraise NotImplementedError\n{END}"
TEXT_STUB = f"**Your answer:** {PLACEHOLDER}"

_STOCK = "nbgrader.preprocessors."
STUDENT_VERSION = [
    "treeschool_grader.authoring.tagging.ClearWorkedSolutions",
    _STOCK + "LockCells",
    _STOCK + "ClearSolutions",
    _STOCK + "ClearOutput",
    "treeschool_grader.authoring.tagging.TagUnfinished",
    _STOCK + "CheckCellMetadata",
    _STOCK + "ComputeChecksums",
    _STOCK + "SaveCells",
    _STOCK + "ClearHiddenTests",
    _STOCK + "ClearMarkScheme",
    _STOCK + "ComputeChecksums",
    _STOCK + "CheckCellMetadata",
]


def configure(c: Any, root: Path) -> None:
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = "treeschool"
    c.CourseDirectory.source_directory = "solutions"
    c.CourseDirectory.release_directory = "notebooks"
    c.Exchange.root = str(root / "exchange")
    c.ClearSolutions.begin_solution_delimeter = START
    c.ClearSolutions.end_solution_delimeter = END
    c.ClearSolutions.code_stub = {"python": CODE_STUB}
    c.ClearSolutions.text_stub = TEXT_STUB
    c.GenerateAssignment.preprocessors = STUDENT_VERSION
    # Without ClearHiddenTests, nbgrader's feedback shows the hidden cells' code.
    c.GenerateFeedback.preprocessors = [
        _STOCK + "GetGrades",
        _STOCK + "ClearHiddenTests",
        "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    ]
    c.Execute.timeout = 180
