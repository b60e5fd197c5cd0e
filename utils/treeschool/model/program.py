"""The statements that make one answer."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """One statement, and the seconds that it may take. An error skips the rest of its `group`.

    If it `is_shown`, it is an expression at the end of a cell, whose value becomes `_`.
    """

    text: str
    cell: int = 0
    line: int = 1
    group: int | None = None
    seconds: float = 3
    is_shown: bool = False


@dataclass(frozen=True)
class Program:
    """The statements to run for one try of an answer.

    `steps` define the function `name`. `stand_ins` are model answers for earlier exercises.
    """

    name: str
    steps: tuple[Step, ...]
    stand_ins: tuple[Program, ...] = ()
