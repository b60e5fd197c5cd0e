"""What a run of `treeschool grade` came to, for the table, the JSON and the pages."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from treeschool_grader.course.deadlines import Lateness
from treeschool_grader.course.gradebook import Marks
from treeschool_grader.intake import Submission
from treeschool_grader.results import Result


@dataclass(frozen=True)
class Graded:
    """`before` is the result that this run replaced, if it replaced one."""

    submission: Submission
    result: Result
    marks: Marks
    lateness: Lateness
    before: Result | None = None

    @property
    def student(self) -> str:
        return self.submission.student

    @property
    def label(self) -> str:
        name = self.submission.name
        return self.student if name == self.student else f"{name} ({self.student})"

    @property
    def changed(self) -> bool:
        return self.before is not None and self.before.points != self.result.points

    @property
    def doubts(self) -> list[str]:
        """On marks given by hand."""
        doubts = {
            "is kept, but that has been rewritten": self.marks.outdated,
            "is more than it is worth": self.marks.over_maximum,
        }
        return [
            f"The mark given by hand to {answer_name(cell)} {doubt}"
            for doubt, cells in doubts.items()
            for cell in cells
        ]

    @property
    def notes(self) -> list[str]:
        late = [self.lateness.note] if self.lateness.note else []
        return [*self.result.notes, *self.submission.notes, *self.doubts, *late]

    def summary(self) -> dict[str, Any]:
        return {
            "student": self.student,
            "status": self.result.status,
            "points": self.result.points,
            "max_points": self.result.max_points,
            "notes": self.notes,
            "exercises": [exercise.summary() for exercise in self.result.exercises],
        }


def answer_name(grade_id: str) -> str:
    return "the written answer" if grade_id == "written" else grade_id.partition("_")[2]


@dataclass
class Run:
    """`faults` are ours, by student: those submissions were left as they were."""

    lab: str
    exercises: list[str]
    report: Path
    graded: list[Graded] = field(default_factory=list)
    n_judged: int = 0
    unplaced: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def summary(self) -> dict[str, Any]:
        changed = [
            {"student": row.student, "before": row.before.points, "after": row.result.points}
            for row in self.graded
            if row.before and row.changed
        ]
        return {
            "lab": self.lab,
            "submissions": [row.summary() for row in self.graded],
            "changed": changed,
            "unplaced": self.unplaced,
            "missing": self.missing,
            "faults": self.faults,
            "warnings": self.warnings,
            "report": str(self.report),
        }
