"""submitted/: it shows the attempt that counts, and is also where nbgrader or a person adds one.

A small file in each folder says which attempt we last saw there. Anything else is news.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from treeschool_grader.course import Course
from treeschool_grader.course.events import Attempt, Chosen, Dated, Event
from treeschool_grader.course.term import LabFacts
from treeschool_grader.course.times import iso, parse_timestamp, timestamp_text
from treeschool_grader.files import write_whole
from treeschool_grader.intake.files import (
    CHECKPOINTS,
    DEEPEST_FOLDER,
    File,
    folder_files,
    is_litter,
)
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.originals import attempt_of, contents_digest, files_of, keep

MARKER, TIMESTAMP = ".intake.json", "timestamp.txt"
# nbgrader's exchange writes these, and needs them back to deliver feedback.
RECEIPTS = (TIMESTAMP, "submission_secret.txt")


class News(NamedTuple):
    """What a folder holds that the record may lack, and the marker that says we have seen it."""

    folder: Path
    events: list[Event]
    marker: dict[str, Any]
    warning: str | None = None


def work_in(folder: Path) -> list[File]:
    """List the student's own files in a submission's folder."""
    return [file for file in folder_files(folder) if file.name not in (MARKER, *RECEIPTS)]


def folders_in(course: Course) -> dict[str, list[str]]:
    """Return, by lab, the ids that have a folder in submitted/."""
    found, top = {lab: list[str]() for lab in course.labs()}, course.root / "submitted"
    for student in sorted(os.listdir(top)) if top.is_dir() else ():
        with suppress(NotADirectoryError):
            for entry in os.scandir(f"{top}/{student}") if student[0] != "." else ():
                if entry.name in found and entry.is_dir():
                    found[entry.name].append(student)
    return {lab: students for lab, students in found.items() if students}


def read_marker(folder: Path | str) -> dict[str, Any]:
    """Read what we noted in a folder. It is empty if we have never seen the folder."""
    try:
        with open(f"{folder}/{MARKER}", "rb") as file:
            return dict(json.loads(file.read()))
    except (OSError, ValueError, TypeError):
        return {}


class Submitted:
    """One lab's folders in submitted/."""

    def __init__(self, course: Course, chooser: Chooser, facts: LabFacts) -> None:
        self._course, self._chooser, self._facts, self._lab = course, chooser, facts, chooser.lab

    def news(self, students: list[str]) -> Iterator[News]:
        """Yield what has changed in these students' folders. Nothing is written."""
        top = self._course.root / "submitted"
        for student in students:
            folder = f"{top}/{student}/{self._lab}"
            marker, listing = read_marker(folder), _listing(folder)
            if marker.get("listing") != listing and not marker.get("unfinished"):
                if news := self._news(student, Path(folder), marker, listing):
                    yield news

    def _news(
        self, student: str, folder: Path, marker: dict[str, Any], listing: list[Any]
    ) -> News | None:
        files, base = work_in(folder), self._attempt_in(student, marker)
        if not files and not base:
            return None
        time, warning = _time_in(folder)
        digest = contents_digest(_contents(files))
        seen = marker | {"digest": digest, "listing": listing, "time": time}
        events: list[Event] = []
        if files and digest != marker.get("digest"):
            attempt = self._new_attempt(student, files, base, str(listing))
            is_dated = time or warning or not base
            events += [replace(attempt, time=time) if is_dated else attempt]
            # A mended file takes the place of the one that a person chose.
            if base and (choice := self._facts.choices.get(base.id)) and choice[1].is_chosen:
                events += [Chosen(self._lab, attempt.id, choice[1].why)] * (time == marker["time"])
            seen |= {"attempt": attempt.folder, "repeat": 0}
            events = [] if attempt.id in self._facts.attempts else events
        elif base and (time or warning) and time != marker.get("time"):
            # It is no news if a killed command wrote it, or if the migration has taken it in.
            if time != iso(self._facts.time_of(base)) and (
                "listing" in marker or time != base.time
            ):
                events += [Dated(self._lab, base.id, time)]
        return News(folder, events, seen, warning)

    def _attempt_in(self, student: str, marker: dict[str, Any]) -> Attempt | None:
        shown = Attempt(
            self._lab, student, marker.get("attempt", ""), repeat=marker.get("repeat", 0)
        )
        return self._facts.attempts.get(shown.id)

    def _new_attempt(
        self, student: str, files: list[File], base: Attempt | None, origin: str
    ) -> Attempt:
        """Return the attempt in a folder. A mended one keeps what is known of its `base`."""
        contents = self._whole_contents(files, base)
        attempt = replace(
            attempt_of(self._lab, student, contents, origin),
            other_lab=self._chooser.is_other_lab(*(content for _, content in contents)),
            refusal=self._chooser.choose(files).refusal if any(f.fault for f in files) else None,
        )
        if base is None:
            return attempt
        time = iso(self._facts.time_of(base))
        return replace(
            attempt, time=time, late=base.late, upload=base.upload, addresses=base.addresses
        )

    def _whole_contents(self, files: list[File], base: Attempt | None) -> list[tuple[str, bytes]]:
        """Add to a folder's files those that were handed in beside the notebook that it showed."""
        beside: dict[str, bytes] = {}
        with suppress(FileNotFoundError):
            beside = self._chooser.files_beside(files_of(self._course, base)) if base else {}
        return list((beside | dict(_contents(files))).items())

    def keep(self, news: News) -> None:
        """Copy a new attempt's files to originals/."""
        for attempt in news.events:
            if isinstance(attempt, Attempt):
                base = self._attempt_in(attempt.student, read_marker(news.folder))
                keep(self._course, attempt, self._whole_contents(work_in(news.folder), base))

    def show(self, student: str, attempt: Attempt) -> None:
        """Make a student's folder hold this attempt and its time."""
        folder = self._course.submitted(student, self._lab)
        marker, time = read_marker(folder), iso(self._facts.time_of(attempt))
        is_same = self._attempt_in(student, marker) is attempt
        if (is_same and marker.get("time") == time) or _has_news(folder, marker):
            return
        if not is_same:
            with suppress(FileNotFoundError):
                self._place(folder, attempt, time)
            return
        if time:
            write_whole(folder / TIMESTAMP, timestamp_text(datetime.fromisoformat(time)))
        else:
            (folder / TIMESTAMP).unlink(missing_ok=True)
        write_marker(folder, marker | {"time": time, "listing": _listing(str(folder))})

    def withdraw(self, student: str) -> None:
        """Take away the folder of an attempt that was undone. Its files stay in originals/."""
        folder = self._course.submitted(student, self._lab)
        if (marker := read_marker(folder)) and not _has_news(folder, marker):
            _replace(folder, None)

    def _place(self, folder: Path, attempt: Attempt, time: str | None) -> None:
        choice = self._chooser.choose(files_of(self._course, attempt))
        has_file = choice.file and not attempt.refusal
        placed = {self._lab + choice.suffix: choice.file.read()} if choice.file and has_file else {}
        marker: dict[str, Any] = {"attempt": attempt.folder, "repeat": attempt.repeat, "time": time}
        marker["digest"] = contents_digest(placed.items())
        if time:
            placed[TIMESTAMP] = timestamp_text(datetime.fromisoformat(time)).encode()
        if (folder / RECEIPTS[1]).is_file():
            placed[RECEIPTS[1]] = (folder / RECEIPTS[1]).read_bytes()
        fresh = folder.with_name(f".{folder.name}.new")
        shutil.rmtree(fresh, ignore_errors=True)
        fresh.mkdir(parents=True)
        for name, content in placed.items():
            (fresh / name).write_bytes(content)
        (fresh / MARKER).write_text(json.dumps(marker | {"listing": _listing(str(fresh))}), "utf-8")
        _replace(folder, fresh)


