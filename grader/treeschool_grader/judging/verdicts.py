"""Turning a lab and a result into the small forms that the grades are worked out from."""

from __future__ import annotations

from collections.abc import Collection

from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.course.fingerprint import own_tests_fingerprint
from treeschool_grader.course.settings import Settings
from treeschool_grader.files import digest
from treeschool_grader.grades.inputs import Outline, Part, Score, Verdict
from treeschool_grader.judge.results import Result


def outline_of(lab: CourseLab, settings: Settings) -> Outline:
    left_out = lab.uncounted(settings.count_optional)
    parts = [
        Part(
            lab.test_id(name),
            name,
            lab.max_points(name),
            lab.answer_id(name),
            False,
            name not in left_out,
        )
        for name in lab.exercises
    ]
    parts += [
        Part(id, id, q.points, id, True, id not in left_out) for id, q in lab.questions.items()
    ]
    return Outline(lab.name, tuple(parts), own_tests_fingerprint(lab))


def verdict_of(
    result: Result,
    outline: Outline,
    stamp: dict[str, str],
    file_notes: Collection[str] = (),
    added_later: Collection[str] = (),
) -> Verdict:
    """Sum a result up. `added_later` are the parts that the lab gained after the notebook began."""
    if result.status == "unreadable":
        return Verdict(" ".join(result.notes[:1]) or "?", False, {}, list(file_notes), stamp)
    scores = {
        each.test_id: Score(
            each.points,
            each.max_points,
            digest(" ".join(each.code.split())),
            each.needs_person,
            predates=each.status == "not_attempted" and each.test_id in added_later,
        )
        for each in result.exercises
    }
    answers = {part.id: result.answer_to(part.id) for part in outline.parts if part.is_written}
    for id, answer in answers.items():
        scores[id] = Score(0.0 if answer.is_blank else None, None, answer.version)
    has_code = any(each.status != "not_attempted" for each in result.exercises)
    has_words = any(answer.cells or answer.notes for answer in answers.values())
    return Verdict(None, not (has_code or has_words), scores, list(file_notes), stamp)
