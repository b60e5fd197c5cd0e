"""The answers in a saved notebook, tried in processes of their own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from treeschool.checking.findings import Lead, Run, Search, Setback
from treeschool.checking.suite import Suite
from treeschool.checking.values import clipped
from treeschool.notebook.code import StudentCode
from treeschool.notebook.replay import Replay, could_differ, quick_try
from treeschool.runners.outcome import Outcome
from treeschool.runners.program import Program
from treeschool.runners.runner import OUT_OF_TIME, Runner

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

    def lead(self, search: Search, program: Program | None) -> Lead:
        """Ask the student's process, and believe only what can be checked from here."""
        match program and self._runner.search(program, search):
            case [
                str(text),
                int(cell),
                int(line),
                "edit" | "crash" | "coverage" as evidence,
                *rest,
            ]:
                own = [e.statement.text for e in self._code.entries if e.cell == cell]
                is_own = any(text == each.strip() for part in own for each in part.split("\n"))
                lead = Lead(clipped(text, 200), cell, line, evidence) if is_own else Lead()
            case [None, None, None, None, *rest]:
                lead = Lead()
            case _:
                return Lead()
        unused = next((name for name in search.suite.parameters if name in rest[:1]), None)
        mistake = next((id for id in search.suite.own_mistakes if id in rest[1:]), None)
        return replace(lead, unused_argument=unused, mistake=mistake)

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


def _setback(run: Run, suite: Suite, replay: Replay) -> Setback | None:
    """Return the failure that best explains a replay: above all, one that is not the student's."""
    setbacks = [
        Setback(why, step, why.kind not in ("error", "stub") or why.cause == "EOFError")
        for step, why in run.failed_steps.items()
        if replay.depends_on(step) or why is OUT_OF_TIME
    ]
    for case, outcome in zip(suite.cases, run.outcomes, strict=True):
        if outcome.kind == "obstacle":
            # The message of an error on a hidden case could give that case away.
            setbacks.append(Setback(Outcome("obstacle") if case.hidden else outcome, None, True))
    return max(setbacks, key=lambda setback: setback.needs_person, default=None)
