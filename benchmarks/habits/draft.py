"""A notebook in the making, with the places where habits can put things."""

import ast
import random
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .material import Exercise, Function
from .names import reached


@dataclass(frozen=True)
class Extra:
    """A cell that the kernel is not given: text, or code that would only keep it waiting."""

    source: str
    kind: str = "code"


Cells = list[str | Extra]


@dataclass
class Answer:
    """One exercise. The fields from `before` on are in the order that they take on the page."""

    exercise: Exercise
    function: Function
    mistake: str | None
    check: str
    defined_as: str
    indented_under: str = ""
    out_of_order: bool = False  # so the kernel is not expected to tick it
    uses_lesson: bool = False
    before: Cells = field(default_factory=list)
    magic: str = ""
    above: list[str] = field(default_factory=list)
    decorators: list[str] = field(default_factory=list)
    opening: list[str] = field(default_factory=list)
    below: list[str] = field(default_factory=list)
    last_line: str = ""
    between: Cells = field(default_factory=list)
    after: Cells = field(default_factory=list)  # once no later check needs this answer

    @property
    def name(self) -> str:
        return self.exercise.name

    def depend_on(self, fact: str) -> None:
        """Make the answer worthless unless this holds, so that a habit cannot be passed over."""
        self.opening.append(f"if not ({fact}):\n    return None")

    def renamed(self, code: str, new_name: str) -> str:
        """Return the code, with this answer's function or class defined under another name."""
        return re.sub(rf"\b(def|class) {self.name}\(", rf"\1 {new_name}(", code, count=1)

    def definition(self) -> str:
        head = self.renamed(self.function.head, self.defined_as)
        opening = "".join(textwrap.indent(lines, "    ") + "\n" for lines in self.opening)
        code = "\n".join([*self.decorators, head + opening + self.function.body])
        if self.indented_under:
            return f"{self.indented_under}\n{textwrap.indent(code, '    ')}"
        return code

    def source(self) -> str:
        parts = [self.magic, *self.above, self.function.support.rstrip()]
        parts += [self.exercise.banner + self.definition(), *self.below, self.last_line]
        return "\n".join(part for part in parts if part)


@dataclass
class Draft:
    lab: str
    rng: random.Random
    notebook: Any
    answers: list[Answer]
    top: Cells = field(default_factory=list)  # just below the set-up cell
    end: Cells = field(default_factory=list)  # below every check
    files: dict[str, str] = field(default_factory=dict)
    checks_at_end: bool = False
    checks_stay: bool = False  # a habit needs each check beside its answer
    lesson_broken: bool = False
    claimed: set[str] = field(default_factory=set)  # ids of the given cells that a habit has used
    bare: bool = False  # saved without metadata

    def pick(self, suits: Callable[[Answer], object] = lambda _: True) -> Answer | None:
        """An answer for a habit. Wrong ones are few, so they are favoured."""
        suitable = [answer for answer in self.answers if suits(answer)]
        weights = [2 if answer.mistake else 1 for answer in suitable]
        return self.rng.choices(suitable, weights)[0] if suitable else None

    def position(self, answer: Answer) -> int:
        return [cell.id for cell in self.notebook.cells].index(f"answer_{answer.name}")

    def given_cells(self) -> list[Any]:
        return [cell for cell in self.notebook.cells if cell.id.startswith("given_")]

    def calls(self, answer: Answer) -> set[str]:
        """The answers and given functions that this one needs, directly or not."""
        definitions = {other.name: other.source() for other in self.answers}
        for cell in self.given_cells():
            definitions |= {node.name: ast.unparse(node) for node in functions_in(cell.source)}
        return reached(answer.source(), definitions)

    def callers(self, answer: Answer) -> list[Answer]:
        return [o for o in self.answers if o is not answer and answer.name in self.calls(o)]


def functions_in(source: str) -> list[ast.FunctionDef]:
    return [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]


# A habit changes a draft, or returns False and leaves it alone if it does not fit.
Habit = Callable[[Draft], bool]
