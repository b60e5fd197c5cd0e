"""A class's answers to a lab's questions in words, each with the mark that it has."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from treeschool_grader.course.events import Attempt
from treeschool_grader.errors import UsageError
from treeschool_grader.grades.lab_grades import LabGrades, StudentGrade
from treeschool_grader.grades.parts import PartGrade
from treeschool_grader.grades.waits import Reason


class Answer(NamedTuple):
    """One answer of an attempt that counts.

    student  the id that the attempt came in by
    version  a digest of the answer; empty if the file could not be read
    """

    student: str
    attempt: Attempt
    grade: StudentGrade
    graded: PartGrade
    version: str

    @property
    def question(self) -> str:
        return self.graded.part.id

    @property
    def is_waiting(self) -> bool:
        return self.graded.wait is not None

    @property
    def is_reweighted(self) -> bool:
        return bool(self.graded.wait and self.graded.wait.reason is Reason.REWEIGHTED)

    @property
    def needs_a_marker(self) -> bool:
        """Whether there is something to read, or an earlier mark to think about."""
        is_excused = not self.grade.team.name and self.grade.excusal
        return self.graded.by_hand is not None or (self.is_waiting and not is_excused)


Answers = Mapping[tuple[str, str], Answer]


def class_answers(grades: LabGrades) -> Answers:
    """Return every graded attempt's answers, by question and student."""
    lab = grades.outline.lab
    if not any(part.is_written for part in grades.outline.parts):
        raise UsageError(f"{lab} has no question in words.")
    answers = {}
    for student, grade in grades.work.items():
        for graded in grade.parts:
            if graded.part.is_written and grade.work and grade.verdict:
                if graded.wait and graded.wait.reason is Reason.NOT_GRADED:
                    raise UsageError(
                        f"The questions of {lab} have changed since it was graded. "
                        f"Run `treeschool grade {lab}` first."
                    )
                score = grade.verdict.scores.get(graded.part.id)
                answer = Answer(
                    student, grade.work.attempt, grade, graded, score.answer if score else ""
                )
                answers[graded.part.id, student] = answer
    if not answers:
        raise UsageError(f"Nothing is graded yet. Run `treeschool grade {lab}` first.")
    return answers
