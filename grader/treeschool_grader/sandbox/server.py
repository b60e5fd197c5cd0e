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

import threadpoolctl

import treeschool.probes
from treeschool.run import child, guard
from treeschool_grader.sandbox import confinement

assert sys.platform == "linux"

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
    # scikit-learn would have it read /proc, which tells of other processes and so stays closed.
    threadpoolctl._HAS_PROCFS = False
    memory = child.address_space(options["memory_mb"])
    restrict_calls = confinement.system_call_filter() if options["seccomp"] else None
    needed = confinement.library_files()
    private = map(Path, options["private"])
    landlock = confinement.restrict_files(Path.cwd(), private, options["landlock"])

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
    _prove_access(needed)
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
                with suppress(ProcessLookupError):
                    kill(pid, signal.SIGKILL)
        control.send(str(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])).encode())


def _prove_access(files: list[Path]) -> None:
    """Stop unless the libraries can be read and the scratch folder written.

    On some file systems Landlock accepts a rule and grants nothing. Right answers would then fail.
    """
    try:
        for file in files:
            os.listdir(file.parent)
            file.open("rb").close()
        (trial := Path("trial").absolute()).write_bytes(b"")
        trial.unlink()
    except OSError as error:
        sys.exit(
            f"It cannot use {error.filename} ({error.strerror}), so right answers could fail. "
            "Install Treeschool and its libraries in one virtual environment, and keep that and "
            "the temporary folder on a Linux disk: in WSL, under ~ and not under /mnt/c."
        )
