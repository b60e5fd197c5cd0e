"""What a lab's solution notebook says: its exercises, points, given code and model answers."""

from __future__ import annotations

import json
import re
import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from treeschool.checking.document import GRADED, WRITTEN, Cell
from treeschool.checking.picking import GIVEN, Lesson, Work, given_statements
from treeschool.checking.statements import END, START, digest, split
from treeschool_grader.course import Course
from treeschool_grader.declare import Mistake
from treeschool_grader.errors import UsageError

HIDDEN = "### BEGIN HIDDEN TESTS"
_ANSWER = re.compile(rf"(?s)(?P<head>.*?{START}\n)(?P<answer>.*?)(?P<tail>[ ]*{END}.*)")


def grading_metadata(
    grade_id: str, *, solution: bool = False, points: float | None = None
) -> dict[str, Any]:
    """What nbgrader keeps in a cell. One with `points` is graded."""
    grading = {
        "grade": points is not None,
        "grade_id": grade_id,
        "locked": not solution,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    }
    return grading if points is None else grading | {"points": points}


@dataclass(frozen=True)
class Source:
    """`points` is by nbgrader's grade id."""

    lab: str
    version: int | None
    cells: tuple[Cell, ...]
    points: dict[str, float]

    @classmethod
    def of(cls, course: Course, lab: str) -> Source:
        try:
            return cls.from_notebook(lab, json.loads(course.solution(lab).read_bytes()))
        except (ValueError, LookupError, TypeError) as error:
            raise UsageError(f"{course.solution(lab)} is not a valid notebook: {error}") from None

    @classmethod
    def from_notebook(cls, lab: str, notebook: dict[str, Any]) -> Source:
        cells, points = [], {}
        for cell in notebook["cells"]:
            grading = cell["metadata"].get("nbgrader", {})
            cells.append(Cell(cell["cell_type"], "".join(cell["source"]), grading.get("grade_id")))
            if grading.get("grade"):
                points[grading["grade_id"]] = float(grading["points"])
        version = notebook["metadata"].get("treeschool", {}).get("version")
        return cls(lab, version, tuple(cells), points)

    @cached_property
    def answers(self) -> dict[str, str]:
        """Each exercise's cell, in the lesson's order."""
        sources = [cell.source for cell in self.cells if cell.kind == "code"]
        return {found[1]: source for source in sources if (found := GRADED.search(source))}

    def max_points(self, exercise: str) -> float:
        if f"hidden_{exercise}" not in self.points:
            raise UsageError(
                f"{exercise} has no hidden cell in {self.lab}. Run `treeschool build`."
            )
        return self.points[f"hidden_{exercise}"]

    @property
    def total_points(self) -> float:
        """The automatic points, without the written answer's."""
        return round(sum(map(self.max_points, self.answers)), 4)

    @property
    def title(self) -> str:
        heading = self.cells[0].source.partition("\n")[0]
        return heading.removeprefix("# ") if heading.startswith("# ") else self.lab

    @property
    def question(self) -> str:
        """The text above the written answer."""
        index = next((n for n, cell in enumerate(self.cells) if cell.grade_id == "written"), 0)
        return self.cells[index - 1].source if index else ""

    @cached_property
    def lesson(self) -> Lesson:
        fixed = [
            cell
            for cell in self.cells
            if not (
                GRADED.search(cell.source) or WRITTEN.match(cell.source) or HIDDEN in cell.source
            )
        ]
        code = [cell.source for cell in fixed if cell.kind == "code"]
        parts = [part for source in code if not source.startswith(GIVEN) for part in split(source)]
        imports = [part for part in parts if part.kind == "import"]
        given = imports + given_statements(self.cells)
        bound = {name for part in parts for name in part.names}
        return Lesson(
            list(self.answers),
            given,
            frozenset(
                map(digest, [*(cell.source for cell in fixed), *(part.text for part in parts)])
            ),
            frozenset(bound.difference(*(part.names for part in given))),
        )

    @cached_property
    def model(self) -> Work:
        return self.work_with({})

    def work_with(self, answers: dict[str, str]) -> Work:
        """The solution, with these exercises' cells in place of its own."""
        return Work([Cell("code", text) for text in (self.answers | answers).values()], self.lesson)

    def with_mistake(self, exercise: str, mistake: Mistake) -> str:
        """The exercise's cell as a maker of that mistake would write it."""
        parts = _ANSWER.fullmatch(self.answers[exercise])
        if parts is None:
            raise UsageError(f"The cell of {exercise} lacks `{START}` or `{END}`.")
        answer = parts["answer"]
        if isinstance(mistake.edits, str):
            answer = textwrap.indent(textwrap.dedent(mistake.edits).strip("\n"), "    ") + "\n"
        else:
            for old, new in mistake.edits.items():
                if answer.count(old) != 1:
                    raise UsageError(
                        f"The mistake {mistake.name!r} edits {old!r}, which stands "
                        f"{answer.count(old)} times in the answer of {exercise}, not once."
                    )
                answer = answer.replace(old, new)
        return parts["head"] + answer + parts["tail"]
