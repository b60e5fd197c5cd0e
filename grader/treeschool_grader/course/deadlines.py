"""How late a submission is, and what that costs."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from treeschool_grader.course.settings import Extension, Settings

if TYPE_CHECKING:
    from treeschool_grader.intake import Submission


@dataclass(frozen=True)
class Lateness:
    """The penalty for a late submission.

    `fraction` is the share of the score to take off. If `unsure`, a person must decide.
    """

    fraction: float = 0.0
    note: str | None = None
    unsure: bool = False


def deadline_for(settings: Settings, lab: str, student: str) -> datetime | None:
    """Return the student's deadline. An extension for the lab overrides one for the course."""
    due = settings.due.get(lab)
    extension = settings.extensions.get((student, lab)) or settings.extensions.get((student, None))
    if due is None or extension is None:
        return due
    return extension.until or due + timedelta(days=extension.days)


def latest_deadline(
    settings: Settings, lab: str, students: Iterable[str], granted: Iterable[Extension] = ()
) -> datetime | None:
    """Return the latest deadline that course.toml or `granted` gives any of these students."""
    due = settings.due.get(lab)
    if due is None:
        return None
    own = [deadline_for(settings, lab, student) or due for student in students]
    own += [each.until or due + timedelta(days=each.days) for each in granted]
    return max([due, *own]).astimezone(settings.time_zone)


def lateness(settings: Settings, lab: str, submission: Submission) -> Lateness:
    if submission.timestamp is not None:
        deadline = latest_deadline(settings, lab, submission.ids, submission.extensions)
        cost = _lateness_at(settings, deadline, submission.timestamp)
        if cost.note and (text := submission.unread_extension):
            note = f"The extension until {text!r} was not understood, so nothing was taken off."
            return Lateness(note=note, unsure=True)
        return cost
    if submission.said_late:
        note = "The platform marks this as late but gives no time, so nothing was taken off."
        return Lateness(note=note, unsure=True)
    if lab in settings.due and not submission.said_on_time:
        note = "The time of this submission is not known, so nothing was taken off for lateness."
        return Lateness(note=note, unsure=True)
    return Lateness()


def _lateness_at(settings: Settings, deadline: datetime | None, handed_in: datetime) -> Lateness:
    policy = settings.late
    if deadline is None:
        return Lateness()
    if handed_in.astimezone(UTC) - deadline <= timedelta(minutes=policy.grace_minutes):
        return Lateness()
    # Within one zone Python subtracts by the wall clock, so a day stays a day when clocks change.
    local = handed_in.astimezone(settings.time_zone)
    days = max(1, math.ceil((local - deadline) / timedelta(days=1)))
    percent = min(days * policy.percent_per_day, policy.max_percent)
    note = (
        f"{days} day{'s' if days > 1 else ''} late (due {deadline:%Y-%m-%d %H:%M}, handed in "
        f"{local:%Y-%m-%d %H:%M %Z}): {f'{percent:g}%' if percent else 'nothing'} taken off."
    )
    return Lateness(percent / 100, note)
