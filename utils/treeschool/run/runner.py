"""Running one submission's programs in other processes, and starting again after a crash."""

from __future__ import annotations

import pickle
import shutil
import signal
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from treeschool.model.findings import Inspector, Run
from treeschool.model.outcome import Outcome
from treeschool.model.program import Program, Step
from treeschool.model.suite import Suite
from treeschool.run.child import READY
from treeschool.run.launcher import KILLED, Launcher
from treeschool.run.watchdog import Stopped, Watchdog

START_SECONDS, SEARCH_SECONDS = 60, 4
# The part of its time that a case has in a shared process. Past that, it runs again with all of it.
SHARED_PART = 0.25
# For all of a submission's statements together. Past that, each program gets the least.
REPLAY_SECONDS, LEAST_SECONDS = 240.0, 10.0
OUT_OF_TIME = Outcome("stopped", cause="was not reached: the notebook's cells take too long")


class Runner:
    """Runs one submission's programs. Use it in a `with` block.

    `files` are those that were handed in beside the notebook, by name.
    """

    def __init__(
        self, launcher: Launcher, files: Mapping[str, bytes] = {}, time_factor: float = 1
    ) -> None:
        self._launcher, self.files, self._time_factor = launcher, files, time_factor
        self._process: Watchdog | None = None
        self._time_left = REPLAY_SECONDS
        # Steps that ended a process, with stand-ins or without. They are not run again.
        self._fatal: dict[tuple[Step, bool], Outcome] = {}

    def __enter__(self) -> Runner:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def run(self, program: Program, suite: Suite, *, share: bool = False) -> Run:
        """Run a program and its cases. With `share`, use the last shared process, and keep it.

        A case that is stopped, or ends its process, fails the rest of its check. The program runs
        afresh for the others, as long as there are points to earn.
        """
        if not share:
            self._stop()
        run = Run([], program=program, is_provisional=self._process is not None)
        self._time_left = max(self._time_left, LEAST_SECONDS)
        cases, outcomes = suite.cases, dict[int, Outcome]()
        failed_checks, second_chance = set(), True
        while waiting := [index for index in range(len(cases)) if index not in outcomes]:
            if self._time_left <= 0:
                run.failed_steps[program.steps[-1]] = OUT_OF_TIME
                outcomes |= dict.fromkeys(waiting, OUT_OF_TIME)
                break
            steps = self._live_steps(program, run)
            try:
                self._load(program, steps, run, share)
                self._call(suite, outcomes, run, share)
            except Stopped as stop:
                status = self._stop()
                outcome = stop.outcome or Outcome("stopped", cause=_cause_of_death(status))
                left = [index for index in waiting if index not in outcomes]
                if share:
                    run.is_provisional = True
                    outcomes |= dict.fromkeys(left, outcome)
                elif second_chance and not stop.outcome and status == KILLED:
                    # The system may kill a process for want of memory that others are using.
                    second_chance = False
                elif steps:
                    self._fatal[steps[-1], bool(program.stand_ins)] = outcome
                    self._time_left -= 1
                else:
                    failed_checks.add(cases[left[0]].check)
                    lost = failed_checks if suite.general - failed_checks else suite.checks
                    outcomes |= {index: outcome for index in left if cases[index].check in lost}
        if not share:
            self._stop()
        run.outcomes = [outcomes[index] for index in range(len(cases))]
        return run

    def inspect(self, program: Program, inspector: Inspector) -> Any:
        """Run a program in a new process, and return what `inspector` finds there, or None."""
        self._stop()
        run = Run([])
        try:
            self._load(program, self._live_steps(program, run), run, in_batches=True)
            assert self._process
            self._process.child.send(pickle.dumps((inspector, True)))
            return self._process.report(SEARCH_SECONDS * self._time_factor).value
        except Stopped:
            return None
        finally:
            self._stop()

    def _live_steps(self, program: Program, run: Run) -> list[Step]:
        """Return the steps to run, last first, and record in `run` those that are left out."""
        with_stand_ins = bool(program.stand_ins)
        fatal = {step: why for (step, mode), why in self._fatal.items() if mode == with_stand_ins}
        run.failed_steps = {step: fatal[step] for step in program.steps if step in fatal}
        return [step for step in reversed(program.steps) if step not in fatal]

    def _load(self, program: Program, steps: list[Step], run: Run, in_batches: bool) -> None:
        """Run the steps, and take each off `steps` when it is done. What is left was not."""
        process = self._process or self._start()
        process.child.send(pickle.dumps((replace(program, steps=tuple(steps[::-1])), in_batches)))
        while steps:
            before = process.spent
            try:
                seconds = min(steps[-1].seconds, max(self._time_left, 0))
                outcome = process.report(seconds * self._time_factor)
            finally:
                self._time_left -= (process.spent - before) / self._time_factor
            if outcome.kind != "value":
                run.failed_steps[steps[-1]] = outcome
            steps.pop()

    def _call(self, suite: Suite, outcomes: dict[int, Outcome], run: Run, share: bool) -> None:
        """Fill in `outcomes`. Hidden cases are sent last, so a public one cannot print them."""
        assert self._process
        cases = suite.cases
        seconds = suite.seconds * self._time_factor * (SHARED_PART if share else 1)
        for hidden in (False, True):
            # A hidden case need not run if its check has failed, or if the try is to be repeated.
            failed = {cases[i].check: o for i, o in outcomes.items() if cases[i].complaint(o)}
            if failed and run.is_provisional:
                failed = dict.fromkeys(suite.checks, next(iter(failed.values()))) | failed
            waiting = [i for i, c in enumerate(cases) if c.hidden == hidden and i not in outcomes]
            if hidden:
                outcomes |= {i: failed[cases[i].check] for i in waiting if cases[i].check in failed}
            if waiting := [index for index in waiting if index not in outcomes]:
                packed = [cases[index].packed for index in waiting]
                self._process.child.send(pickle.dumps((packed, share)))
                for index in waiting:
                    outcomes[index] = self._process.report(seconds)

    def _start(self) -> Watchdog:
        for name, content in self.files.items():
            with suppress(OSError):
                (self._launcher.scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (self._launcher.scratch / name).write_bytes(content)
        self._process = Watchdog(self._launcher)
        with suppress(Stopped):
            if self._process.line(START_SECONDS) == READY.encode():
                return self._process
        raise ChildProcessError(f"The sandbox did not start (exit status {self._stop()}).")

    def _stop(self) -> int:
        """End the process if there is one, empty the scratch folder, and return the exit status."""
        process, self._process = self._process, None
        if process is None:
            return 0
        status = process.child.stop()
        for path in self._launcher.scratch.iterdir():
            with suppress(OSError, RecursionError):
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        return status


def _cause_of_death(status: int) -> str:
    with suppress(ValueError):
        if status < 0 and status != KILLED:
            return f"crashed Python ({signal.Signals(-status).name})"
    return "ended Python before it returned, as `os._exit` does"
