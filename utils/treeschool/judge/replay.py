"""The programs by which a saved answer is tried: first the quick try, then replays."""

from __future__ import annotations

import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from treeschool.model.program import Step
from treeschool.notebook.code import StudentCode, closure
from treeschool.notebook.statements import Entry
from treeschool.run.steps import HARMLESS_MAGICS

SCRATCH_SECONDS, NEEDED_SECONDS = 3, 60
MOST_CHECKS = 4
# Code that can read or change state without naming it.
_UNPREDICTABLE = re.compile(
    r"\b(exec|eval|globals|locals|vars|[gs]etattr|hasattr|_*builtins_*|environ|open|seterr|patch)\b"
    r"|import \*|setrecursionlimit"
    rf"|get_ipython\(\)\.(?!system|getoutput|run_\w+_magic\('({'|'.join(HARMLESS_MAGICS)})')"
)
_CHECK = re.compile(r"\bcheck\b")
_GLOBAL_GENERATOR = re.compile(r"\brandom\.(?!default_rng|RandomState|Generator)\w+\(")
# Stands for a name that all code reads.
_ALWAYS = "*"
# So that a type hint may name something that the quick try leaves out.
_LAZY_HINTS = Step("from __future__ import annotations")


def quick_try(code: StudentCode, exercise: str, without: Collection[str] = ()) -> tuple[Step, ...]:
    """Return the answer's definitions alone, imports first. Most answers need no more."""
    lab = code.lab
    _, entries = code.definitions(lab.answer_of(exercise), without, lab.read_by_asserts(exercise))
    entries.sort(key=lambda entry: entry.statement.kind != "import")
    return (_LAZY_HINTS, *(_step(entry, SCRATCH_SECONDS, lenient=True) for entry in entries))


def could_differ(code: StudentCode, exercise: str) -> bool:
    """Return whether the notebook, run as it stands, could make another function of this answer.

    It cannot if each name that the answer reads has one plain definition, and no other code can
    reach them. In doubt say yes, which costs only time.
    """
    for read in _related(code, exercise)[0]:
        writers = [entry.statement for entry in code.writers.get(read, ())]
        if len({each.key for each in writers}) + hasattr(builtins, read) > 1:
            return True
        if not all(each.is_stateless for each in writers):
            return True
    own = [entry.statement for entry in code.entries if not entry.is_lesson]
    modules = {n for e in code.entries if e.statement.kind == "import" for n in e.statement.binds}
    return any(_UNPREDICTABLE.search(each.text) or each.alters & modules for each in own)


def _related(code: StudentCode, exercise: str) -> tuple[set[str], list[Entry]]:
    return code.related(code.lab.answer_of(exercise), also=code.lab.read_by_asserts(exercise))


