"""Picking from a submission only what one answer needs, by name."""

from __future__ import annotations

import builtins
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from treeschool.checking.document import Cell
from treeschool.checking.statements import Statement, digest, rejoined, split
from treeschool.checking.values import clipped

GIVEN = "# GIVEN"
_COPIED = re.compile(rf"{GIVEN}: *(\w+(?:, *\w+)*) *(?:\n|$)")
_SAFE_STARS = ("from numpy import *", "from math import *")


@dataclass(frozen=True)
class Lesson:
    """What the course put in a lab, as against what a student wrote.

    given      the statements that answers may use: given cells, and the lesson's imports
    digests    of the lesson's own cells and statements, which are never run
    variables  the names that those bind
    """

    exercises: Sequence[str]
    given: Sequence[Statement]
    digests: frozenset[str]
    variables: frozenset[str]


def copied_names(source: str) -> list[str]:
    """The functions that a `# GIVEN: ...` cell takes from earlier labs."""
    header = _COPIED.match(source)
    return re.findall(r"\w+", header[1]) if header else []


def given_statements(cells: Iterable[Cell]) -> list[Statement]:
    sources = [cell.source for cell in cells if cell.kind == "code"]
    return [part for source in sources if source.startswith(GIVEN) for part in split(source)]


@dataclass
class Selection:
    """The statements to run, in order, and what reading them showed."""

    statements: list[Statement] = field(default_factory=list)
    own: list[Statement] = field(default_factory=list)
    exercises: set[str] = field(default_factory=set)
    lesson_variables: set[str] = field(default_factory=set)


