"""What a run of `treeschool grade` came to, for the table and the JSON."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from treeschool_grader.grading.standing import Standing
from treeschool_grader.judge.results import Result
from treeschool_grader.reports.similarity import Pair


@dataclass
class Summary:
    """`graded` are the students who were named, each with a result.

    replaced  for each student who was judged in this run, the result that they had before
    missing   by id, the label of each student who handed in nothing
    faults    by student, where the grader itself failed: those were left as they were
    """

    lab: str
    exercises: list[str]
    report: Path
    graded: list[Standing] = field(default_factory=list)
    replaced: dict[str, Result | None] = field(default_factory=dict)
    unplaced: list[str] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    similar: list[Pair] = field(default_factory=list)

    @property
    def n_judged(self) -> int:
        return len(self.replaced)

    @property
    def changes(self) -> list[tuple[Standing, float | None, float | None]]:
        """Each student whose points changed, with the old points and the new."""
        pairs = [(row, self.replaced.get(row.student), row.result) for row in self.graded]
        points = [(row, old.points, new.points) for row, old, new in pairs if old and new]
        return [(row, old, new) for row, old, new in points if old != new]

    def as_json(self) -> dict[str, Any]:
        submissions = [
            {
                "student": row.student,
                "status": row.result.status,
                "points": row.result.points,
                "max_points": row.result.max_points,
                "notes": row.notes,
                "exercises": [exercise.summary() for exercise in row.result.exercises],
            }
            for row in self.graded
            if row.result
        ]
        changed = [
            {"student": r.student, "before": old, "after": new} for r, old, new in self.changes
        ]
        return {
            "lab": self.lab,
            "submissions": submissions,
            "changed": changed,
            "unplaced": self.unplaced,
            "missing": list(self.missing),
            "faults": self.faults,
            "warnings": self.warnings,
            "similar": [{"students": p.students, "evidence": p.evidence} for p in self.similar],
            "report": str(self.report),
        }
