"""Each student's grade for one lab."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from treeschool_grader.course.events import Excused, ExtraGiven
from treeschool_grader.course.settings import Settings
from treeschool_grader.course.term import LabFacts, Term
from treeschool_grader.grades.deadlines import Deadline, Lateness, deadline_of, lateness
from treeschool_grader.grades.inputs import Outline, Verdict
from treeschool_grader.grades.parts import PartGrade, part_grades
from treeschool_grader.grades.waits import Reason, Wait
from treeschool_grader.grades.work import Team, Work, WorkFinder, teams_of

Status = Literal["graded", "waiting", "excused", "no submission", "unreadable", "not graded"]


class StudentGrade(NamedTuple):
    """One student's grade for one lab, and all that it was worked out from.

    provisional  the points as they stand, after the late penalty; None if there is no number
    score        the points before the late penalty
    time         when the attempt that counts was handed in
    waits        why the grade is not settled
    """

    lab: str
    student: str
    status: Status
    maximum: float
    team: Team
    deadline: Deadline | None
    provisional: float | None = None
    score: float = 0.0
    penalty: float = 0.0
    waits: Sequence[Wait] = ()
    work: Work | None = None
    verdict: Verdict | None = None
    parts: Sequence[PartGrade] = ()
    time: datetime | None = None
    lateness: Lateness = Lateness()
    excusal: Excused | None = None
    extra: ExtraGiven | None = None

    @property
    def points(self) -> float | None:
        """The grade, if it is settled."""
        return self.provisional if self.status == "graded" else None

    @property
    def percent(self) -> float | None:
        """The points as they stand, in percent of the maximum."""
        if self.provisional is None:
            return None
        return 100 * self.provisional / self.maximum if self.maximum else 100.0

    @property
    def automatic(self) -> float | None:
        """The points from the tests alone, or None if the file was not read."""
        if self.verdict is None or self.verdict.unreadable:
            return None
        return round(sum(each.automatic or 0 for each in self.parts if each.part.counts), 4)

    @property
    def sum(self) -> tuple[float, float, float, float] | None:
        """The points from the tests, what people added, the late penalty, and their total."""
        if self.provisional is None:
            return None
        tests = self.automatic or 0.0
        return tests, round(self.score - tests, 4), -self.penalty, self.provisional

    def __str__(self) -> str:
        if self.provisional is None:
            return self.status
        number = f"{self.provisional:g} of {self.maximum:g}"
        return number if self.status == "graded" else f"waiting ({number} so far)"


class LabGrades(NamedTuple):
    """A lab's grades.

    students  by main id, for the whole class
    work      by the id that it came in by, each attempt that counts, with one member's grade
    """

    outline: Outline
    maximum: float
    students: dict[str, StudentGrade]
    work: dict[str, StudentGrade]

    @property
    def automatic_maximum(self) -> float:
        parts = self.outline.parts
        return round(sum(part.points for part in parts if part.counts and not part.is_written), 4)


def lab_grades(
    term: Term,
    settings: Settings,
    outline: Outline,
    verdicts: Mapping[str, Verdict],
    students: Sequence[str],
) -> LabGrades:
    lab, people = outline.lab, term.people
    facts = term.labs.get(lab) or LabFacts()
    finder = WorkFinder(people, lab, facts, verdicts)
    maximum = round(sum(part.points for part in outline.parts if part.counts), 4)
    grades, by_sender = dict[str, StudentGrade](), dict[str, StudentGrade]()
    for team in teams_of(people, lab, students):
        deadline, work = deadline_of(settings, lab, facts, team.ids), finder.work_of(team)
        verdict = verdicts.get(work.attempt.id) if work else None
        parts = part_grades(outline, facts, team, work, verdicts) if work and verdict else []
        waits = list(_waits(outline, work, verdicts, parts)) if work else []
        late = lateness(settings, facts, deadline, work.attempt) if work else Lateness()
        time = facts.time_of(work.attempt) if work else None
        for student in team.students:
            ids = people.ids_of(student)
            grade = StudentGrade(
                *(lab, student, "no submission", maximum, team, deadline),
                waits=waits,
                work=work,
                verdict=verdict,
                parts=parts,
                time=time,
                lateness=late,
                excusal=facts.excusal_of(ids),
                extra=facts.extra_of(ids),
            )
            grades[student] = _totalled(grade, settings)
        if work:
            sender = people.main_id(work.attempt.student)
            by_sender[work.attempt.student] = grades[
                sender if sender in team.students else team.students[0]
            ]
    return LabGrades(
        outline, maximum, dict(sorted(grades.items())), dict(sorted(by_sender.items()))
    )


def _totalled(grade: StudentGrade, settings: Settings) -> StudentGrade:
    """Fill in the status and the numbers."""
    if grade.excusal:
        return grade._replace(status="excused", waits=())
    if not (grade.work or grade.extra):
        return grade
    if grade.work and not grade.verdict:
        return grade._replace(status="not graded")
    counted = [each for each in grade.parts if each.part.counts]
    if any(wait.reason is Reason.UNREADABLE for wait in grade.waits):
        if not any(each.mark and each.mark.has_points for each in counted):
            return grade._replace(status="unreadable")
    earned = sum(each.points for each in counted) + (grade.extra.points if grade.extra else 0)
    score, waits, policy = round(max(earned, 0.0), 4), grade.waits, settings.late
    if grade.lateness.doubt and policy.percent_per_day and policy.max_percent and (score or waits):
        waits = [*waits, Wait(Reason.LATENESS, f"Lateness is unsure: {grade.lateness.doubt}.")]
    penalty = min(round(grade.lateness.fraction * score, 2), score)
    return grade._replace(
        status="waiting" if waits else "graded",
        provisional=round(score - penalty, 4),
        score=score,
        penalty=penalty,
        waits=waits,
    )


def _waits(
    outline: Outline, work: Work, verdicts: Mapping[str, Verdict], parts: Sequence[PartGrade]
) -> Iterator[Wait]:
    """Yield all that keeps a team's work from having a settled score."""
    verdict = verdicts.get(work.attempt.id)
    if verdict is None:
        yield Wait(Reason.NOT_GRADED, "The latest work is not graded yet.")
        return
    if verdict.stamp.get("own_tests", outline.own_tests) != outline.own_tests:
        yield Wait(Reason.NOT_GRADED, "The course's own tests have changed since grading.")
    if work.rival:
        cause, number = verdicts[work.rival.id].unreadable, work.number_of(work.attempt)
        fault = f"cannot be read ({cause.rstrip('.')})" if cause else "has no answers"
        detail = f"Attempt {work.number_of(work.rival)} {fault}, and attempt {number} has work."
        yield Wait(Reason.DISPLACED, detail, attempt=number)
    counted = [each for each in parts if each.part.counts]
    is_marked = all(each.by_hand is not None or not each.part.points for each in counted)
    if verdict.unreadable and not (work.choice or is_marked):
        detail = f"{verdict.unreadable.rstrip('.')}. Ask for another file, or count this one as 0."
        yield Wait(Reason.UNREADABLE, detail, attempt=work.number_of(work.attempt))
    yield from (each.wait for each in counted if each.wait)
