"""Listing the files in one submission's zips, within the limits on size, count and depth."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack

from treeschool_grader.course.settings import MEGABYTE
from treeschool_grader.intake.files import CHECKPOINTS, File, Refused, open_zip, zip_files

DEEPEST_ZIP = 3
MOST_FILES = 10_000


def unpack(files: Sequence[File], zips: ExitStack, zip_mb: float) -> tuple[list[File], list[str]]:
    """Return the files, with each zip replaced by its members, and the reason for any skipped."""
    found: list[File] = []
    faults: list[str] = []
    size = count = 0

    def members_of(archive: File, depth: int) -> list[File]:
        nonlocal size, count
        if depth > DEEPEST_ZIP:
            raise Refused(f"Zips are nested deeper than the limit of {DEEPEST_ZIP}.")
        members = zip_files(zips.enter_context(open_zip(archive)))
        size += sum(member.size for member in members)
        count += len(members)
        if size > zip_mb * MEGABYTE:
            raise Refused(
                f"{archive.name} unpacks to more than the limit of {zip_mb:g} MB (zip_mb)."
            )
        if count > MOST_FILES:
            raise Refused(f"{archive.name} holds more than the limit of {MOST_FILES} files.")
        for member in members:
            if member.escapes:
                raise Refused(member.fault)
        return [member.named(*archive.parts, *member.parts) for member in members]

    def visit(file: File, depth: int) -> None:
        if file.fault:
            faults.append(file.fault)
        elif file.suffix != ".zip":
            found.append(file)
        elif CHECKPOINTS not in file.parts:
            try:
                for member in members_of(file, depth):
                    visit(member, depth + 1)
            except Refused as refusal:
                faults.append(str(refusal))

    for file in files:
        visit(file, depth=1)
    return found, faults
