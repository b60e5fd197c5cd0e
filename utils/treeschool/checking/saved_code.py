"""Judging a saved notebook's code. `check_saved` and the grader both do it here."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from treeschool.clues.diagnosis import with_clues
from treeschool.judge.engine import examine
from treeschool.judge.saved_answers import SavedAnswers
from treeschool.model.findings import Finding
from treeschool.notebook.code import StudentCode
from treeschool.run.launcher import Launcher
from treeschool.run.runner import Runner


def examine_saved(
    code: StudentCode,
    exercises: Iterable[str],
    launcher: Launcher,
    files: Mapping[str, bytes],
    *,
    clues: bool,
    time_factor: float = 1,
) -> list[Finding]:
    """Judge with the lab's given code, so that a mistake in an earlier lab is not charged again.

    An answer may rely on the student's version of that code, so the better result counts.
    """

    def findings(code: StudentCode, names: list[str]) -> dict[str, Finding]:
        with Runner(launcher, files, time_factor) as runner:
            answers = SavedAnswers(code, runner)
            found = examine(code.lab, answers, names)
            return {
                n: with_clues(code.lab, answers, found[n]) if clues else found[n] for n in names
            }

    best = findings(code.without_copies, list(exercises))
    if code.without_copies is not code:
        begun = [name for name in best if best[name].state not in ("passed", "not_attempted")]
        for name, theirs in findings(code, list(filter(code.copies_used, begun))).items():
            best[name] = max(best[name], theirs, key=lambda finding: finding.share)
    return list(best.values())
