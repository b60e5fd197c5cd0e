"""The record: a file with one line for each step of the term, which is only ever added to.

A step's events are on one line, so a step is there whole or not at all. A line that a killed
command left without its end is passed over, and is cut off before the next step is written.
"""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import MISSING, dataclass, fields
from datetime import datetime
from functools import cache
from typing import Any

from treeschool_grader.course.events import Event, Undone
from treeschool_grader.course.folder import Course
from treeschool_grader.errors import GraderError, UsageError
from treeschool_grader.files import write_whole

FORMAT = 1
_KINDS = {kind.__name__: kind for kind in Event.__subclasses__()}


@dataclass(frozen=True)
class Step:
    """The events of one command.

    `command` is None for what was done outside Treeschool: in formgrader, or in submitted/.
    """

    time: datetime
    command: str | None
    events: Sequence[Event]


class Record:
    """A course's steps, oldest first. Hold the course's lock while you use it."""

    def __init__(self, course: Course) -> None:
        self._path = course.record
        whole, _, _ = self._path.read_bytes().rpartition(b"\n")
        self._size, self.steps = len(whole) + 1, list[Step]()
        header, *lines = whole.split(b"\n")
        try:
            if json.loads(header)["format"] > FORMAT:
                raise UsageError(f"{self._path} is from a newer Treeschool. Upgrade this one.")
            for line in lines:
                self.steps.append(_read_step(line))
        except (ValueError, LookupError, TypeError) as error:
            raise GraderError(
                f"{self._path} is damaged after step {len(self.steps)} ({error!r}). "
                "Restore it from a backup."
            ) from None

    @staticmethod
    def start(course: Course, steps: Sequence[Step]) -> None:
        """Write a new record that holds these steps."""
        header = json.dumps({"format": FORMAT}).encode() + b"\n"
        write_whole(course.record, b"".join([header, *map(_line, steps)]))

    def append(self, step: Step) -> None:
        line = _line(step)
        with self._path.open("r+b") as file:
            file.truncate(self._size)
            file.seek(self._size)
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        self._size += len(line)
        self.steps.append(step)

    def in_force(self) -> dict[int, Step]:
        """Return the steps by their number, without the undone ones and those that undid them."""
        steps: dict[int, Step] = {}
        for number, step in enumerate(self.steps, start=1):
            if step.events and isinstance(undone := step.events[0], Undone):
                del steps[undone.step]
            else:
                steps[number] = step
        return steps


def _read_step(line: bytes) -> Step:
    saved = json.loads(line)
    events = [_KINDS[each.pop("event")](**each) for each in saved["events"]]
    return Step(datetime.fromisoformat(saved["time"]), saved["command"], events)


def _line(step: Step) -> bytes:
    events = list(map(_as_json, step.events))
    saved = {"time": step.time.isoformat(), "command": step.command, "events": events}
    return json.dumps(saved).encode() + b"\n"


def _as_json(event: Event) -> dict[str, Any]:
    usual = _defaults(type(event).__name__)
    said = {name: value for name, value in vars(event).items() if value != usual[name]}
    return {"event": type(event).__name__} | said


@cache
def _defaults(kind: str) -> dict[str, Any]:
    return {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(_KINDS[kind])
    }
