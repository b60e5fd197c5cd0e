"""Finding a notebook's written answers, with the cells that the student added to them."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

from treeschool.notebook.roles import GRADED, PLACEHOLDER, SLIDES, WRITTEN, Cell, squeezed
from treeschool.notebook.statements import is_blank

_SECTION = re.compile(r"\s*##? +(.+)")
_CLOSING_CHECK = re.compile(r"\s*check_saved\(")


@dataclass(frozen=True)
class FoundAnswer:
    """A written answer's cells, without the marker or blank cells.

    `has_strays` says that there are words nearby which may be a part of it, and were left out.
    """

    cells: list[Cell]
    is_found: bool = False
    has_marker: bool = False
    has_strays: bool = False


@dataclass(frozen=True)
class _Place:
    """Where the lesson has an answer: its cell, the text above it, and the cells below."""

    grade_id: str
    answer: Cell
    question: Cell | None
    below: Sequence[Cell]


def find_answers(cells: Sequence[Cell], lab: Sequence[Cell]) -> dict[str, FoundAnswer]:
    """Return, by grade id, the answer in a student's `cells` to each question of the `lab`.

    An answer is its own cell, and those added between the question and the rest of the lesson.
    The lesson's cells are recognised even if the student's handout words them differently.
    """
    places = _places(lab)
    lesson = {squeezed(cell.source) for cell in lab if not _is_answer(cell)}
    owners = _owners(cells, places)
    found = {}
    for place in places:
        under = [n for n, owner in enumerate(owners) if owner is place]
        found[place.grade_id] = _find(cells, under, lesson, place)
    return found


def _is_answer(cell: Cell) -> bool:
    return bool(WRITTEN.match(cell.source.lstrip()))


def _places(lab: Sequence[Cell]) -> list[_Place]:
    places: list[_Place] = []
    for n, cell in enumerate(lab):
        if (cell.kind == "markdown" or cell.grade_id) and _is_answer(cell):
            is_asked = n and lab[n - 1].kind == "markdown" and not _is_answer(lab[n - 1])
            # The students' copy of a lab has no grade ids.
            name = cell.grade_id or (f"question {len(places) + 1}" if places else "written")
            places.append(_Place(name, cell, lab[n - 1] if is_asked else None, lab[n + 1 :]))
    return places


def _owners(cells: Sequence[Cell], places: Sequence[_Place]) -> list[_Place]:
    """Return, for each cell, the question that it stands under. Those above all get the first."""
    if len(places) < 2:
        return list(places) * len(cells)
    owners, owner = [], places[0]
    # Only the first cell with an id counts, since a copy of a cell keeps the id.
    unseen = {place.grade_id: place for place in places}
    for cell in cells:
        nearest = max(places, key=lambda place: _likeness(cell, place.question))
        if _is_version_of(cell, nearest.question):
            owner = nearest
        owner = unseen.pop(cell.grade_id or "", owner)
        owners.append(owner)
    return owners


def _find(
    cells: Sequence[Cell], under: Sequence[int], lesson: Collection[str], place: _Place
) -> FoundAnswer:
    own = {n: cells[n] for n in under if squeezed(cells[n].source) not in lesson}
    starts = [n for n, cell in own.items() if _is_answer(cell) or cell.grade_id == place.grade_id]
    asked = next((n for n in under if _is_version_of(cells[n], place.question)), None)
    heads = sorted({*starts, *([] if asked is None else [asked])})
    chosen = set(starts)
    for head, limit in zip(heads, [*heads[1:], len(cells)], strict=False):
        # Above a later part of the answer, only the lesson's very words end it.
        below = place.below if head == heads[-1] else ()
        added = range(head + 1, head + 1 + _n_added(cells[head + 1 : limit], lesson, below))
        chosen.update(n for n in added if n in own and not _is_lessons_code(cells[n]))
    parts = [_own_words(cells[n], place) if n in starts else cells[n] for n in sorted(chosen)]
    around = [*filter(None, [place.question]), *place.below]
    left_out = [cell for n, cell in own.items() if heads and n >= heads[0] and n not in chosen]
    return FoundAnswer(
        [cell for cell in parts if cell.source.strip()],
        is_found=bool(chosen),
        has_marker=any(
            place.answer.kind == "code" or WRITTEN.search(cells[n].source) for n in starts
        ),
        has_strays=any(_is_stray(cell, around) for cell in left_out),
    )


def _own_words(cell: Cell, place: _Place) -> Cell:
    """Return the words of an answer's own cell, which are text even if the cell's kind changed."""
    if place.answer.kind == "code":
        return Cell("code", "") if is_blank(cell.source) else cell
    before, *after = WRITTEN.split(cell.source, maxsplit=1)
    # The lesson may ask its question in the answer's cell, above the marker.
    if after and squeezed(WRITTEN.sub("", place.answer.source)).startswith(squeezed(before)):
        before = ""
    words = "".join([before, *after]).replace(PLACEHOLDER, "").strip()
    return Cell("markdown", words, saved=cell.saved)


def _n_added(cells: Sequence[Cell], lesson: Collection[str], below: Sequence[Cell]) -> int:
    """Count the cells that come before the lesson goes on."""
    texts = [cell for cell in below if cell.kind != "code" and not _is_answer(cell)]
    end = len(cells)
    for n, cell in enumerate(cells):
        if _is_lesson(cell, lesson) or any(_is_same_section(cell, text) for text in texts):
            end = n
            break
    if not texts or (end < len(cells) and _is_same_section(cells[end], texts[0])):
        return end
    # The lesson's next section is missing, so this handout may have it under another title.
    return next((n for n, cell in enumerate(cells[:end]) if _title(cell)), end)


def _is_lesson(cell: Cell, lesson: Collection[str]) -> bool:
    """Return whether a cell is the lesson's text or an exercise. Its other code may be a copy."""
    if cell.kind == "code":
        return bool(GRADED.search(cell.source))
    return bool(cell.source.strip()) and squeezed(cell.source) in lesson


def _is_lessons_code(cell: Cell) -> bool:
    return cell.kind == "code" and bool(cell.grade_id or _CLOSING_CHECK.match(cell.source))


def _title(cell: Cell) -> str:
    """Return the title of the section that a cell opens, or an empty text."""
    found = _SECTION.match(cell.source) if cell.kind != "code" else None
    return squeezed(found[1]).casefold() if found else ""


def _is_same_section(cell: Cell, original: Cell) -> bool:
    return _is_version_of(cell, original) or _title(cell) == _title(original) != ""


def _is_version_of(cell: Cell, original: Cell | None) -> bool:
    return _likeness(cell, original) > 0.5


def _likeness(cell: Cell, original: Cell | None) -> float:
    """Return the share of their words that two text cells have in common, plus 1 for one id."""
    if original is None or cell.kind == "code" or _is_answer(cell):
        return 0
    words, known = _words(cell.source), _words(original.source)
    shared = len(words & known)
    return ((cell.id or "") == original.id) + shared / max(len(words) + len(known) - shared, 1)


# A lesson's cells are the same in every notebook of a class.
@lru_cache(maxsize=256)
def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _is_stray(cell: Cell, around: Sequence[Cell]) -> bool:
    """Return whether a cell was added by the student, or is a lesson's cell with words added."""
    # Only a solution has slides, and an instructor may grade that to try the lab.
    if cell.kind == "code" or not cell.source.strip() or SLIDES.match(cell.source):
        return False
    originals = [each for each in around if _is_same_section(cell, each)]
    return not originals or any(squeezed(o.source) in squeezed(cell.source) for o in originals)
