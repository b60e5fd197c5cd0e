"""Stopping a case at its time limit from inside its own process, which can then go on."""

from __future__ import annotations

import _thread
import math
import pickle
import signal
import threading
import time
from collections.abc import Callable
from typing import Any

from treeschool.run.observe import MODULE_SECONDS, ImportSignal, observe

# The longest and the shortest wait between two looks at the clock.
_TICK, _LAST_TICK = 0.05, 0.005


class Alarm:
    """Interrupts the main thread when a case has used up its processor time.

    It cannot stop a sleep, or a long call into C. Use it in a `with` block.
    """

    def __init__(self) -> None:
        self._deadline, self._has_rung = math.inf, False
        self._done, self._lock = threading.Event(), threading.Lock()
        self._was_ignored = False

    def __enter__(self) -> Alarm:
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

    def report(
        self,
        function: Callable[..., Any],
        packed_case: bytes,
        seconds: float,
        echo: Callable[[str], object],
    ) -> str | None:
        """Return what `observe` does, or None if the case took longer than `seconds`."""
        probe, args, kwargs = pickle.loads(packed_case)
        self._has_rung = False
        with ImportSignal(lambda: self._set(seconds + MODULE_SECONDS)):
            try:
                try:
                    self._set(seconds)
                    report = observe(function, probe, args, kwargs, echo)
                finally:
                    self._set(math.inf)
            except KeyboardInterrupt:
                self._set(math.inf)
                if not self._has_rung:
                    raise
        # An answer that catches the interrupt, and then returns, was too slow all the same.
        return None if self._has_rung else report

    def _set(self, seconds: float) -> None:
        with self._lock:
            self._deadline = time.process_time() + seconds

    def _watch(self) -> None:
        wait = _TICK
        # Again and again, since a bare `except:` in the answer swallows an interrupt.
        while not self._done.wait(wait):
            with self._lock:
                left = self._deadline - time.process_time()
                if left < 0:
                    self._has_rung = True
                    _thread.interrupt_main()
            wait = _TICK if left < 0 else min(_TICK, left + _LAST_TICK)
