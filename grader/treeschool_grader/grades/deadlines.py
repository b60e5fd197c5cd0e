"""When work is due, how late it is, and what that costs."""

from __future__ import annotations

import math
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from treeschool_grader.course.events import Attempt
from treeschool_grader.course.settings import Settings
from treeschool_grader.course.term import LabFacts, Term


class Deadline(NamedTuple):
    """A team's deadline. `unread` is the text of an extension whose date was not understood."""

    time: datetime
    unread: str = ""


class Lateness(NamedTuple):
    """The share of the score to take off, and a sentence on it. `doubt` is why it is not known."""

    fraction: float = 0.0
    note: str | None = None
    doubt: str | None = None


def deadline_of(
    settings: Settings, lab: str, facts: LabFacts, ids: Iterable[str]
) -> Deadline | None:
    """Return the latest deadline that course.toml, a list or Moodle gives any of these ids."""
    due = settings.due.get(lab)
    if due is None:
        return None
    ends, unread = [due], list[str]()
    for each in ids:
        # In course.toml, an extension for the lab replaces one for the whole course.
        if own := settings.extensions.get((each, lab)) or settings.extensions.get((each, None)):
            ends.append(own.until or due + timedelta(days=own.days))
        if listed := facts.extensions.get(each):
            until = listed.until and datetime.fromisoformat(listed.until)
            ends.append(until or due + timedelta(days=listed.days))
        if said := facts.worksheet.get(each):
            ends += map(datetime.fromisoformat, said.until)
            # A row in a list settles an extension that could not be read.
            unread += [] if listed else said.unread
    return Deadline(max(ends).astimezone(settings.time_zone), next(iter(unread), ""))


def why_open(term: Term, settings: Settings, lab: str, now: datetime) -> str | None:
    """Return why someone's work on a lab may still come in on time, or None if it cannot."""
    facts, people = term.labs[lab], term.people
    ids = [*facts.extensions, *facts.worksheet, *(student for student, _ in settings.extensions)]
    last = deadline_of(settings, lab, facts, (each for each in ids if people.present([each])))
    if last is None:
        return "has no due date in course.toml"
    if last.unread:
        return f"has an extension until {last.unread!r}, a date that was not understood"
    end = last.time + timedelta(minutes=settings.late.grace_minutes)
    return f"is open until {end:%Y-%m-%d %H:%M}" if end > now else None


def lateness(
    settings: Settings, facts: LabFacts, deadline: Deadline | None, attempt: Attempt
) -> Lateness:
    if deadline is None:
        return Lateness()
    policy, handed_in = settings.late, facts.time_of(attempt)
    # Work cannot have been handed in after Treeschool had it.
    at_the_latest = handed_in or facts.arrivals[attempt.id][1]
    if at_the_latest.astimezone(UTC) - deadline.time <= timedelta(minutes=policy.grace_minutes):
        return Lateness()
    if handed_in is None:
        if attempt.late is False:
            return Lateness()
        said = "the platform marks it as late, but gives no time"
        return Lateness(doubt=said if attempt.late else "the time of handing in is not known")
    if deadline.unread:
        return Lateness(doubt=f"the extension until {deadline.unread!r} was not understood")
    # Within one zone Python subtracts by the wall clock, so a day stays a day when clocks change.
    local = handed_in.astimezone(settings.time_zone)
    days = max(1, math.ceil((local - deadline.time) / timedelta(days=1)))
    percent = min(days * policy.percent_per_day, policy.max_percent)
    note = (
        f"{days} day{'s' if days > 1 else ''} late (due {deadline.time:%Y-%m-%d %H:%M}, handed in "
        f"{local:%Y-%m-%d %H:%M %Z}): {f'{percent:g}%' if percent else 'nothing'} taken off."
    )
    return Lateness(percent / 100, note)
