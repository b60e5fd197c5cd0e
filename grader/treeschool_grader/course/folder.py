"""A course folder: where its files are, and which lab a user means."""

from __future__ import annotations

import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def at(cls, folder: Path) -> Course:
        if not (folder / "course.toml").is_file():
            raise UsageError(
                f"{folder.resolve()} is not a course folder: it has no course.toml. "
                "Name one with --course, or make one with `treeschool init DIR`."
            )
        return cls(folder.resolve())

    def labs(self) -> list[str]:
        found = self.root.glob("solutions/*/*.ipynb")
        return sorted(path.stem for path in found if path.stem == path.parent.name)

    def lab_named(self, name: str) -> str:
        """The folder name of the lab given as `1`, `01` or `01_entropy`."""
        wanted = name.strip().rstrip("/\\").lower()
        for lab in self.labs():
            if wanted == lab or wanted.zfill(2) == lab.partition("_")[0]:
                return lab
        raise UsageError(f"There is no lab {name!r}. This course has: {', '.join(self.labs())}.")

    def solution(self, lab: str) -> Path:
        return self.root / "solutions" / lab / f"{lab}.ipynb"

    def notebook(self, lab: str) -> Path:
        return self.root / "notebooks" / lab / f"{lab}.ipynb"

    def declaration(self, lab: str) -> Path:
        """Not beside the solution, since nbgrader hands out all that is there."""
        return self.root / "declarations" / f"{lab}.py"

    def submitted(self, student: str, lab: str) -> Path:
        return self.root / "submitted" / student / lab

    def autograded(self, student: str, lab: str) -> Path:
        return self.root / "autograded" / student / lab

    def result(self, student: str, lab: str) -> Path:
        return self.autograded(student, lab) / "result.json"

    def feedback(self, student: str, lab: str) -> Path:
        return self.root / "feedback" / student / lab / f"{lab}.html"

    def report(self, lab: str) -> Path:
        return self.root / "reports" / f"{lab}.html"

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def private(self) -> Path:
        """The grader's own files: the secret, locks, and who is who."""
        return self.root / ".treeschool"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """One command at a time changes a course. The lock goes with its process, if that dies."""
        self.private.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(self.private / "course.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another treeschool command on this course.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def secret(self) -> str:
        """What seeds this course's hidden cases. It is made on first use."""
        path = self.private / "secret"
        if not path.exists():
            self.private.mkdir(mode=0o700, exist_ok=True)
            with FileLock(self.private / "secret.lock"):
                if not path.exists():
                    write_whole(path, secrets.token_hex(16))
        return path.read_text(encoding="utf-8").strip()
