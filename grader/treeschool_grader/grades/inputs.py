"""What the grades need to know of a lab, and of the judge's result for one attempt."""

from __future__ import annotations

from typing import NamedTuple


class Part(NamedTuple):
    """An exercise, or a question in words.

    id         the grade id of the cell that holds its points
    name       what a person calls it in a command
    answer_id  the grade id of the cell that takes a comment on it
    counts     False for an optional part that the course does not ask for
    """

    id: str
    name: str
    points: float
    answer_id: str | None
    is_written: bool
    counts: bool

    @property
    def title(self) -> str:
        """What to call it in a sentence."""
        if not self.is_written:
            return self.name
        return "the written answer" + ("" if self.name == "written" else f" {self.name}")


class Outline(NamedTuple):
    """A lab's parts as they are today. `own_tests` is a digest of the course's own tests for it."""

    lab: str
    parts: tuple[Part, ...]
    own_tests: str


class Score(NamedTuple):
    """The judge's word on one part of an attempt.

    points    None where only a person can give them
    out_of    what the part was worth when it was judged
    answer    a digest of the answer, equal for answers that differ in spacing alone
    predates  the notebook is older than the part
    """

    points: float | None
    out_of: float | None
    answer: str
    needs_person: bool = False
    predates: bool = False


class Verdict(NamedTuple):
    """The judge's word on one attempt.

    unreadable    why the file could not be read, or None if it could
    is_untouched  no exercise was attempted, and no question answered
    scores        by part
    file_notes    which of the files was graded
    stamp         digests of the `tests`, the course's `own_tests` and the `settings` that were used
    """

    unreadable: str | None
    is_untouched: bool
    scores: dict[str, Score]
    file_notes: list[str]
    stamp: dict[str, str]
