"""Which of one student's files is the lab."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from treeschool_grader.course import Course
from treeschool_grader.intake.items import CHECKPOINTS, Item, Refused, open_zip, zip_items
from treeschool_grader.settings import MEGABYTE, Limits

DEEPEST_ZIP = 3
MOST_FILES = 10_000
ANSWER_ID = re.compile(rb'"grade_id":\s*"answer_(\w+)"')
DEFINITION = re.compile(rb"def +(\w+)")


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
        self._exercises = set(ANSWER_ID.findall(solution.read_bytes() if solution.exists() else b""))

    def choose(self, items: Sequence[Item]) -> Choice:
        """Of equally likely files, the later in `items` is taken."""
        with ExitStack() as zips:
            files, faults = self._unpacked(items, zips)
            candidates = (
                [item for item in files if item.is_work]
                or [item for item in files if self._is_renamed_notebook(item)]
            )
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

    def _unpacked(self, items: Sequence[Item], zips: ExitStack) -> tuple[list[Item], list[str]]:
        files, faults = [], []
        allowance = _Allowance(self.limits.zip_mb)
        for item in items:
            try:
                files += _files_in(item, zips, allowance, depth=1)
            except Refused as refusal:
                faults.append(str(refusal))
        return files, faults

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
        # A later lab also defines this lab's functions, as given code.
        answers = set(ANSWER_ID.findall(content))
        is_other_lab = bool(answers) and not answers & self._exercises
        attempted = content.count(b"raise NotImplementedError") < len(self._exercises)
        return (
            bool(defined) and not is_other_lab,
            item.suffix == ".ipynb",
            attempted,
            len(defined),
            self.lab in item.stem.lower(),
            -len(item.parts),
        )


class _Allowance:
    """What all the zips of one submission may still unpack to."""

    def __init__(self, megabytes: float) -> None:
        self.megabytes, self.size, self.count = megabytes, 0, 0

    def spend(self, archive: Item, members: Sequence[Item]) -> None:
        self.size += sum(member.size for member in members)
        self.count += len(members)
        if self.size > self.megabytes * MEGABYTE:
            raise Refused(
                f"{archive.name} unpacks to more than the limit of {self.megabytes:g} MB (zip_mb)."
            )
        if self.count > MOST_FILES:
            raise Refused(f"{archive.name} holds more than the limit of {MOST_FILES} files.")


def _files_in(item: Item, zips: ExitStack, allowance: _Allowance, depth: int) -> list[Item]:
    if item.fault:
        raise Refused(item.fault)
    if item.suffix != ".zip":
        return [item]
    if CHECKPOINTS in item.parts:
        return []
    if depth > DEEPEST_ZIP:
        raise Refused(f"Zips are nested deeper than the limit of {DEEPEST_ZIP}.")
    members = zip_items(zips.enter_context(open_zip(item)))
    allowance.spend(item, members)
    inside = (member.named(*item.parts, *member.parts) for member in members)
    return [file for member in inside for file in _files_in(member, zips, allowance, depth + 1)]


def _listed(items: Sequence[Item]) -> str:
    more = f" and {len(items) - 5} more" if len(items) > 5 else ""
    return ", ".join(item.name for item in items[:5]) + more
