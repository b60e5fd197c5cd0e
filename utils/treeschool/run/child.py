"""What runs in a student's process. It has neither the hidden tests nor the reference.

It is sent pickles: a program, then cases or an inspector. It sends back only lines of text: `ready`
before any of the student's code has run, a JSON report for each step and case, `loading` for each
import, and what is printed. Reports in batches are quicker, but after a crash they do not tell
which step or case was running.
"""

from __future__ import annotations

import builtins
import json
import os
import pickle
import random
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.context import BaseContext
from types import ModuleType
from typing import IO, Any, NoReturn

import numpy.ma
import numpy.random
import psutil

from treeschool.model.program import Program
from treeschool.run import guard
from treeschool.run.observe import ImportSignal, observe
from treeschool.run.steps import answer_in, run_steps

READY, LOADING, PRINTED = "ready", "loading", "printed "
BATCH_SECONDS = 0.01
FILE_LIMIT = 16 * 2**20


def main(options: dict[str, Any]) -> None:
    """Serve the standard input and output, in an interpreter that was started for this."""
    if sys.platform == "win32":
        import _winapi

        def end_with_parent() -> None:
            _winapi.WaitForSingleObject(parent, _winapi.INFINITE)
            os._exit(1)

        # Or else an endless loop would outlive a grader that was ended from outside.
        parent = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, options["parent"])
        threading.Thread(target=end_with_parent, daemon=True).start()
    jobs, reports = open(os.dup(0), "rb"), open(os.dup(1), "wb")
    serve(jobs, reports, address_space(options["memory_mb"]), lambda: guard.install(options))


def address_space(memory_mb: int) -> int:
    """Return the bytes to allow: what Python and NumPy have taken, and the student's share."""
    return int(psutil.Process().memory_info().vms + memory_mb * 2**20)


def serve(
    jobs: IO[bytes], reports: IO[bytes], memory: int, confine: Callable[[], None]
) -> NoReturn:
    """Run what arrives, until the other side goes away."""
    flushed, notebook = 0.0, dict[str, Any]()

    def send(line: str, may_wait: bool = False) -> None:
        nonlocal flushed
        reports.write(line.encode() + b"\n")
        if not may_wait or time.monotonic() - flushed > BATCH_SECONDS:
            reports.flush()
            flushed = time.monotonic()

    def echo(text: str) -> None:
        """Send a print at once, since a process that is stopped can send no report."""
        send(PRINTED + json.dumps(text))

    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    _limit_resources(memory)
    _imitate_a_kernel()
    confine()
    send(READY)
    try:
        with ImportSignal(lambda: send(LOADING)):
            while True:
                job, in_batches = pickle.load(jobs)
                if isinstance(job, Program):
                    program, notebook = job, _new_notebook()
                    lines = run_steps(program, notebook)
                elif callable(job):
                    lines = iter([observe(job, None, (notebook, time.process_time), {})])
                else:
                    answer, sink = answer_in(notebook, program.name), None if in_batches else echo
                    lines = (observe(answer, *case, echo=sink) for case in map(pickle.loads, job))
                for line in lines:
                    send(line, in_batches)
                reports.flush()
    finally:
        os._exit(1)


def _new_notebook() -> dict[str, Any]:
    notebook = sys.modules["__main__"] = ModuleType("__main__")
    # Not among the builtins, where libraries look for it and would then load IPython.
    vars(notebook)["get_ipython"] = _get_ipython
    # An answer that draws from the global generators gets the same points every time.
    numpy.random.seed(0)
    random.seed(0)
    return vars(notebook)


def _get_ipython() -> Any:
    from treeschool.run.shell import ReplayShell

    return ReplayShell.instance(user_module=sys.modules["__main__"])


def _imitate_a_kernel() -> None:
    """Provide what a notebook's code takes for granted."""
    real_print = print

    def cheap_print(*values: Any, **options: Any) -> None:
        # Formatting a flood of output could use up the time allowed.
        if options.get("file") or not getattr(sys.stdout, "full", False):
            real_print(*values, **options)

    vars(builtins).update(print=cheap_print, display=cheap_print)
    vars(sys.modules["treeschool"]).update(
        dict.fromkeys(["check", "needs", "check_saved"], lambda *_, **__: None)
    )
    # Pools of threads and tqdm ask for locks between processes, which need shared memory.
    for name in ("Lock", "RLock"):
        setattr(BaseContext, name, staticmethod(getattr(threading, name)))
    sys.path.insert(0, os.getcwd())
    sys.dont_write_bytecode = True
    sys.setrecursionlimit(3000)


def _limit_resources(memory: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_FSIZE: FILE_LIMIT,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 64,
    }
    if sys.platform == "linux":
        limits[resource.RLIMIT_AS] = memory
    for kind, wanted in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        limit = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (limit, limit))
