"""Reading times as platforms, people and nbgrader write them."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

from treeschool_grader.errors import UsageError

TIME_FORMATS = (
    "%Y-%m-%d-%H-%M-%S",
    "%b %d %Y %I:%M %p",
    "%B %d %Y %I:%M %p",
    "%d %B %Y %I:%M %p",
    "%d %b %Y %I:%M %p",
    "%d %B %Y %H:%M",
    "%d %b %Y %H:%M",
    "%b %d %Y %H:%M",
    "%B %d %Y %H:%M",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%d %I:%M %p",
    "%Y-%m-%d %I:%M:%S %p",
    "%Y-%m-%dT%H:%M:%S",
)


def iso(moment: datetime | None) -> str | None:
    """Return a time as the record keeps it."""
    return moment.astimezone(UTC).isoformat() if moment else None


def local_time(text: str, zone: ZoneInfo) -> datetime | None:
    """Parse a platform's English time in `zone`, and return it in UTC, or None if unreadable."""
    text = re.sub(r"^\w+day\b", "", text, flags=re.IGNORECASE).replace(",", " ")
    # Brightspace leaves out the colon: 1110 PM, 905 AM.
    text = re.sub(r"(?<=\d{4} )(\d\d?)[_.]?(\d\d)(?= ?[AP]M$|$)", r"\1:\2", " ".join(text.split()))
    for form in TIME_FORMATS:
        try:
            return datetime.strptime(text, form).replace(tzinfo=zone).astimezone(UTC)
        except (ValueError, OverflowError):
            continue
    return None


def timestamp_text(moment: datetime) -> str:
    """Return a time as nbgrader's timestamp.txt has it."""
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"


def parse_timestamp(content: bytes) -> datetime | None:
    """Return the time, or None if unreadable. A time with no zone is UTC, as in nbgrader."""
    try:
        text = re.sub(r"\s*(UTC|GMT)$", "", content.decode("utf-8-sig").strip())
        found = datetime.fromisoformat(re.sub(r" (?=[+-]\d\d:?\d\d$)", "", text))
        return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def end_of_day(text: str, zone: ZoneInfo) -> datetime | None:
    """Return the end of the day, if `text` is a date alone."""
    noon = local_time(f"{_year_first(text)} 12:00", zone)
    return datetime.combine(noon.astimezone(zone), time.max, zone) if noon else None


def typed_time(text: str, zone: ZoneInfo) -> datetime:
    """Parse a date and time, which is in `zone` unless it names its own."""
    clear = _year_first(text)
    found = local_time(clear, zone)
    if not found and re.search(r":\d\d[\d.]* ?(Z|UTC|GMT|[+-]\d\d:?\d\d)$", clear):
        found = parse_timestamp(clear.encode())
    elif not found and re.fullmatch(r"[\d-]{10}[T ]\d\d:[\d:.]+", clear):
        with suppress(ValueError):
            found = datetime.fromisoformat(clear).replace(tzinfo=zone)
    if not found or not 1970 < found.year < 9000:
        raise UsageError(
            f"{text!r} is not a clear date and time. Write it year first, as in 2026-03-01 23:10."
        )
    return found.astimezone(UTC)


def _year_first(text: str) -> str:
    """Rewrite 2026/03/01 and 01.03.2026 as 2026-03-01. 01/03/2026 has two meanings, and stays."""
    text = re.sub(r"^(\d{4})[/.](\d\d?)[/.](\d\d?)\b", r"\1-\2-\3", text.removeprefix("'"))
    return re.sub(r"^(\d\d?)\.(\d\d?)\.(\d{4})\b", r"\3-\2-\1", text)
