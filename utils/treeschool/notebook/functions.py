"""The functions that a student wrote for one answer, with their source."""

from __future__ import annotations

import ast
import dis
import linecache
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any

from treeschool.notebook.parsing import split


@dataclass(frozen=True, eq=False)
class Function:
    """A function that the student wrote, with its source.

    `source` begins at `first_line` of `filename`, and `tree` is parsed from `source` alone.
    """

    name: str
    source: str
    tree: ast.FunctionDef
    filename: str
    first_line: int


def globals_read(
    functions: Iterable[Any], notebook: dict[str, Any], stop_at: Collection[str] = ()
) -> set[str]:
    """Return the notebook's names that the functions read, and those that its functions read."""
    names: set[str] = set()
    waiting: list[Any] = list(filter(callable, functions))
    for value in waiting:
        for function in written_in(notebook, value):
            new = set(_loads(function.__code__)) - names
            names |= new
            waiting += filter(callable, map(notebook.get, new.difference(stop_at)))
    return names


def written_in(notebook: dict[str, Any], value: Any) -> list[Any]:
    """Return a function, or a class's own methods, if they were written in this notebook."""
    members = vars(value).values() if isinstance(value, type) else [value]
    functions = (getattr(member, "__wrapped__", member) for member in members)
    return [each for each in functions if getattr(each, "__globals__", None) is notebook]


def _loads(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _loads(constant)


def own_functions(name: str, notebook: dict[str, Any], others: Collection[str]) -> list[Function]:
    """Return the answer and its helpers. `others` are given code and the other exercises."""
    helpers = globals_read([notebook.get(name)], notebook, others).difference(others, [name])
    functions = []
    for each in [*sorted(helpers), name]:
        value = getattr(notebook.get(each), "__wrapped__", notebook.get(each))
        if getattr(value, "__globals__", None) is notebook and value is not None:
            file, line = value.__code__.co_filename, value.__code__.co_firstlineno
            for statement in split("".join(linecache.getlines(file)))[0]:
                if statement.line == line and statement.binds == {each}:
                    if isinstance(tree := ast.parse(statement.text).body[0], ast.FunctionDef):
                        functions.append(Function(each, statement.text, tree, file, line))
    return functions
