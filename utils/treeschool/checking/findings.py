"""What running and judging an answer found, as data. `treeschool.feedback` puts it in words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from treeschool.runners.outcome import Outcome
from treeschool.runners.program import Step

State = Literal["passed", "wrong", "crashed", "not_attempted", "held_up"]


@dataclass(frozen=True)
class Setback:
    """Why an answer could not be set up or run. `step` is None where it happened in a case.

    With `needs_person`, the same code may well have worked on the student's own machine.
    """

    outcome: Outcome
    step: Step | None
    needs_person: bool


@dataclass
class Run:
    """One try of an answer, with an outcome for each case of its suite.

    is_provisional  it took a short cut, such as a shared process, so only a pass counts
    is_blank        nothing is written between the answer's markers
    """

    outcomes: list[Outcome]
    failed_steps: dict[Step, Outcome] = field(default_factory=dict)
    setback: Setback | None = None
    is_provisional: bool = False
    is_blank: bool = False


@dataclass
class Finding:
    """The verdict on one exercise.

    checks            by id, whether each check passes
    share             the part of the points that this earns
    failed_case       the index of the first case that fails, in the suite and in `outcomes`
    mistake           the id of the known mistake that explains the failure
    lesson_variables  those that the answer reads, where it should use its arguments
    held_up_by        earlier exercises that it calls, and that fail
    used_stand_ins    it was judged with the model answers in their place
    """

    exercise: str
    state: State
    outcomes: Sequence[Outcome] = ()
    checks: dict[str, bool] = field(default_factory=dict)
    share: float = 0.0
    failed_case: int | None = None
    mistake: str | None = None
    lesson_variables: Sequence[str] = ()
    held_up_by: Sequence[str] = ()
    used_stand_ins: bool = False
    setback: Setback | None = None

    @property
    def passed(self) -> bool:
        return self.state == "passed"

    @property
    def needs_person(self) -> bool:
        return self.setback is not None and self.setback.needs_person