def _has_news(folder: Path, marker: dict[str, Any]) -> bool:
    """Return whether a folder has changed since we looked. The next command takes that in."""
    is_known = marker.get("unfinished") or marker.get("listing") == _listing(str(folder))
    return not is_known and folder.exists() and bool(work_in(folder))


def write_marker(folder: Path, marker: dict[str, Any]) -> None:
    write_whole(folder / MARKER, json.dumps(marker))


def acknowledge(news: News) -> None:
    """Note that a folder's news is in the record."""
    path, marker = news.folder / TIMESTAMP, news.marker
    # nbgrader misreads an offset such as +0100. Its exchange needs its own text unchanged.
    if marker["time"] and not path.read_bytes().strip().endswith(b" UTC"):
        write_marker(news.folder, marker)
        write_whole(path, timestamp_text(datetime.fromisoformat(marker["time"])))
        marker = marker | {"listing": _listing(str(news.folder))}
    write_marker(news.folder, marker)


def _replace(folder: Path, fresh: Path | None) -> None:
    """Put a whole folder in another's place, so that a kill leaves the old, the new or none."""
    old = folder.with_name(f".{folder.name}.old")
    shutil.rmtree(old, ignore_errors=True)
    if folder.exists():
        os.replace(folder, old)
    if fresh:
        os.replace(fresh, folder)
    shutil.rmtree(old, ignore_errors=True)


def _listing(folder: str, depth: int = 0) -> list[Any]:
    """List each file's name, size and time of change, which is far quicker than reading it."""
    found: list[Any] = []
    try:
        for entry in os.scandir(folder):
            if entry.name == MARKER or is_litter(entry.name) or entry.name == CHECKPOINTS:
                continue
            if entry.is_dir(follow_symlinks=False) and depth < DEEPEST_FOLDER:
                found.append([entry.name, _listing(entry.path, depth + 1)])
            else:
                about = entry.stat(follow_symlinks=False)
                found.append([entry.name, about.st_size, about.st_mtime_ns])
    except OSError:
        pass
    return sorted(found)


def _contents(files: list[File]) -> list[tuple[str, bytes]]:
    """Read a folder's files, without the copies that Jupyter makes of any notebook it opens."""
    return [
        (file.name, file.path.read_bytes())
        for file in files
        if file.path and CHECKPOINTS not in file.parts
    ]


def _time_in(folder: Path) -> tuple[str | None, str | None]:
    """Return the time in a folder's timestamp.txt, and a warning if that cannot be read."""
    path = folder / TIMESTAMP
    if not path.is_file():
        return None, None
    if time := parse_timestamp(path.read_bytes()):
        return iso(time), None
    return None, f"{path} does not hold a time such as 2026-03-01 23:10:05 +0100."
