"""The fork server: one interpreter with NumPy loaded, which forks each student's process.

Jobs never pass through it, so no child holds another student's code.
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import pkgutil
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import treeschool.probes
from treeschool.run import child, guard

assert sys.platform != "win32"

_PRELOADED = (
    "treeschool.clues.search "
    "numpy.ma numpy.random numpy.linalg numpy.typing bisect collections copy dataclasses "
    "fractions functools heapq itertools math operator statistics"
).split()


def main(options: dict[str, Any]) -> None:
    control = socket.socket(fileno=options["control"])
    probes = pkgutil.walk_packages(treeschool.probes.__path__, "treeschool.probes.")
    for module in [*_PRELOADED, *(probe.name for probe in probes)]:
        importlib.import_module(module)
    memory = child.address_space(options["memory_mb"])
    landlock, restrict_calls = 0, None
    if sys.platform == "linux" and options["confined"]:
        from treeschool_grader.sandbox import confinement

        restrict_calls = confinement.system_call_filter() if options["seccomp"] else None
        private = map(Path, options["private"])
        landlock = confinement.restrict_files(Path.cwd(), private, options["landlock"])
    elif not _is_safe_to_fork():
        sys.exit("It is not safe to fork here.")

    def confine() -> None:
        if not (landlock and restrict_calls):
            guard.install(options)
        if restrict_calls:
            restrict_calls()

    if options["user"]:
        uid, gid = options["user"]
        os.setgroups([])
        os.setgid(gid)
        os.setuid(uid)
    gc.freeze()
    control.send(json.dumps([landlock, restrict_calls is not None]).encode())
    while channels := socket.recv_fds(control, 1, 1)[1]:
        if (pid := os.fork()) == 0:
            try:
                control.close()
                os.setpgid(0, 0)
                jobs, reports = open(channels[0], "rb"), open(os.dup(channels[0]), "wb")
                child.serve(jobs, reports, memory, confine)
            finally:
                os._exit(1)
        os.close(channels[0])
        try:
            control.send(str(pid).encode())
            # Asked to stop it, or the grader is gone: either way the child goes.
            control.recv(1)
        finally:
            for kill in (os.kill, os.killpg):
                # macOS refuses to signal a group whose members have all ended.
                with suppress(ProcessLookupError, PermissionError):
                    kill(pid, signal.SIGKILL)
        control.send(str(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])).encode())


def _is_safe_to_fork() -> bool:
    """Apple's libraries can fail after a fork if threads had been started, so look and try."""
    if psutil.Process().num_threads() > 1:
        return False
    if (pid := os.fork()) == 0:
        try:
            signal.alarm(20)
            square = np.eye(200) + 1
            np.linalg.solve(square @ square, square)
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0
