"""The comments that go beside the grades, and the digests of those that have been exported."""

from __future__ import annotations

import html
import json

from treeschool_grader.course import Course
from treeschool_grader.course.sheets import cell, plain
from treeschool_grader.errors import GraderError
from treeschool_grader.files import digest, write_whole
from treeschool_grader.platforms.column import Export, Filling


def read_sent(course: Course) -> dict[str, set[str]]:
    """Read, by lab, the digests by which a comment of ours is told from a person's."""
    path = course.private / "comments_sent.json"
    try:
        saved = json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise GraderError(f"{path} is damaged ({error}). Delete it.") from None
    return {lab: set(own) for lab, own in saved.items()}


def write_sent(course: Course, sent: dict[str, set[str]]) -> None:
    if any(sent.values()):
        listed = {lab: sorted(own) for lab, own in sent.items()}
        write_whole(course.private / "comments_sent.json", json.dumps(listed))


def fill_comments(export: Export, column: int, filling: Filling) -> bool:
    """Write the comments as HTML, and return whether the column may be uploaded.

    It may not if a graded row has somebody else's comment. A blank would erase that, and
    sending it back would flatten it, since it was downloaded as plain text.
    """
    sheet, sent = export.sheet, export.sent_comments.setdefault(filling.grades.title, set())
    old = {row: cell(sheet.rows[row - 1], column) for row in filling.given}
    if theirs := [row for row, text in old.items() if text and _digest(text) not in sent]:
        if filling.has_comments:
            concern = (
                "no comment is sent to anyone, since these have another in the sheet "
                "(empty their cells to have it replaced)"
            )
            filling.warn(concern, *(filling.given[row] for row in theirs))
        return False
    for row in filling.given:
        lines = filling.comment_for(row)
        text = "<br>".join(html.escape(line, quote=False) for line in lines)
        sheet.put(row, column, text)
        # A platform gives it back with its tags or without.
        sent.update({_digest(text), _digest(" ".join(lines))} if lines else ())
    return True


def _digest(comment: str) -> str:
    return digest(plain(html.unescape(comment)))
