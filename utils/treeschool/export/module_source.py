"""Gathering the source of a notebook's definitions, with all that they use."""

from __future__ import annotations

import ast
import builtins
import linecache
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from graphlib import TopologicalSorter
from types import ModuleType
from typing import Any

import numpy as np

from treeschool.notebook.functions import written_in
from treeschool.notebook.parsing import split
from treeschool.notebook.roles import END, START
from treeschool.notebook.statements import Statement

# The parts of the toolkit that a module may hold a copy of: the tree type, and what it uses.
_COPIED = ("treeschool.tree", "treeschool.console")
_ABSENT = object()


class CannotExport(ValueError):
    """A definition cannot go into a module. The message says why, and what to do."""


def module_source(names: Iterable[str], notebook: dict[str, Any]) -> str:
    """Return code that defines these names as the notebook now has them, without Treeschool."""
    gathered = _Gathered(notebook)
    for name in names:
        gathered.add(name, notebook, user="The module")
    # So that a type hint may name something that is defined below it.
    imports = ["from __future__ import annotations\n", *sorted(gathered.imports, key=_plain_first)]
    order = TopologicalSorter(gathered.needed_above).static_order()
    parts = [gathered.definitions[name] for name in order if name in gathered.definitions]
    return "\n\n\n".join(["\n".join(imports).strip(), *parts]) + "\n"


class _Gathered:
    def __init__(self, notebook: dict[str, Any]) -> None:
        self.imports: list[str] = []
        self.definitions: dict[str, str] = {}
        self.needed_above: dict[str, list[str]] = {}
        self._notebook = notebook
        self._values: dict[str, Any] = {}

    def add(self, name: str, namespace: dict[str, Any], user: str) -> None:
        """Gather one global name, which `user` reads in `namespace`."""
        value = namespace.get(name, vars(builtins).get(name, _ABSENT))
        if value is _ABSENT:
            raise CannotExport(f"{user} uses {name}, which is not defined. Run its cell first.")
        if name in self._values:
            if self._values[name] is not value:
                raise CannotExport(f"The module needs {name} for something else. Rename yours.")
            return
        self._values[name] = value
        if name == "get_ipython":
            raise CannotExport(f"{user} uses a % or ! command, which only a notebook can run.")
        if value is vars(builtins).get(name, _ABSENT):
            return
        if home := self._home_of(value):
            self._add_definition(name, value, home)
        elif line := _import_of(name, value):
            if _is_ours(line.split()[1]):
                raise CannotExport(f"{user} uses {name} from Treeschool, which a module may not.")
            self.imports.append(line)
        elif _is_literal(value):
            self._define(name, f"{name} = {value!r}", [])
        else:
            raise CannotExport(
                f"{user} reads {name}, of type {type(value).__name__}, which cannot be copied. "
                "Pass it as an argument, or make it inside the function."
            )

    def _home_of(self, value: Any) -> dict[str, Any] | None:
        """Return the namespace in which a value was defined, if its source is to be copied."""
        homes = [self._notebook, *(vars(sys.modules[module]) for module in _COPIED)]
        if isinstance(value, type):
            return next((home for home in homes if home.get("__name__") == value.__module__), None)
        return next((home for home in homes if written_in(home, value)), None)

    def _add_definition(self, name: str, value: Any, home: dict[str, Any]) -> None:
        statement = _statement_of(value, home)
        (own_name,) = statement.binds
        if own_name != name:
            if home.get(own_name) is not value:
                raise CannotExport(f"{name} is an older {own_name}. Run its cell again.")
            self.add(own_name, home, name)
            self._define(name, f"{name} = {own_name}", [own_name])
            return
        if any(map(_is_ours, _modules_imported(statement.node))):
            raise CannotExport(f"{name} imports Treeschool. Move that import above it.")
        # A class gives its body these names.
        for read in sorted(statement.reads - {"__name__", "__class__"}):
            self.add(read, home, name)
        lines = [line for line in statement.text.split("\n") if line.strip() not in (START, END)]
        above = statement.reads.intersection(_read_at_once(statement.node)) - {name}
        self._define(name, "\n".join(lines), sorted(above))

    def _define(self, name: str, text: str, needed_above: list[str]) -> None:
        self.definitions[name], self.needed_above[name] = text, needed_above


