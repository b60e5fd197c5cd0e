"""Finding the line of a bug, by trying small edits until every public case passes."""

from __future__ import annotations

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from types import FrameType
from typing import Any

import numpy as np

from treeschool.clues.edits import SWITCH, Edit, Editor
from treeschool.clues.expression_edits import Scope
from treeschool.clues.own_code import Definition, own_definitions
from treeschool.clues.trials import Trials, can_be_tried, file_of
from treeschool.model.cases import Case
from treeschool.model.findings import SearchResult
from treeschool.model.outcome import Outcome
from treeschool.model.suite import Suite
from treeschool.run import timer
from treeschool.run.observe import place_of
from treeschool.tree import Node

SECONDS = 1.5
_TRACED_SECONDS, _SPARE_SECONDS = 0.15, 0.02
# A right answer may differ on a few cases of the survey, where it breaks a tie in its own way.
_SURVEY_SLACK = 1
_LEAST_PASSING = 3


@dataclass(frozen=True)
class Search:
    """What to search for a bug with: the public cases, and those that fail or never end.

    `others` are the names of given code and of the other exercises, which are never edited.
    `survey` has more cases, each with the answer's outcome. What is found must hold there too.
    """

    suite: Suite
    failing: Sequence[int]
    hanging: Sequence[int]
    others: frozenset[str]
    survey: Sequence[tuple[Case, Outcome]]


def search_for(search: Search, notebook: dict[str, Any], clock: Callable[[], float]) -> Any:
    """Search for SECONDS by `clock`. Return the fields of a `SearchResult`, or None."""
    name = search.suite.name
    functions = own_definitions(name, notebook, search.others)
    if not can_be_tried(functions, notebook) or functions[-1].name != name:
        return None
    trials = Trials(functions, notebook)
    with trials.running():
        return astuple(_Searcher(search, functions, trials, clock).lead())


@dataclass
class _Trace:
    """How the unedited answer ran on one case."""

    outcome: Outcome
    seconds: float
    lines: set[tuple[str, int]] = field(default_factory=set)


