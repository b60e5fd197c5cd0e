"""Digests that tell whether two runs, or two machines, would judge alike."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import treeschool
import treeschool_grader
import treeschool_reference
from treeschool_grader.source import Source


def digest_of(parts: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:16]


def submission_version(content: bytes | str) -> str:
    """Of a file, or of the reason why there is none."""
    data = content if isinstance(content, bytes) else ascii(content).encode()
    return hashlib.sha256(data).hexdigest()[:16]


@cache
def code_version(lab: str) -> str:
    """Of the installed code that decides this lab's points."""
    deciding = {
        treeschool: ["tree.py", "checking/*.py", "probes/**/*.py", f"public/{lab}/*.json"],
        treeschool_reference: ["*.py"],
        treeschool_grader: [
            *("declare.py", "judge.py", "source.py", "suite.py", "sandbox/*.py"),
            *("labs/*.py", f"labs/lab_{lab}/*.py"),
        ],
    }
    return digest_of(
        path.read_text(encoding="utf-8")
        for package, patterns in deciding.items()
        for pattern in patterns
        for path in sorted(Path(package.__path__[0]).glob(pattern), key=Path.as_posix)
    )


def tests_version(source: Source, secret: str) -> str:
    """Of the code, and of what the course adds: its lesson's code, its points and its secret."""
    code = [cell.source for cell in source.cells if cell.kind == "code"]
    return digest_of([code_version(source.lab), source.version, code, source.points, secret])
