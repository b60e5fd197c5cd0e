"""What a worker does, on this machine or another. It reads and writes no file of the course."""

from __future__ import annotations

import socket
import threading
from dataclasses import dataclass
from pathlib import Path

from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.course.fingerprint import code_fingerprint
from treeschool_grader.course.settings import Limits
from treeschool_grader.errors import GraderError
from treeschool_grader.judge.results import Result
from treeschool_grader.judge.submission import Judge
from treeschool_grader.sandbox.client import Sandbox

# For each thread, since a Dask worker runs several and a sandbox serves one at a time.
_kept = threading.local()


class OtherVersion(GraderError):
    """A worker's tests are not this machine's."""


@dataclass(frozen=True)
class Setup:
    """All that a worker needs to know of the course."""

    lab: CourseLab
    limits: Limits
    private: Path
    code_fingerprint: str


def require_version(lab: str, wanted: str) -> None:
    if code_fingerprint(lab) != wanted:
        raise OtherVersion(
            f"The worker on {socket.gethostname()} has another version of the tests of {lab}. "
            "Install the same Treeschool and NumPy there, and restart it."
        )


def grade_one(
    setup: Setup, content: bytes, script: bool, files: dict[str, bytes]
) -> tuple[Result, str | None]:
    """Return a submission's result, and what this machine's sandbox cannot prevent."""
    if getattr(_kept, "setup", None) != setup:
        require_version(setup.lab.name, setup.code_fingerprint)
        forget_judge()
        _kept.sandbox = Sandbox(setup.limits.memory_mb, private=[setup.private])
        _kept.judge = Judge(setup.lab, _kept.sandbox, setup.limits.time_factor)
        _kept.setup = setup
    try:
        return _kept.judge.submission(content, script=script, files=files), _kept.sandbox.warning
    except BaseException:
        # The sandbox may be what broke, and the next student must not inherit that.
        forget_judge()
        raise


def forget_judge() -> None:
    _kept.setup = _kept.judge = None
    if sandbox := vars(_kept).pop("sandbox", None):
        sandbox.close()
