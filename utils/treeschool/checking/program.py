"""Turning picked statements into a function that can be called."""

from __future__ import annotations

import linecache
import re
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from typing import Any

from treeschool.checking.calling import Printed


@dataclass(frozen=True)
class Program:
    """The code of one answer.

    imports    those anywhere in it, done first so that their time is not the answer's
    stand_ins  model answers that take the place of earlier exercises
    """

    name: str
    statements: Sequence[str]
    imports: Sequence[str] = ()
    stand_ins: Sequence[Program] = field(default_factory=tuple)

    def load(self) -> Callable[..., Any]:
        """Run the statements. One that fails matters only if the answer then misses it."""
        namespace: dict[str, Any] = {"__name__": "__main__", "print": _print, "display": _print}
        namespace |= {program.name: program.load() for program in self.stand_ins}
        failures = []
        sink = Printed()
        with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings(action="ignore"):
            for text in self.imports:
                with suppress(Exception):
                    exec(text, {})
            for number, text in enumerate(self.statements):
                filename = f"<{self.name} {number}>"
                linecache.cache[filename] = (len(text), None, text.split("\n"), filename)
                try:
                    _execute(text, filename, namespace)
                except (Exception, SystemExit) as error:
                    failures.append((text, error))
        return _explaining(self.name, namespace, failures)


def _execute(text: str, filename: str, namespace: dict[str, Any]) -> None:
    try:
        exec(compile(text, filename, "exec", dont_inherit=True), namespace)
    except NameError:
        # With this file's lazy annotations, which the student may have asked for in another cell.
        exec(compile(text, filename, "exec"), namespace)


def _explaining(
    name: str, namespace: Mapping[str, Any], failures: Sequence[tuple[str, BaseException]]
) -> Callable[..., Any]:
    """The answer. Where it misses a name, it raises what kept that name from being defined."""
    if not failures and name in namespace:
        function: Callable[..., Any] = namespace[name]
        return function

    def answer(*args: Any, **kwargs: Any) -> Any:
        try:
            if name not in namespace:
                raise NameError(f"name {name!r} is not defined", name=name)
            return namespace[name](*args, **kwargs)
        except NameError as missing:
            for text, error in failures:
                if missing.name and re.search(rf"(?m)^(?=\S).*\b{missing.name}\b", text):
                    raise error from None
            raise

    return answer


def _print(*values: Any, **options: Any) -> None:
    """`print`, but free once enough is kept: formatting a flood could use up the time allowed."""
    if options.get("file") or not getattr(sys.stdout, "full", False):
        print(*values, **options)