class _Searcher:
    def __init__(
        self,
        search: Search,
        functions: list[Definition],
        trials: Trials,
        clock: Callable[[], float],
    ) -> None:
        self._search, self._suite, self._functions = search, search.suite, functions
        self._trials, self._clock, self._end = trials, clock, clock() + SECONDS
        self._kinds: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._traces: dict[int, _Trace] = {}
        passing = [n for n in range(len(self._suite.cases)) if n not in search.failing]
        self._order = [*search.failing, *passing]
        # What an edit may arrive at: no symptom at all, or the values of a known mistake.
        self._targets: list[tuple[str | None, Any]] = [(None, [None] * len(self._order))]
        self._targets += [
            (id, symptoms)
            for id in self._suite.own_mistakes
            for symptoms in self._suite.mistakes[id].symptoms
            if {symptom[0] for symptom in symptoms if symptom} == {"value"}
            and self._suite.has_telling_symptoms(id)
        ]
        self._near_misses: list[tuple[Edit, str]] = []

    def lead(self) -> SearchResult:
        if not self._trials.define() or not self._trace_cases():
            return SearchResult()
        # An argument may be idle only because of a slip, so it is named only if none is found.
        unused, place = self._unused_argument(), self._line_of_failing_cases()
        edits = self._edits()
        for likely in (True, False):
            for edit in edits:
                if (edit.rank <= 1) == likely and self._mends(edit, {}):
                    return self._lead(edit.function, edit.line, "edit")
            if likely and (lead := self._beside_a_known_mistake()):
                return lead
        crash = self._traces[self._search.failing[0]].outcome
        for function in self._functions:
            # Where the stack happens to fill up says nothing about why it does.
            if crash.line and crash.detail == file_of(function) and crash.cause != "RecursionError":
                return self._lead(function, crash.line, "crash", unused)
        if place:
            return self._lead(*place, "coverage", unused)
        return SearchResult(unused_argument=unused)

    def _lead(
        self, function: Definition, line: int, evidence: Any, unused: str | None = None
    ) -> SearchResult:
        cell, number = place_of(function.filename, function.first_line + line - 1)
        text = function.source.split("\n")[line - 1].strip()
        return SearchResult(text, cell, number, evidence, unused)

    def _run(self, index: int, answer: Callable[..., Any] | None = None) -> Outcome:
        trace = self._traces.get(index)
        allowed = _SPARE_SECONDS + 3 * (trace.seconds if trace else _TRACED_SECONDS)
        answer = answer or self._trials.namespace[self._suite.name]
        seconds = min(allowed, self._end - self._clock())
        return self._trials.outcome(answer, self._suite.cases[index], seconds)

    def _try(self, case: Case, answer: Callable[..., Any] | None = None) -> Outcome:
        """Run a case of the survey."""
        answer = answer or self._trials.namespace[self._suite.name]
        return self._trials.outcome(answer, case, min(_TRACED_SECONDS, self._end - self._clock()))

    def _passes_the_survey(self) -> bool:
        """Return whether the edited answer is right there too, as far as there is time to see."""
        failures = 0
        for case, _ in sorted(self._search.survey, key=lambda run: not run[0].complaint(run[1])):
            outcome = self._try(case)
            if self._clock() > self._end:
                break
            if (failures := failures + bool(case.complaint(outcome))) > _SURVEY_SLACK:
                return False
        return True

    def _trace_cases(self) -> bool:
        """Run the copy on each case. Return whether it does just what the answer itself did."""
        files, events = set(map(file_of, self._functions)), 0

        def record(frame: FrameType, event: str) -> None:
            nonlocal events
            if (file := frame.f_code.co_filename) not in files:
                return
            lines.add((file, frame.f_lineno))
            if (events := events + 1) < 60 or (event == "return" and events < 600):
                for name, value in frame.f_locals.items():
                    self._kinds[file][name] |= _kinds_of(value)

        for index in self._order:
            lines: set[tuple[str, int]] = set()
            case, events, started = self._suite.cases[index], 0, timer.clock()
            hangs = index in self._search.hanging
            answer = self._trials.namespace[self._suite.name]
            seconds = _SPARE_SECONDS if hangs else _TRACED_SECONDS
            outcome = self._trials.outcome(answer, case, seconds, record)
            self._traces[index] = _Trace(
                outcome, 0.002 if hangs else timer.clock() - started, lines
            )
            fails = case.complaint(outcome) is not None
            if outcome.kind != "timeout" and fails != (index in self._search.failing):
                return False
            if self._clock() > self._end - SECONDS / 2:
                break
        self._order.sort(key=lambda n: (n not in self._search.failing, self._cost(n)))
        return True

    def _cost(self, index: int) -> int:
        """Rank a case by the power of ten of its time, which is the same from run to run."""
        return int(self._traces[index].seconds > 0.01) if index in self._traces else 2

    def _unused_argument(self) -> str | None:
        """Return a parameter for which anything at all can be passed, with the same results."""
        answer = self._trials.namespace[self._suite.name]
        if not inspect.isfunction(answer):
            return None
        signature = inspect.signature(answer)
        for name in [each for each in self._suite.parameters if each in signature.parameters]:
            passed: list[Any] = []

            def without(*args: Any, name: str = name, passed: Any = passed, **kwargs: Any) -> Any:
                call = signature.bind(*args, **kwargs)
                if name in call.arguments:
                    passed.append(call.arguments[name])
                    call.arguments[name] = _Untouchable()
                return answer(*call.args, **call.kwargs)

            if all(
                trace.outcome.kind == "value" and self._run(index, without) == trace.outcome
                for index, trace in self._traces.items()
            ):
                is_whole = passed and len(self._traces) == len(self._suite.cases)
                if is_whole and all(self._try(c, without) == o for c, o in self._search.survey):
                    return name
        return None

    def _edits(self) -> list[Edit]:
        """List the edits, the likeliest first. An expression must run in every failing case."""
        failing = [t for n, t in self._traces.items() if n in self._search.failing]
        passing = [t for n, t in self._traces.items() if n not in self._search.failing]
        whole = [trace for trace in failing if trace.outcome.kind != "timeout"] or failing
        ranked = []
        for function in self._functions:
            file = file_of(function)
            # An edit that still never ends takes all its time, so few can be tried.
            first = _loop_lines(function.tree) if self._search.hanging else set()
            for edit in Editor(function, self._scope(function)).edits():
                places = {(file, line) for line in edit.lines}
                if not places or all(places & trace.lines for trace in whole):
                    also_right = sum((file, edit.line) in trace.lines for trace in passing)
                    rank = (edit.rank, edit.line not in first, also_right, edit.line)
                    ranked.append((rank, edit))
        return [edit for _, edit in sorted(ranked, key=lambda pair: pair[0])]

    def _scope(self, function: Definition) -> Scope:
        nodes = list(ast.walk(function.tree))
        reads = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        kinds = {
            name: self._kinds[file_of(function)].get(name) or {"number", "array"}
            for name in _locals(nodes)
        }
        callable_names = [*self._search.others, *(each.name for each in self._functions)]
        functions = [n for n in callable_names if inspect.isfunction(self._trials.namespace.get(n))]
        constants = dict.fromkeys(n.value for n in nodes if isinstance(n, ast.Constant))
        strings = [each for each in constants if isinstance(each, str) and len(each) < 30]
        numbers = [each for each in constants if isinstance(each, float)]
        unread = [name for name in kinds if name not in reads and name != "_"]
        own = [n.attr for n in nodes if isinstance(n, ast.Attribute) and _is_on_self(n)]
        return Scope(kinds, sorted(functions), strings, numbers, unread, sorted(set(own)))

    def _mends(self, edit: Edit, edited: dict[str, str]) -> bool:
        """Return whether a variant of this edit, on top of `edited`, makes every case pass."""
        sources = edited | {edit.function.name: edit.source()}
        if self._clock() > self._end or not self._trials.define(sources):
            return False
        for variant, text in enumerate(edit.variants):
            self._trials.namespace[SWITCH] = variant
            possible = self._targets if edit.rank <= 1 and not edited else self._targets[:1]
            for index in self._order:
                symptom = self._suite.cases[index].symptom(self._run(index))
                possible = [t for t in possible if self._suite.alike(symptom, t[1][index], index)]
                if not possible:
                    # The case that refuted this edit will likely refute the next.
                    if self._cost(index) <= self._cost(self._order[0]):
                        self._order.insert(0, self._order.pop(self._order.index(index)))
                    break
            else:
                if (mistake := possible[0][0]) is not None:
                    self._near_misses.append((replace(edit, variants=[text]), mistake))
                elif self._passes_the_survey():
                    return True
            if self._clock() > self._end:
                break
        return False

    def _beside_a_known_mistake(self) -> SearchResult | None:
        """Look for two slips: one edit leaves a known mistake, and one elsewhere mends that."""
        for first, mistake in self._near_misses[:2]:
            name, source = first.function.name, first.source()
            changed = replace(first.function, source=source, tree=ast.parse(source).body[0])  # type: ignore[arg-type]
            for function in [changed if each.name == name else each for each in self._functions]:
                for second in Editor(function, self._scope(function)).edits():
                    is_elsewhere = (function.name, second.line) != (name, first.line)
                    if second.rank == 0 and is_elsewhere and self._mends(second, {name: source}):
                        return replace(
                            self._lead(first.function, first.line, "edit"), mistake=mistake
                        )
        return None

    def _line_of_failing_cases(self) -> tuple[Definition, int] | None:
        """Return the line that every failing case runs and no passing case, if there are few."""
        traces = self._traces
        passing = [trace for n, trace in traces.items() if n not in self._search.failing]
        if len(traces) < len(self._suite.cases):
            return None
        if any(trace.outcome.kind == "timeout" for trace in passing):
            return None
        lines = set.intersection(*(traces[index].lines for index in self._search.failing))
        lines, n_passing = lines.difference(*(trace.lines for trace in passing)), len(passing)
        answer, end = self._trials.namespace[self._suite.name], self._clock() + _TRACED_SECONDS
        run: set[tuple[str, int]] = set()

        def record(frame: FrameType, _: str) -> None:
            run.add((frame.f_code.co_filename, frame.f_lineno))

        for case, outcome in self._search.survey:
            if not lines or self._clock() > end:
                break
            run.clear()
            self._trials.outcome(answer, case, _TRACED_SECONDS, record)
            lines = lines & run if case.complaint(outcome) else lines - run
            n_passing += not case.complaint(outcome)
        by_file = {file_of(function): function for function in self._functions}
        places = [(by_file[file], line) for file, line in sorted(lines)]
        return places[0] if 0 < len(places) <= 2 and n_passing >= _LEAST_PASSING else None


