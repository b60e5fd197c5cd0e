"""The class report: which grades wait, and what to teach again."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.course.people import People
from treeschool_grader.files import digest
from treeschool_grader.grades import Grades
from treeschool_grader.grades.lab_grades import LabGrades
from treeschool_grader.judge.results import ExerciseResult
from treeschool_grader.judging.store import ResultStore
from treeschool_grader.reports.notes import Notes, waiting_in
from treeschool_grader.reports.similarity import MODEL, model_texts, similar_pairs, texts_of
from treeschool_grader.reports.templates import render

BANDS = 10


class Analysis(NamedTuple):
    """What a class's answers show, whatever their marks and deadlines.

    html     the report's sections on exercises, mistakes and alike submissions
    similar  the alike pairs, as `grade --json` gives them
    notes    the judge's notes, by the id that the work came in by
    """

    html: str
    similar: list[dict[str, Any]]
    notes: dict[str, list[str]]


class Group(NamedTuple):
    """Students whose answers to one exercise fail in one way."""

    example: ExerciseResult
    students: list[str]


def analysis_of(lab: CourseLab, grades: LabGrades, people: People, store: ResultStore) -> Analysis:
    """Analyse the attempts that count. That reads every result, so it is kept until they change."""
    counted = {s: g.work.attempt.id for s, g in grades.work.items() if g.work and g.verdict}
    labels = {student: people.label(student) for student in counted}
    inputs = digest(repr([counted, labels]))
    if stored := store.analysis(lab.name, inputs):
        return Analysis(*json.loads(stored))
    texts, notes, statuses = {}, {}, {name: Counter[str]() for name in lab.exercises}
    groups: dict[tuple[str, str], Group] = {}
    for student, attempt in counted.items():
        result = store.result(lab.name, attempt)
        texts[student], notes[student] = texts_of(result), result.notes
        for each in (each for each in result.exercises if each.name in statuses):
            statuses[each.name][each.status] += 1
            if each.status == "failed":
                way = each.feedback.mistake or each.behaviour or "does not run"
                groups.setdefault((each.name, way), Group(each, [])).students.append(student)
    similar = similar_pairs(lab, texts)
    largest_first = sorted(groups.values(), key=lambda group: -len(group.students))
    html = render(
        "analysis.html",
        lab=lab.name,
        statuses={name: counts for name, counts in statuses.items() if counts},
        known=[group for group in largest_first if group.example.feedback.mistake],
        unknown=[group for group in largest_first if not group.example.feedback.mistake],
        similar=similar,
        labels=labels,
        texts={MODEL: model_texts(lab)} | texts,
    )
    pairs = [{"students": pair.students, "evidence": pair.evidence} for pair in similar]
    analysis = Analysis(html.decode(), pairs, {s: own for s, own in notes.items() if own})
    store.set_analysis(lab.name, inputs, json.dumps(analysis))
    return analysis


def report_page(
    lab: CourseLab, grades: Grades, notes: Notes, analysis: Analysis, unplaced: Sequence[str]
) -> bytes:
    own = grades.labs[lab.name]
    points = [each.automatic for each in own.work.values() if each.automatic is not None]
    noted = {
        sender: [*analysis.notes.get(sender, ()), *notes.on_files(grade), *notes.on_intake(grade)]
        for sender, grade in own.work.items()
    }
    return render(
        "report.html",
        title=lab.title,
        lab=lab.name,
        label=notes.people.label,
        grades=own.students,
        waiting=waiting_in(grades, [lab.name]),
        unplaced=unplaced,
        maximum=own.automatic_maximum,
        points=points,
        waived=sorted({p.part.name for g in own.work.values() for p in g.parts if p.is_waived}),
        bands=_bands(points, own.automatic_maximum),
        analysis=Markup(analysis.html),
        missing=missing_students(own, notes),
        noted={sender: said for sender, said in noted.items() if said},
    )


def missing_students(grades: LabGrades, notes: Notes) -> list[str]:
    """Return those on the roster for whom nothing was handed in, and who are not excused."""
    students = grades.students.items()
    return [s for s, grade in students if s in notes.roster and grade.status == "no submission"]


def _bands(points: Sequence[float], maximum: float) -> list[tuple[str, int]]:
    """Count the students in each tenth of the points. Full points are a band of their own."""
    # A waived question, or an exercise that has lost points, can put a student past the maximum.
    counts = Counter(int(round(BANDS * p / maximum, 9)) if p < maximum else BANDS for p in points)
    labels = [f"{100 * band // BANDS}%+" for band in range(BANDS)] + ["all"]
    return [(label, counts[band]) for band, label in enumerate(labels)]
