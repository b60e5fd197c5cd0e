"""Noticing where a student's own line uses something that its library has deprecated."""

from __future__ import annotations

import linecache
import sys
import traceback
from collections.abc import Collection

from treeschool.run.observe import name_of
from treeschool.run.timer import Timer, is_students


class Deprecations:
    """Takes the place of `warnings.showwarning`. `by_line` has a message for each line of code.

    `given` are the names of the lab's own functions, whose lines the student did not write.
    """

    def __init__(self, given: Collection[str]) -> None:
        self.by_line: dict[str, str] = {}
        self._given = given

    def __call__(self, message: Warning, category: type, blamed_file: str, *_: object) -> None:
        is_deprecation = issubclass(category, DeprecationWarning | FutureWarning)
        if not is_deprecation and "deprecat" not in f"{category.__name__} {message}".lower():
            return
        # A DeprecationWarning that blames a library is for its authors. The others are for users.
        if issubclass(category, DeprecationWarning) and not is_students(blamed_file):
            return
        for frame, number in traceback.walk_stack(sys._getframe(1)):
            code = frame.f_code
            if code is Timer.call.__code__:
                return
            if is_students(code.co_filename):
                line = linecache.getline(code.co_filename, number).strip()
                if line and name_of(code).partition(".")[0] not in self._given:
                    self.by_line.setdefault(line, " ".join(str(message).split()))
                return
