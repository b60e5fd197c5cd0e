"""A course folder: where its files are, and which lab a user means."""

from __future__ import annotations

import os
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
        """Return the names of the labs in solutions/, in order."""
        folder = self.root / "solutions"
        names = os.listdir(folder) if folder.is_dir() else []
        return sorted(name for name in names if os.path.isfile(f"{folder}/{name}/{name}.ipynb"))

    def lab_named(self, name: str) -> str:
        """Return the folder name of the lab that is given as `1`, `01` or `01_entropy`."""
        wanted, labs = name.strip().rstrip("/\\").lower(), self.labs()
        found = [lab for lab in labs if wanted == lab.lower()] or [
            lab for lab in labs if wanted and wanted.zfill(9) == lab.partition("_")[0].zfill(9)
        ]
        if len(found) > 1:
            raise UsageError(f"Lab {name!r} could be {' or '.join(found)}. Give its whole name.")
        if not found:
            raise UsageError(f"There is no lab {name!r}. This course has: {', '.join(labs)}.")
        return found[0]

    def solution(self, lab: str) -> Path:
        return self.root / "solutions" / lab / f"{lab}.ipynb"

    def notebook(self, lab: str) -> Path:
        return self.root / "notebooks" / lab / f"{lab}.ipynb"

    def declaration(self, lab: str) -> Path:
        """Return the course's declaration of a lab. nbgrader would hand it out from solutions/."""
        return self.root / "declarations" / f"{lab}.py"

    def submitted(self, student: str, lab: str) -> Path:
        return self.root / "submitted" / student / lab

    def originals(self, student: str, lab: str) -> Path:
        return self.root / "originals" / student / lab

    def autograded(self, student: str, lab: str) -> Path:
        return self.root / "autograded" / student / lab

    def result(self, student: str, lab: str) -> Path:
        return self.autograded(student, lab) / "result.json"

    def feedback(self, student: str, lab: str) -> Path:
        return self.root / "feedback" / student / lab / f"{lab}.html"

    def report(self, lab: str) -> Path:
        return self.root / "reports" / f"{lab}.html"

    @property
    def term_report(self) -> Path:
        return self.root / "reports" / "term.html"

    def students_in(self, folder: str, lab: str) -> set[str]:
        """Return the ids that have this lab in one of the course's folders, such as feedback/."""
        top = self.root / folder
        names = os.listdir(top) if top.is_dir() else []
        return {name for name in names if name[0] != "." and os.path.isdir(f"{top}/{name}/{lab}")}

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def private(self) -> Path:
        """The grader's own files: the secret, the record and the results."""
        return self.root / ".treeschool"

    @property
    def record(self) -> Path:
        return self.private / "record.jsonl"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other commands out of the course. The lock goes with its process, if that dies."""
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
        """Return the text that seeds this course's hidden cases. It is made on first use."""
        path = self.private / "secret"
        if not path.exists():
            self.private.mkdir(mode=0o700, exist_ok=True)
            with FileLock(self.private / "secret.lock"):
                if not path.exists():
                    write_whole(path, secrets.token_hex(16))
        return path.read_text(encoding="utf-8").strip()
