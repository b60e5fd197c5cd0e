"""A solution notebook while it is being built, with its cells named as their author sees them."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

import nbformat

from treeschool.model.values import clipped
from treeschool_grader.course import Course
from treeschool_grader.course.gradebook.cells import grading_metadata
from treeschool_grader.errors import UsageError
from treeschool_grader.files import digest


def grading(cell: Any) -> dict[str, Any]:
    found: dict[str, Any] = cell.metadata.get("nbgrader", {})
    return found


def first_line(source: str) -> str:
    """Return the line by which a person would know a cell."""
    lines = [line.strip() for line in source.split("\n")]
    telling = [line for line in lines if line and not re.match(r"# UNQ_|### (BEGIN|START) ", line)]
    return clipped([*telling, ""][0], 60)


class Draft:
    """A lab's solution notebook in memory, which a build completes before anything is written.

    `tell` is called with a line on each change that the author might not expect.
    """

    def __init__(self, course: Course, lab: str, tell: Callable[[str], object]) -> None:
        self.course, self.lab, self._tell = course, lab, tell
        try:
            # Not `nbformat.read`, which gives one of two cells with the same id another at random.
            content = json.loads(course.solution(lab).read_bytes())
            self.notebook = nbformat.convert(nbformat.reader.reads(json.dumps(content)), 4)
            self._names = {
                id(cell): (cell, f"cell {number} (`{first_line(cell.source)}`)")
                for number, cell in enumerate(self.notebook.cells, start=1)
            }
        except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
            raise UsageError(f"{course.solution(lab)} is not a valid notebook: {error}") from None
        self._roles: list[tuple[Any, str, bool, dict[str, Any]]] = []

    def name(self, cell: Any) -> str:
        """Return a cell's number in the file, counting text cells too, and its first line."""
        return self._names.get(id(cell), (cell, f"the cell `{first_line(cell.source)}`"))[1]

    def error(self, cell: Any, problem: str) -> UsageError:
        return UsageError(f"In solutions/{self.lab}, {self.name(cell)} {problem}")

    def note(self, cell: Any, remark: str) -> None:
        self._tell(f"In solutions/{self.lab}, {self.name(cell)} {remark}")

    def points(self, cell: Any, default: float) -> float:
        """Return the points in a cell's metadata. The toolbar may store them as text."""
        points = grading(cell).get("points", default)
        try:
            if not 0 <= float(points) < float("inf"):
                raise ValueError
        except (TypeError, ValueError):
            raise self.error(cell, f"is worth {points!r}. Give it 0 or more points.") from None
        return float(points) if isinstance(points, str) else points

    def give_role(self, cell: Any, grade_id: str, *, fixed: bool = False, **role: Any) -> None:
        """Give a cell one of nbgrader's roles. Unless `fixed`, the cell keeps any grade id."""
        self._roles.append((cell, grade_id, fixed, role))

    def write_metadata(self) -> None:
        """Write the roles into the cells' metadata, with unique ids even for copied cells."""
        taken: dict[str, Any] = {}
        for cell, grade_id, fixed, _ in self._roles:
            if fixed and taken.setdefault(grade_id, cell) is not cell:
                raise self.error(cell, f"does the job of {self.name(taken[grade_id])}. Keep one.")
        # Of two cells with one grade id, the one that was built before keeps it, and so its marks.
        roles = sorted(self._roles, key=lambda r: r[0].get("id") != grading(r[0]).get("grade_id"))
        for cell, _, fixed, _ in roles:
            if not fixed and re.fullmatch(
                r"[\w-]+", own := grading(cell).get("grade_id") or "", re.A
            ):
                taken.setdefault(own, cell)
        ids = {id(cell): grade_id for grade_id, cell in taken.items()}
        for cell, wanted, _, role in self._roles:
            if id(cell) not in ids:
                wanted = re.sub(r"[^\w-]", "_", wanted, flags=re.ASCII)
                choices = [wanted, *(f"{wanted}_{n}" for n in range(2, len(taken) + 3))]
                ids[id(cell)] = next(each for each in choices if each not in taken)
                taken[ids[id(cell)]] = cell
            cell.metadata["nbgrader"] = nbformat.from_dict(grading_metadata(ids[id(cell)], **role))
            cell.id = ids[id(cell)][:64]
        used = {cell.id for cell in taken.values()}
        for number, cell in enumerate(self.notebook.cells):
            if id(cell) not in ids:
                cell.metadata.pop("nbgrader", None)
                if cell.get("id") in {None, *used}:
                    cell.id = digest(f"{number} {cell.source}")
                used.add(cell.id)
