"""The term: each student's share of every lab, their final grade, and who is falling behind."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from treeschool_grader.course.deadlines import deadline_for
from treeschool_grader.course.settings import Settings
from treeschool_grader.grading.standing import Standing


@dataclass(frozen=True)
class TermRow:
    """`percents` has the labs that count so far: 0 for a missed one, None for one with no grade.

    `final` is None until every one of them has a grade.
    """

    student: str
    percents: dict[str, float | None]
    dropped: list[str]
    final: float | None
    is_behind: bool


def term_rows(
    settings: Settings, labs: Mapping[str, Mapping[str, Standing]], students: Iterable[str]
) -> list[TermRow]:
    """Work out the term from each lab's standings. Without weights, all labs weigh the same."""
    weights = settings.final.weights or dict.fromkeys(labs, 1.0)
    counted = {lab: rows for lab, rows in labs.items() if weights.get(lab) and rows}
    return [_row(settings, counted, weights, student) for student in students]


def _row(
    settings: Settings,
    labs: Mapping[str, Mapping[str, Standing]],
    weights: Mapping[str, float],
    student: str,
) -> TermRow:
    percents: dict[str, float | None] = {}
    for lab, rows in labs.items():
        standing, deadline = rows.get(student, Standing()), deadline_for(settings, lab, student)
        if grade := standing.grade:
            percents[lab] = 100 * grade.total / grade.maximum if grade.maximum else 100.0
        elif standing.status != "no submission":
            percents[lab] = None
        elif deadline is None or deadline < datetime.now(UTC):
            percents[lab] = 0.0
    known = {lab: percent for lab, percent in percents.items() if percent is not None}
    # Of two equally low labs, the heavier is dropped. One lab always stays.
    lowest = sorted(known, key=lambda lab: (known[lab], -weights[lab]))
    dropped = lowest[: min(settings.final.drop_lowest, max(len(known) - 1, 0))]
    kept = [lab for lab in known if lab not in dropped]
    so_far = sum(weights[lab] * known[lab] for lab in kept) / (
        sum(map(weights.__getitem__, kept)) or 1
    )
    recent, bar = list(known.values())[-2:], settings.final.behind_percent
    is_behind = bool(known) and (so_far < bar or max(recent) < bar)
    final = round(so_far, 2) if known and len(known) == len(percents) else None
    return TermRow(student, percents, dropped, final, is_behind)
