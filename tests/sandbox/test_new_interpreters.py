"""New interpreters, as on Windows and macOS, give the grade that forked processes give."""

import os
import subprocess
import sys

import pytest

from support import FIRST, judge, lab_of, notebook_of, sitting
from treeschool.model.cases import Case
from treeschool.model.compare import Equal
from treeschool.model.program import Program, Step
from treeschool.model.suite import NamedCheck, Suite
from treeschool.notebook.roles import START
from treeschool.run.runner import Runner
from treeschool_grader.judge.submission import Judge
from treeschool_grader.sandbox.client import Sandbox

SUITE = Suite("answer", [], 5, {"only": NamedCheck("only")}, [Case("only", (), {}, Equal())], {})
RIGHT = lab_of(FIRST).exercises
ENTROPY, SPLIT, GAIN, BEST = RIGHT


@pytest.fixture(scope="module")
def unforked():
    return Judge(lab_of(FIRST), Sandbox(forking=False))


def value(runner, expression):
    steps = (Step("import os, sys"), Step(f"answer = lambda: {expression}"))
    return runner.run(Program("answer", steps), SUITE).outcomes[0].value


@pytest.mark.parametrize("forking", [sys.platform == "linux", False])
def test_each_try_has_a_process_of_its_own(forking):
    with Runner(Sandbox(forking=forking)) as runner:
        assert value(runner, "os.getpid()") != value(runner, "os.getpid()")


def test_on_windows_the_real_python_is_started_for_a_virtual_environment(monkeypatch):
    started, popen = [], subprocess.Popen

    def record(command, **options):
        started.append((command[0], options["env"]["__PYVENV_LAUNCHER__"]))
        monkeypatch.undo()
        return popen([sys.executable, *command[1:]], **options)

    sandbox = Sandbox(forking=False)
    monkeypatch.setattr(subprocess, "Popen", record)
    monkeypatch.setattr(sys, "platform", "win32")
    with Runner(sandbox) as runner:
        assert value(runner, "os.getppid()") == os.getpid()
    assert started == [(sys._base_executable, sys.executable)]


@pytest.mark.parametrize(
    "spoiler",
    [
        "statistics.fmean = statistics.fmean([1, 2, 3])",
        pytest.param("import decimal\nstatistics.fsum = None", marks=pytest.mark.slow),
        pytest.param("np.seterr(all='raise')\nnp.log2 = np.log", marks=pytest.mark.slow),
    ],
)
def test_a_replay_that_spoils_a_module_does_not_reach_the_next_answer(unforked, spoiler):
    answers = RIGHT | {
        SPLIT: sitting().slip(SPLIT, "sides swapped"),
        ENTROPY: RIGHT[ENTROPY].replace("np.mean(y)", "statistics.fmean(y)"),
    }
    notebook = notebook_of("import numpy as np, statistics", *answers.values(), spoiler)
    result = unforked.submission(notebook)
    assert result == judge(FIRST).submission(notebook) and result.points == 7.5


@pytest.mark.slow
def test_an_endless_loop_and_a_mistake_get_the_same_result(unforked):
    answers = {
        ENTROPY: sitting().cell(ENTROPY, "while True:\n    pass"),
        BEST: sitting().slip(BEST, "a pure node gets a feature"),
    }
    result = unforked.submission(sitting().notebook(answers))
    assert result == judge(FIRST).submission(sitting().notebook(answers))
    assert 5 < result.points < 7.5


@pytest.mark.parametrize("forking", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_an_answer_that_is_too_slow_to_share_a_process_has_its_whole_time(forking):
    busy = """if not hasattr(compute_entropy, "has_run"):
        import time
        compute_entropy.has_run, end = True, time.process_time() + 0.6
        while time.process_time() < end: pass
    """
    right = lab_of(FIRST).exercises["compute_entropy"]
    slow = right.replace(START, f"{START}\n    {busy}")
    judge = Judge(lab_of(FIRST), Sandbox(forking=forking and sys.platform == "linux"))
    assert slow != right and lab_of(FIRST).suite("compute_entropy").seconds == 1
    assert judge.submission(sitting().notebook({"compute_entropy": slow})).points == 10
