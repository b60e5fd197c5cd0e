"""Planning the tries of a saved answer: which statements to run, and in what order."""

from __future__ import annotations

import builtins
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from treeschool.model.findings import Run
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


@dataclass(frozen=True)
class Try:
    """One way to make the answer's function from the notebook.

    shared     the quick try, in the process that earlier answers have used
    quick      the answer's definitions alone
    short cut  the statements that seem to matter. Only a pass counts
    replay     the notebook in its order

    The first replay has `depends_on`, which tells the steps whose failure could explain its own.
    """

    kind: Literal["shared", "quick", "short cut", "replay"]
    steps: tuple[Step, ...]
    depends_on: Callable[[Step], bool] | None = None


def plan_tries(
    code: StudentCode,
    exercise: str,
    failed: Sequence[Run],
    *,
    replaced: Collection[str] = (),
    is_likely_right: bool = True,
    has_files: bool = False,
) -> Iterator[Try]:
    """Yield the tries of an exercise, cheapest first. The caller stops at the first that passes.

    It appends each other try's run to `failed`, by which a try that could show nothing new is left
    out. `replaced` are the earlier answers for which model answers stand in.
    """
    # With some statements left out, a variable could have a value that it never had in a kernel.
    is_variable = tests_a_variable(code, exercise)
    if not is_variable:
        steps = quick_try(code, exercise, replaced)
        # Starting a process is most of the cost, so answers that are likely to pass share one.
        if is_likely_right and not replaced and not code.is_unwritten(exercise):
            yield Try("shared", steps)
        if not failed or failed[-1].is_provisional:
            yield Try("quick", steps)
        if not (has_files or _lacked_something(failed[-1]) or could_differ(code, exercise)):
            return
    replay = Replay(code, exercise)
    if not is_variable:
        yield Try("short cut", replay.needed_steps())
    stops = replay.stops()
    # Cells are often run out of order, so the last replays go on past errors. Further down, a
    # variable of the same name may hold the answer to another question.
    past_errors = [stops[0]] if is_variable else [stops[0], len(code.entries)]
    settled: dict[tuple[tuple[str, int, int], ...], bool] = {}
    for stop, lenient in [*((n, False) for n in stops), *((n, True) for n in past_errors)]:
        steps = replay.steps(stop, lenient=lenient)
        statements = tuple((step.text, step.cell, step.line) for step in steps)
        if not settled.get(statements):
            yield Try("replay", steps, None if settled else replay.depends_on)
            # The same statements again can differ only by going on past an error.
            settled[statements] = lenient or not failed[-1].failed_steps


def tests_a_variable(code: StudentCode, exercise: str) -> bool:
    """Return whether an instructor's asserts look at a variable that the student's code writes."""
    lab = code.lab
    if exercise in lab.tests and lab.tests[exercise].is_positional:
        return True
    if (answer := code.answer(lab.answer_of(exercise))) is None or answer.statement.error:
        # Only the quick try says that a function is missing, or has a syntax error.
        return False
    writers = [e for name in lab.read_by_asserts(exercise) for e in code.writers.get(name, ())]
    return any(not e.is_lesson and e.statement.kind in ("assign", "other") for e in writers)


def _lacked_something(run: Run) -> bool:
    """Return whether a quick try missed something that the rest of the notebook may supply."""
    return bool(run.failed_steps) or any(
        each.kind == "obstacle" or each.cause in ("NameError", "AttributeError")
        for each in run.outcomes
    )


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
        stop = self.stops()[0]
        entries = sorted((e for e in self._needed if e.index < stop), key=lambda e: e.index)
        return tuple(_step(entry, SCRATCH_SECONDS, lenient=True) for entry in entries)

    def stops(self) -> list[int]:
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
        return sorted({*checks[:MOST_CHECKS], *checks[-1:]}) or cell[-1:] or [0]

    def steps(self, stop: int, *, lenient: bool) -> tuple[Step, ...]:
        """Return the first `stop` statements. Unless `lenient`, an error ends its cell."""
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
