"""The public checks that `treeschool build` stores in the toolkit, and diagnosis by them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from treeschool.checking.calling import Outcome, named
from treeschool.checking.cases import Case
from treeschool.checking.compare import Equal
from treeschool.checking.values import decode

PUBLIC = Path(__file__).parents[1] / "public"


@dataclass(frozen=True)
class KnownMistake:
    name: str
    hint: str
    symptoms: Sequence[Any] = ()


@dataclass(frozen=True)
class PublicExercise:
    name: str
    lab: str
    parameters: Sequence[str]
    seconds: float
    slow_hint: str | None
    advice: dict[str, str]
    cases: Sequence[Case]
    mistakes: Sequence[KnownMistake]

    @classmethod
    def from_json(cls, text: str) -> PublicExercise:
        entry = decode(text, exact=True)
        equal = Equal(**entry.pop("equal"))
        cases = [
            Case(**case | {"equal": equal, "rule": case["rule"] and named(case["rule"])})
            for case in entry.pop("cases")
        ]
        mistakes = [KnownMistake(**mistake) for mistake in entry.pop("mistakes")]
        return cls(**entry, cases=cases, mistakes=mistakes)

    def diagnose(self, outcomes: Sequence[Outcome]) -> KnownMistake | None:
        """The known mistake behind these outcomes of the public cases, if any.

        Several mistakes at once are recognised when together they explain every failure.
        """
        seen = [case.symptom(outcome) for case, outcome in zip(self.cases, outcomes, strict=True)]
        wrong = {index for index, symptom in enumerate(seen) if symptom is not None}
        if self.slow_hint and wrong and all(outcomes[index].kind == "timeout" for index in wrong):
            return KnownMistake("too slow", self.slow_hint)
        shown = []
        for mistake in self.mistakes:
            where = {index for index, symptom in enumerate(mistake.symptoms) if symptom}
            if where <= wrong and all(self._alike(seen[i], mistake.symptoms[i], i) for i in where):
                shown.append((where, mistake))
        if not wrong or wrong != set().union(*(where for where, _ in shown)):
            return None
        explaining_first = [pair for pair in shown if min(wrong) in pair[0]]
        return max(explaining_first, key=lambda pair: len(pair[0]))[1]

    def _alike(self, seen: Any, known: Any, index: int) -> bool:
        try:
            return self.cases[index].equal(seen, known)
        except (ArithmeticError, RecursionError):
            return False


@cache
def public_exercise(name: str) -> PublicExercise | None:
    path = next(PUBLIC.glob(f"*/{name}.json"), None) if name.isidentifier() else None
    return PublicExercise.from_json(path.read_text(encoding="utf-8")) if path else None


@cache
def public_lab(lab: str) -> dict[str, Any]:
    """A lab's version and exercises, and what tells its lesson from a student's own code."""
    path = PUBLIC / lab / "the-lab.json"
    if not path.is_file():
        known = ", ".join(sorted(folder.name for folder in PUBLIC.iterdir()))
        raise LookupError(f"This toolkit has no checks for lab {lab!r}. It has: {known}.")
    entry: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    return entry
