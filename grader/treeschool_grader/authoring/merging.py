"""Merging a course's solution notebook with a newer packaged one, cell by cell.

nbdime is not used: it reads a moved cell as one deleted and one added, so that an instructor's
edit to it conflicts, and it writes conflict markers into cells, where students would get them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from treeschool.notebook.first_release import text_digest
from treeschool_grader.course.course_lab import OPTIONAL, is_optional

Cell = dict[str, Any]
# For each cell of the packaged lab that a course began with, in order: its id and text's digest.
Base = Mapping[str, str]


@dataclass
class Merge:
    """A merged lab's cells, with counts of those taken from the new lab and of those kept.

    conflicts       the cells that both sides changed: the instructor's, and the new one if any
    still_required  how many cells are optional in the new lab, and not in the instructor's
    """

    cells: list[Cell] = field(default_factory=list)
    n_taken: int = 0
    n_kept: int = 0
    still_required: int = 0
    conflicts: list[tuple[Cell, Cell | None]] = field(default_factory=list)


def text_of(cell: Cell) -> str:
    return "".join(cell["source"])


def base_of(cells: Sequence[Cell]) -> dict[str, str]:
    return {cell["id"]: cell_digest(cell) for cell in cells}


def merge(base: Base, own_cells: Sequence[Cell], new_cells: Sequence[Cell]) -> Merge:
    """Take each cell from the side that changed it, and the instructor's where both did."""
    new = _by_origin(new_cells, base, "new")
    own = _by_origin(own_cells, {**{key: cell_digest(c) for key, c in new.items()}, **base}, "own")
    # A new cell amid cells that the instructor deleted belongs to what they dropped.
    dropped = _amid(list(new), base.keys() - own.keys(), base.keys() | own.keys())
    has_own_order = [key for key in own if key in base] != [key for key in base if key in own]
    merged = Merge()
    for key in _interleaved(*((own, new) if has_own_order else (new, own))):
        mine, theirs = own.get(key), new.get(key)
        was, is_mine, is_theirs = (
            base.get(key),
            mine and cell_digest(mine),
            theirs and cell_digest(theirs),
        )
        chosen = mine
        if is_mine == was != is_theirs and key not in dropped:
            chosen, merged.n_taken = _with_settings(theirs, mine), merged.n_taken + 1
        elif is_mine == is_theirs:
            chosen = _with_settings(theirs, mine)
        elif mine:
            merged.n_kept += 1
            merged.conflicts += [(mine, theirs)] if is_theirs != was else []
        if mine and theirs and is_optional(theirs) and not is_optional(mine):
            merged.still_required += 1
        merged.cells += [chosen] if chosen else []
    return merged


def cell_digest(cell: Cell) -> str:
    return text_digest(cell["cell_type"], text_of(cell))


def _by_origin(cells: Sequence[Cell], known: Base, side: str) -> dict[str, Cell]:
    """Key each cell by the known cell that it comes from.

    Equal text counts before an equal id, since some editors drop ids or hand them to other cells.
    """
    keys, unused = dict[int, str](), dict(known)
    for by_text, by_id in ((True, True), (True, False), (False, True)):
        for n, cell in enumerate(cells):
            ids = (cell.get("id"), cell["metadata"].get("nbgrader", {}).get("grade_id"))
            text = cell_digest(cell)
            fits = [
                k for k in unused if (k in ids or not by_id) and (unused[k] == text or not by_text)
            ]
            if fits and n not in keys:
                keys[n] = fits[0]
                del unused[fits[0]]
    return {keys.get(n, f"{side} {n}"): cell for n, cell in enumerate(cells)}


def _amid(keys: Sequence[str], deleted: set[str], old: set[str]) -> set[str]:
    """Return the keys that are not old, and whose nearest old keys on both sides are deleted."""
    places = [n for n, key in enumerate(keys) if key in old]
    return {
        key
        for above, below in zip(places, places[1:], strict=False)
        if {keys[above], keys[below]} <= deleted
        for key in keys[above + 1 : below]
    }


def _interleaved(leading: Mapping[str, Cell], other: Mapping[str, Cell]) -> list[str]:
    """Return `leading`'s keys, with each of the others after the key that it follows in `other`."""
    order, place = list(leading), 0
    for key in other:
        if key not in leading:
            order.insert(place, key)
        place = order.index(key) + 1
    return order


def _with_settings(new: Cell | None, own: Cell | None) -> Cell | None:
    """Return the new cell with the instructor's metadata, so that no grade changes.

    The metadata holds the points, and the tag that makes an exercise optional.
    """
    if not (new and own):
        return new
    metadata = new["metadata"] | own["metadata"]
    if is_optional(new) and "tags" not in own["metadata"]:
        tags = [tag for tag in metadata.pop("tags") if tag != OPTIONAL]
        metadata |= {"tags": tags} if tags else {}
    return new | {"metadata": metadata}
