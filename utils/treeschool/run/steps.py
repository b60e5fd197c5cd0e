"""Running a program's steps in this process."""

from __future__ import annotations
import __future__

import ast
import builtins
import inspect
import linecache
from collections.abc import Callable, Iterator
from typing import Any

from treeschool.model.program import Program, Step
from treeschool.run.observe import observe

# These change nothing that an answer can read, so a replay passes over them.
HARMLESS_MAGICS = "autoreload conda config load_ext matplotlib pinfo pinfo2 pip timeit whos".split()
_DONE = '["value", "", null]'


def run_steps(program: Program, namespace: dict[str, Any]) -> Iterator[str]:
    """Run the steps in `namespace`, and yield a report on each."""
    stand_ins = {each.name: load_answer(each) for each in program.stand_ins}
    flags, failed_group = 0, None
    for step in program.steps:
        namespace |= stand_ins
        if step.group is not None and step.group == failed_group:
            yield _DONE
            continue
        if step.text == "from __future__ import annotations":
            flags = __future__.annotations.compiler_flag
        report = observe(_execute, None, (step, flags, namespace), {})
        if not report.startswith('["value"'):
            failed_group = step.group
        yield report
    namespace |= stand_ins


def answer_in(namespace: dict[str, Any], name: str) -> Callable[..., Any]:
    """Return the answer, or else a function that raises the error of calling a missing name."""
    function: Callable[..., Any] = namespace.get(name, lambda *_, **__: eval(name, {}))
    return function


def load_answer(program: Program) -> Callable[..., Any]:
    """Run the steps, and return the function that they define. This is for the course's code."""
    namespace = {"__name__": "__main__"}
    list(run_steps(program, namespace))
    return answer_in(namespace, program.name)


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
