"""Keeping the files of every attempt under originals/, in a folder named after their content.

Files are written before the record names them, so an interrupted run loses nothing.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence

from treeschool_grader.course import Course
from treeschool_grader.course.events import Attempt
from treeschool_grader.course.names import safe_name, unused_name
from treeschool_grader.course.settings import MEGABYTE, Limits
from treeschool_grader.files import write_whole
from treeschool_grader.intake.archives import MOST_FILES
from treeschool_grader.intake.files import File, Refused, file_at

Contents = Sequence[tuple[str, bytes]]


def attempt_of(lab: str, student: str, contents: Contents, origin: str) -> Attempt:
    """Return the attempt that these files are. `origin` tells equal files of two uploads apart."""
    files: dict[str, str] = {}
    taken: set[str] = set()
    for given, _ in contents:
        name = safe_name(given.rpartition("/")[2])
        name = unused_name(f"{len(taken)}-{name}" if name.casefold() in taken else name, taken)
        files[name] = given
    return Attempt(lab, student, contents_digest([*contents, (origin, b"")]), files)


def keep(course: Course, attempt: Attempt, contents: Contents) -> None:
    folder = course.originals(attempt.student, attempt.lab) / attempt.folder
    for name, (_, content) in zip(attempt.files, contents, strict=True):
        write_whole(folder / name, content)


def files_of(course: Course, attempt: Attempt) -> list[File]:
    """List an attempt's files, under the names that the student gave. Raise if one has gone."""
    folder = course.originals(attempt.student, attempt.lab) / attempt.folder
    return [file_at(folder / name, *given.split("/")) for name, given in attempt.files.items()]


def contents_digest(contents: Iterable[tuple[str, bytes]]) -> str:
    digest = hashlib.sha256()
    for name, content in contents:
        digest.update(f"{name}\0{len(content)}\0".encode())
        digest.update(content)
    return digest.hexdigest()[:16]


def read_within_limits(
    files: Sequence[File], limits: Limits
) -> tuple[list[tuple[str, bytes]], list[str], str | None]:
    """Return the files' contents, notes on those left out, and the cause if all is refused."""
    zipped = [file for file in files if file.path is None]
    if sum(file.size for file in zipped) > limits.zip_mb * MEGABYTE:
        return [], [], f"The files unpack to more than the limit of {limits.zip_mb:g} MB (zip_mb)."
    if len(zipped) > MOST_FILES:
        return [], [], f"There are more files than the limit of {MOST_FILES}."
    room = (limits.zip_mb + limits.notebook_mb) * MEGABYTE
    contents, faults, refusal = [], [], None
    for file in sorted(files, key=lambda file: not file.is_work):
        try:
            if file.size > room:
                raise Refused(
                    f"{file.name} is past the limits of {limits.notebook_mb:g} MB for a notebook "
                    f"(notebook_mb) and {limits.zip_mb:g} MB for other files (zip_mb)."
                )
            contents.append((file.name, file.read()))
            room -= file.size
        except Refused as fault:
            faults.append(str(fault))
            if file.is_work or file.escapes:
                refusal = refusal or str(fault)
    if faults and not contents:
        refusal = refusal or faults[0]
    return contents, [f"Not copied: {fault}" for fault in faults[:3] if fault != refusal], refusal
