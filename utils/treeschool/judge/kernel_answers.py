"""The answers in the running notebook, tried in its own kernel."""

from __future__ import annotations

import ast
import time
from collections.abc import Iterator
from typing import Any

from treeschool.model.findings import Inspector, Run
from treeschool.model.outcome import Outcome
from treeschool.model.suite import Suite
from treeschool.notebook.functions import globals_read
from treeschool.notebook.history import definitions_run, refused_cell
from treeschool.notebook.lab import Lab
from treeschool.run.deprecations import Deprecations
from treeschool.run.here import run_here
from treeschool.run.timer import PACE


class KernelAnswers:
    """The functions in a running notebook. `checked` are used in place of its own."""

    def __init__(self, lab: Lab, notebook: dict[str, Any], checked: dict[str, Any]) -> None:
        self._lab, self._notebook = lab, notebook
        self._functions: dict[str, Any] = {
            name: notebook.get(name) for name in lab.exercises
        } | checked

    def runs(self, suite: Suite, stand_ins: object) -> Iterator[Run]:
        answer = self._lab.answer_of(suite.name)
        names, function = dict(self._notebook), self._functions[answer]
        if refusal := refused_cell(answer, self._notebook):
            yield Run([Outcome("broken", detail=refusal[0], line=refusal[1])])
            return
        if function is None and suite.name not in self._lab.tests:
            yield Run([Outcome("absent")])
            return
        deprecations = Deprecations(self._lab.given)
        try:
            outcomes = run_here(function, suite.cases, suite.seconds, deprecations)
        finally:
            # An instructor's asserts run among the notebook's names, and must leave them alone.
            if any(case.is_asserts for case in suite.cases):
                for name in self._notebook.keys() - names.keys():
                    del self._notebook[name]
                self._notebook |= names
        yield Run(outcomes, deprecations=deprecations.by_line)

    def inspect(self, exercise: str, program: object, inspector: Inspector) -> Any:
        if self._notebook.get(exercise) is not self._functions[exercise]:
            return None
        # The student is waiting, so it is the wall clock that counts.
        return inspector(self._notebook, lambda: time.monotonic() / PACE)

    def has_line(self, cell: int | None, text: str) -> bool:
        """Return True, since the kernel holds no hidden code that a line could give away."""
        return True

    def definition(self, exercise: str) -> ast.stmt | None:
        found = definitions_run(exercise, self._functions[exercise], self._notebook)
        return found[-1].node if found else None

    def calls(self, exercise: str) -> set[str]:
        names = globals_read([self._functions[exercise]], self._notebook)
        return {name for name in names if callable(self._notebook.get(name))}

    def variables(self, exercise: str) -> set[str]:
        names = globals_read([self._functions[exercise]], self._notebook, self._lab.exercises)
        return {name for name in names if not callable(self._notebook.get(name))}
