"""The form in which an exercise is declared. See docs/authoring.md and docs/own_course.md."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np

from treeschool.model.compare import Equal
from treeschool.model.complaint import Complaint
from treeschool.model.survey import Part

__all__ = [
    "Call",
    "Check",
    "Complaint",
    "Declaration",
    "Equal",
    "Exercise",
    "Inputs",
    "Mistake",
    "Part",
    "Trait",
    "call",
]


@dataclass(frozen=True)
class Call:
    """The arguments of one case: numbers, text, lists, dicts, arrays, Nodes and Ensembles."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    withheld: dict[str, Any] = field(default_factory=dict)

    def withholding(self, **facts: Any) -> Call:
        """Add keyword arguments that the rule gets and the student's code never does."""
        return replace(self, withheld=facts)


def call(*args: Any, **kwargs: Any) -> Call:
    return Call(args, kwargs)


@dataclass(frozen=True)
class Check:
    """One named thing that an answer must do. It passes when all of its cases do.

    name     its id, which seeds its hidden cases. To reword it, keep it and add a `title`
    public   small cases, which `check()` runs too
    hidden   makes one case from a generator seeded by the course's secret; or is a list of cases
    repeat   how many hidden cases to make
    edge     a corner case: it weighs less, and scores only if a general check passes
    probe    `probe(function, *args)` is called in place of `function(*args)`
    rule     `rule(got, *args)` returns a `Complaint`, or None for a right answer
    advice   shown where this check fails and no known mistake explains why
    """

    name: str
    public: Sequence[Call] = ()
    hidden: Callable[[np.random.Generator], Call] | Sequence[Call] | None = None
    _: KW_ONLY
    repeat: int = 8
    edge: bool = False
    probe: Callable[..., Any] | None = None
    rule: Callable[..., str | None] | None = None
    advice: str | None = None
    title: str | None = None


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that learners really give, written as edits of the notebook's answer.

    name   its id. To reword it, keep it and add a `title`
    edits  maps text that stands between the answer's markers to what the learner wrote
           in its place. A plain string replaces all that is between the markers, or the
           whole body of a class.
    """

    name: str
    hint: str
    edits: Mapping[str, str] | str
    title: str | None = None


@dataclass(frozen=True)
class Trait:
    """Something that makes a valid input awkward, and the exercise's rule on it.

    name   completes "a case with ..." and "a case without ...", as "tied scores" does
    holds  `holds(*args, **kwargs)` says whether a case has the trait
    rule   a sentence or two from the exercise's text, word for word
    """

    name: str
    holds: Callable[..., Any]
    rule: str


@dataclass(frozen=True)
class Inputs:
    """The whole range of an exercise's valid inputs. They give clues, and never points.

    draw  makes one small case. Each trait should hold in a fifth to a half of the draws,
          whatever the other traits do
    like  the name of the check whose probe and rule these cases use; by default, the first
    """

    draw: Callable[[np.random.Generator], Call]
    traits: Sequence[Trait] = ()
    parts: Sequence[Part] = ()
    like: str | None = None


@dataclass(frozen=True)
class Exercise:
    """A graded function or class, named after its reference.

    reference     in a course's own declaration, the name is enough. The model answer is then the
                  reference, or if the exercise is one of ours, the other fields add to it
    checks        calls that stand here by themselves are public, and make one check together
    inputs        a wide generator of valid inputs, with what makes some of them awkward
    alternatives  other right answers, each the code between the markers
    equal         what counts as the same value
    accepted      `accepted(*args)` lists every right result, where there can be several
    seconds       the processor time that one case may take
    slow_hint     for an exercise about speed: the hint for an answer that runs out of time
    from_scratch  whether an answer that uses scikit-learn or XGBoost is noted
    builds_example  whether the task is to find an example, so that a result gives it away
    """

    reference: Callable[..., Any] | str
    checks: Sequence[Check] = ()
    mistakes: Sequence[Mistake] = ()
    _: KW_ONLY
    inputs: Inputs | None = None
    alternatives: Sequence[str] = ()
    equal: Equal = Equal()
    accepted: Callable[..., Sequence[Any]] | None = None
    seconds: float = 2.0
    slow_hint: str | None = None
    from_scratch: bool = True
    builds_example: bool = False

    def __post_init__(self) -> None:
        given: list[Any] = list(self.checks)
        if not all(isinstance(each, Check | Call) for each in given):
            raise TypeError(f"each check of {self.name} must be a `Check(...)` or a `call(...)`")
        if calls := [each for each in given if isinstance(each, Call)]:
            named = [each for each in given if isinstance(each, Check)]
            object.__setattr__(self, "checks", [Check("The course's examples", calls), *named])

    @property
    def name(self) -> str:
        return self.reference if isinstance(self.reference, str) else self.reference.__name__

    @property
    def function(self) -> Callable[..., Any]:
        """The reference function. Where a name was declared, this is the model answer."""
        assert callable(self.reference)
        return self.reference


@dataclass(frozen=True)
class Declaration:
    """A lab's exercises. Raise `version` when they, or their contracts, change after release."""

    version: int = 1
    exercises: Sequence[Exercise] = ()
