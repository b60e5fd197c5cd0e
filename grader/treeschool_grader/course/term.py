"""The term: what the record's events add up to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from treeschool_grader.course import events as ev
from treeschool_grader.course.people import People
from treeschool_grader.course.record import Step


@dataclass
class LabFacts:
    """The latest word on each thing in one lab. A number is an event's place in the record.

    attempts  by id, in the order that they came in
    arrivals  by attempt, its number and the time at which Treeschool first had it
    times     by attempt, the time that a person gave it
    datings   every time that a person has given, also those since replaced
    choices   by attempt
    marks     by attempt, and then by part
    marked    by student, the attempts that have marks, also those that were taken back
    The other dictionaries are by student.
    """

    attempts: dict[str, ev.Attempt] = field(default_factory=dict)
    arrivals: dict[str, tuple[int, datetime]] = field(default_factory=dict)
    times: dict[str, str | None] = field(default_factory=dict)
    datings: set[ev.Dated] = field(default_factory=set)
    choices: dict[str, tuple[int, ev.Chosen]] = field(default_factory=dict)
    marks: dict[str, dict[str, tuple[int, ev.Marked]]] = field(default_factory=dict)
    marked: dict[str, set[str]] = field(default_factory=dict)
    waived: set[str] = field(default_factory=set)
    extensions: dict[str, ev.Extended] = field(default_factory=dict)
    worksheet: dict[str, ev.WorksheetRead] = field(default_factory=dict)
    excusals: dict[str, tuple[int, ev.Excused]] = field(default_factory=dict)
    extras: dict[str, tuple[int, ev.ExtraGiven]] = field(default_factory=dict)

    def time_of(self, attempt: ev.Attempt) -> datetime | None:
        """Return when an attempt was handed in, if that is known."""
        text = self.times.get(attempt.id, attempt.time)
        return datetime.fromisoformat(text) if text else None

    def excusal_of(self, ids: Iterable[str]) -> ev.Excused | None:
        """Return the excusal in force for a student, by the latest word on any of their ids."""
        latest = max(filter(None, map(self.excusals.get, ids)), default=None)
        return latest[1] if latest and latest[1].is_excused else None

    def extra_of(self, ids: Iterable[str]) -> ev.ExtraGiven | None:
        """Return the extra points in force for a student, by the same rule."""
        latest = max(filter(None, map(self.extras.get, ids)), default=None)
        return latest[1] if latest and latest[1].points else None

    def attempts_by_student(self) -> dict[str, list[ev.Attempt]]:
        """Return the attempts of each id, in the order that they were handed in."""
        found = defaultdict(list)
        for attempt in self.attempts.values():
            found[attempt.student].append(attempt)
        return {student: self.in_order(own) for student, own in found.items()}

    def in_order(self, attempts: list[ev.Attempt]) -> list[ev.Attempt]:
        """Order attempts by their times, or else their upload numbers, or else as they came in."""
        if len(attempts) == 1:
            return attempts
        ordered: list[ev.Attempt] = []
        for attempt in sorted(attempts, key=lambda each: self.arrivals[each.id]):
            later = (n for n, other in enumerate(ordered) if self._is_before(attempt, other))
            ordered.insert(next(later, len(ordered)), attempt)
        return ordered

    def _is_before(self, one: ev.Attempt, other: ev.Attempt) -> bool:
        if (time := self.time_of(one)) and (others := self.time_of(other)):
            return time < others
        return 0 < one.upload < other.upload


class Term:
    """Who is who, and the facts of each lab."""

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self.people = People()
        self.labs: dict[str, LabFacts] = defaultdict(LabFacts)
        self._n_events = 0
        for step in steps:
            self.add(step.events, step.time)

    def add(self, events: Iterable[ev.Event], time: datetime) -> None:
        for event in events:
            self._n_events += 1
            self._add(event, self._n_events, time)

    def _add(self, event: ev.Event, number: int, time: datetime) -> None:
        match event:
            case ev.Attempt(lab):
                self.people.meet(event.student)
                self.labs[lab].attempts[event.id] = event
                self.labs[lab].arrivals.setdefault(event.id, (number, time))
            case ev.Marked(lab, attempt, part):
                self.labs[lab].marks.setdefault(attempt, {})[part] = number, event
                self.labs[lab].marked.setdefault(attempt.partition("/")[0], set()).add(attempt)
            case ev.Dated(lab, attempt):
                self.labs[lab].times[attempt] = event.time
                self.labs[lab].datings.add(event)
            case ev.Chosen(lab, attempt):
                self.labs[lab].choices[attempt] = number, event
            case ev.Waived(lab, exercise, True):
                self.labs[lab].waived.add(exercise)
            case ev.Waived(lab, exercise, False):
                self.labs[lab].waived.discard(exercise)
            case ev.Extended(lab, student):
                self.labs[lab].extensions[student] = event
            case ev.WorksheetRead(lab, student):
                self.labs[lab].worksheet[student] = event
            case ev.Excused(lab, student):
                self.labs[lab].excusals[student] = number, event
            case ev.ExtraGiven(lab, student):
                self.labs[lab].extras[student] = number, event
            case _:
                self.people.add(event, number)