def _statement_of(value: Any, home: dict[str, Any]) -> Statement:
    """Return the statement that made a function or class, from the cell as it was run."""
    for function in written_in(home, value):
        code = function.__code__
        for statement in split("".join(linecache.getlines(code.co_filename)))[0]:
            lines = range(statement.line, statement.line + statement.text.count("\n") + 1)
            is_whole = "<locals>" not in value.__qualname__ and statement.kind == "def"
            if is_whole and code.co_firstlineno in lines:
                if value.__name__ in (*statement.binds, "<lambda>"):
                    return statement
    # A class with no methods, such as `Ensemble`, does not record where it was written.
    if isinstance(value, type):
        cells = home.get("In") or ["".join(linecache.getlines(home.get("__file__", "")))]
        for statement in reversed([each for cell in cells for each in split(cell)[0]]):
            if isinstance(statement.node, ast.ClassDef) and value.__qualname__ in statement.binds:
                return statement
    raise CannotExport(
        f"Cannot find the source of {value.__name__}. "
        "Define it with a plain `def` or `class`, at the left edge of a cell."
    )


def _import_of(name: str, value: Any) -> str | None:
    """Return a line that imports a value as `name`, from the shortest path that has it."""
    if isinstance(value, ModuleType):
        path = value.__name__
        return f"import {path}" + (f" as {name}" if name != path else "")
    own_name, module = getattr(value, "__name__", name), getattr(value, "__module__", None)
    parts = (module or type(value).__module__).split(".")
    paths = [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
    # A ufunc, such as SciPy's expit, may not say which module it is from.
    if isinstance(value, np.ufunc):
        paths += _modules_that_offer(own_name)
    for path in paths:
        if path != "__main__" and getattr(sys.modules.get(path), own_name, _ABSENT) is value:
            return f"from {path} import {own_name}" + (f" as {name}" if name != own_name else "")
    return None


def _modules_that_offer(name: str) -> list[str]:
    """Return the loaded public modules that list a name in `__all__`, the shortest path first."""
    loaded = {path: each for path, each in sys.modules.items() if isinstance(each, ModuleType)}
    paths = [path for path, each in loaded.items() if name in vars(each).get("__all__", ())]
    return sorted((path for path in paths if "._" not in f".{path}"), key=lambda p: (len(p), p))


def _is_ours(module: str) -> bool:
    return module.startswith("treeschool")


def _is_literal(value: Any) -> bool:
    with suppress(ValueError, SyntaxError, TypeError):
        copy = ast.literal_eval(repr(value))
        return type(copy) is type(value) and bool(copy == value)
    return False


def _modules_imported(node: ast.AST) -> Iterator[str]:
    for part in ast.walk(node):
        if isinstance(part, ast.Import):
            yield from (alias.name for alias in part.names)
        elif isinstance(part, ast.ImportFrom):
            yield part.module or ""


def _read_at_once(node: ast.AST) -> Iterator[str]:
    """Yield the names that a definition reads as it is made: bases, defaults and decorators."""
    if isinstance(node, ast.Name):
        yield node.id
    later = ["annotation", "returns"]
    later += ["body"] if isinstance(node, ast.FunctionDef | ast.Lambda) else []
    for field, value in ast.iter_fields(node):
        for part in value if isinstance(value, list) else [value]:
            if field not in later and isinstance(part, ast.AST):
                yield from _read_at_once(part)


def _plain_first(line: str) -> tuple[bool, str]:
    return line.startswith("from"), line
