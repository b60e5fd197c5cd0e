"""Starting a student's process as a new interpreter, in a scratch folder of its own."""

from __future__ import annotations

import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import Any, Protocol

import psutil

CHUNK = 2**16
KILLED = -9


class Child(Protocol):
    """A student's process, as the grader sees it."""

    pid: int

    def send(self, job: bytes) -> None:
        """Queue bytes for the process. This never waits, since the process may never read."""

    def receive(self, timeout: float) -> bytes | None:
        """Return some bytes; none at all at the process's end; or None if it is silent."""

    def stop(self) -> int:
        """End the process, and return its exit status."""


class Launcher:
    """Starts one process at a time. `options` go to `guard.install` in that process."""

    def __init__(self, memory_mb: int = 1024, **options: Any) -> None:
        self.memory_mb = memory_mb
        self.scratch = Path(tempfile.mkdtemp(prefix="treeschool-")).resolve()
        self._options = options | {"memory_mb": memory_mb}
        self._remove_scratch = weakref.finalize(self, shutil.rmtree, self.scratch, True)

    def start(self) -> Child:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return _Spawned(self._python("treeschool.run.child", {"parent": os.getpid()}, **pipes))

    def close(self) -> None:
        self._remove_scratch()

    def _python(self, module: str, more: dict[str, Any], **streams: Any) -> subprocess.Popen[bytes]:
        """Call a module's `main` with the options, in a Python that has none of our environment."""
        homes = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR")
        # Each further thread or memory arena would take address space from the student's share.
        ones = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX")
        # What Python and NumPy may need in order to start at all.
        kept = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
        environment = dict.fromkeys(homes, str(self.scratch)) | dict.fromkeys(ones, "1")
        environment |= {name: os.environ[name] for name in kept if name in os.environ}
        environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "Agg"}
        environment |= {"JOBLIB_MULTIPROCESSING": "0", "VECLIB_MAXIMUM_THREADS": "1"}
        path = [entry for entry in sys.path if os.path.isabs(entry)]
        python = sys.executable
        if sys.platform == "win32":
            # A virtual environment's python.exe only starts the real one, which we must watch.
            python, environment["__PYVENV_LAUNCHER__"] = vars(sys)["_base_executable"], python
        start = f"import json, sys; sys.path[:] = sys.argv[2:]; from {module} import main"
        start += "; main(json.loads(sys.argv[1]))"
        command = [python, "-P", "-c", start, json.dumps(self._options | more), *path]
        # A session or a group of its own keeps Ctrl-C from it.
        streams["creationflags"] = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        return subprocess.Popen(
            command, cwd=self.scratch, env=environment, start_new_session=True, **streams
        )


class _Spawned:
    """A new interpreter. Threads serve its pipes, since Windows cannot poll a pipe."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process, self.pid, self._stopped = process, process.pid, False
        self._jobs: queue.Queue[bytes] = queue.Queue()
        self._chunks: queue.Queue[bytes] = queue.Queue(maxsize=16)
        for pump in (self._write, self._read):
            threading.Thread(target=pump, daemon=True).start()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as jobs:
            while job := self._jobs.get():
                jobs.write(job)
                jobs.flush()

    def _read(self) -> None:
        assert isinstance(self._process.stdout, BufferedReader)
        with self._process.stdout as reports:
            while (chunk := reports.read1(CHUNK)) and not self._stopped:
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def send(self, job: bytes) -> None:
        self._jobs.put(job)

    def receive(self, timeout: float) -> bytes | None:
        with suppress(queue.Empty):
            return self._chunks.get(timeout=timeout)
        return None

    def stop(self) -> int:
        self._stopped = True
        self.send(b"")
        with suppress(psutil.Error):
            for descendant in psutil.Process(self.pid).children(recursive=True):
                descendant.kill()
        self._process.kill()
        # Makes room for the reader, so that it can end.
        while not self._chunks.empty():
            self._chunks.get()
        return self._process.wait()
