"""The class report: what to teach again, and what needs a person."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from treeschool_grader.grading.outcome import Graded
from treeschool_grader.reports.templates import render
from treeschool_grader.results import ExerciseResult
from treeschool_grader.source import Source

BANDS = 10


@dataclass(frozen=True)
class Group:
    """Students whose answers to one exercise fail in one way."""

    example: ExerciseResult
    rows: list[Graded]


def report_page(
    source: Source,
    rows: Sequence[Graded],
    unplaced: Sequence[str],
    missing: Sequence[str],
    ungraded: Sequence[str],
) -> bytes:
    readable = [row for row in rows if row.result.status == "graded"]
    points = sorted(row.result.points or 0.0 for row in readable)
    statuses: dict[str, Counter[str]] = {name: Counter() for name in source.answers}
    for row in readable:
        for exercise in row.result.exercises:
            statuses.setdefault(exercise.name, Counter())[exercise.status] += 1
    groups = _groups(readable)
    return render(
        "report.html",
        title=source.title,
        lab=source.lab,
        maximum=source.total_points,
        rows=rows,
        points=points,
        bands=_bands(points, source.total_points),
        statuses=statuses,
        known=[group for group in groups if group.example.finding.mistake],
        unknown=[group for group in groups if not group.example.finding.mistake],
        unreadable=[row for row in rows if row.result.status == "unreadable"],
        unmarked=[row for row in readable if row.marks.unmarked],
        noted=[row for row in readable if row.notes],
        unplaced=unplaced,
        missing=missing,
        ungraded=ungraded,
    )


def _bands(points: Sequence[float], maximum: float) -> list[tuple[str, int]]:
    """How many have each tenth of the points. Full points are a band of their own."""
    counts = Counter(int(round(BANDS * p / maximum, 9)) if maximum else BANDS for p in points)
    labels = [f"{100 * band // BANDS}%+" for band in range(BANDS)] + ["all"]
    return [(label, counts[band]) for band, label in enumerate(labels)]


def _groups(rows: Sequence[Graded]) -> list[Group]:
    """The largest first. A known mistake is one group, and any other failure goes by behaviour."""
    members = defaultdict(list)
    for row in rows:
        for exercise in row.result.exercises:
            if exercise.status == "failed":
                way = exercise.finding.mistake or exercise.behaviour or "does not run"
                members[exercise.name, way].append((exercise, row))
    groups = [Group(pairs[0][0], [row for _, row in pairs]) for pairs in members.values()]
    return sorted(groups, key=lambda group: -len(group.rows))
