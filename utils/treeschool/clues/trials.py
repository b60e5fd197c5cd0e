"""Running edited copies of an answer, quickly, and without touching the student's own."""

from __future__ import annotations

import copy
import ctypes
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from treeschool.model.cases import Case
from treeschool.model.outcome import Outcome, named
from treeschool.model.values import plain
from treeschool.notebook.functions import Function, globals_read
from treeschool.run.observe import Printed
from treeschool.silence import no_warnings

_MOST_DEPTH = 150
_TICK_SECONDS = 0.005
_TIMEOUT = Outcome("timeout")


class _OutOfTime(BaseException):
    """Not an Exception, so that an answer's own `except` is unlikely to catch it."""


class Trials:
    """Holds a copy of the notebook's names, in which the student's functions are defined anew."""

    def __init__(self, functions: Sequence[Function], notebook: dict[str, Any]) -> None:
        self.namespace = notebook | {"print": lambda *_, **__: None}
        self.namespace.setdefault("np", np)
        own = [notebook[function.name] for function in functions]
        # An edit may change a list or a cache that the answer keeps between calls.
        kept = {name: notebook.get(name) for name in globals_read(own, notebook)}
        self._state = {
            k: v for k, v in kept.items() if isinstance(v, list | dict | set | np.ndarray)
        }
        self._originals = {each: _compiled(each, each.source) for each in functions}
        self._notebook, self._lock = notebook, threading.Lock()
        self._deadline: float | None = None

    def define(self, sources: Mapping[str, str] = {}) -> bool:
        """Define the functions, those in `sources` from new text. Return whether that works."""
        try:
            for function, original in self._originals.items():
                code = (
                    _compiled(function, sources[function.name])
                    if function.name in sources
                    else original
                )
                exec(code, self.namespace)
                vars(self.namespace[function.name]).update(
                    {k: v for k, v in vars(self._notebook[function.name]).items() if k[0] != "_"}
                )
        except Exception:
            return False
        return True

    def outcome(self, answer: Callable[..., Any], case: Case, seconds: float) -> Outcome:
        """Run one case. After an error, `detail` is the file of the last edited function in it."""
        probe, args, kwargs = pickle.loads(case.packed)
        try:
            try:
                self.namespace |= copy.deepcopy(self._state)
                self._deadline = time.process_time() + seconds
                value = named(probe)(answer, *args, **kwargs) if probe else answer(*args, **kwargs)
                return Outcome("value", plain(value))
            finally:
                with self._lock:
                    self._deadline = None
        except _OutOfTime:
            self._deadline = None
            return _TIMEOUT
        except (Exception, SystemExit) as error:
            frames = traceback.walk_tb(error.__traceback__)
            own = [(f.f_code.co_filename, n) for f, n in frames if f.f_globals is self.namespace]
            file, line = own[-1] if own else ("", None)
            return Outcome("error", cause=type(error).__name__, detail=file, line=line)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Silence the trials, and stop any that goes on too long or too deep."""
        depth, sink = sys.getrecursionlimit(), Printed()
        has_timer = hasattr(signal, "setitimer")
        by_signal = has_timer and threading.current_thread() is threading.main_thread()
        try:
            sys.setrecursionlimit(sum(1 for _ in traceback.walk_stack(None)) * 2 + _MOST_DEPTH)
            with no_warnings(), redirect_stdout(sink), redirect_stderr(sink):
                with np.errstate(all="ignore"), self._signals() if by_signal else self._watcher():
                    yield
        finally:
            sys.setrecursionlimit(depth)

    def _is_overdue(self) -> bool:
        """Return whether to interrupt the trial. If it swallows that, this is soon true again."""
        if self._deadline is None or time.process_time() <= self._deadline:
            return False
        self._deadline = time.process_time() + 0.02
        return True

    @contextmanager
    def _signals(self) -> Iterator[None]:
        """A signal also reaches C code that never lets another thread run, as in `9**9**9`."""
        if sys.platform == "win32":
            raise OSError("Windows has no timer signals.")

        def ring(*_: object) -> None:
            if self._is_overdue():
                raise _OutOfTime

        before = signal.signal(signal.SIGVTALRM, ring)
        signal.siginterrupt(signal.SIGVTALRM, False)
        signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS, _TICK_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            # The default would end the process if a last signal were still on its way.
            signal.signal(signal.SIGVTALRM, before or signal.SIG_IGN)

    @contextmanager
    def _watcher(self) -> Iterator[None]:
        done, target = threading.Event(), ctypes.c_ulong(threading.get_ident())

        def watch() -> None:
            while not done.wait(_TICK_SECONDS):
                with self._lock:
                    if self._is_overdue():
                        error = ctypes.py_object(_OutOfTime)
                        ctypes.pythonapi.PyThreadState_SetAsyncExc(target, error)

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()


def file_of(function: Function) -> str:
    return f"<copy of {function.name}>"


def _compiled(function: Function, source: str) -> Any:
    return compile(source, file_of(function), "exec")