class Work:
    """A student's code, indexed by the names that it binds."""

    def __init__(self, cells: Sequence[Cell], lesson: Lesson) -> None:
        self.lesson = lesson
        self.notes: list[str] = []
        self._statements: list[Statement] = []
        self._binders: dict[str, list[int]] = defaultdict(list)
        # Binders that count only where there is no other: they do not parse, or are trials.
        self._doubtful: dict[str, list[int]] = defaultdict(list)
        self._given = {name: part for part in lesson.given for name in part.names}
        sources = [cell.source for cell in cells if cell.kind == "code"]
        # How many statements stand above each exercise's check.
        self._checked_at: dict[str, int] = {}
        checks = {f"check({name})": name for name in lesson.exercises}
        own = [
            text for text in sources if text.strip() in checks or digest(text) not in lesson.digests
        ]
        for source in rejoined(own):
            if checked := checks.get(source.strip()):
                self._checked_at[checked] = len(self._statements)
                continue
            for statement in split(source):
                if digest(statement.text) not in lesson.digests:
                    self._add(statement)
        for name in lesson.exercises:
            self._recover_retyped(name, cells)
            self._note_rivals(name)

    def _add(self, statement: Statement) -> None:
        altered = set(statement.registers_with)
        for read in statement.reads[0]:
            if (called := self._binder(read, len(self._statements))) is not None:
                altered |= self._statements[called].sets_when_called
        for name in statement.names | altered.difference(self.lesson.exercises):
            if name not in self.lesson.exercises or _can_answer(statement, name):
                doubtful = statement.kind == "broken" or self._is_trial(statement, name)
                (self._doubtful if doubtful else self._binders)[name].append(len(self._statements))
        self._statements.append(statement)

    def _recover_retyped(self, name: str, cells: Sequence[Cell]) -> None:
        """One key turns a code cell into Markdown, and the answer in it is still an answer."""
        if self.answer(name) is not None:
            return
        for cell in reversed(cells):
            if cell.kind != "code" and re.search(rf"(?m)^def {name}\(", cell.source):
                for statement in split(cell.source[:100_000]):
                    self._add(statement)
                self.notes.append(
                    f"{name} was in a {clipped(cell.kind, 20)} cell; it was graded as code"
                )
                return

    def _note_rivals(self, name: str) -> None:
        rivals = [self._statements[i] for i in sorted(self._binders[name] + self._doubtful[name])]
        if len({digest(statement.text) for statement in rivals}) > 1:
            times = "twice" if len(rivals) == 2 else f"{len(rivals)} times"
            which = "the last one" if self.answer(name) is rivals[-1] else "the last one that runs"
            self.notes.append(f"{name} is defined {times}, differently; {which} counts")

    def answer(self, name: str) -> Statement | None:
        """The definition of an exercise that counts."""
        index = self._binder(name, len(self._statements))
        return None if index is None else self._statements[index]

    def _binder(self, name: str, before: int) -> int | None:
        """The last statement before that point to make or alter `name`."""
        sound, doubtful = (
            indices[place - 1] if (place := bisect_left(indices, before)) else None
            for indices in (self._binders[name], self._doubtful[name])
        )
        if sound is None or (doubtful is not None and self._statements[sound].is_blank):
            return doubtful
        return sound

    def _moment(self, name: str, check: int) -> int:
        """Where to look a name up: a variable at the check if it is there, all else at the end."""
        end = len(self._statements)
        last = self._binder(name, end)
        if last is None or self._statements[last].kind == "def" or name in self.lesson.exercises:
            return end
        return end if self._binder(name, check) is None else check

    def _is_trial(self, statement: Statement, name: str) -> bool:
        """Whether it only reuses a helper's name while trying things out, as scratch cells do."""
        if name in self.lesson.exercises or statement.kind in ("def", "import"):
            return False
        now = statement.reads[0]
        looping = statement.text.startswith(("for ", "while ")) and not re.search(
            rf"\b{re.escape(name)}(\[|\.|\s*[-+*/|]=)", statement.text
        )
        return looping or not now.isdisjoint(self.lesson.exercises)

    def select(self, name: str, without: Collection[str] = ()) -> Selection:
        """What `name` needs to run. The exercises in `without` are left for others to supply."""
        selection = Selection()
        end = len(self._statements)
        own: set[int] = set()
        given: set[Statement] = set()
        unbound = False
        # A name, the point at which it is read, and the check of the exercise that reads it.
        waiting, seen = [(name, end, end)], set()
        while waiting:
            wanted, before, check = want = waiting.pop()
            if want in seen:
                continue
            seen.add(want)
            if wanted in self.lesson.exercises and wanted != name:
                selection.exercises.add(wanted)
                if wanted in without:
                    continue
            supplied = self._given.get(wanted)
            if supplied is not None:
                given.add(supplied)
                waiting += [(read, end, check) for part in supplied.reads for read in part]
            index = self._binder(wanted, before)
            binder = None if index is None else self._statements[index]
            alters = binder and (binder.kind == "change" or wanted not in binder.names)
            # A student may bind anew the name of something imported, but not of given code.
            if supplied and (supplied.kind != "import" or alters):
                binder = None
            if binder and index is not None:
                if alters:
                    waiting.append((wanted, index, check))
                if self._checked_at.get(wanted, 0) > index:
                    check = self._checked_at[wanted]
                if index not in own:
                    own.add(index)
                    now, later = binder.reads
                    waiting += [(read, index, check) for read in now]
                    waiting += [(read, self._moment(read, check), check) for read in later]
            defined = supplied or (binder and binder.kind in ("def", "import"))
            if not defined and (binder or not hasattr(builtins, wanted)):
                unbound = unbound or not binder
                if wanted in self.lesson.variables:
                    selection.lesson_variables.add(wanted)
        stars = [self._statements[index] for index in self._binders["*"]]
        selection.own = [self._statements[index] for index in sorted(own)]
        selection.statements = [
            *(star for star in stars if unbound or star.text in _SAFE_STARS),
            *(statement for statement in self.lesson.given if statement in given),
            *selection.own,
        ]
        return selection

    def select_own(self, name: str) -> Selection:
        """The answer and its helpers, without the other exercises that it calls."""
        return self.select(name, without=self.lesson.exercises)


def _can_answer(statement: Statement, name: str) -> bool:
    if statement.kind == "change":
        return bool(re.search(rf"\bdef {name}\(", statement.text))
    return statement.kind != "import"
