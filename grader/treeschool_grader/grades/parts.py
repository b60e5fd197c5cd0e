"""The points for one exercise or question: the judge's score, a waiver, and a person's mark."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from treeschool_grader.course.events import Marked
from treeschool_grader.course.term import LabFacts
from treeschool_grader.grades.inputs import Outline, Part, Score, Verdict
from treeschool_grader.grades.waits import Reason, Wait
from treeschool_grader.grades.work import Team, Work


class PartGrade(NamedTuple):
    """One part's points as they stand.

    automatic    the judge's points, or the full points if it is waived; None if there are none
    is_outdated  the `mark` was given to an earlier answer
    """

    part: Part
    points: float
    automatic: float | None
    mark: Marked | None = None
    is_outdated: bool = False
    is_waived: bool = False
    wait: Wait | None = None

    @property
    def by_hand(self) -> float | None:
        return self.mark.points if self.mark else None

    @property
    def extra(self) -> float:
        return self.mark.extra if self.mark else 0.0

    @property
    def comment(self) -> str:
        return self.mark.comment if self.mark else ""

    @property
    def why(self) -> str:
        return self.mark.why if self.mark else ""


def part_grades(
    outline: Outline, facts: LabFacts, team: Team, work: Work, verdicts: Mapping[str, Verdict]
) -> list[PartGrade]:
    """Return the grade of each part of the attempt that counts, which must have a verdict."""
    verdict, grades = verdicts[work.attempt.id], []
    marked = [attempt for each in team.ids for attempt in facts.marked.get(each, ())]
    marked_parts = {part for each in marked for part in facts.marks[each]}
    for part in outline.parts:
        score = verdict.scores.get(part.id)
        mark, is_outdated = None, False
        if part.id in marked_parts:
            mark, is_outdated = _mark_for(part, work, marked, facts, verdicts)
        is_waived = part.name in facts.waived and not verdict.unreadable
        automatic = part.points if is_waived or not part.points else score and score.points
        points = automatic if mark is None or mark.points is None else mark.points
        points = min(max(points or 0.0, 0.0), part.points) + (mark.extra if mark else 0.0)
        wait = _doubt_on_mark(part, mark, is_outdated) if mark else None
        if not (wait or is_waived or (mark and mark.points is not None) or verdict.unreadable):
            wait = _doubt_on_score(part, score, is_resolved=bool(mark and mark.is_resolved))
        grades.append(PartGrade(part, points, automatic, mark, is_outdated, is_waived, wait))
    return grades


def _mark_for(
    part: Part, work: Work, marked: list[str], facts: LabFacts, verdicts: Mapping[str, Verdict]
) -> tuple[Marked | None, bool]:
    """Return the latest mark on this very answer, or else on an earlier one, and which it is."""

    def answer_in(attempt: str) -> str:
        score = attempt in verdicts and verdicts[attempt].scores.get(part.id)
        return score.answer if score else attempt

    same, earlier = [], []
    before = {each.id for each in work.attempts[: work.number_of(work.attempt) - 1]}
    for attempt in marked:
        if numbered := facts.marks[attempt].get(part.id):
            if answer_in(attempt) == answer_in(work.attempt.id):
                same.append(numbered)
            elif attempt in before:
                earlier.append(numbered)
    mark = max(same or earlier)[1] if same or earlier else None
    if same and mark:
        return mark, mark.is_doubted
    return (mark, True) if mark and (mark.has_points or mark.comment) else (None, False)


def _doubt_on_mark(part: Part, mark: Marked, is_outdated: bool) -> Wait | None:
    given = f"The mark given by hand to {part.title}"
    if is_outdated:
        return Wait(Reason.REWRITTEN, f"{given} is kept, but that has been rewritten.", part.name)
    if mark.has_points and mark.out_of not in (None, part.points):
        detail = f"{given} was out of {mark.out_of:g}, but its points have changed."
        return Wait(Reason.REWEIGHTED, detail, part.name)
    if (mark.points or 0) > part.points:
        return Wait(Reason.REWEIGHTED, f"{given} is more than it is worth.", part.name)
    return None


def _doubt_on_score(part: Part, score: Score | None, is_resolved: bool) -> Wait | None:
    if not part.points:
        return None
    if score is None or (score.out_of != part.points and not part.is_written):
        return Wait(Reason.NOT_GRADED, f"The lab has changed since grading, in {part.title}.")
    if score.points is None:
        return Wait(Reason.UNMARKED, f"A person has yet to mark {part.title}.", part.name)
    if is_resolved:
        return None
    if score.predates:
        detail = f"The notebook lacks {part.title}, which was added to the lab later."
        return Wait(Reason.PREDATES, detail, part.name)
    if score.needs_person:
        detail = f"The tests cannot vouch for the points of {part.title}."
        return Wait(Reason.NEEDS_PERSON, detail, part.name)
    return None
