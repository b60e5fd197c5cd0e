"""Running public cases in this process, as `check` does in a kernel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from treeschool.model.cases import Case
from treeschool.model.outcome import Outcome, timed_out
from treeschool.run.alarm import Alarm


def run_here(function: Callable[..., Any], cases: Sequence[Case], seconds: float) -> list[Outcome]:
    """Return one outcome for each case. After a timeout, the rest of that check is not tried."""
    outcomes, hung = [], set()
    with Alarm() as alarm:
        for case in cases:
            printed: list[str] = []
            if case.check in hung or not (
                report := alarm.report(function, case.packed, seconds, printed.append)
            ):
                hung.add(case.check)
                outcomes.append(timed_out(seconds, "".join(printed)))
                continue
            outcomes.append(Outcome.from_report(report))
            if outcomes[-1].cause == "BdbQuit":
                raise KeyboardInterrupt("The debugger was left, so the check was stopped.")
    return outcomes
