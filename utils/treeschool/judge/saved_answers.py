"""The answers in a saved notebook, tried in processes of their own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from treeschool.judge.replay import Replay, could_differ, quick_try
from treeschool.model.findings import Inspector, Run, SetupFailure
from treeschool.model.outcome import Outcome
from treeschool.model.program import Program
from treeschool.model.suite import Suite
from treeschool.notebook.code import StudentCode
from treeschool.run.runner import OUT_OF_TIME, Runner

# Signs that the quick try lacked something that the rest of the notebook may supply.
_MISSING = {"NameError", "AttributeError"}


class SavedAnswers:
    def __init__(self, code: StudentCode, runner: Runner) -> None:
        self._code, self._runner = code, runner
        self._failed: set[str] = set()

    def calls(self, exercise: str) -> set[str]:
        return self._code.related(exercise)[0]

    def variables(self, exercise: str) -> set[str]:
        names, entries = self._code.own_definitions(exercise)
        functions = [each.statement for each in entries if each.statement.kind != "assign"]
        return names.difference(*(statement.binds for statement in functions))

    def inspect(self, exercise: str, program: Program | None, inspector: Inspector) -> Any:
        return program and self._runner.inspect(program, inspector)

    def has_line(self, cell: int | None, text: str) -> bool:
        own = [entry.statement.text for entry in self._code.entries if entry.cell == cell]
        return any(text == line.strip() for part in own for line in part.split("\n"))

    def runs(self, suite: Suite, stand_ins: tuple[Program, ...]) -> Iterator[Run]:
        """Yield the quick try, and then the replays, if they could give another result."""
        name, lab = suite.name, self._code.lab
        answer, is_blank = self._code.answer(lab.answer_of(name)), self._code.is_unwritten(name)
        if name in lab.tests and lab.tests[name].is_positional:
            # Definitions alone could pass wrongly: a list that a loop fills would stay empty.
            yield from self._replays(suite, stand_ins, is_blank)
            return
        if answer is None:
            run = Run([Outcome("absent")])
        elif error := answer.statement.error:
            run = Run(
                [Outcome("broken", detail=error, cell=answer.cell, line=answer.statement.line)]
            )
        else:
            steps = quick_try(self._code, name, without=[each.name for each in stand_ins])
            # Starting a process is most of the cost, so answers that are likely to pass share one.
            share = not (
                stand_ins or is_blank or (self._failed and self._failed & self.calls(name))
            )
            run = self._runner.run(Program(name, steps, stand_ins), suite, share=share)
            if run.is_provisional:
                yield run
                run = self._runner.run(Program(name, steps, stand_ins), suite)
        yield replace(run, is_blank=is_blank)
        self._failed.add(name)
        lacked = any(each.kind == "obstacle" or each.cause in _MISSING for each in run.outcomes)
        if lacked or run.failed_steps or self._runner.files or could_differ(self._code, name):
            yield from self._replays(suite, stand_ins, is_blank)

    def _replays(
        self, suite: Suite, stand_ins: tuple[Program, ...], is_blank: bool
    ) -> Iterator[Run]:
        replay = Replay(self._code, suite.name)
        short_cut = self._runner.run(Program(suite.name, replay.needed_steps(), stand_ins), suite)
        yield replace(short_cut, is_provisional=True, is_blank=is_blank)
        done: dict[tuple[tuple[str, int, int], ...], bool] = {}
        for steps in replay.programs():
            texts = tuple((step.text, step.cell, step.line) for step in steps)
            # The same steps again can differ only by going on past an error.
            if not done.get(texts):
                run = self._runner.run(Program(suite.name, steps, stand_ins), suite)
                run.setback = None if done else _setback(run, suite, replay)
                done[texts] = not run.failed_steps or steps[-1].group is None
                yield replace(run, is_blank=is_blank)


def _setback(run: Run, suite: Suite, replay: Replay) -> SetupFailure | None:
    """Return the failure that best explains a replay: above all, one that is not the student's."""
    setbacks = [
        SetupFailure(why, step, why.kind not in ("error", "stub") or why.cause == "EOFError")
        for step, why in run.failed_steps.items()
        if replay.depends_on(step) or why is OUT_OF_TIME
    ]
    for case, outcome in zip(suite.cases, run.outcomes, strict=True):
        if outcome.kind == "obstacle":
            # The message of an error on a hidden case could give that case away.
            setbacks.append(
                SetupFailure(Outcome("obstacle") if case.hidden else outcome, None, True)
            )
    return max(setbacks, key=lambda setback: setback.needs_person, default=None)
