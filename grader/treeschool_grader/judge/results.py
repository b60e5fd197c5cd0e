"""What grading found, and `result.json`, in which it is kept."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from treeschool.feedback.wording import Feedback
from treeschool_grader.errors import UsageError
from treeschool_grader.judge.answer_cells import AnswerCell, WrittenAnswer

FORMAT = 1


@dataclass
class ExerciseResult:
    """The points and feedback for one exercise.

    `feedback` is for the student. In the file it is named `finding`.

    hidden_example  for the instructor: the failing case, where all public ones pass
    behaviour       equal for wrong answers that do the same on every case
    code            the answer and its helpers, as graded
    needs_person    the points cannot be trusted, for a reason in the notes
    grade_id        that of an instructor's test cell, which is not named after its exercise
    """

    name: str
    status: Literal["passed", "failed", "not_attempted"]
    points: float
    max_points: float
    feedback: Feedback
    carried_forward: bool = False
    hidden_example: list[str] = field(default_factory=list)
    behaviour: str | None = None
    code: str = ""
    needs_person: bool = False
    grade_id: str | None = None

    @property
    def test_id(self) -> str:
        """The grade id of the cell that holds its points."""
        return self.grade_id or f"hidden_{self.name}"

    def summary(self) -> dict[str, Any]:
        fields = ("name", "status", "points", "max_points", "carried_forward", "needs_person")
        told = self.feedback
        clues = {"hint": told.hint, "line": told.line_text, "clue": " ".join(told.clues) or None}
        return {name: getattr(self, name) for name in fields} | clues


@dataclass
class Result:
    """One submission's result.

    notes     on the file's content. Those on how it was handed in are made afresh each run
    written   the text of the answer called `written`: empty if blank, None if it was not found
    written_answers   every answer in words, by grade id, with its pictures and outputs
    instructor_notes  those of the `notes` that the student is not shown
    graded    digests of the `submission`, any `files` beside it, the `tests` and the `settings`
    """

    status: Literal["graded", "unreadable"]
    max_points: float
    exercises: list[ExerciseResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    written: str | None = None
    written_marker: bool = False
    graded: dict[str, str] = field(default_factory=dict)
    written_answers: dict[str, WrittenAnswer] = field(default_factory=dict)
    instructor_notes: list[str] = field(default_factory=list)

    @property
    def student_notes(self) -> list[str]:
        return [note for note in self.notes if note not in self.instructor_notes]

    def tell_instructor(self, note: str) -> None:
        self.notes.append(note)
        self.instructor_notes.append(note)

    def answer_to(self, question: str) -> WrittenAnswer:
        """Return an answer in words. A result stored by version 0.1 has only its text."""
        if question == "written" and self.written and question not in self.written_answers:
            return WrittenAnswer([AnswerCell("markdown", self.written)])
        return self.written_answers.get(question, WrittenAnswer())

    @property
    def points(self) -> float | None:
        if self.status == "unreadable":
            return None
        return round(sum(exercise.points for exercise in self.exercises), 4)

    def to_json(self) -> str:
        exercises = [dict(vars(exercise)) for exercise in self.exercises]
        for exercise in exercises:
            exercise["finding"] = vars(exercise.pop("feedback"))
            if exercise["grade_id"] is None:
                del exercise["grade_id"]
        entry = {"format": FORMAT, "points": self.points, **vars(self), "exercises": exercises}
        return json.dumps(entry, default=vars)

    @classmethod
    def from_json(cls, text: str | bytes) -> Result:
        entry = json.loads(text)
        if entry.pop("format") > FORMAT:
            raise UsageError("A result was written by a newer Treeschool. Upgrade this one.")
        del entry["points"]
        exercises = [
            ExerciseResult(feedback=Feedback(**exercise.pop("finding")), **exercise)
            for exercise in entry.pop("exercises")
        ]
        written = {
            question: WrittenAnswer.from_json(stored)
            for question, stored in entry.pop("written_answers", {}).items()
        }
        return cls(**entry, exercises=exercises, written_answers=written)
