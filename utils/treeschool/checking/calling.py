"""Calling an answer on one case, and reporting what happened as plain data."""

from __future__ import annotations

import importlib
import io
import json
import linecache
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any, Literal

from treeschool.checking.values import clipped, decode, encode

Kind = Literal["value", "stub", "error", "stopped", "timeout"]


@dataclass(frozen=True)
class Outcome:
    """What one call came to.

    kind     a `value`; the `stub` of function `cause`; an `error` of type `cause`;
             `stopped` from outside, or by the process's end, for `cause`; or a `timeout`
    detail   the error's message and line. Like `printed`, it is of the student's making
    """

    kind: Kind
    value: Any = None
    cause: str = ""
    detail: str = ""
    printed: str = ""

    @classmethod
    def from_report(cls, report: str | bytes) -> Outcome:
        """Read what `observe` wrote. Anything else is a ValueError."""
        match decode(report):
            case ["value" | "stub" | "error" as kind, value, str(cause), str(detail), str(printed)]:
                texts = (clipped(cause, 80), clipped(detail, 500), clipped(printed, Printed.ROOM))
                return cls(kind, value, *texts)
        raise ValueError("not a report")


class Printed(io.TextIOBase):
    """Keeps the start of what an answer prints."""

    ROOM = 400

    def __init__(self) -> None:
        self.text = ""

    @property
    def full(self) -> bool:
        return len(self.text) > self.ROOM

    def write(self, text: str) -> int:
        if not self.full:
            self.text += text[: self.ROOM + 1]
        return len(text)


def named(path: str) -> Callable[..., Any]:
    """The toolkit's probe or rule at `module:name`."""
    module, _, name = path.partition(":")
    found: Callable[..., Any] = getattr(importlib.import_module(module), name)
    return found


def observe(
    function: Callable[..., Any], probe: str | None, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> str:
    """Call `function`, through `probe` if there is one, and return a report in one line."""
    printed = Printed()
    try:
        with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            value = named(probe)(function, *args, **kwargs) if probe else function(*args, **kwargs)
            return json.dumps(["value", encode(value), "", "", printed.text])
    except (Exception, SystemExit) as error:
        where, line = _last_own_line(error)
        if isinstance(error, NotImplementedError):
            return json.dumps(["stub", None, where, "", printed.text])
        detail = str(error)[:300] + (f"\nin {where}: {line}" if line else "")
        kind = next(cls for cls in type(error).__mro__ if not cls.__name__.startswith("_"))
        return json.dumps(["error", None, kind.__name__, detail, printed.text])


def _last_own_line(error: BaseException) -> tuple[str, str]:
    """The function and the line of the student's own code that the error last passed."""
    found = ("", "")
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") == "__main__":
            code = frame.f_code
            found = (code.co_name, linecache.getline(code.co_filename, number).strip())
    return found
