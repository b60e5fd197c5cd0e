"""Given cells: those filled with answers from other labs, and exercises that were made given."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import nbformat

from treeschool.notebook.parsing import split
from treeschool.notebook.roles import END, GIVEN, GRADED, START
from treeschool_grader.authoring.creation import installed_course
from treeschool_grader.authoring.draft import Draft, grading
from treeschool_grader.course.course_lab import CourseLab, copied_names, declaration_of, load_lab
from treeschool_grader.course.regions import with_our_markers

_HEADER = re.compile(rf"\A((?:[ \t]*(?:#.*)?\n)*?)({GIVEN}\b.*)\n?")
_MARKERS = re.compile(rf"(?m)^[ \t]*(?:{START}|{END})[ \t]*(?:\n|\Z)")
# In given code, the steps would read as work to do.
_STEPS_AND_MARKERS = re.compile(rf"(?m)^(?: *#.*\n)*? *{START}\n|^ *{END}\n?")
_EXPLANATION = "# From earlier labs, so that this one stands alone."


def is_given(source: str) -> bool:
    """Return whether a cell has the `# GIVEN` line among the comments at its top."""
    return bool(_HEADER.match(source))


class GivenCells:
    """Fills a draft's given cells from other labs, and takes the solution markers out of them.

    `load` returns one of the course's labs, as this build will leave it.
    """

    def __init__(self, draft: Draft, load: Callable[[str], CourseLab]) -> None:
        self._draft, self._load = draft, load

    def complete(self, cell: Any) -> None:
        if grading(cell).get("solution"):
            del cell.metadata["nbgrader"]
        source = _HEADER.sub(r"\2\n\1", with_our_markers(cell.source)).rstrip("\n")
        source = re.sub(rf"(?m){GRADED.pattern}.*\n", "", source)
        if names := copied_names(source):
            cell.source = self._filled(cell, source, names)
        elif START in source:
            plain = _STEPS_AND_MARKERS.sub("", source)
            is_ours = _lines(source) - _lines(plain) <= self._our_lines
            cell.source = (plain if is_ours else _MARKERS.sub("", source)).rstrip("\n")
        elif not cell.source.startswith(GIVEN) or GRADED.search(cell.source):
            cell.source = source
        parts = [part for part in split(cell.source)[0] if part.kind != "import"]
        bound = [name for part in parts for name in sorted(part.binds)]
        self._draft.give_role(cell, f"given_{next(iter(bound), 'imports')}")

    def _filled(self, cell: Any, source: str, names: Sequence[str]) -> str:
        definitions = "\n\n\n".join(self._definition(cell, name) for name in names)
        filled = f"{GIVEN}: {', '.join(names)}\n{_EXPLANATION}\n{definitions}"
        lost = _lines(source.partition("\n")[2]) - _lines(filled)
        if lost and (own := lost - self._built_lines - self._our_lines):
            line = next(line.strip() for line in source.split("\n") if line.strip() in own)
            raise self._draft.error(
                cell,
                f"is filled from other labs by each build, which would lose your line `{line}`. "
                f"To keep the cell as it is, shorten its first line to `{GIVEN}`. "
                "Or move your lines to a cell of their own.",
            )
        return filled

    def _definition(self, cell: Any, name: str) -> str:
        for lab in self._sources(name):
            entry = lab.supplied[name][-1] if name in lab.given else lab.model.answer(name)
            if entry and (name in lab.given or name in lab.exercises):
                return _STEPS_AND_MARKERS.sub("", entry.statement.text)
        raise self._draft.error(cell, f"names {name}, which no earlier lab defines.")

    def _sources(self, name: str) -> Iterator[CourseLab]:
        """Yield the course's earlier labs, and then ours, for what the course has dropped."""
        draft, installed = self._draft, installed_course()
        earlier = [self._load(lab) for lab in draft.course.labs() if lab < draft.lab]
        # In a lab of ours a name means our function, though the course may have its own so named.
        last = [lab for lab in earlier if draft.lab in installed.labs() and _is_own(lab, name)]
        yield from (lab for lab in earlier if not any(lab is each for each in last))
        if installed.root != draft.course.root:
            yield from (load_lab(installed, lab) for lab in installed.labs())
        yield from last

    @cached_property
    def _built_lines(self) -> set[str]:
        """The lines that the last build wrote in given cells, as the student's version has them."""
        path = self._draft.course.notebook(self._draft.lab)
        cells = nbformat.read(path, as_version=4).cells if path.is_file() else []
        return {line for c in cells if copied_names(c.source) for line in _lines(c.source)}

    @cached_property
    def _our_lines(self) -> set[str]:
        """The lines of the lab as it came with Treeschool. Removing one of these loses nothing."""
        installed, lab = installed_course(), self._draft.lab
        if lab not in installed.labs() or installed.root == self._draft.course.root:
            return {START, END}
        return {line for cell in load_lab(installed, lab).cells for line in _lines(cell.source)}


def _is_own(lab: CourseLab, name: str) -> bool:
    """Return whether the course has added an exercise of this name to a lab."""
    is_added = name in lab.tests or name in lab.declared_by_course
    return is_added and all(each.name != name for each in declaration_of(lab.name).exercises)


def _lines(source: str) -> set[str]:
    return {line.strip() for line in source.split("\n")} - {""}
