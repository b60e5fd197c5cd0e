"""Reading and writing nbgrader's timestamp.txt."""

from __future__ import annotations

import re
from datetime import UTC, datetime
from pathlib import Path

from treeschool_grader.files import write_whole

TIMESTAMP = "timestamp.txt"


def timestamp_text(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"


def parse_timestamp(content: bytes) -> datetime | None:
    """Return the time, or None if unreadable. A time with no zone is UTC, as in nbgrader."""
    try:
        text = re.sub(r"\s*(UTC|GMT)$", "", content.decode("utf-8-sig").strip())
        time = datetime.fromisoformat(re.sub(r" (?=[+-]\d\d:?\d\d$)", "", text))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def normalise_timestamp(path: Path) -> None:
    """Rewrite a time in nbgrader's own form, since nbgrader misreads an offset such as +0100."""
    content = path.read_bytes() if path.is_file() else b""
    # Its exchange finds feedback by the exact text, so what it may have written stays.
    if not re.fullmatch(rb"[\d-]{10} [\d:.]+ UTC\s*", content):
        if time := parse_timestamp(content):
            write_whole(path, timestamp_text(time))


def read_timestamp(path: Path) -> tuple[datetime | None, str | None]:
    """Return (time, note). The note is set if the file exists but cannot be parsed."""
    if not path.is_file():
        return None, None
    if time := parse_timestamp(path.read_bytes()):
        return time, None
    return None, f"{TIMESTAMP} does not hold a time such as 2026-03-01 23:10:05 +0100."
