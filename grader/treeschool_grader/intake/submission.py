"""One student's or team's work on one lab."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

from treeschool_grader.course.settings import Extension
from treeschool_grader.files import digest


@dataclass(frozen=True)
class Submission:
    """`path` is None exactly when there is a `refusal`. `timestamp` is in UTC.

    student                  the id under which the files and marks are kept
    said_late, said_on_time  the word of a platform that gives no time
    read_files               reads the files that were handed in beside the notebook
    addresses                each platform's own name for this work
    members                  who gets the grade, if that is not `student` alone
    other_ids                every other id of those students
    passed_over              those of the ids that have work of their own, which does not count
    extensions               those granted by a sheet, not by course.toml
    unread_extension         the text of one whose date was not understood
    """

    student: str
    name: str
    path: Path | None
    timestamp: datetime | None = None
    said_late: bool = False
    notes: tuple[str, ...] = ()
    refusal: str | None = None
    said_on_time: bool = False
    read_files: Callable[[], dict[str, bytes]] = field(default=dict, compare=False)
    addresses: Mapping[str, str] = field(default_factory=dict, compare=False)
    team: str = ""
    members: tuple[str, ...] = ()
    other_ids: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()
    extensions: tuple[Extension, ...] = ()
    unread_extension: str = ""
    is_draft: bool = False

    @property
    def students(self) -> tuple[str, ...]:
        """The students who get this work's grade and feedback."""
        return self.members or (self.student,)

    @property
    def ids(self) -> tuple[str, ...]:
        return self.student, *self.other_ids

    @cached_property
    def digest(self) -> str:
        """Of the file's bytes, or of the refusal."""
        return digest(self.path.read_bytes() if self.path else str(self.refusal))
