"""The grader's launcher: confined processes from the fork server on Linux, else new ones."""

from __future__ import annotations

import json
import select
import socket
import subprocess
import sys
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from shutil import chown

from treeschool.notebook.lab import PUBLIC
from treeschool.run.launcher import CHUNK, Child, Launcher
from treeschool_grader.errors import GraderError


class Sandbox(Launcher):
    """Starts one confined process at a time.

    private            folders to hide even if they lie among Python's libraries
    user               the uid and gid to run as, for a grader that is root
    forking            False to start new interpreters, as on Windows and macOS
    landlock, seccomp  the newest version of Landlock to use, and whether to use seccomp,
                       so that an older system can be tested
    """

    def __init__(
        self,
        memory_mb: int = 1024,
        private: Sequence[Path] = (),
        user: tuple[int, int] | None = None,
        *,
        forking: bool = sys.platform == "linux",
        landlock: int | None = None,
        seccomp: bool = True,
    ) -> None:
        super().__init__(memory_mb)
        self._server: subprocess.Popen[bytes] | None = None
        self._landlock, self._seccomp = 0, False
        if not forking:
            return
        if user:
            chown(self.scratch, *user)
        # Each short message is answered before the next is sent, so a stream keeps them apart.
        self._control, theirs = socket.socketpair()
        # A later lab's given code, which is among the public checks, answers an earlier lab.
        hidden = [str(folder) for folder in (*private, PUBLIC)]
        options = {"private": hidden, "user": user, "landlock": landlock, "seccomp": seccomp}
        with theirs:
            self._server = self._python(
                "treeschool_grader.sandbox.server",
                options | {"control": theirs.fileno()},
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        self._end_server = weakref.finalize(self, _end, self._control, self._server)
        self._landlock, self._seccomp = json.loads(self._reply())

    @property
    def warning(self) -> str | None:
        """What this machine cannot prevent, or None where confinement is whole."""
        missing = []
        if not self._landlock:
            missing.append("read and change your files (Landlock, in Linux 5.13+, prevents that)")
        elif not self._seccomp:
            how = (
                "empty, or change the permissions of,"
                if self._landlock < 3
                else "change the permissions of"
            )
            missing.append(f"{how} your files")
        if not self._seccomp:
            missing.append(
                "use the network and start or signal programs (libseccomp prevents that)"
            )
        return f"On this machine students' code can {', and '.join(missing)}." if missing else None

    def start(self) -> Child:
        if self._server is None or sys.platform == "win32":
            return super().start()
        channel, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
            return _Forked(int(self._reply()), channel, self._stop_child)

    def close(self) -> None:
        if self._server:
            self._end_server()
        super().close()

    def _stop_child(self) -> int:
        self._control.send(b"-")
        return int(self._reply())

    def _reply(self) -> bytes:
        if reply := self._control.recv(1024):
            return reply
        assert self._server
        said = self._server.communicate()[1].decode(errors="replace").strip()
        raise GraderError(f"The sandbox has stopped. {said[-600:]}")


def _end(control: socket.socket, server: subprocess.Popen[bytes]) -> None:
    control.close()
    if server.returncode is None:
        server.communicate()


class _Forked:
    """A child of the fork server, reached through a socket."""

    def __init__(self, pid: int, channel: socket.socket, stop: Callable[[], int]) -> None:
        self.pid, self._channel, self._stop = pid, channel, stop
        self._unsent = bytearray()
        channel.setblocking(False)

    def send(self, job: bytes) -> None:
        self._unsent += job

    def receive(self, timeout: float) -> bytes | None:
        if sys.platform == "win32":
            raise OSError("Windows has no forked processes.")
        with suppress(BlockingIOError, ConnectionError):
            while self._unsent:
                del self._unsent[: self._channel.send(self._unsent)]
        poll = select.poll()
        poll.register(self._channel, select.POLLIN | (select.POLLOUT if self._unsent else 0))
        poll.poll(timeout * 1000)
        try:
            return self._channel.recv(CHUNK)
        except BlockingIOError:
            return None
        except ConnectionError:
            return b""

    def stop(self) -> int:
        with self._channel:
            return self._stop()
