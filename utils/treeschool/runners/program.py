"""The statements that make one answer, and running them."""

from __future__ import annotations
import __future__

import ast
import builtins
import inspect
import linecache
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from treeschool.runners.outcome import observe

# These change nothing that an answer can read, so a replay passes over them.
HARMLESS_MAGICS = "autoreload conda config load_ext matplotlib pinfo pinfo2 pip timeit whos".split()
DONE = '["value", "", null]'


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
    """`steps` define the function `name`. `stand_ins` are model answers for earlier exercises."""

    name: str
    steps: tuple[Step, ...]
    stand_ins: tuple[Program, ...] = ()

    def run(self, namespace: dict[str, Any]) -> Iterator[str]:
        """Run the steps in `namespace`, and yield a report on each."""
        stand_ins = {program.name: program.load() for program in self.stand_ins}
        flags, failed_group = 0, None
        for step in self.steps:
            namespace |= stand_ins
            if step.group is not None and step.group == failed_group:
                yield DONE
                continue
            if step.text == "from __future__ import annotations":
                flags = __future__.annotations.compiler_flag
            report = observe(_execute, None, (step, flags, namespace), {})
            if not report.startswith('["value"'):
                failed_group = step.group
            yield report
        namespace |= stand_ins

    def answer_in(self, namespace: dict[str, Any]) -> Callable[..., Any]:
        """Return the answer, or else a function that raises the error of calling a missing name."""
        function: Callable[..., Any] = namespace.get(
            self.name, lambda *_, **__: eval(self.name, {})
        )
        return function

    def load(self) -> Callable[..., Any]:
        """Run the steps in this process, and return the answer. This is for the course's code."""
        namespace = {"__name__": "__main__"}
        list(self.run(namespace))
        return self.answer_in(namespace)


def _execute(step: Step, flags: int, namespace: dict[str, Any]) -> None:
    # The hash tells apart statements that share a place, such as a student's and a stand-in's.
    filename = f"<cell {step.cell}, line {step.line}, {hash(step.text)}>"
    linecache.cache[filename] = (len(step.text), None, step.text.splitlines(True), filename)
    flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    code = compile(
        step.text, filename, "eval" if step.is_shown else "exec", flags, dont_inherit=True
    )
    value = eval(code, namespace)
    if code.co_flags & inspect.CO_COROUTINE:
        import asyncio

        value = asyncio.run(value)
    if value is not None:
        vars(builtins)["_"] = value
