"""The files that matched no student: a copy of each, and a list that lasts from run to run."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from treeschool_grader.course import Course
from treeschool_grader.course.names import safe_name
from treeschool_grader.course.settings import MEGABYTE, Settings
from treeschool_grader.files import digest, write_whole
from treeschool_grader.intake.files import File, Refused
from treeschool_grader.intake.uploads import Sorter, Upload


def update_unplaced(
    course: Course,
    lab: str,
    paths: Sequence[Path],
    sorter: Sorter,
    taken: Sequence[Upload],
    settings: Settings,
) -> None:
    """Add this import's leftovers to the list.

    A file leaves the list when it is taken in for a student, or when its copy is deleted. An entry
    with no copy, such as an empty folder, leaves when the same paths are taken in without it.
    """
    folder, earlier = _folder(course, lab), _entries(course, lab)
    source = sorted(str(path.resolve()) for path in paths)
    sizes = {entry.get("size") for entry in earlier}
    files = [file for upload in taken for file in upload.files if file.size in sizes]
    placed = {
        digest(content) for file in files if (content := _content(file, settings)) is not None
    }

    def is_open(entry: dict[str, Any]) -> bool:
        if "copy" not in entry:
            return entry.get("source") != source
        return entry["copy"].split("/")[0] not in placed

    entries = list(filter(is_open, earlier))
    for cause, file in sorter.unplaced:
        entry: dict[str, Any] = {"cause": cause, "source": source}
        if file and (content := _content(file, settings)) is not None:
            entry |= {"copy": f"{digest(content)}/{safe_name(file.parts[-1])}", "size": file.size}
            write_whole(folder / entry["copy"], content)
        entries.append(entry)
    entries = list({(each["cause"], each.get("copy")): each for each in entries}.values())
    if entries != earlier:
        write_whole(folder / "unplaced.json", json.dumps(entries, indent=1))


def unplaced(course: Course, lab: str) -> list[str]:
    """Return a sentence for each file that has matched no student yet."""
    return list(dict.fromkeys(each["cause"] for each in _entries(course, lab)))


def _folder(course: Course, lab: str) -> Path:
    return course.root / "originals" / ".unplaced" / lab


def _entries(course: Course, lab: str) -> list[dict[str, Any]]:
    """Read the list, without the files whose copy has been deleted."""
    folder = _folder(course, lab)
    listing = folder / "unplaced.json"
    saved = json.loads(listing.read_bytes()) if listing.exists() else []
    # The first release listed the sentences alone.
    entries = [{"cause": entry} if isinstance(entry, str) else entry for entry in saved]
    return [entry for entry in entries if (folder / entry.get("copy", "")).exists()]


def _content(file: File, settings: Settings) -> bytes | None:
    try:
        return file.read() if file.size <= settings.limits.zip_mb * MEGABYTE else None
    except Refused:
        return None
