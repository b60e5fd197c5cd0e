"""A class's answers to a lab's questions in words, each with the mark that it has."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.course.gradebook import Gradebook, Mark
from treeschool_grader.course.settings import load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.grading.standing import Standing
from treeschool_grader.grading.storage import stored_results
from treeschool_grader.intake import submissions_of
from treeschool_grader.judge.answer_cells import WrittenAnswer
from treeschool_grader.judge.results import Result


@dataclass(frozen=True)
class Answer:
    """`is_current` is false if the student's latest work has not been graded yet.

    `ids` are all that a sheet may call it by, such as those of a team's members.
    """

    student: str
    ids: frozenset[str]
    label: str
    question: str
    result: Result
    mark: Mark
    comment: str
    is_current: bool

    @property
    def written(self) -> WrittenAnswer:
        return self.result.answer_to(self.question)

    @property
    def version(self) -> str:
        return self.written.version

    @property
    def needs_no_marker(self) -> bool:
        """Whether there is nothing to read, and no earlier mark to think about."""
        is_blank = self.mark.automatic is not None or self.result.status == "unreadable"
        return is_blank and self.mark.by_hand is None and not self.mark.is_outdated


Answers = Mapping[tuple[str, str], Answer]


def class_answers(course: Course, lab: CourseLab) -> Answers:
    """Read every graded student's answers, by question and student."""
    if not lab.questions:
        raise UsageError(f"{lab.name} has no question in words.")
    results = stored_results(course, lab.name)
    work = {each.student: each for each in submissions_of(course, lab.name, load_settings(course))}
    with Gradebook(course) as book:
        marks = book.marks(lab.name)
    answers = {}
    for student in sorted(marks.keys() & results.keys() & work.keys()):
        result, label = results[student], Standing(student, work[student]).label
        is_current = result.graded.get("submission") == work[student].digest
        ids = frozenset(work[student].ids) - set(work[student].passed_over)
        for name, question in lab.questions.items():
            mark, comment = marks[student].cells.get(name), marks[student].comments.get(name, "")
            if mark is None or mark.maximum != question.points:
                raise UsageError(
                    f"The points of {lab.name} have changed since it was graded. "
                    f"Run `treeschool grade {lab.name}` first."
                )
            answers[name, student] = Answer(
                student, ids, label, name, result, mark, comment, is_current
            )
    if not answers:
        raise UsageError(f"Nothing is graded yet. Run `treeschool grade {lab.name}` first.")
    return answers
