"""Reading a sandboxed process's lines while holding it to its limits."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil

from treeschool.checking.calling import Outcome
from treeschool.checking.local import timed_out
from treeschool_grader.sandbox.processes import Child

TICK = 0.05
OUTPUT_MB = 16
SCRATCH_MB = 64
SCRATCH_FILES = 1000


class Ended(Exception):
    """The process ended by itself."""


class Exceeded(Exception):
    """The process went past a limit."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def stopped(cause: str) -> Outcome:
    return Outcome("stopped", cause=cause)


class Watched:
    def __init__(self, child: Child, scratch: Path, memory_mb: int) -> None:
        self._child, self._scratch, self._memory_mb = child, scratch, memory_mb
        self._pending = bytearray()
        self._received = 0
        self._last_look = time.monotonic()

    def line(self, seconds: float) -> bytes:
        """The next line, if it takes no more than `seconds` of computing or sleeping.

        Time spent waiting for a processor does not count, so the machine's load changes nothing.
        """
        spent, cpu_before, searched = 0.0, None, 0
        while (end := self._pending.find(b"\n", searched)) < 0:
            searched = len(self._pending)
            self._take(self._child.receive(TICK))
            if time.monotonic() - self._last_look >= TICK:
                cpu, asleep = self._look()
                if cpu_before is not None:
                    spent += cpu - cpu_before or (TICK if asleep else 0.0)
                cpu_before = cpu
                if spent > seconds:
                    raise Exceeded(timed_out(seconds))
        line = bytes(self._pending[:end])
        del self._pending[: end + 1]
        return line

    def _take(self, chunk: bytes | None) -> None:
        if chunk == b"":
            raise Ended
        self._pending += chunk or b""
        self._received += len(chunk or b"")
        if self._received > OUTPUT_MB * 2**20:
            raise Exceeded(stopped(f"returned more than the limit of {OUTPUT_MB} MB"))

    def _look(self) -> tuple[float, bool]:
        """The processor time used so far, and whether the process is idle by its own choice."""
        self._last_look = time.monotonic()
        self._check_scratch()
        cpu, memory, asleep = 0.0, 0, True
        with suppress(psutil.Error):
            process = psutil.Process(self._child.pid)
            if sys.platform == "linux":
                asleep = process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            # On Windows, a virtual environment's python.exe only launches the real one.
            family = [process, *process.children()] if sys.platform == "win32" else [process]
            cpu = sum(sum(member.cpu_times()[:2]) for member in family)
            memory = max(member.memory_info().rss for member in family)
        if memory > self._memory_mb * 2**20:
            raise Exceeded(stopped(f"used more than the limit of {self._memory_mb} MB of memory"))
        return cpu, asleep

    def _check_scratch(self) -> None:
        sizes = []
        with suppress(OSError), os.scandir(self._scratch) as entries:
            sizes = [entry.stat().st_size for entry in islice(entries, SCRATCH_FILES + 1)]
        if len(sizes) > SCRATCH_FILES or sum(sizes) > SCRATCH_MB * 2**20:
            limit = f"{SCRATCH_FILES} files or {SCRATCH_MB} MB"
            raise Exceeded(stopped(f"wrote more than the limit of {limit}"))
