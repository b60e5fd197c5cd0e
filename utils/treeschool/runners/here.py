"""Running public cases in this process, as `check` does in a kernel."""

from __future__ import annotations

import _thread
import pickle
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from treeschool.checking.cases import Case
from treeschool.runners.outcome import MODULE_SECONDS, ImportSignal, Outcome, observe, timed_out


def run_here(function: Callable[..., Any], cases: Sequence[Case], seconds: float) -> list[Outcome]:
    """Return one outcome for each case. After a timeout, the rest of that check is not tried."""
    outcomes, hung = [], set()
    for case in cases:
        outcome = timed_out(seconds) if case.check in hung else _within(seconds, function, case)
        if outcome.kind == "timeout":
            hung.add(case.check)
        if outcome.cause == "BdbQuit":
            raise KeyboardInterrupt("The debugger was left, so the check was stopped.")
        outcomes.append(outcome)
    return outcomes


def _within(seconds: float, function: Callable[..., Any], case: Case) -> Outcome:
    probe, args, kwargs = pickle.loads(case.packed)
    printed: list[str] = []
    done, expired = threading.Event(), threading.Event()
    deadline = time.process_time() + seconds

    def restart_clock() -> None:
        nonlocal deadline
        deadline = time.process_time() + seconds + MODULE_SECONDS

    def watch() -> None:
        # Again and again, since a bare `except:` in the answer swallows an interrupt.
        while not done.wait(0.05):
            if time.process_time() > deadline:
                expired.set()
                _thread.interrupt_main()

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        try:
            if threading.current_thread() is threading.main_thread():
                watcher.start()
            with ImportSignal(restart_clock):
                report = observe(function, probe, args, kwargs, printed.append)
        finally:
            done.set()
            if watcher.is_alive():
                watcher.join()
    except KeyboardInterrupt:
        if not expired.is_set():
            raise
        return timed_out(seconds, "".join(printed))
    return Outcome.from_report(report)
