"""`treeschool upgrade`: bringing newer packaged labs into a course, and going back."""

from __future__ import annotations

import difflib
import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat

from treeschool_grader.authoring import lab_history
from treeschool_grader.authoring.build import build
from treeschool_grader.authoring.merging import Base, Cell, Merge, merge, text_of
from treeschool_grader.authoring.student_version import as_text
from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole

_FOLDERS = ("solutions", "notebooks")


@dataclass
class Upgrade:
    """`lines` tell what was done. `unbuilt` has, by lab, why its merged solution does not build."""

    lines: list[str] = field(default_factory=list)
    unbuilt: dict[str, str] = field(default_factory=dict)


def upgrade(course: Course, packaged: Course, asked: Sequence[str], *, write: bool) -> Upgrade:
    """Upgrade the labs that were asked for; or, with none, all that students do not have yet."""
    done, changed = Upgrade(), []
    with course.lock():
        bases = lab_history.bases(course)
        # Every lab is read before any is written.
        labs = [lab for lab in asked or packaged.labs() if _is_wanted(course, lab, bases, asked)]
        notebooks = {lab: _merged(course, packaged, lab, bases.get(lab, {})) for lab in labs}
        for lab, (notebook, merged) in notebooks.items():
            base = lab_history.packaged_base(packaged, lab)
            is_new = not course.solution(lab).exists()
            if not is_new and list(base.items()) == list(bases.get(lab, {}).items()):
                continue
            if not (asked or is_new) and (sign := lab_history.why_students_have(course, lab)):
                done.lines.append(
                    f"{lab}: left as it is, since students may have it ({sign}). "
                    f"To change it all the same, run `treeschool upgrade {lab}`."
                )
                if write:
                    continue
            conflicts = [line for pair in merged.conflicts for line in _shown(merged, *pair)]
            counts = (
                f"{merged.n_taken} cells are new, changed or removed, and {merged.n_kept} of yours "
                f"are kept. Conflicts: {len(merged.conflicts)}."
            )
            done.lines += [f"{lab}: {'a new lab.' if is_new else counts}", *conflicts]
            if write:
                if not is_new:
                    kept = _keep_copy(course, lab, bases.get(lab, {}))
                    write_whole(kept / "conflicts.txt", "".join(f"{x}\n" for x in conflicts))
                    done.lines.append(f"  The old version is in {kept.relative_to(course.root)}.")
                write_whole(course.solution(lab), as_text(nbformat.from_dict(notebook)))
                lab_history.set_base(course, lab, base)
                changed.append(lab)
        for lab in changed:
            try:
                build(course, [lab])
            except UsageError as error:
                done.unbuilt[lab] = str(error)
    return done


def undo(course: Course, lab: str) -> Path:
    """Put back the lab as it was before its last upgrade. Return where the newer one is kept."""
    with course.lock():
        copies = [path for path in _copies(course, lab) if (path / "conflicts.txt").exists()]
        if not copies:
            raise UsageError(f"{lab} has no upgrade to undo.")
        newer = _keep_copy(course, lab, lab_history.bases(course).get(lab, {}))
        for folder in _FOLDERS:
            shutil.rmtree(course.root / folder / lab, ignore_errors=True)
            if (copies[-1] / folder).is_dir():
                shutil.copytree(copies[-1] / folder, course.root / folder / lab)
        lab_history.set_base(course, lab, json.loads((copies[-1] / "base.json").read_bytes()))
        (copies[-1] / "conflicts.txt").rename(copies[-1] / "conflicts-undone.txt")
    return newer


def _is_wanted(course: Course, lab: str, bases: dict[str, Base], asked: Sequence[str]) -> bool:
    """A lab that the instructor removed stays away, unless they ask for it."""
    return lab in asked or course.solution(lab).exists() or lab not in bases


def _merged(course: Course, packaged: Course, lab: str, base: Base) -> tuple[dict[str, Any], Merge]:
    new = _read(packaged.solution(lab))
    if not course.solution(lab).exists():
        return new, Merge()
    own = _read(course.solution(lab))
    merged = merge(base, own["cells"], new["cells"])
    return new | {"cells": merged.cells, "metadata": own["metadata"] | new["metadata"]}, merged


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(nbformat.read(path, as_version=4))
    except (ValueError, nbformat.ValidationError) as error:
        raise UsageError(f"{path} is not a valid notebook: {error}") from None


def _shown(merged: Merge, own: Cell, new: Cell | None) -> Iterator[str]:
    number = next(n for n, cell in enumerate(merged.cells, start=1) if cell is own)
    what = "has changed too" if new else "is gone"
    yield f"  Cell {number} is yours, and stays. In the new lab it {what}:"
    yours, theirs = text_of(own).splitlines(), text_of(new).splitlines() if new else []
    for line in difflib.unified_diff(yours, theirs, "yours", "new", lineterm=""):
        yield f"    {line}"


def _copies(course: Course, lab: str) -> list[Path]:
    return sorted(course.root.glob(f"upgrades/{lab}/[0-9][0-9][0-9]/"))


def _keep_copy(course: Course, lab: str, base: Base) -> Path:
    last = max((int(path.name) for path in _copies(course, lab)), default=0)
    kept = course.root / "upgrades" / lab / f"{last + 1:03}"
    for folder in _FOLDERS:
        if (course.root / folder / lab).is_dir():
            shutil.copytree(course.root / folder / lab, kept / folder)
    write_whole(kept / "base.json", json.dumps(base))
    return kept
