"""Starting and ending a sandboxed process: by fork server on Linux, afresh anywhere else."""

from __future__ import annotations

import json
import os
import queue
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import psutil

from treeschool_grader.errors import GraderError

_START = (
    "import json, sys; options = json.loads(sys.argv[1]); sys.path[:] = options['path']; "
    "from treeschool_grader.sandbox.inside import main; main(options)"
)
_CHUNK = 2**16


class Child(Protocol):
    pid: int

    def receive(self, timeout: float) -> bytes | None:
        """Some bytes; none at all at the process's end; or None if it is silent."""

    def stop(self) -> int:
        """End the process, and return its exit status."""


def _python(scratch: Path, options: dict[str, Any], **streams: Any) -> subprocess.Popen[bytes]:
    """A new interpreter that has none of the instructor's environment."""
    environment = dict.fromkeys(
        ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"), str(scratch)
    )
    environment |= dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"
    )
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "Agg"}
    # What Python and NumPy may need in order to start at all.
    for name in ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        if name in os.environ:
            environment[name] = os.environ[name]
    path = [entry for entry in sys.path if os.path.isabs(entry)]
    command = [sys.executable, "-P", "-c", _START, json.dumps(options | {"path": path})]
    return subprocess.Popen(
        command, cwd=scratch, env=environment, start_new_session=True, **streams
    )


class ForkServer:
    """One confined interpreter with NumPy loaded, which forks a child for each job."""

    def __init__(self, scratch: Path, options: dict[str, Any]) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = _python(
                scratch,
                options | {"control": theirs.fileno()},
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        self.confined: dict[str, bool] = json.loads(self._reply())

    def start(self, job: bytes) -> Child:
        if sys.platform != "linux":
            raise OSError("Only Linux has the fork server.")
        channel, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
        child = _Forked(self, int(self._reply()), channel)
        channel.sendall(job)
        return child

    def stop_child(self) -> int:
        self._control.send(b"-")
        return int(self._reply())

    def _reply(self) -> bytes:
        if reply := self._control.recv(1024):
            return reply
        said = self._process.communicate()[1].decode(errors="replace").strip()
        raise GraderError(f"The sandbox's server ended unexpectedly. {said[-600:]}")

    def close(self) -> None:
        self._control.close()
        if self._process.returncode is None:
            self._process.communicate()


class _Forked:
    def __init__(self, server: ForkServer, pid: int, channel: socket.socket) -> None:
        self._server, self.pid, self._channel = server, pid, channel

    def receive(self, timeout: float) -> bytes | None:
        if self._channel.gettimeout() != timeout:
            self._channel.settimeout(timeout)
        try:
            return self._channel.recv(_CHUNK)
        except TimeoutError:
            return None
        except ConnectionError:
            return b""

    def stop(self) -> int:
        with self._channel:
            return self._server.stop_child()


class Spawner:
    """A new interpreter for each job, for systems that cannot fork safely or confine."""

    confined = {"files": False, "calls": False}

    def __init__(self, scratch: Path, options: dict[str, Any]) -> None:
        self._scratch, self._options = scratch, options

    def start(self, job: bytes) -> Child:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return _Spawned(_python(self._scratch, self._options, **pipes), job)

    def close(self) -> None:
        """Nothing outlives a job."""


class _Spawned:
    def __init__(self, process: subprocess.Popen[bytes], job: bytes) -> None:
        self._process, self.pid = process, process.pid
        self._stopped = False
        self._chunks: queue.Queue[bytes] = queue.Queue(maxsize=16)
        # A thread, since Windows cannot wait on a pipe with a timeout.
        threading.Thread(target=self._pump, args=(job,), daemon=True).start()

    def _pump(self, job: bytes) -> None:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError), self._process.stdin as jobs:
            jobs.write(job)
        with self._process.stdout as reports:
            while (chunk := os.read(reports.fileno(), _CHUNK)) and not self._stopped:
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def receive(self, timeout: float) -> bytes | None:
        try:
            return self._chunks.get(timeout=timeout)
        except queue.Empty:
            return None

    def stop(self) -> int:
        self._stopped = True
        with suppress(psutil.Error):
            for descendant in psutil.Process(self.pid).children(recursive=True):
                descendant.kill()
        self._process.kill()
        # Makes room for the pump, so that it can end.
        while not self._chunks.empty():
            self._chunks.get()
        return self._process.wait()
