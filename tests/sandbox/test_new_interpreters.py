"""Where there is no fork server: when a process is used again, and the pack of modules."""

import sys
import textwrap
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from support import FIRST, lab_of, sitting
from treeschool.model.cases import Case
from treeschool.model.compare import Equal
from treeschool.model.outcome import timed_out
from treeschool.model.program import Program, Step
from treeschool.model.suite import NamedCheck, Suite
from treeschool.notebook.roles import START
from treeschool.run import watchdog
from treeschool.run.runner import Runner
from treeschool_grader.judge.submission import Judge
from treeschool_grader.sandbox import client
from treeschool_grader.sandbox.client import Sandbox, packing_ahead

SUITE = Suite("answer", [], 5, {"only": NamedCheck("only")}, [Case("only", (), {}, Equal())], {})
IMPORTS = "import builtins, decimal, math, os, sys, threading, time, treeschool, numpy as np"


@pytest.fixture(scope="module")
def launcher():
    return Sandbox(forking=False)


def value(runner, statement="pass", expression="os.getpid()"):
    steps = (Step(IMPORTS), Step(statement), Step(f"answer = lambda: {expression}"))
    run = runner.run(Program("answer", steps), SUITE)
    assert not run.failed_steps
    return run.outcomes[0].value


def test_a_process_serves_one_student_again_but_never_another(launcher):
    with Runner(launcher) as runner:
        first = value(runner, "left = np.unique(np.random.rand(9)); import statistics")
        again = value(runner, expression="[os.getpid(), 'left' in globals()]")
    assert again == [first, False]
    with Runner(launcher) as runner:
        assert value(runner) != first


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")
def test_a_confined_process_is_never_used_again():
    with Runner(Sandbox()) as runner:
        assert value(runner) != value(runner)


@pytest.mark.parametrize(
    "trace",
    [
        "np.log2 = np.log",
        "builtins.left = 1",
        "del math.log",
        "treeschool.Node.depth = 0",
        "np.seterr(all='raise')",
        "sys.setrecursionlimit(200)",
        "open('note', 'w').close()",
        "import treeschool.data",
        "threading.Thread(target=time.sleep, args=[99]).start()",
    ],
)
def test_a_process_with_a_trace_in_it_is_not_used_again(launcher, trace):
    with Runner(launcher) as runner:
        assert value(runner, trace) != value(runner)


def test_a_packed_module_is_as_one_from_its_file(monkeypatch):
    monkeypatch.setattr(Sandbox, "_pack", b"")
    facts = "[np.__file__, np.__path__, np.ma.__spec__.origin, np.polynomial.__name__]"
    launcher, seen = Sandbox(forking=False), []
    for _ in range(2):
        with Runner(launcher) as runner:
            seen.append(value(runner, expression=f"[{facts}, sorted(sys.modules)]"))
    assert seen[0] == seen[1] and seen[0][0][-1] == "numpy.polynomial"
    assert b"numpy.random" in launcher._pack and b"treeschool_grader" not in launcher._pack


def test_where_nothing_forks_the_pack_is_made_ahead_for_every_sandbox(monkeypatch):
    monkeypatch.setattr(Sandbox, "_pack", b"")
    monkeypatch.setattr(client, "_CAN_FORK", False)
    before = set(psutil.Process().children())
    with packing_ahead():
        (packer,) = set(psutil.Process().children()) - before
        folder, patience = Path(packer.cwd()), time.monotonic() + 60
        while not Sandbox._pack and time.monotonic() < patience:
            time.sleep(0.05)
        assert b"numpy.random" in Sandbox(forking=False)._pack
    assert not packer.is_running() and not folder.exists()


def stopped(runner, body, seconds=0.2):
    """Return the outcome of an answer with this body, under a short limit."""
    answer = "def answer():\n" + textwrap.indent(body, "    ")
    steps = (Step(IMPORTS), Step("def spin():\n    while True: pass"), Step(answer))
    return runner.run(Program("answer", steps), replace(SUITE, seconds=seconds)).outcomes[0]


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n    try: np.unique(np.arange(9))\n    except Exception: pass",
        "try: spin()\nexcept: return 0",
    ],
)
def test_an_endless_loop_is_stopped_and_its_process_is_kept(launcher, body, monkeypatch):
    # However busy the machine is, the process's own alarm is then the first to ring.
    monkeypatch.setattr(watchdog, "TICK", 0.5)
    with Runner(launcher) as runner:
        first = value(runner)
        outcome = stopped(runner, "print('before')\n" + body)
        assert value(runner) == first
    assert outcome == timed_out(0.2, "before\n")


@pytest.mark.parametrize(
    "body",
    [
        "time.sleep(99)",
        "sum(range(10**12))",
        "while True:\n    try: spin()\n    except: pass",
        "np.log2 = np.log\nwhile True: pass",
    ],
)
def test_a_process_that_cannot_stop_itself_cleanly_is_ended(launcher, body):
    with Runner(launcher) as runner:
        first = value(runner)
        assert stopped(runner, body).kind == "timeout"
        assert value(runner) != first


@pytest.mark.parametrize("forking", [True, False])
def test_an_answer_that_is_too_slow_to_share_a_process_has_its_whole_time(forking):
    busy = """if not hasattr(compute_entropy, "has_run"):
        import time
        compute_entropy.has_run, end = True, time.process_time() + 0.6
        while time.process_time() < end: pass
    """
    right = lab_of(FIRST).exercises["compute_entropy"]
    slow = right.replace(START, f"{START}\n    {busy}")
    judge = Judge(lab_of(FIRST), Sandbox(forking=forking and sys.platform != "win32"))
    assert slow != right and lab_of(FIRST).suite("compute_entropy").seconds == 1
    assert judge.submission(sitting().notebook({"compute_entropy": slow})).points == 10


@pytest.mark.parametrize("body", ["return int(X.sum(axis=0).argmax())", "while True:\n    pass"])
def test_a_student_with_mistakes_needs_one_process(launcher, monkeypatch, body):
    monkeypatch.setattr(watchdog, "TICK", 0.5)
    starts, start = [], launcher.start
    monkeypatch.setattr(launcher, "start", lambda: starts.append(1) or start())
    answers = {
        "compute_entropy": sitting().slip("compute_entropy", "natural logarithm"),
        "get_best_split": sitting().cell("get_best_split", body),
    }
    notebook = sitting().notebook(answers)
    here, forked = (Judge(lab_of(FIRST), box).submission(notebook) for box in (launcher, Sandbox()))
    assert here == forked and here.points == 5 and len(starts) == 1
