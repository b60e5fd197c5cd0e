"""Which of one student's files is the lab."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property

from treeschool.notebook.open_file import FILES_MB, MOST_FILES
from treeschool_grader.course import Course
from treeschool_grader.course.names import listed
from treeschool_grader.course.settings import MEGABYTE, Limits
from treeschool_grader.intake.archives import unpack
from treeschool_grader.intake.files import File, Refused

ANSWER_ID = re.compile(rb'"grade_id":\s*"answer_(\w+)"')
DEFINITION = re.compile(rb"(?:def|class) +(\w+)")


@dataclass(frozen=True)
class Choice:
    """The file to grade, which can be read after its zip is closed; or why there is none."""

    file: File | None
    notes: tuple[str, ...] = ()
    refusal: str | None = None

    @property
    def suffix(self) -> str:
        return ".py" if self.file and self.file.suffix == ".py" else ".ipynb"


class Chooser:
    """Finds one lab's notebook among a student's files."""

    def __init__(self, course: Course, lab: str, limits: Limits) -> None:
        self.lab, self.limits, self._solution = lab, limits, course.solution(lab)

    @cached_property
    def _exercises(self) -> set[bytes]:
        return set(ANSWER_ID.findall(self._solution.read_bytes()))

    def to_grade(self, files: Sequence[File]) -> Choice:
        """Choose the file, and refuse it if it is too large to read."""
        choice, largest = self.choose(files), self.limits.notebook_mb
        if choice.file and choice.file.size > largest * MEGABYTE:
            cause = f"The notebook is larger than the limit of {largest:g} MB (notebook_mb)."
            return Choice(None, refusal=cause)
        return choice

    def choose(self, files: Sequence[File]) -> Choice:
        """Choose the file that is most like the lab. Of equals, take the later in `files`."""
        with ExitStack() as zips:
            unpacked, faults = unpack(files, zips, self.limits.zip_mb)
            candidates = [file for file in unpacked if file.is_work] or [
                file for file in unpacked if self._is_renamed_notebook(file)
            ]
            # A helper script or a checkpoint is no stand-in for a notebook that was refused.
            if faults and not any(file.is_work and file.suffix == ".ipynb" for file in candidates):
                return Choice(None, refusal=faults[0])
            if not candidates:
                found = f"only {_listed(unpacked)}" if unpacked else "nor any other file"
                return Choice(None, refusal=f"No notebook was handed in, {found}.")
            best = candidates[0]
            if len(candidates) > 1:
                best = max(reversed(candidates), key=self._likeness)
            notes = [f"Passed over: {fault}" for fault in faults[:3]]
            if others := [file for file in candidates if file is not best]:
                notes.append(f"Graded {best.name}, not {_listed(others)}.")
            elif best.name != f"{self.lab}.ipynb":
                notes.append(f"Graded {best.name}.")
            if best.path is None:
                try:
                    content = best.read()
                except Refused as refusal:
                    return Choice(None, refusal=str(refusal))
                best = File(best.parts, len(content), lambda: content)
            return Choice(best, tuple(notes))

    def files_beside(self, files: Sequence[File]) -> dict[str, bytes]:
        """Read the other files in and below the notebook's folder, smallest first, to a limit."""
        if len(files) == 1 and files[0].suffix != ".zip" or not (chosen := self.choose(files).file):
            return {}
        folder, room, found = chosen.parts[:-1], FILES_MB * MEGABYTE, dict[str, bytes]()
        with ExitStack() as zips:
            for file in sorted(unpack(files, zips, self.limits.zip_mb)[0], key=lambda i: i.size):
                parts = file.parts[len(folder) :]
                is_beside = file.parts[: len(folder)] == folder and file.parts != chosen.parts
                if is_beside and file.suffix != ".ipynb" and all(map(_is_plain_name, parts)):
                    if len(found) < MOST_FILES and (room := room - file.size) >= 0:
                        with suppress(Refused):
                            found["/".join(parts)] = file.read()
        # Canvas numbers a file that is handed in again: helpers-1.py.
        return {re.sub(r"-\d+(\.\w+)$", r"\1", name): found[name] for name in sorted(found)} | found

    def is_other_lab(self, *contents: bytes) -> bool:
        """Tell another lab by its cells' ids, since its given code may define our answers too."""
        answers = {name for content in contents for name in ANSWER_ID.findall(content)}
        return bool(answers) and not answers & self._exercises

    def _content(self, file: File) -> bytes:
        try:
            return file.read() if file.size <= self.limits.notebook_mb * MEGABYTE else b""
        except Refused:
            return b""

    def _is_renamed_notebook(self, file: File) -> bool:
        content = self._content(file)
        return content.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{") and b'"cells"' in content

    def _likeness(self, file: File) -> tuple[int, ...]:
        content = self._content(file)
        defined = self._exercises.intersection(DEFINITION.findall(content))
        return (
            bool(defined) and not self.is_other_lab(content),
            file.suffix == ".ipynb",
            len(defined) - content.count(b"raise NotImplementedError"),
            len(defined),
            self.lab in file.stem.lower(),
            -len(file.parts),
        )


def _is_plain_name(part: str) -> bool:
    """Return whether a part of a path is sure to stay inside the folder that it is joined to."""
    return part[:1] not in ("", ".") and not set(part) & set("/\\:\0")


def _listed(files: Sequence[File]) -> str:
    return listed([file.name for file in files], most=5)