class _Untouchable:
    """An argument that fails as soon as it is used."""

    def _fail(self, *_: object) -> Any:
        raise TypeError("the argument was used")

    __eq__ = __ne__ = __bool__ = __hash__ = __array__ = __getattr__ = _fail


def _is_on_self(node: ast.Attribute) -> bool:
    return isinstance(node.value, ast.Name) and node.value.id == "self"


def _locals(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _loop_lines(tree: ast.AST) -> set[int]:
    """Return the line of each `while`, and the lines that set a name in its condition."""
    loops = [node for node in ast.walk(tree) if isinstance(node, ast.While)]
    tested = {n.id for loop in loops for n in ast.walk(loop.test) if isinstance(n, ast.Name)}
    names = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id in tested]
    return {n.lineno for n in names if isinstance(n.ctx, ast.Store)} | {n.lineno for n in loops}


def _kinds_of(value: Any) -> set[str]:
    """Sort a value roughly, so that edits put only a likely variable in another's place."""
    if isinstance(value, int | float | np.number | np.bool_):
        return {"number"}
    if isinstance(value, np.ndarray):
        return {"array", "rows"} if value.ndim == 1 and value.dtype.kind in "bi" else {"array"}
    if isinstance(value, list | tuple | range):
        return {"array", "rows"} if value and isinstance(value[0], int | np.integer) else {"array"}
    return {"none" if value is None else "tree" if isinstance(value, Node) else "other"}
