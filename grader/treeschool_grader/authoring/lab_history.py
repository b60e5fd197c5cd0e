"""What an upgrade must know of each lab: the text it began as, and whether it was handed out."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from treeschool.notebook.first_release import FIRST_RELEASE
from treeschool_grader.authoring.merging import Base, base_of
from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole

FORMAT = 1


def bases(course: Course) -> dict[str, Base]:
    """Return, for each lab that the course has or once had, the cells that it began with."""
    # Version 0.1 kept no record, so a lab that has none began as that version's.
    return _read(FIRST_RELEASE) | _read(_bases_file(course))


def set_base(course: Course, lab: str, base: Base) -> None:
    _write(_bases_file(course), _read(_bases_file(course)) | {lab: base})


def packaged_base(packaged: Course, lab: str) -> Base:
    return base_of(json.loads(packaged.solution(lab).read_bytes())["cells"])


def note_handed_out(
    course: Course, labs: Iterable[str], shown: Mapping[str, str] | None = None
) -> None:
    """Record that students get these labs. `shown` has, by lab, a lab that shows its answers."""
    with course.lock():
        for name, entries in (("handed_out", dict.fromkeys(labs, True)), ("shown", shown)):
            if entries:
                path = course.private / f"{name}.json"
                _write(path, _read(path) | dict(entries))


def answers_shown(course: Course) -> dict[str, str]:
    """Return, by lab, a lab that was released with some of its answers in given cells."""
    return _read(course.private / "shown.json")


def was_released(course: Course, lab: str) -> bool:
    by_exchange = any(course.root.glob(f"exchange/*/outbound/{lab}/"))
    return by_exchange or lab in _read(course.private / "handed_out.json")


def why_students_have(course: Course, lab: str) -> str | None:
    """Return the sign that students may have this lab already, or None."""
    signs = {
        "work has been handed in": any(course.root.glob(f"submitted/*/{lab}/")),
        "it was released": was_released(course, lab),
        "version 0.1 did not note its releases": lab not in _read(_bases_file(course)),
    }
    return next((sign for sign, holds in signs.items() if holds), None)


def _bases_file(course: Course) -> Path:
    """Return the file of bases. It lies with the solutions, so that it is copied with them."""
    return course.root / "solutions" / ".packaged.json"


def _read(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] > FORMAT:
            raise UsageError(f"{path} was written by a newer Treeschool. Upgrade this one.")
        return dict(saved["labs"])
    except (ValueError, LookupError, TypeError) as error:
        raise UsageError(f"{path} is damaged ({error}). Restore it.") from None


def _write(path: Path, labs: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"format": FORMAT, "labs": labs}, indent=1) + "\n")
