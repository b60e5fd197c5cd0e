"""Calling a student's code once, and reporting what happened as a line of JSON."""

from __future__ import annotations

import io
import json
import linecache
import operator
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from types import CodeType
from typing import Any

from treeschool.model.outcome import LEFTOVER, PRINTED_CHARACTERS, named
from treeschool.model.values import encode
from treeschool.silence import SILENCE_LOCK

# What one module may take to load, before the next one restarts the clock.
MODULE_SECONDS = 2
_DEBUGGERS = {"pdb", "cmd", "IPython.core.debugger"}


class Printed(io.TextIOBase):
    """Keeps the start of what an answer prints, and passes each piece that it keeps to `echo`."""

    def __init__(self, echo: Callable[[str], object] | None = None) -> None:
        self.text, self._echo, self._screen = "", echo, sys.stdout

    @property
    def full(self) -> bool:
        return len(self.text) > PRINTED_CHARACTERS

    def write(self, text: str) -> int:
        if sys._getframe(1).f_globals.get("__name__") in _DEBUGGERS:
            self._screen.write(text)
        elif text and not self.full:
            self.text += text[: PRINTED_CHARACTERS + 1]
            if self._echo:
                self._echo(text[: PRINTED_CHARACTERS + 1])
        return len(text)


class ImportSignal:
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


def observe(
    function: Callable[..., Any],
    probe: str | None,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    *,
    echo: Callable[[str], object] | None = None,
    caller: Callable[[Callable[[], Any]], Any] = operator.call,
    on_warning: Callable[..., None] | None = None,
) -> str:
    """Call `function`, through `probe` if there is one, and return a report in one line.

    `echo` gets what is printed, and `caller` makes the call, perhaps with a time limit.
    `on_warning` takes the place of `warnings.showwarning`.
    """
    printed = Printed(echo)
    try:
        # Not `no_warnings`: a generator would handle the student's error, and change its traceback.
        with (
            SILENCE_LOCK,
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(action="default" if on_warning else "ignore"),
        ):
            warnings.showwarning = on_warning or warnings.showwarning
            answer = partial(named(probe), function) if probe else function
            value = caller(lambda: answer(*args, **kwargs))
            return json.dumps(["value", printed.text, encode(value)])
    except (Exception, SystemExit) as error:
        where, text, cell, line = _last_own_line(error)
        if isinstance(error, NotImplementedError):
            detail = LEFTOVER if _has_more(error) else ""
            return json.dumps(["stub", printed.text, where, detail, cell, line])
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
