"""A rubric, and its text: one line for each item, as in `- 0.5: Gives both gains.`

It ends the model answer's cell, which nbgrader replaces whole in the student's notebook.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

_HEADING = re.compile(r"(?im)^(?:#+ *|\*\*)rubric[:* ]*$")
_ITEM = re.compile(r"(?:[-*+] +)?([-+−]?\d*[.,]?\d+) *(?:points?)? *: *(\S.*)")


class RubricItem(NamedTuple):
    """Something that an answer does. Negative points take some away."""

    points: float
    text: str


def split_rubric(source: str) -> tuple[str, str]:
    """Return a cell's model answer, and the text below its Rubric heading."""
    answer, *rubric = _HEADING.split(source, maxsplit=1)
    return (answer.rstrip(), rubric[0].strip("\n")) if rubric else (source, "")


def read_items(text: str) -> list[RubricItem]:
    """Read a rubric's lines, or raise ValueError. An indented line continues the one above."""
    items: list[RubricItem] = []
    for line in filter(str.strip, text.splitlines()):
        if found := _ITEM.fullmatch(line.strip()):
            items.append(RubricItem(float(found[1].replace(",", ".").replace("−", "-")), found[2]))
        elif items and line[0].isspace():
            items[-1] = RubricItem(items[-1].points, f"{items[-1].text} {line.strip()}")
        else:
            raise ValueError(f"the line {line[:60]!r} is not like '- 0.5: Gives both gains.'")
    if len({item.text for item in items}) < len(items):
        raise ValueError("two items have the same words.")
    return items


def items_text(items: Iterable[RubricItem]) -> str:
    return "\n".join(f"- {item.points:g}: {item.text}" for item in items)


def points_for(items: Iterable[RubricItem], maximum: float) -> float:
    """Add up the items' points, keeping between 0 and `maximum`."""
    return round(min(max(sum(item.points for item in items), 0), maximum), 4)
