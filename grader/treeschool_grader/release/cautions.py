"""What an instructor should know before posting labs: what they give away, and what they assume."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from treeschool_grader.authoring.lab_history import was_released
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import copied_names, load_lab
from treeschool_grader.course.deadlines import deadline_for
from treeschool_grader.course.settings import Settings

_YOU_NEED = re.compile(r"\*\*You need:\*\*(.*)")
_LABS = re.compile(r"\b[Ll]abs? (\d+(?:(?:,|,? and|,? or| to) \d+)*)")


def revealed_answers(course: Course, labs: Sequence[str]) -> dict[tuple[str, str], list[str]]:
    """Return the exercises that given cells answer, by the cells' lab and the exercises' lab."""
    loaded = {lab: load_lab(course, lab) for lab in course.labs()}
    home = {name: lab for lab in loaded for name in loaded[lab].exercises}
    revealed = defaultdict(list)
    for lab in labs:
        for cell in loaded[lab].cells:
            for name in copied_names(cell.source):
                if name in home:
                    revealed[lab, home[name]].append(name)
    return dict(revealed)


def still_open(settings: Settings, lab: str) -> str | None:
    """Say why work on a lab may still come in on time, if it may."""
    if lab not in settings.due:
        return "has no due date in course.toml"
    extended = (deadline_for(settings, lab, student) for student, _ in settings.extensions)
    last = max([settings.due[lab], *filter(None, extended)])
    how = "is open" if last == settings.due[lab] else "an extension keeps open"
    return f"{how} until {last:%Y-%m-%d %H:%M}" if last > datetime.now(UTC) else None


def prerequisites(opening: str) -> list[set[int]]:
    """Read the lab numbers after `**You need:**`. Of each set, any one lab will do."""
    line = "".join(_YOU_NEED.findall(opening)[:1])
    needed: list[set[int]] = []
    pieces = _LABS.split(line)
    for before, listed in zip(pieces[::2], pieces[1::2], strict=False):
        numbers = set()
        for first, last in re.findall(r"(\d+)(?: to (\d+))?", listed):
            numbers |= set(range(int(first), int(last or first) + 1))
        if needed and re.fullmatch(r"[^,;.]*,? or [^,;.]*", before):
            needed[-1] |= numbers
        else:
            needed += [numbers] if " or " in listed else [{each} for each in sorted(numbers)]
    return needed


def missing_prerequisites(course: Course, settings: Settings, labs: Sequence[str]) -> Iterator[str]:
    """Warn of each lab that these build on, if there is no sign that students have had it."""
    past = [lab for lab, due in settings.due.items() if due < datetime.now(UTC)]
    graded = [folder.name for folder in course.root.glob("submitted/*/*")]
    posted = [lab for lab in course.labs() if was_released(course, lab)]
    had = {name.partition("_")[0].lstrip("0") for name in (*labs, *past, *graded, *posted)}
    for lab in labs:
        for choices in prerequisites(load_lab(course, lab).cells[0].source):
            if had.isdisjoint(numbers := list(map(str, sorted(choices)))):
                yield f"{lab} builds on lab {' or '.join(numbers)}, which has not been handed out."
