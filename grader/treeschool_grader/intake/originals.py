"""Every attempt of one student at one lab, kept under originals/, and the latest in submitted/.

Files are written before the list that names them, and submitted/ is marked as unfinished while it
changes. So an interrupted run loses nothing, and the next one completes it.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from treeschool_grader.course import Course
from treeschool_grader.course.settings import MEGABYTE, Limits
from treeschool_grader.files import write_whole
from treeschool_grader.intake.archives import MOST_FILES
from treeschool_grader.intake.items import Item, Refused, file_item, folder_items
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.names import safe_name, unused_name
from treeschool_grader.intake.parcels import Parcel
from treeschool_grader.intake.timestamps import TIMESTAMP, read_timestamp, timestamp_text

RECORD = ".intake.json"
# What lies in a submission's folder without being the student's work.
BOOKKEEPING = (RECORD, TIMESTAMP, "submission_secret.txt")


@dataclass
class Attempt:
    """`files` maps each kept file's name to the one that the student gave it.

    `addresses` maps the platform that it came from, if any, to that platform's name for it.
    """

    folder: str
    files: dict[str, str]
    time: str | None = None
    late: bool | None = None
    upload: int = 0
    notes: list[str] = field(default_factory=list)
    refusal: str | None = None
    other_lab: bool = False
    addresses: dict[str, str] = field(default_factory=dict)

    def is_before(self, other: Attempt) -> bool:
        # Or naming the wrong download once would displace a whole class's work.
        if self.other_lab != other.other_lab:
            return self.other_lab
        if self.time and other.time:
            return datetime.fromisoformat(self.time) < datetime.fromisoformat(other.time)
        return 0 < self.upload < other.upload


def read_record(folder: Path) -> dict[str, Any]:
    """Read what intake noted in a submission's folder. It is empty if the work came another way."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def work_in(folder: Path) -> list[Item]:
    return [item for item in folder_items(folder) if item.name not in BOOKKEEPING]


