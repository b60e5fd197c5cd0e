"""Where a student stands in a lab. The table, the pages and every export read it from here."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from treeschool_grader.course.deadlines import Lateness, lateness
from treeschool_grader.course.gradebook import Gradebook, Marks
from treeschool_grader.course.settings import Settings
from treeschool_grader.intake import Submission
from treeschool_grader.judge.results import Result

Status = Literal["graded", "unreadable", "not graded", "no submission"]


@dataclass(frozen=True)
class Standing:
    """`marks` is all that the gradebook holds, and `grade` is what of that may be given out."""

    student: str = ""
    submission: Submission | None = None
    result: Result | None = None
    marks: Marks = field(default_factory=Marks)
    lateness: Lateness = Lateness()

    @property
    def status(self) -> Status:
        submission, result = self.submission, self.result
        if not (submission or self.marks.cells):
            return "no submission"
        if submission and result and result.graded.get("submission") != submission.digest:
            return "not graded"
        if result and result.status == "unreadable":
            # Marks that were given to an earlier file are no grade for this one.
            is_marked = self.marks.given_by_hand and not self.marks.outdated
            return "graded" if is_marked else "unreadable"
        if self.marks.given_by_hand:
            return "graded"
        scored = any(m.automatic is not None and m.maximum for m in self.marks.cells.values())
        return "graded" if scored else "not graded"

    @property
    def grade(self) -> Marks | None:
        return self.marks if self.status == "graded" else None

    @property
    def label(self) -> str:
        name = self.submission.name if self.submission else self.student
        return self.student if name == self.student else f"{name} ({self.student})"

    @property
    def texts(self) -> dict[str, str]:
        """What the student wrote: each attempted exercise's code by name, and all their words."""
        exercises = self.result.exercises if self.result else []
        code = {each.name: each.code for each in exercises if each.status != "not_attempted"}
        answers = self.result.written_answers.values() if self.result else ()
        return code | {"written": "\n\n".join(answer.markdown for answer in answers)}

    @property
    def doubts(self) -> list[str]:
        """What is amiss with the marks given by hand."""
        doubts = {
            "is kept, but that has been rewritten": self.marks.outdated,
            "is more than it is worth": self.marks.over_maximum,
            "is kept, but its points have changed since": self.marks.reweighted,
        }
        return [
            f"The mark given by hand to {answer_name(cell)} {doubt}"
            for doubt, cells in doubts.items()
            for cell in cells
        ]

    @property
    def notes(self) -> list[str]:
        """All notes: on the file, on how it came, on marks given by hand and on lateness."""
        return [
            *(self.result.notes if self.result else ()),
            *(self.submission.notes if self.submission else ()),
            *self.doubts,
            *filter(None, [self.lateness.note]),
        ]


def standings(
    book: Gradebook,
    lab: str,
    settings: Settings,
    submissions: Sequence[Submission],
    results: Mapping[str, Result | None],
) -> dict[str, Standing]:
    """Apply the deadlines as they now are, and return the standing of all with work or marks."""
    work = {each.student: each for each in submissions}
    late = {student: lateness(settings, lab, each) for student, each in work.items()}
    book.apply_deadlines(lab, {student: cost.fraction for student, cost in late.items()})
    marks = book.marks(lab)
    return {
        student: Standing(
            student,
            work.get(student),
            results.get(student),
            marks.get(student, Marks()),
            late.get(student, Lateness()),
        )
        for student in sorted(work.keys() | marks.keys())
    }


def answer_name(grade_id: str) -> str:
    """Return what to call a graded cell in a sentence."""
    if grade_id == "written":
        return "the written answer"
    return re.sub(
        r"^written_(?=\d+$)", "written answer ", re.sub("^(hidden|answer)_", "", grade_id)
    )
