"""The timer that stops a student's code inside a process which must live on, such as a kernel.

It raises its error from a trace function, between two of the student's own lines. An error
raised anywhere else can corrupt a compiled library that is waiting for Python to return.
Tracing is slow, so a signal turns it on only when the time is up. A thread sends that signal, or in
a browser the page's script does. Where nothing can send it, tracing is on from the start.
"""

from __future__ import annotations

import _thread
import dis
import math
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from treeschool.notebook.hosts import IN_PAGE

# Python takes about this many times as long in a browser, so every limit is that much longer.
PACE = 2.5 if IN_PAGE else 1
# How long one callback may run past the limit, before it counts as the code that never ends.
CALLBACK_SECONDS = 0.5
# Code that has caught so many of the timer's errors is stopped at any line.
_MOST_CAUGHT = 3
_SHORTEST_WAIT, _LONGEST_WAIT = 0.005, 0.02
# No signal is sent: the thread only has Python call this one's handler.
_SIGNAL: Any = getattr(signal, "SIGVTALRM", None) or getattr(signal, "SIGBREAK", 0)
_PACKAGES = re.compile(r"\b(site|dist)-packages\b")
_PYTHON, _TOOLKIT = os.path.dirname(os.__file__), str(Path(__file__).parents[1])


class OutOfTime(BaseException):
    """The time is up. It is no `Exception`, so that an answer's `except` seldom catches it."""

    on_discard: Callable[[], None] | None = None

    def __del__(self) -> None:
        if self.on_discard:
            self.on_discard()


class _OutOfTimeInCallback(OutOfTime, Exception):
    """A library is prepared for an ordinary error in its callback, and for no other."""


def clock() -> float:
    """Return this process's processor time, in seconds of an ordinary Python."""
    return time.process_time() / PACE


def is_students(filename: str) -> bool:
    """Return whether code is from a notebook or a file beside it, and not from a library."""
    return not (_is_library(filename) or filename.startswith(_TOOLKIT))


@cache
def _is_library(filename: str) -> bool:
    is_installed = filename.startswith((_PYTHON, "<frozen")) or bool(_PACKAGES.search(filename))
    return filename == __file__ or (is_installed and not filename.startswith(_TOOLKIT))


@lru_cache(256)
def _has_empty_loop(code: CodeType) -> bool:
    """Return whether code has a loop such as `while True: pass`, of which 3.11 traces no line."""
    steps = dis.get_instructions(code)
    return any(step.opname == "JUMP_BACKWARD" and step.argval == step.offset for step in steps)


class Timer:
    """Limits the processor time of calls. Use it in a `with` block.

    It cannot cut short a sleep, or a long call of a library.
    """

    def __init__(self) -> None:
        self._deadline, self._has_signal, self._undo = math.inf, False, ExitStack()
        self._n_raised = 0
        self._caller: FrameType | None = None
        self._observer: Callable[[FrameType, str], None] | None = None

    def __enter__(self) -> Timer:
        done = threading.Event()
        thread = threading.Thread(target=self._watch, args=[done], daemon=True)
        # Only the main thread can have a handler, and a system may refuse another thread.
        with suppress(ValueError, RuntimeError):
            before = signal.signal(_SIGNAL, self._trace_if_overdue)
            self._undo.callback(signal.signal, _SIGNAL, before or signal.SIG_DFL)
            if not IN_PAGE:
                thread.start()
                self._undo.callback(thread.join)
                self._undo.callback(done.set)
            self._has_signal = True
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def call(
        self,
        function: Callable[[], Any],
        seconds: float,
        observer: Callable[[FrameType, str], None] | None = None,
    ) -> Any:
        """Return `function()`, or raise `OutOfTime`. `observer` gets each event that is traced."""
        tracer, profiler = sys.gettrace(), sys.getprofile()
        self._caller, self._observer, self._n_raised = sys._getframe(), observer, 0
        self.restart(seconds)
        try:
            if observer or not self._has_signal:
                sys.settrace(self._tracer_for)
            return function()
        finally:
            was_overdue, self._deadline = self._is_overdue(), math.inf
            if sys.getprofile() == self._trace_if_overdue:
                sys.setprofile(profiler)
            if sys.gettrace() in (None, self._tracer_for):
                sys.settrace(tracer)
            # An answer that catches the error, and then returns, was too slow all the same.
            if was_overdue and not isinstance(sys.exception(), KeyboardInterrupt):
                raise OutOfTime

    def restart(self, seconds: float) -> None:
        """Give the running call this much time from now."""
        self._deadline = clock() + seconds

    def _is_overdue(self) -> bool:
        return clock() > self._deadline

    def _watch(self, done: threading.Event) -> None:
        while not done.wait(min(max(self._deadline - clock(), _SHORTEST_WAIT), _LONGEST_WAIT)):
            if self._is_overdue():
                _thread.interrupt_main(_SIGNAL)

    def _trace_if_overdue(self, *_: object) -> None:
        """Trace the frames that are running, and any new ones."""
        if self._is_overdue() and sys.gettrace() != self._tracer_for:
            frames = self._running(sys._getframe())
            for frame in frames:
                self._tracer_for(frame)
            if frames:
                sys.settrace(self._tracer_for)

    def _running(self, frame: FrameType | None) -> list[FrameType]:
        """Return the frames from this one out to the timed call, or none if it is outside that."""
        frames = []
        while frame and frame is not self._caller:
            frames.append(frame)
            frame = frame.f_back
        return frames if frame else []

    def _tracer_for(self, frame: FrameType, event: str | None = None, _: object = None) -> Any:
        """Return a frame's trace function, which stops it as it begins or as a loop goes round.

        So a `with` or `finally` block can still clean up.
        """
        if _is_library(frame.f_code.co_filename):
            return None
        started, position = clock(), math.inf if event == "call" else frame.f_lasti

        def trace(frame: FrameType, event: str, _: object) -> Any:
            nonlocal position
            if self._observer:
                self._observer(frame, event)
            if event == ("opcode" if frame.f_trace_opcodes else "line"):
                has_gone_back, position = frame.f_lasti <= position, frame.f_lasti
                if (has_gone_back or self._n_raised > _MOST_CAUGHT) and self._is_overdue():
                    if not self._is_callback(frame):
                        raise self._error(OutOfTime)
                    if clock() > max(started, self._deadline) + CALLBACK_SECONDS:
                        raise self._error(_OutOfTimeInCallback)
            return trace

        frame.f_trace_opcodes = sys.version_info < (3, 12) and _has_empty_loop(frame.f_code)
        frame.f_trace = trace
        return trace

    def _is_callback(self, frame: FrameType) -> bool:
        """Return whether a frame is the toolkit's, or runs inside a student's call of a library."""
        files = [each.f_code.co_filename for each in self._running(frame)]
        while files and not is_students(files[-1]):
            files.pop()
        return not (files and all(map(is_students, files)))

    def _error(self, kind: type[OutOfTime]) -> OutOfTime:
        """Return an error to raise, and arrange to trace again if the student's code catches it.

        Python ends tracing when a trace function raises. It starts again at the next call, or when
        the error is discarded.
        """
        sys.setprofile(self._trace_if_overdue)
        error, self._n_raised = kind(), self._n_raised + 1
        error.on_discard = self._trace_if_overdue
        return error