class Replay:
    """The notebook's statements in their order, up to where one answer is judged."""

    def __init__(self, code: StudentCode, exercise: str) -> None:
        self._code, self._name = code, code.lab.answer_of(exercise)
        self._test, self._asserted = (
            code.lab.tests.get(exercise),
            code.lab.read_by_asserts(exercise),
        )
        names, related = _related(code, exercise)
        unbound = any(n not in code.writers and not hasattr(builtins, n) for n in names)
        # Whatever mentions one of these may change it, as `model.fit(X, y)` or `set_up()` do.
        changeable = {
            bound
            for entry in related
            for bound in entry.statement.binds
            if not entry.statement.is_stateless or entry.statement.alters
        }
        changeable -= code.lab.exercises.keys()
        cells = {entry.group for entry in related}
        self._needed = set(related) | {
            entry
            for entry in code.entries
            if not entry.is_lesson or entry.group in cells
            if entry.statement.reads & changeable
            or (unbound and _UNPREDICTABLE.search(entry.statement.text))
        }

        # An error above a needed statement, in its cell, keeps it from running.
        last = {
            e.group: e.index
            for e in code.entries
            if e in self._needed and e.statement.kind != "def"
        }
        above = [entry for entry in code.entries if entry.index < last.get(entry.group, -1)]
        self._needed_places = {(e.cell, e.statement.text) for e in [*self._needed, *above]}

    def depends_on(self, step: Step) -> bool:
        """Return whether the answer seems to depend on a step."""
        return (step.cell, step.text) in self._needed_places

    def needed_steps(self) -> tuple[Step, ...]:
        """Return the statements above the first check that seem to matter. This skips plots."""
        stop = self._stops()[0]
        entries = sorted((e for e in self._needed if e.index < stop), key=lambda e: e.index)
        return tuple(_step(entry, SCRATCH_SECONDS, lenient=True) for entry in entries)

    def programs(self) -> Iterator[tuple[Step, ...]]:
        """Yield the notebook up to each check of the answer, as a kernel would run it.

        Then, since cells are often run out of order, it goes on past errors: to the first check,
        and to the end.
        """
        stops = self._stops()
        yield from (self._steps(stop, lenient=False) for stop in stops)
        # Further down, a variable of the same name may hold the answer to another question.
        end = [] if self._test and self._test.is_positional else [len(self._code.entries)]
        yield from (self._steps(stop, lenient=True) for stop in (stops[0], *end))

    def _stops(self) -> list[int]:
        """Return how many statements stand above each check that follows the last definition."""
        entries, answer = self._code.entries, self._code.answer(self._name)
        if self._test:
            above = self._code.above(self._test)
            if above is not None and (self._test.is_positional or above > _index(answer)):
                return [above]
            return [len(entries)]
        below = entries[_index(answer) :]
        # The check may go through another name for the answer, or a function that calls `check`.
        answers, checkers = {self._name}, {"check"}
        for entry in entries:
            if not entry.is_lesson and entry.statement.binds.isdisjoint(self._code.lab.exercises):
                answers |= entry.statement.binds if self._name in entry.statement.reads else set()
                checkers |= entry.statement.binds if _CHECK.search(entry.statement.text) else set()
        checks = [
            entry.index + 1
            for entry in below
            if entry.statement.kind != "def" and entry.statement.reads & answers
            if entry.statement.reads & checkers or ".check(" in entry.statement.text
        ]
        cell = [entry.index + 1 for entry in below if not answer or entry.group == answer.group]
        return checks[:MOST_CHECKS] + checks[-1:] or cell[-1:] or [0]

    def _steps(self, stop: int, *, lenient: bool) -> tuple[Step, ...]:
        entries = [entry for entry in self._code.entries[:stop] if entry.parses or lenient]
        own = [entry for entry in entries if not entry.is_lesson]
        lesson = _LessonIndex([entry for entry in entries if entry.is_lesson], self._code)
        if self._asserted:
            lesson.add_side_effects()
        reads = self._asserted.union([_ALWAYS], *(entry.statement.reads for entry in own))
        _, wanted = closure(reads, lesson.entries_for)
        # What the lab supplies comes first, so that deleting its cell costs nothing.
        ordered = sorted([*wanted, *own], key=lambda entry: entry.index)
        return tuple(
            _step(entry, NEEDED_SECONDS if entry in self._needed else SCRATCH_SECONDS, lenient)
            for entry in ordered
            if entry.statement.kind != "broken"
        )


class _LessonIndex:
    """The lesson's statements by name. An import or a function is taken alone, a cell whole."""

    def __init__(self, entries: list[Entry], code: StudentCode) -> None:
        self._entries, self._lab = entries, code.lab
        self._writers: dict[str, list[Entry]] = defaultdict(list)
        self._cells: dict[int, list[Entry]] = defaultdict(list)
        for entry in entries:
            if not entry.statement.is_stateless:
                self._cells[entry.group].append(entry)
            for name in entry.statement.binds | entry.statement.alters:
                self._writers[name].append(entry)
            if entry.statement.text.endswith("import *"):
                self._writers[_ALWAYS].append(entry)

    def add_side_effects(self) -> None:
        """Count `model.fit(X, y)` as a writer of `model`, and always seed the global generators.

        An instructor's asserts may look at the lesson's data, where our cases bring their own.
        """
        variables = self._lab.variables | self._lab.exercises.keys()
        for entry in self._entries:
            if not entry.statement.is_stateless:
                is_random = _GLOBAL_GENERATOR.search(entry.statement.text)
                for name in [_ALWAYS] if is_random else entry.statement.receivers & variables:
                    self._writers[name].append(entry)

    def entries_for(self, name: str) -> Iterator[Entry]:
        yield from self._lab.supplied.get(name, ())
        for entry in self._writers[name]:
            yield from [entry] if entry.statement.is_stateless else self._cells[entry.group]


def _index(entry: Entry | None) -> int:
    return entry.index if entry else 0


def _step(entry: Entry, seconds: float, lenient: bool) -> Step:
    group = None if lenient or entry.group < 0 else entry.group
    return Step(
        entry.statement.text, entry.cell, entry.statement.line, group, seconds, entry.is_shown
    )
