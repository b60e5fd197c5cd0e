"""Running public cases in this process, as `check` does in a kernel."""

from __future__ import annotations

import _thread
import math
import pickle
import signal
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from treeschool.checking.cases import Case
from treeschool.runners.outcome import MODULE_SECONDS, ImportSignal, Outcome, observe, timed_out


def run_here(function: Callable[..., Any], cases: Sequence[Case], seconds: float) -> list[Outcome]:
    """Return one outcome for each case. After a timeout, the rest of that check is not tried."""
    outcomes, hung = [], set()
    with _Alarm(seconds) as alarm:
        for case in cases:
            outcome = timed_out(seconds) if case.check in hung else alarm.call(function, case)
            if outcome.kind == "timeout":
                hung.add(case.check)
            if outcome.cause == "BdbQuit":
                raise KeyboardInterrupt("The debugger was left, so the check was stopped.")
            outcomes.append(outcome)
    return outcomes


class _Alarm:
    """Interrupts the main thread when a case has used up its processor time."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._deadline, self._has_rung = seconds, math.inf, False
        self._done, self._lock = threading.Event(), threading.Lock()
        self._was_ignored = False

    def __enter__(self) -> _Alarm:
        if threading.current_thread() is threading.main_thread():
            # A script that was started in the background ignores interrupts, ours too.
            self._was_ignored = signal.getsignal(signal.SIGINT) == signal.SIG_IGN
            if self._was_ignored:
                signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._was_ignored:
            signal.signal(signal.SIGINT, signal.SIG_IGN)

    def call(self, function: Callable[..., Any], case: Case) -> Outcome:
        probe, args, kwargs = pickle.loads(case.packed)
        printed: list[str] = []
        try:
            try:
                self._has_rung = False
                self._set(self._seconds)
                with ImportSignal(lambda: self._set(self._seconds + MODULE_SECONDS)):
                    report = observe(function, probe, args, kwargs, printed.append)
            finally:
                self._set(math.inf)
        except KeyboardInterrupt:
            self._set(math.inf)
            if not self._has_rung:
                raise
            return timed_out(self._seconds, "".join(printed))
        return Outcome.from_report(report)

    def _set(self, seconds: float) -> None:
        with self._lock:
            self._deadline = time.process_time() + seconds

    def _watch(self) -> None:
        # Again and again, since a bare `except:` in the answer swallows an interrupt.
        while not self._done.wait(0.05):
            with self._lock:
                if time.process_time() > self._deadline:
                    self._has_rung = True
                    _thread.interrupt_main()
