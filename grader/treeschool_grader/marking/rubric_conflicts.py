"""Finding where markers have used different rubrics for one question."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from treeschool_grader.course.course_lab import Question
from treeschool_grader.course.rubric import RubricItem

_ADVICE = "Agree on one, and save again."


class Usage(NamedTuple):
    """The items, given or missed, in one row of a sheet or in one mark taken in before."""

    sheet: str
    place: str
    items: Sequence[RubricItem]


def rubric_conflicts(question: Question, usages: Iterable[Usage]) -> Iterator[str]:
    """Yield a sentence for each item that two markers weigh differently, whatever its words."""
    worths: dict[str, dict[float, str]] = defaultdict(dict)
    by_sheet: dict[str, dict[RubricItem, str]] = defaultdict(dict)
    for usage in usages:
        for item in usage.items:
            worths[item.text].setdefault(item.points, usage.place)
            if item.points > 0:
                by_sheet[usage.sheet].setdefault(item, usage.place)
    reweighted = {text: places for text, places in worths.items() if len(places) > 1}
    for text, places in reweighted.items():
        where = " and ".join(f"{points:g} in {place}" for points, place in places.items())
        yield f"A conflict: the item {text!r} is worth {where}. {_ADVICE}"
    for one, other in combinations(by_sheet.values(), 2) if not reweighted else ():
        yield from _reworded(question, one, other)


def _reworded(
    question: Question, one: dict[RubricItem, str], other: dict[RubricItem, str]
) -> Iterator[str]:
    """Name two items that must stand for the same thing, since all together are worth too much."""
    rubric = question.rubric()
    ours, theirs = [i for i in one if i not in other], [i for i in other if i not in one]
    most = max(question.points, sum(max(item.points, 0) for item in rubric))
    is_too_much = sum(item.points for item in one | other) > most + 1e-9
    if (
        ours
        and theirs
        and is_too_much
        and sorted(i.points for i in ours) != sorted(i.points for i in theirs)
    ):
        first, second = (min(items, key=rubric.__contains__) for items in (ours, theirs))
        if not (first in rubric and second in rubric):
            yield (
                f"A conflict: the rubrics differ. {first.text!r} is worth {first.points:g} in "
                f"{one[first]}, and {second.text!r} is worth {second.points:g} in {other[second]}. "
                + _ADVICE
            )
