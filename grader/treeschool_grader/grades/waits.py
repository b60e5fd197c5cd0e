"""Why a grade waits, and the command that settles it."""

from __future__ import annotations

import shlex
from enum import Enum
from typing import NamedTuple

_GIVE_POINTS = "treeschool adjust {lab} {student} --exercise {part} --points N"


class Reason(Enum):
    """Each has a heading for the students whom it touches, and a command."""

    NOT_GRADED = "not graded yet, or the lab has changed since", "treeschool grade {lab}"
    DISPLACED = (
        "a later file is unreadable or untouched",
        "treeschool adjust {lab} {student} --attempt {attempt}",
    )
    UNREADABLE = (
        "the file cannot be read",
        "treeschool adjust {lab} {student} --attempt {attempt}",
    )
    UNMARKED = "a written answer is unmarked", "treeschool mark {lab} --out DIR"
    REWRITTEN = "an answer was rewritten after it was marked", _GIVE_POINTS
    REWEIGHTED = "a mark does not fit what its answer is worth", _GIVE_POINTS
    NEEDS_PERSON = "an exercise needs a person", _GIVE_POINTS
    PREDATES = "the notebook is older than an exercise, which you may also waive", _GIVE_POINTS
    LATENESS = "lateness would cost points, and is not known", "treeschool dates FILE --lab {lab}"
    MISSING = (
        "work is missing, and has no known deadline",
        "treeschool adjust {lab} {student} --excuse",
    )

    @property
    def heading(self) -> str:
        return self.value[0]


class Wait(NamedTuple):
    """One reason why a grade is not settled. `detail` is a sentence on this very case."""

    reason: Reason
    detail: str
    part: str = ""
    attempt: int = 0

    def command(self, lab: str, student: str) -> str:
        words = {"lab": lab, "student": student, "part": self.part, "attempt": str(self.attempt)}
        return self.reason.value[1].format_map({k: shlex.quote(v) for k, v in words.items()})
