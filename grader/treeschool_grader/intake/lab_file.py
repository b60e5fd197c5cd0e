"""Which of one student's files is the lab."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from treeschool.notebook.open_file import FILES_MB, MOST_FILES
from treeschool_grader.course import Course
from treeschool_grader.course.settings import MEGABYTE, Limits
from treeschool_grader.intake.archives import unpack
from treeschool_grader.intake.items import Item, Refused

ANSWER_ID = re.compile(rb'"grade_id":\s*"answer_(\w+)"')
DEFINITION = re.compile(rb"(?:def|class) +(\w+)")


@dataclass(frozen=True)
class Choice:
    """`item` is None if the files are refused. It can be read after its zip is closed."""

    item: Item | None
    notes: tuple[str, ...] = ()
    refusal: str | None = None

    @property
    def suffix(self) -> str:
        return ".py" if self.item and self.item.suffix == ".py" else ".ipynb"


class Chooser:
    def __init__(self, course: Course, lab: str, limits: Limits) -> None:
        self.lab, self.limits = lab, limits
        solution = course.solution(lab)
        self._exercises = set(
            ANSWER_ID.findall(solution.read_bytes() if solution.exists() else b"")
        )

    def to_grade(self, items: Sequence[Item]) -> Choice:
        """Choose the file, and refuse it if it is too large to read."""
        choice, largest = self.choose(items), self.limits.notebook_mb
        if choice.item and choice.item.size > largest * MEGABYTE:
            cause = f"The notebook is larger than the limit of {largest:g} MB (notebook_mb)."
            return Choice(None, refusal=cause)
        return choice

    def choose(self, items: Sequence[Item]) -> Choice:
        """Choose the file that is most like the lab. Of equals, take the later in `items`."""
        with ExitStack() as zips:
            files, faults = unpack(items, zips, self.limits.zip_mb)
            candidates = [item for item in files if item.is_work] or [
                item for item in files if self._is_renamed_notebook(item)
            ]
            # A helper script or a checkpoint is no stand-in for a notebook that was refused.
            if faults and not any(item.is_work and item.suffix == ".ipynb" for item in candidates):
                return Choice(None, refusal=faults[0])
            if not candidates:
                found = f"only {_listed(files)}" if files else "nor any other file"
                return Choice(None, refusal=f"No notebook was handed in, {found}.")
            best = candidates[0]
            if len(candidates) > 1:
                best = max(reversed(candidates), key=self._likeness)
            notes = [f"Passed over: {fault}" for fault in faults[:3]]
            if others := [item for item in candidates if item is not best]:
                notes.append(f"Graded {best.name}, not {_listed(others)}.")
            elif best.name != f"{self.lab}.ipynb":
                notes.append(f"Graded {best.name}.")
            if best.path is None:
                try:
                    content = best.read()
                except Refused as refusal:
                    return Choice(None, refusal=str(refusal))
                best = Item(best.parts, len(content), lambda: content)
            return Choice(best, tuple(notes))

    def files_beside(self, items: Sequence[Item]) -> dict[str, bytes]:
        """Read the other files in and below the notebook's folder, smallest first, to a limit."""
        if len(items) == 1 and items[0].suffix != ".zip" or not (chosen := self.choose(items).item):
            return {}
        folder, room, found = chosen.parts[:-1], FILES_MB * MEGABYTE, dict[str, bytes]()
        with ExitStack() as zips:
            for item in sorted(unpack(items, zips, self.limits.zip_mb)[0], key=lambda i: i.size):
                parts = item.parts[len(folder) :]
                is_beside = item.parts[: len(folder)] == folder and item.parts != chosen.parts
                if is_beside and item.suffix != ".ipynb" and all(map(_is_plain_name, parts)):
                    if len(found) < MOST_FILES and (room := room - item.size) >= 0:
                        with suppress(Refused):
                            found["/".join(parts)] = item.read()
        # Canvas numbers a file that is handed in again: helpers-1.py.
        return {re.sub(r"-\d+(\.\w+)$", r"\1", name): found[name] for name in sorted(found)} | found

    def is_other_lab(self, *contents: bytes) -> bool:
        """Tell another lab by its cells' ids, since its given code may define our answers too."""
        answers = {name for content in contents for name in ANSWER_ID.findall(content)}
        return bool(answers) and not answers & self._exercises

    def _content(self, item: Item) -> bytes:
        try:
            return item.read() if item.size <= self.limits.notebook_mb * MEGABYTE else b""
        except Refused:
            return b""

    def _is_renamed_notebook(self, item: Item) -> bool:
        content = self._content(item)
        return content.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{") and b'"cells"' in content

    def _likeness(self, item: Item) -> tuple[int, ...]:
        content = self._content(item)
        defined = self._exercises.intersection(DEFINITION.findall(content))
        attempted = content.count(b"raise NotImplementedError") < len(self._exercises)
        return (
            bool(defined) and not self.is_other_lab(content),
            item.suffix == ".ipynb",
            attempted,
            len(defined),
            self.lab in item.stem.lower(),
            -len(item.parts),
        )


def _is_plain_name(part: str) -> bool:
    """Return whether a part of a path is sure to stay inside the folder that it is joined to."""
    return part[:1] not in ("", ".") and not set(part) & set("/\\:\0")


def _listed(items: Sequence[Item]) -> str:
    more = f" and {len(items) - 5} more" if len(items) > 5 else ""
    return ", ".join(item.name for item in items[:5]) + more
