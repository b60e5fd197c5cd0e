"""Telling the gradebook of a lab's cells, as `nbgrader generate_assignment` does.

Unlike that command, this works once there are submissions, and when cells come or go.
"""

from __future__ import annotations

import hashlib
import json
import sqlite3
from typing import Any

from treeschool_grader.course.gradebook.rows import put
from treeschool_grader.course.regions import as_autograded, is_tests


def grading_metadata(
    grade_id: str, *, solution: bool = False, points: float | None = None
) -> dict[str, Any]:
    """Return what nbgrader keeps in a cell. One with `points` is graded."""
    grading = {
        "grade": points is not None,
        "grade_id": grade_id,
        "locked": not solution,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    }
    return grading if points is None else grading | {"points": points}


def register_cells(
    db: sqlite3.Connection, notebook_id: str, solution: dict[str, Any], released: dict[str, Any]
) -> None:
    kernelspec = json.dumps(solution["metadata"].get("kernelspec", {}))
    db.execute("update notebook set kernelspec = ? where id = ?", (kernelspec, notebook_id))
    (lab,) = db.execute("select name from notebook where id = ?", (notebook_id,)).fetchone()
    cells, handed_out = _by_grade_id(solution), _by_grade_id(released)
    for name, cell in cells.items():
        grading, kind = cell["metadata"]["nbgrader"], cell["cell_type"]
        place = {"name": name, "notebook_id": notebook_id}
        if grading["grade"]:
            key = {"id": put(db, "base_cell", place | {"type": "GradeCell"})}
            put(db, "grade_cells", key, max_score=float(grading["points"]), cell_type=kind)
        if grading["solution"]:
            key = {"id": put(db, "base_cell", place | {"type": "SolutionCell"})}
            put(db, "solution_cells", key)
        # What nbgrader restores before it runs a submission: the hidden tests, and no answer.
        source = "".join(handed_out.get(name, cell)["source"])
        if is_tests(cell):
            source = as_autograded(lab, name, "".join(cell["source"]))
        locked = not grading["solution"]
        roles = (grading["grade"], grading["solution"], locked)
        points = [float(grading["points"])] if grading["grade"] else []
        summed = "".join(map(str, [source, kind, *roles, name, *points])).encode()
        checksum = hashlib.md5(summed, usedforsecurity=False).hexdigest()
        put(
            db,
            "source_cell",
            place,
            cell_type=kind,
            locked=locked,
            source=source,
            checksum=checksum,
        )
    known = db.execute("select id, name from base_cell where notebook_id = ?", (notebook_id,))
    for cell_id, name in known.fetchall():
        if name not in cells:
            db.execute("update grade_cells set max_score = 0 where id = ?", (cell_id,))


def _by_grade_id(notebook: dict[str, Any]) -> dict[str, Any]:
    named = ((c["metadata"].get("nbgrader", {}).get("grade_id"), c) for c in notebook["cells"])
    return {name: cell for name, cell in named if name}
