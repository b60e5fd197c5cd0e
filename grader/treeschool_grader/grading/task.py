"""What a worker does, on this machine or another. It reads and writes no file of the course."""

from __future__ import annotations

import socket
import threading
from dataclasses import dataclass
from pathlib import Path

from treeschool_grader.errors import GraderError
from treeschool_grader.grading.versions import code_version
from treeschool_grader.judge import Judge
from treeschool_grader.results import Result
from treeschool_grader.sandbox.runner import Sandbox
from treeschool_grader.source import Source

# For each thread, since a Dask worker runs several and a sandbox serves one at a time.
_kept = threading.local()


class OtherVersion(GraderError):
    """A worker's tests are not this machine's."""


@dataclass(frozen=True)
class Brief:
    """All that a worker needs to know of the course."""

    source: Source
    secret: str
    memory_mb: int
    time_factor: float
    private: Path
    code_version: str


def require_version(lab: str, wanted: str) -> None:
    if code_version(lab) != wanted:
        raise OtherVersion(
            f"The worker on {socket.gethostname()} has another version of the tests of {lab}. "
            "Install the same Treeschool there, and restart it."
        )


def grade_one(brief: Brief, content: bytes, script: bool) -> tuple[Result, str | None]:
    """The result, and what this machine's sandbox cannot prevent."""
    if getattr(_kept, "brief", None) != brief:
        require_version(brief.source.lab, brief.code_version)
        forget_judge()
        sandbox = Sandbox(brief.memory_mb, private=[brief.private])
        _kept.judge = Judge(brief.source, brief.secret, sandbox, brief.time_factor)
        _kept.brief = brief
    try:
        return _kept.judge.submission(content, script=script), _kept.judge.sandbox.warning
    except BaseException:
        # The sandbox may be what broke, and the next student must not inherit that.
        forget_judge()
        raise


def forget_judge() -> None:
    _kept.brief = None
    if judge := vars(_kept).pop("judge", None):
        judge.sandbox.close()
