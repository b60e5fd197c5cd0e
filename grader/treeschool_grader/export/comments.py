"""The comment that goes beside a grade, and the record of those that have been exported."""

from __future__ import annotations

import html
import json

from treeschool_grader.course import Course
from treeschool_grader.course.sheets import Sheet, cell, plain
from treeschool_grader.errors import GraderError
from treeschool_grader.export.grade_column import Filling
from treeschool_grader.files import digest, write_whole
from treeschool_grader.grading.standing import Standing, answer_name


def comment_lines(standing: Standing) -> list[str]:
    """Return what the markers wrote, and what lateness cost.

    Each comment begins with a word of ours, so that a spreadsheet cannot take it for a formula.
    """
    lines = []
    for answer, text in sorted(standing.marks.comments.items()):
        lines += f"On {answer_name(answer)}: {text}".splitlines()
    if standing.marks.penalty and standing.lateness.note:
        lines.append(standing.lateness.note)
    return lines


class Comments:
    """Writes comments into a sheet. It keeps a digest of each, to tell ours from a person's."""

    def __init__(self, course: Course) -> None:
        self._path = course.private / "comments_sent.json"
        try:
            saved = json.loads(self._path.read_bytes()) if self._path.exists() else {}
        except ValueError as error:
            raise GraderError(f"{self._path} is damaged ({error}). Delete it.") from None
        self._sent: dict[str, set[str]] = {lab: set(own) for lab, own in saved.items()}

    def save(self) -> None:
        write_whole(self._path, json.dumps({lab: sorted(own) for lab, own in self._sent.items()}))

    def was_exported(self, lab: str) -> bool:
        return lab in self._sent

    @staticmethod
    def any_for(filling: Filling) -> bool:
        return any(map(comment_lines, filling.given.values()))

    def fill(self, sheet: Sheet, column: int, filling: Filling) -> bool:
        """Write the comments as HTML, and return whether the column may be uploaded.

        It may not if a graded row has somebody else's comment. A blank would erase that, and
        sending it back would flatten it, since it was downloaded as plain text.
        """
        sent = self._sent.setdefault(filling.lab, set())
        old = {row: cell(sheet.rows[row - 1], column) for row in filling.given}
        if theirs := [row for row, text in old.items() if text and _digest(text) not in sent]:
            if self.any_for(filling):
                concern = (
                    "no comment is sent to anyone, since these have another in the sheet "
                    "(empty their cells to have it replaced)"
                )
                filling.concerns[concern] += [filling.given[row].student for row in theirs]
            return False
        for row, standing in filling.given.items():
            lines = comment_lines(standing)
            text = "<br>".join(html.escape(line, quote=False) for line in lines)
            sheet.put(row, column, text)
            # A platform gives it back with its tags or without.
            sent.update({_digest(text), _digest(" ".join(lines))} if lines else ())
        return True


def _digest(comment: str) -> str:
    return digest(plain(html.unescape(comment)))
