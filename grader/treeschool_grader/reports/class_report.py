"""The class report: what to teach again, and what needs a person."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.grading.standing import Standing
from treeschool_grader.grading.summary import Summary
from treeschool_grader.judge.results import ExerciseResult, Result
from treeschool_grader.reports.similarity import MODEL, model_texts
from treeschool_grader.reports.templates import render

BANDS = 10


@dataclass(frozen=True)
class Group:
    """Students whose answers to one exercise fail in one way."""

    example: ExerciseResult
    rows: list[Standing]


def report_page(
    lab: CourseLab,
    rows: Sequence[Standing],
    summary: Summary,
    ungraded: Sequence[str],
) -> bytes:
    results = [(row, row.result) for row in rows if row.result and row.result.status == "graded"]
    readable = [row for row, _ in results]
    points = sorted(result.points or 0.0 for _, result in results)
    statuses: dict[str, Counter[str]] = {name: Counter() for name in lab.exercises}
    for _, result in results:
        for exercise in result.exercises:
            statuses.setdefault(exercise.name, Counter())[exercise.status] += 1
    groups = _groups(results)
    return render(
        "report.html",
        title=lab.title,
        lab=lab.name,
        maximum=lab.total_points,
        rows=rows,
        points=points,
        bands=_bands(points, lab.total_points),
        statuses=statuses,
        known=[group for group in groups if group.example.feedback.mistake],
        unknown=[group for group in groups if not group.example.feedback.mistake],
        unreadable=[row for row in rows if row.result and row.result.status == "unreadable"],
        unmarked=[row for row in readable if row.marks.unmarked],
        noted=[row for row in readable if row.notes],
        doubted=[row for row in rows if row.doubts],
        blocked=[row for row, result in results if any(e.needs_person for e in result.exercises)],
        similar=summary.similar,
        labels={row.student: row.label for row in rows},
        texts={MODEL: model_texts(lab)} | {row.student: row.texts for row in rows},
        unplaced=summary.unplaced,
        missing=list(summary.missing.values()),
        ungraded=ungraded,
    )


def _bands(points: Sequence[float], maximum: float) -> list[tuple[str, int]]:
    """Count the students in each tenth of the points. Full points are a band of their own."""
    counts = Counter(int(round(BANDS * p / maximum, 9)) if maximum else BANDS for p in points)
    labels = [f"{100 * band // BANDS}%+" for band in range(BANDS)] + ["all"]
    return [(label, counts[band]) for band, label in enumerate(labels)]


def _groups(results: Sequence[tuple[Standing, Result]]) -> list[Group]:
    """Group failures by known mistake, or else by behaviour. The largest group comes first."""
    members = defaultdict(list)
    for row, result in results:
        for exercise in result.exercises:
            if exercise.status == "failed":
                way = exercise.feedback.mistake or exercise.behaviour or "does not run"
                members[exercise.name, way].append((exercise, row))
    groups = [Group(pairs[0][0], [row for _, row in pairs]) for pairs in members.values()]
    return sorted(groups, key=lambda group: -len(group.rows))
