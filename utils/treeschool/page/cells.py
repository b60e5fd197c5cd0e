"""Running one of a page's cells. Each run starts afresh, so none depends on an earlier run."""

from __future__ import annotations

import ast
import linecache
import re
import sys
import traceback
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import TextIOBase
from types import ModuleType
from typing import NoReturn

from treeschool.feedback.accidents import magic_advice
from treeschool.model.values import clipped, decode
from treeschool.notebook.code import closure
from treeschool.notebook.history import CELLS_RUN
from treeschool.notebook.parsing import split, syntax_error
from treeschool.notebook.statements import Entry
from treeschool.run.observe import Printed, name_of

# Deeper recursion through a built-in function can overflow the browser's own stack.
RECURSION_LIMIT = 400
ONLY_NUMPY = "Python in this page has NumPy and no other library. The lab's notebook has them all."
_STORED = "__stored__"
_ALWAYS = "*"
# Statements that matter to any code, though they bind no name that it reads.
_FOR_ALL = re.compile(r"import \*$|^[\w.]*random\.seed\(")


def with_values(source: str, values: dict[str, str]) -> str:
    """Add to a lesson's cell the data that it makes, since its own code may need pandas."""
    return "\n".join([source, *(f"{name} = {_STORED}({text!r})" for name, text in values.items())])


class Notebook:
    """A new `__main__`, in which the cell `own` and what it needs of the others can be run."""

    def __init__(self, cells: Sequence[str], own: int) -> None:
        module = sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(module)
        self.names |= {_STORED: partial(decode, exact=True), CELLS_RUN: list(cells)}
        # Python's own `exit` would close the standard input for good.
        self.names |= {"exit": sys.exit, "quit": sys.exit, "input": _no_keyboard}
        self._cells, self._own = cells, own
        # Why each name that another cell should have made is missing.
        self._lacking: dict[str, BaseException] = {}
        for number, source in enumerate(cells):
            # With no time of change, linecache never looks for a file of this name.
            linecache.cache[_file(number)] = (0, None, source.splitlines(True), _file(number))
        sys.setrecursionlimit(RECURSION_LIMIT)

    def run(self, screen: TextIOBase, also: Collection[str] = ()) -> str | None:
        """Run the own cell, printing to `screen`. Return the error that ended it, if one did.

        Of the other cells, only what leads to its names, and to those in `also`, is run.
        """
        refusal = syntax_error(self._cells[self._own])
        error = f"{refusal[0]}\n{magic_advice(refusal[0])}".strip() if refusal else None
        for entry in self._needed(also):
            is_own = entry.cell == self._own
            # The grader takes an answer's definitions, whatever fails beside them.
            if is_own and error and (refusal or not entry.statement.is_stateless):
                continue
            out = screen if is_own else Printed()
            try:
                with redirect_stdout(out), redirect_stderr(out):
                    self._execute(entry)
            except BaseException as raised:
                if is_own:
                    error = error or self._described(raised)
                else:
                    self._lacking |= dict.fromkeys(entry.statement.binds, self._cause(raised))
        return error

    def _needed(self, also: Collection[str]) -> list[Entry]:
        entries = list(self._entries())
        writers: dict[str, list[Entry]] = defaultdict(list)
        modules = {n for e in entries if e.statement.kind == "import" for n in e.statement.binds}
        for entry in entries:
            statement = entry.statement
            changed = statement.receivers - modules if statement.kind == "other" else frozenset()
            for name in statement.binds | statement.alters | changed:
                earlier = [] if _STORED in statement.reads else writers[name]
                writers[name] = [*earlier, entry]
            if entry.cell == self._own or _FOR_ALL.search(statement.text):
                writers[_ALWAYS].append(entry)
        return closure({_ALWAYS, *also}, writers.__getitem__)[1]

    def _entries(self) -> Iterator[Entry]:
        index = 0
        for number, source in enumerate(self._cells):
            statements, parses = split(source)
            for statement in statements if parses else ():
                is_shown = number == self._own and statement is statements[-1]
                yield Entry(statement, number, index=(index := index + 1), is_shown=is_shown)

    def _execute(self, entry: Entry) -> None:
        statement, file = entry.statement, _file(entry.cell)
        text = "\n" * (statement.line - 1) + statement.text
        if entry.is_shown and isinstance(statement.node, ast.Expr):
            value = eval(compile(text, file, "eval", dont_inherit=True), self.names)
            if value is not None:
                print(repr(value))
        else:
            exec(compile(text, file, "exec", dont_inherit=True), self.names)

    def _cause(self, error: BaseException) -> BaseException:
        """Return the earlier error that left a name undefined, or else this one."""
        return self._lacking.get(error.name or "", error) if isinstance(error, NameError) else error

    def _described(self, error: BaseException) -> str:
        """Return the lines of the page that led to an error, and then the error."""
        frames = traceback.walk_tb(error.__traceback__)
        places = dict.fromkeys((f.f_code, n) for f, n in frames if f.f_globals is self.names)
        lines = []
        for code, number in list(places)[-6:]:
            where = "" if code.co_name == "<module>" else f", in {name_of(code)}"
            box = "" if code.co_filename == _file(self._own) else " of a box above"
            text = linecache.getline(code.co_filename, number).strip()
            lines.append(f"Line {number}{box}{where}: {text}")
        lines.append(_summary(error))
        if (cause := self._cause(error)) is not error:
            lines.append(f"The code above that makes it stopped with {_summary(cause)}")
        if isinstance(cause, ImportError):
            lines.append(ONLY_NUMPY)
        return clipped("\n".join(lines), 4000)


def _no_keyboard(*_: object) -> NoReturn:
    raise OSError("`input` does not work in this page. Put the value in your code.")


def _summary(error: BaseException) -> str:
    return traceback.format_exception_only(error)[0].strip()


def _file(number: int) -> str:
    return f"<box {number}>"
