"""Reading a process's reports while holding it to its limits of time, memory and output."""

from __future__ import annotations

import sys
import time
from contextlib import suppress
from itertools import islice

import psutil

from treeschool.model.outcome import PRINTED_CHARACTERS, Outcome, timed_out
from treeschool.model.values import decode
from treeschool.run.child import LOADING, PRINTED
from treeschool.run.launcher import Launcher
from treeschool.run.observe import MODULE_SECONDS

TICK = 0.05
IMPORT_SECONDS = 60.0
OUTPUT_MB = 16
SCRATCH_MB = 64
SCRATCH_FILES = 1000


class Stopped(Exception):
    """The process cannot go on. `outcome` says why, or is None if it ended by itself."""

    def __init__(self, outcome: Outcome | str | None) -> None:
        self.outcome = Outcome("stopped", cause=outcome) if isinstance(outcome, str) else outcome


class Watchdog:
    """Starts a process, and reads its reports.

    `spent` is its processor time plus its sleep, so that the machine's load changes nothing.
    """

    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self.child = launcher, launcher.start()
        self._pending = bytearray()
        self._received = 0
        self._import_time_left = IMPORT_SECONDS
        self.spent = self._cpu = self._idle = 0.0
        self._last_look = time.monotonic()

    def report(self, seconds: float) -> Outcome:
        try:
            return Outcome.from_report(self.line(seconds))
        except ValueError:
            raise Stopped("sent the grader something that is not a result") from None

    def line(self, seconds: float) -> bytes:
        """Return the next line, if it comes within `seconds` of the start or of the last import."""
        deadline, printed = self.spent + seconds + TICK, ""
        while (line := self._line_by(deadline)) is not None:
            if line.startswith(PRINTED.encode()):
                printed = printed[: PRINTED_CHARACTERS + 1] + str(decode(line[len(PRINTED) :]))
            elif line == LOADING.encode():
                more = min(self.spent + seconds + MODULE_SECONDS - deadline, self._import_time_left)
                deadline += more
                self._import_time_left -= more
            else:
                return line
        raise Stopped(timed_out(seconds, printed))

    def _line_by(self, deadline: float) -> bytes | None:
        searched = 0
        while (end := self._pending.find(b"\n", searched)) < 0:
            searched = len(self._pending)
            if (chunk := self.child.receive(TICK)) == b"":
                raise Stopped(None)
            self._pending += chunk or b""
            self._received += len(chunk or b"")
            if self._received > OUTPUT_MB * 2**20:
                raise Stopped(f"returned more than the limit of {OUTPUT_MB} MB")
            if time.monotonic() - self._last_look >= TICK:
                self._measure()
                if self.spent > deadline:
                    return None
        line = bytes(self._pending[:end])
        del self._pending[: end + 1]
        return line

    def _measure(self) -> None:
        """Bring `spent` up to date, and check the limits of memory and of the scratch folder."""
        self._last_look = time.monotonic()
        cpu, memory, asleep, sizes = self._cpu, 0, 1.0, []
        with suppress(psutil.Error):
            process = psutil.Process(self.child.pid)
            asleep = self._share_asleep(process)
            cpu, memory = sum(process.cpu_times()[:2]), process.memory_info().rss
        self.spent += cpu - self._cpu or TICK * asleep
        self._cpu = cpu
        if memory > self._launcher.memory_mb * 2**20:
            raise Stopped(f"used more than the limit of {self._launcher.memory_mb} MB of memory")
        with suppress(OSError):
            files = islice(self._launcher.scratch.rglob("*"), SCRATCH_FILES + 1)
            sizes = [file.stat().st_size for file in files]
        if len(sizes) > SCRATCH_FILES or sum(sizes) > SCRATCH_MB * 2**20:
            raise Stopped(f"wrote more than the limit of {SCRATCH_FILES} files or {SCRATCH_MB} MB")

    def _share_asleep(self, process: psutil.Process) -> float:
        """Return how much of a tick to charge to a process that did no work in it."""
        if sys.platform == "linux":
            return float(process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP))
        # Only Linux tells sleep from waiting for a processor. But if one was idle, nobody waited.
        before, self._idle = self._idle, psutil.cpu_times().idle
        return 1.0 if self._idle - before >= TICK / 2 else 0.1
