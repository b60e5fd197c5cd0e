"""The files that matched no student: a copy of each, and a list that lasts from run to run."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from treeschool_grader.course import Course
from treeschool_grader.course.settings import MEGABYTE, Settings
from treeschool_grader.files import digest, write_whole
from treeschool_grader.intake.items import Item, Refused
from treeschool_grader.intake.names import safe_name
from treeschool_grader.intake.parcels import Parcel, Sorter


def update_unplaced(
    course: Course,
    lab: str,
    paths: Sequence[Path],
    sorter: Sorter,
    taken: Sequence[Parcel],
    settings: Settings,
) -> list[str]:
    """Add this import's leftovers to the list, and return a sentence for each that is on it.

    A file leaves the list when it is taken in for a student, or when its copy is deleted. An entry
    with no copy, such as an empty folder, leaves when the same paths are taken in without it.
    """
    folder = course.root / "originals" / ".unplaced" / lab
    listing, source = folder / "unplaced.json", sorted(str(path.resolve()) for path in paths)
    saved = json.loads(listing.read_bytes()) if listing.exists() else []
    # Version 0.1 listed the sentences alone.
    earlier = [{"cause": entry} if isinstance(entry, str) else entry for entry in saved]
    sizes = {entry.get("size") for entry in earlier}
    items = [item for parcel in taken for item in parcel.items if item.size in sizes]
    placed = {
        digest(content) for item in items if (content := _content(item, settings)) is not None
    }

    def is_open(entry: dict[str, Any]) -> bool:
        if "copy" not in entry:
            return entry.get("source") != source
        return (folder / entry["copy"]).exists() and entry["copy"].split("/")[0] not in placed

    entries = list(filter(is_open, earlier))
    for cause, item in sorter.unplaced:
        entry: dict[str, Any] = {"cause": cause, "source": source}
        if item and (content := _content(item, settings)) is not None:
            entry |= {"copy": f"{digest(content)}/{safe_name(item.parts[-1])}", "size": item.size}
            write_whole(folder / entry["copy"], content)
        entries.append(entry)
    entries = list({(each["cause"], each.get("copy")): each for each in entries}.values())
    if entries or saved:
        write_whole(listing, json.dumps(entries, indent=1))
    return list(dict.fromkeys(each["cause"] for each in entries))


def _content(item: Item, settings: Settings) -> bytes | None:
    try:
        return item.read() if item.size <= settings.limits.zip_mb * MEGABYTE else None
    except Refused:
        return None
