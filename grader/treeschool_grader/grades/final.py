"""A student's final grade, and whether they are falling behind."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from treeschool_grader.course.settings import FinalPolicy
from treeschool_grader.grades.lab_grades import StudentGrade
from treeschool_grader.grades.waits import Reason, Wait


class FinalGrade(NamedTuple):
    """A final grade, out of 100.

    provisional  the grade as it stands; None if no lab counts, or if one has no number at all
    percents     the labs that count so far, with 0 for a missed one
    waits        by lab, why the grade is not settled
    """

    provisional: float | None
    percents: dict[str, float]
    dropped: list[str]
    waits: dict[str, Sequence[Wait]]
    is_behind: bool

    @property
    def points(self) -> float | None:
        """The grade, if it is settled."""
        return None if self.waits else self.provisional

    def __str__(self) -> str:
        if self.provisional is None:
            return "waiting" if self.waits else "none"
        return f"waiting ({self.provisional:g} so far)" if self.waits else f"{self.provisional:g}"


def final_grade(policy: FinalPolicy, labs: Sequence[StudentGrade], now: datetime) -> FinalGrade:
    """Work out the weighted mean of a student's grades in the labs that anyone has handed in."""
    weights = policy.weights or {grade.lab: 1.0 for grade in labs}
    percents: dict[str, float] = {}
    waits: dict[str, Sequence[Wait]] = {}
    has_numbers = True
    for grade in labs:
        if not (weights.get(grade.lab) and grade.maximum) or grade.status == "excused":
            continue
        if grade.waits:
            waits[grade.lab] = grade.waits
        if (percent := grade.percent) is not None:
            percents[grade.lab] = percent
        elif grade.status != "no submission":
            has_numbers = False
        elif grade.deadline is None:
            detail = "Nothing was handed in, and the lab has no due date in course.toml."
            waits[grade.lab] = [Wait(Reason.MISSING, detail)]
        elif grade.deadline.unread:
            detail = f"The extension until {grade.deadline.unread!r} was not understood."
            waits[grade.lab] = [Wait(Reason.MISSING, f"Nothing was handed in. {detail}")]
        elif grade.deadline.time < now:
            percents[grade.lab] = 0.0
    if not percents:
        return FinalGrade(None, percents, [], waits, is_behind=False)
    # Of two equally low labs, the heavier is dropped. One lab always stays.
    lowest = sorted(percents, key=lambda lab: (round(percents[lab], 9), -weights[lab]))
    dropped = lowest[: min(policy.drop_lowest, len(percents) - 1)]
    kept = [lab for lab in percents if lab not in dropped]
    mean = sum(weights[lab] * percents[lab] for lab in kept) / sum(weights[lab] for lab in kept)
    is_behind = min(mean, max(list(percents.values())[-2:])) < policy.behind_percent
    return FinalGrade(round(mean, 2) if has_numbers else None, percents, dropped, waits, is_behind)
