"""Calling a student's code once, and reporting what happened as plain data."""

from __future__ import annotations

import importlib
import io
import json
import linecache
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from importlib.abc import MetaPathFinder
from types import CodeType
from typing import Any, Literal

from treeschool.checking.values import clipped, decode, encode
from treeschool.silence import SILENCE_LOCK

Kind = Literal["value", "stub", "error", "obstacle", "stopped", "timeout", "absent", "broken"]
# What one module may take to load, before the next one restarts the clock.
MODULE_SECONDS = 2
LEFTOVER = "leftover"
_DEBUGGERS = {"pdb", "cmd", "IPython.core.debugger"}


@dataclass(frozen=True)
class Outcome:
    """The result of one call. `detail` and `printed` are text that the student's code made.

    value     it returned `value`
    stub      the function `cause` raised NotImplementedError; LEFTOVER if it has other code too
    error     it raised an error of type `cause`, at `line` of `cell`
    obstacle  the same, where a library, a file, a process or the network was not to be had
    stopped, timeout  it was ended from outside, for `cause`
    absent, broken    there was nothing to call: no definition, or the syntax error in `detail`
    """

    kind: Kind
    value: Any = None
    cause: str = ""
    detail: str = ""
    printed: str = ""
    cell: int | None = None
    line: int | None = None

    @classmethod
    def from_report(cls, report: str | bytes) -> Outcome:
        """Read what `observe` wrote. Anything else is a ValueError."""
        match decode(report):
            case ["value", str(printed), value]:
                return cls("value", value, printed=printed and clipped(printed, Printed.ROOM))
            case [
                "stub" | "error" | "obstacle" as kind,
                str(printed),
                str(cause),
                str(detail),
                int() | None as cell,
                int() | None as line,
            ]:
                texts = (clipped(cause, 80), clipped(detail, 500), clipped(printed, Printed.ROOM))
                return cls(kind, None, *texts, cell, line)
        raise ValueError("not a report")


def timed_out(seconds: float, printed: str = "") -> Outcome:
    cause = f"was stopped after {seconds:g} s of computing: it is too slow, or it never ends"
    return Outcome("timeout", cause=cause, printed=clipped(printed, Printed.ROOM))


class Printed(io.TextIOBase):
    """Keeps the start of what an answer prints, and passes each piece that it keeps to `echo`."""

    ROOM = 400

    def __init__(self, echo: Callable[[str], object] = len) -> None:
        self.text, self._echo, self._screen = "", echo, sys.stdout

    @property
    def full(self) -> bool:
        return len(self.text) > self.ROOM

    def write(self, text: str) -> int:
        if sys._getframe(1).f_globals.get("__name__") in _DEBUGGERS:
            self._screen.write(text)
        elif text and not self.full:
            self.text += text[: self.ROOM + 1]
            self._echo(text[: self.ROOM + 1])
        return len(text)


class ImportSignal(MetaPathFinder):
    """Calls `signal` as each module begins to load, so that a clock can leave that time out."""

    def __init__(self, signal: Callable[[], object]) -> None:
        self._signal, self._seen = signal, set[str]()

    def __enter__(self) -> None:
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name not in self._seen:
            self._seen.add(name)
            self._signal()


def named(path: str) -> Callable[..., Any]:
    """Import the toolkit's probe or rule at `module:name`."""
    module, _, name = path.partition(":")
    found: Callable[..., Any] = getattr(importlib.import_module(module), name)
    return found


def observe(
    function: Callable[..., Any],
    probe: str | None,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    echo: Callable[[str], object] = len,
) -> str:
    """Call `function`, through `probe` if there is one, and return a report in one line."""
    printed = Printed(echo)
    try:
        # Not `no_warnings`: a generator would handle the student's error, and change its traceback.
        with (
            SILENCE_LOCK,
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(action="ignore"),
        ):
            value = named(probe)(function, *args, **kwargs) if probe else function(*args, **kwargs)
            return json.dumps(["value", printed.text, encode(value)])
    except (Exception, SystemExit) as error:
        where, text, cell, line = _last_own_line(error)
        if isinstance(error, NotImplementedError):
            return json.dumps(
                ["stub", printed.text, where, LEFTOVER * _has_more(error), cell, line]
            )
        # A library may wrap the error in one of its own, as `%run` does for a missing file.
        is_obstacle = any(isinstance(e, ImportError | OSError) for e in (error, error.__cause__))
        kind = "obstacle" if is_obstacle else "error"
        cause = next(cls.__name__ for cls in type(error).__mro__ if cls.__name__[0] != "_")
        detail = str(error)[:300] + (
            f"\nin {where}: {text}" if text and where != "<module>" else ""
        )
        return json.dumps([kind, printed.text, cause, detail, cell, line])


def _last_own_line(error: BaseException) -> tuple[str, str, int | None, int | None]:
    """Return the function, text, cell and line of the last notebook line in the traceback."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(f.f_code, n) for f, n in frames if f.f_globals.get("__name__") == "__main__"]
    if not own:
        return "", "", None, None
    # In an endless recursion, the last line is wherever the limit happened to be reached.
    code, number = (
        max(own[-60:], key=own[-60:].count) if isinstance(error, RecursionError) else own[-1]
    )
    text = linecache.getline(code.co_filename, number).strip()
    return name_of(code), text, *place_of(code.co_filename, number)


def name_of(code: CodeType) -> str:
    """Return a function's name, and for a method its class too, as in `Model.fit`."""
    return code.co_name if "<" in code.co_qualname else code.co_qualname


def _has_more(error: BaseException) -> bool:
    """Return whether the function that raised has any code beside that one statement."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    code = frame.f_code
    above = [n for *_, n in code.co_lines() if n and code.co_firstlineno < n < line]
    return bool(
        above or code.co_nlocals > code.co_argcount + code.co_kwonlyargcount or code.co_names[1:]
    )


def place_of(filename: str, number: int) -> tuple[int | None, int]:
    """Return the cell and the line in it. A kernel's cells have no number."""
    place = re.match(r"<cell (\d+), line (\d+)", filename)
    return (int(place[1]), int(place[2]) + number - 1) if place else (None, number)
