"""What we know of a mark beyond its points: its rubric items, and why it waits for a second look.

nbgrader's tables have no column for these, so they are kept as the answer's automatic comment.
There they change in the same transaction as the mark, and formgrader shows them in grey.
"""

from __future__ import annotations

import re
import sqlite3
from dataclasses import dataclass

from treeschool_grader.course.rubric import Item, items_text, read_items

_REWRITTEN = "The answer was rewritten after it was marked."
_MARKED_FROM = re.compile(r"It was marked out of (\d[\d.e+-]*) points\.\n?")
_OF_ANSWER = "where notebook_id = ? and cell_id in (select id from base_cell where name = ?)"


@dataclass(frozen=True)
class Remark:
    items: tuple[Item, ...] = ()
    rewritten: bool = False
    marked_from: float | None = None

    @classmethod
    def parse(cls, text: str | None) -> Remark:
        """Read an automatic comment. One of nbgrader's own gives an empty remark."""
        text = text or ""
        if text == _REWRITTEN:
            return cls(rewritten=True)
        worth = _MARKED_FROM.match(text)
        try:
            items = read_items(text[worth.end() :] if worth else text)
            return cls(tuple(items), marked_from=float(worth[1]) if worth else None)
        except ValueError:
            return cls()

    def text(self) -> str:
        if self.rewritten:
            return _REWRITTEN
        worth = (
            "" if self.marked_from is None else f"It was marked out of {self.marked_from} points."
        )
        return f"{worth}\n{items_text(self.items)}".strip()


def answer_of(grade_id: str) -> str:
    """Return the grade id of the cell that holds the comment on a graded cell."""
    return re.sub(r"^hidden_", "answer_", grade_id)


def read(db: sqlite3.Connection, work: str, grade_id: str) -> tuple[str | None, Remark]:
    """Return a person's comment on a graded cell, and our remark."""
    comment, text = db.execute(
        f"select manual_comment, auto_comment from comment {_OF_ANSWER}",
        (work, answer_of(grade_id)),
    ).fetchone() or (None, None)
    return comment, Remark.parse(text)


def write(db: sqlite3.Connection, work: str, grade_id: str, remark: Remark) -> None:
    values = (remark.text() or None, work, answer_of(grade_id))
    db.execute(f"update comment set auto_comment = ? {_OF_ANSWER}", values)
