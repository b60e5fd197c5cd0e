"""What runs in the sandbox. It imports neither the hidden tests nor the reference.

The grader sends one pickled job. Back come only lines: `ready` before any of the student's code
has run, `loaded` after its definitions, then one JSON report for each case.
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import pickle
import pkgutil
import random
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NoReturn

import numpy as np
import psutil

import treeschool.probes
from treeschool.checking.calling import observe

READY, LOADED = b"ready", b"loaded"
FILE_LIMIT = 16 * 2**20
_PRELOADED = (
    "numpy.ma numpy.random numpy.linalg numpy.typing bisect collections copy dataclasses "
    "fractions functools heapq itertools math operator statistics"
).split()


def main(options: dict[str, Any]) -> None:
    if "control" in options:
        _serve_by_forking(socket.socket(fileno=options["control"]), options)
    else:
        jobs, reports = open(os.dup(0), "rb"), open(os.dup(1), "wb")
        _answer_job(jobs, reports, _address_space(options["memory_mb"]), None)


def _serve_by_forking(control: socket.socket, options: dict[str, Any]) -> None:
    """Fork for each channel sent. Jobs never pass through here, so no child sees another's."""
    if sys.platform != "linux":
        raise OSError("Only Linux has the fork server.")
    from treeschool_grader.sandbox import confinement

    probes = pkgutil.walk_packages(treeschool.probes.__path__, "treeschool.probes.")
    for module in [*_PRELOADED, *(probe.name for probe in probes)]:
        importlib.import_module(module)
    memory = _address_space(options["memory_mb"])
    restrict_calls = confinement.system_call_filter()
    files = confinement.restrict_files(Path.cwd(), map(Path, options["private"]))
    if options["user"]:
        uid, gid = options["user"]
        os.setgroups([])
        os.setgid(gid)
        os.setuid(uid)
    gc.freeze()
    control.send(json.dumps({"files": files, "calls": restrict_calls is not None}).encode())
    while channels := socket.recv_fds(control, 1, 1)[1]:
        if (pid := os.fork()) == 0:
            try:
                control.close()
                os.setpgid(0, 0)
                jobs, reports = open(channels[0], "rb"), open(os.dup(channels[0]), "wb")
                _answer_job(jobs, reports, memory, restrict_calls)
            finally:
                os._exit(1)
        os.close(channels[0])
        try:
            control.send(str(pid).encode())
            # Asked to stop it, or the grader is gone: either way the child goes.
            control.recv(1)
        finally:
            for kill in (os.kill, os.killpg):
                with suppress(ProcessLookupError):
                    kill(pid, signal.SIGKILL)
        control.send(str(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])).encode())


def _address_space(memory_mb: int) -> int:
    return int(psutil.Process().memory_info().vms + memory_mb * 2**20)


def _answer_job(
    jobs: IO[bytes], reports: IO[bytes], memory: int, restrict_calls: Callable[[], None] | None
) -> NoReturn:
    def send(line: bytes) -> None:
        reports.write(line + b"\n")
        reports.flush()

    program, cases = pickle.load(jobs)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    _limit_resources(memory)
    if restrict_calls:
        restrict_calls()
    # An answer that draws from the global generators gets the same points every time.
    np.random.seed(0)
    random.seed(0)
    sys.setrecursionlimit(3000)
    send(READY)
    function = program.load()
    send(LOADED)
    for packed in cases:
        send(observe(function, *pickle.loads(packed)).encode())
    os._exit(0)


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