class Attempts:
    """One student's attempts at one lab, in order. The last one counts."""

    def __init__(self, course: Course, student: str, chooser: Chooser) -> None:
        self._chooser, self._lab = chooser, chooser.lab
        self._submitted = course.submitted(student, self._lab)
        self._folder = course.root / "originals" / student / self._lab
        self._list = self._folder / "attempts.json"
        saved = json.loads(self._list.read_bytes()) if self._list.exists() else []
        self._attempts = [Attempt(**attempt) for attempt in saved]

    def __len__(self) -> int:
        return len(self._attempts)

    def add(self, parcel: Parcel, time: datetime | None, notes: Sequence[str]) -> None:
        if not read_record(self._submitted):
            self._keep_what_is_there(counts=True)
        contents, left_out, refusal = _read_all(parcel.items, self._chooser.limits)
        attempt = self._keep(contents, parcel.time + str(parcel.upload) + (refusal or ""))
        attempt.time, attempt.late, attempt.upload = _text(time), parcel.late, parcel.upload
        attempt.notes, attempt.refusal = [*notes, *left_out], refusal
        if parcel.claim.platform:
            attempt.addresses = {parcel.claim.platform: parcel.address}
        known = next((old for old in self._attempts if old.folder == attempt.folder), None)
        if known is not None:
            known.time, known.late = attempt.time or known.time, attempt.late
            known.addresses |= attempt.addresses
            known.notes = list(dict.fromkeys(known.notes + attempt.notes))
            # An old download changes nothing, but a file that is named again is meant to count.
            if parcel.claim.platform:
                return
            self._attempts.remove(known)
        self._insert(known or attempt)

    def files_of(self, folder: str) -> list[Item]:
        """List the files of the attempt kept in `folder`, under the names that the student gave."""
        files = next((kept.files for kept in self._attempts if kept.folder == folder), {})
        paths = {self._folder / folder / name: given for name, given in files.items()}
        return [
            file_item(path, *given.split("/")) for path, given in paths.items() if path.exists()
        ]

    def date_latest(self, time: datetime) -> None:
        """Give the attempt that counts a time, if it has none."""
        if self._attempts and self._attempts[-1].time is None:
            self._attempts[-1].time = _text(time)
            self.settle()

    def settle(self) -> None:
        """Make submitted/ hold the attempt that counts. A file mended there by hand stays."""
        record, latest = read_record(self._submitted), self._attempts[-1]
        finished = not record.get("unfinished")
        present = work_in(self._submitted) if self._submitted.is_dir() else []
        same = finished and record.get("attempt") == latest.folder and bool(present)
        if finished and not same and _digest(_contents(present)) != record.get("digest"):
            self._keep_what_is_there(counts=False)
        write_whole(self._list, json.dumps([asdict(kept) for kept in self._attempts], indent=1))

        choice = self._chooser.choose(self.files_of(latest.folder))
        refusal = latest.refusal or choice.refusal
        notes = [*(() if refusal else choice.notes), *latest.notes]
        alike = sum(attempt.other_lab == latest.other_lab for attempt in self._attempts)
        if alike > 1:
            notes.append(f"The latest of {alike} attempts; all are in originals/.")
        if alike < len(self._attempts):
            notes.append("Another lab's notebook was passed over; it is in originals/.")
        placed = {}
        if choice.item and not refusal:
            placed[self._lab + choice.suffix] = choice.item.read()
        new = {"attempt": latest.folder, "digest": _digest(list(placed.items()))}
        rest = {"time": latest.time, "late": latest.late, "notes": notes, "refusal": refusal}
        # Work that came by email afterwards is still answered through the platform.
        addresses = dict(pair for kept in self._attempts for pair in kept.addresses.items())

        if not same and (record.get("attempt") != latest.folder or placed or not finished):
            write_whole(self._submitted / RECORD, json.dumps({"unfinished": True}))
            for name, content in placed.items():
                write_whole(self._submitted / name, content)
            for item in present:
                if item.name not in placed:
                    (item.path or self._submitted / item.name).unlink(missing_ok=True)
            (self._submitted / TIMESTAMP).unlink(missing_ok=True)
            record = {}
        if latest.time and latest.time != record.get("time"):
            text = timestamp_text(datetime.fromisoformat(latest.time))
            write_whole(self._submitted / TIMESTAMP, text)
        write_whole(
            self._submitted / RECORD, json.dumps(new | rest | {"addresses": addresses}, indent=1)
        )

    def _keep_what_is_there(self, counts: bool) -> None:
        """Keep as an attempt what nbgrader collected, or what a person put in submitted/."""
        present = work_in(self._submitted) if self._submitted.is_dir() else []
        if not present or read_record(self._submitted).get("unfinished"):
            return
        attempt = self._keep(_contents(present), "in submitted/")
        attempt.time = _text(read_timestamp(self._submitted / TIMESTAMP)[0])
        if all(old.folder != attempt.folder for old in self._attempts):
            if counts:
                self._insert(attempt)
            else:
                self._attempts.insert(len(self._attempts) - 1, attempt)

    def _insert(self, attempt: Attempt) -> None:
        later = (i for i, other in enumerate(self._attempts) if attempt.is_before(other))
        self._attempts.insert(next(later, len(self._attempts)), attempt)

    def _keep(self, contents: list[tuple[str, bytes]], mark: str) -> Attempt:
        attempt = Attempt(_digest([*contents, (mark, b"")]), {})
        attempt.other_lab = self._chooser.is_other_lab(*(content for _, content in contents))
        taken: set[str] = set()
        for given, content in contents:
            name = safe_name(given.rpartition("/")[2])
            name = unused_name(f"{len(taken)}-{name}" if name.casefold() in taken else name, taken)
            write_whole(self._folder / attempt.folder / name, content)
            attempt.files[name] = given
        return attempt


def _read_all(
    items: Sequence[Item], limits: Limits
) -> tuple[list[tuple[str, bytes]], list[str], str | None]:
    """Return the files' contents, notes on those left out, and the cause if all is refused."""
    zipped = [item for item in items if item.path is None]
    if sum(item.size for item in zipped) > limits.zip_mb * MEGABYTE:
        return [], [], f"The files unpack to more than the limit of {limits.zip_mb:g} MB (zip_mb)."
    if len(zipped) > MOST_FILES:
        return [], [], f"There are more files than the limit of {MOST_FILES}."
    room = (limits.zip_mb + limits.notebook_mb) * MEGABYTE
    contents, faults, refusal = [], [], None
    for item in sorted(items, key=lambda item: not item.is_work):
        try:
            if item.size > room:
                raise Refused(
                    f"{item.name} is past the limits of {limits.notebook_mb:g} MB for a notebook "
                    f"(notebook_mb) and {limits.zip_mb:g} MB for other files (zip_mb)."
                )
            contents.append((item.name, item.read()))
            room -= item.size
        except Refused as fault:
            faults.append(str(fault))
            if item.is_work or item.escapes:
                refusal = refusal or str(fault)
    if faults and not contents:
        refusal = refusal or faults[0]
    return contents, [f"Not copied: {fault}" for fault in faults[:3] if fault != refusal], refusal


def _contents(items: Sequence[Item]) -> list[tuple[str, bytes]]:
    return [(item.name, item.path.read_bytes()) for item in items if item.path]


def _digest(contents: Sequence[tuple[str, bytes]]) -> str:
    digest = hashlib.sha256()
    for name, content in contents:
        digest.update(f"{name}\0{len(content)}\0".encode())
        digest.update(content)
    return digest.hexdigest()[:16]


def _text(time: datetime | None) -> str | None:
    return time.astimezone(UTC).isoformat() if time else None
