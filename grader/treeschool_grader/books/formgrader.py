"""Between the record and formgrader: its edits become marks, and grades become its rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from treeschool_grader.course import Course
from treeschool_grader.course.events import Marked
from treeschool_grader.course.gradebook import CellRow, Edit, Submission
from treeschool_grader.course.gradebook.book import ByHand
from treeschool_grader.course.rubric import items_text
from treeschool_grader.course.term import LabFacts
from treeschool_grader.grades.inputs import Outline
from treeschool_grader.grades.lab_grades import StudentGrade
from treeschool_grader.grades.parts import PartGrade
from treeschool_grader.grades.waits import Reason


class Typed(NamedTuple):
    """What formgrader holds for one part, of all that a person can change."""

    points: float | None = None
    extra: float = 0.0
    is_flagged: bool = False
    comment: str = ""


def by_part(by_hand: ByHand, outline: Outline) -> dict[str, Typed]:
    """Put each comment with the graded cell that it is about, also one that the lab has lost."""
    typed = {cell: Typed(*values) for cell, values in by_hand.get("grades", {}).items()}
    parts = {part.answer_id: part.id for part in outline.parts}
    for cell, comment in by_hand.get("comments", {}).items():
        part = parts.get(cell) or re.sub("^answer_", "hidden_", cell)
        typed[part] = typed.get(part, Typed())._replace(comment=comment)
    return typed


def marks_in(
    course: Course,
    outline: Outline,
    facts: LabFacts,
    worth: Mapping[str, float],
    edits: Sequence[Edit],
) -> Iterator[tuple[Edit, list[Marked]]]:
    """Yield each edit with its marks, which belong to the attempt that formgrader showed."""
    attempts = facts.attempts_by_student()
    for edit in edits:
        own = [attempt.id for attempt in attempts.get(edit.student, ())]
        # Stock nbgrader makes rows of its own, for the latest file.
        if not (attempt := edit.attempt or next(reversed(own), None)):
            continue
        # Its `autograde` moves flags too, and shows that by deleting our result.
        is_flag_a_persons = course.result(edit.student, edit.lab).exists()
        before, after, marks = by_part(edit.before, outline), by_part(edit.after, outline), []
        for part in sorted(before.keys() | after.keys()):
            old, new = before.get(part, Typed()), after.get(part, Typed())
            is_resolved = old.is_flagged and not new.is_flagged and is_flag_a_persons
            if is_resolved or old._replace(is_flagged=new.is_flagged) != new:
                blank = Marked(edit.lab, attempt, part, out_of=worth.get(part) or None)
                earlier = [facts.marks[a][part] for a in own if part in facts.marks.get(a, ())]
                shown = max(
                    (each for each in earlier if each[1].points == old.points), default=None
                )
                marks.append(_edited(blank, shown[1] if shown else blank, old, new, is_resolved))
        yield edit._replace(attempt=attempt), marks


def _edited(blank: Marked, shown: Marked, old: Typed, new: Typed, is_resolved: bool) -> Marked:
    """Return the mark that an edit makes of the one that formgrader showed."""
    mark = replace(blank, points=new.points, extra=new.extra, comment=new.comment)
    if old.is_flagged:
        is_doubted = new.is_flagged and old[:2] == new[:2] and mark.has_points
        return replace(mark, is_resolved=is_resolved, is_doubted=is_doubted)
    if new.points is None:
        return replace(mark, is_resolved=shown.is_resolved and old.points is None)
    why = shown.why if new.points == old.points else ""
    return replace(mark, items=shown.items, missed=shown.missed, why=why)


def submission_of(grade: StudentGrade, name: str) -> Submission:
    """Return what formgrader is to show of the attempt that counts."""
    assert grade.work
    attempt, cells = grade.work.attempt, list(map(_row, grade.parts))
    return Submission(attempt.student, name, attempt.id, grade.time, grade.penalty, cells)


def _row(graded: PartGrade) -> CellRow:
    mark, wait = graded.mark, graded.wait
    has_no_points = graded.automatic is None and graded.by_hand is None
    # Formgrader shows the automatic comment in grey. It is never read back.
    said = [wait.detail] if wait and wait.reason is not Reason.UNMARKED else []
    said += [items_text(mark.items), mark.why] if mark and not graded.is_outdated else []
    return CellRow(
        graded.part.id,
        graded.automatic,
        graded.by_hand,
        graded.extra or None,
        is_flagged=bool(wait) or has_no_points,
        answer_cell=graded.part.answer_id,
        comment=graded.comment,
        remark="\n".join(filter(None, said)),
    )
