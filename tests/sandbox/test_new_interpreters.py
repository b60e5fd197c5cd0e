"""Where there is no fork server: when a process is used again, and the pack of modules."""

import sys

import pytest

from support import FIRST, lab_of, sitting
from treeschool.checking.cases import Case
from treeschool.checking.compare import Equal
from treeschool.checking.suite import NamedCheck, Suite
from treeschool.runners.program import Program, Step
from treeschool.runners.runner import Runner
from treeschool_grader.judge.submission import Judge
from treeschool_grader.sandbox.client import Sandbox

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


def test_a_packed_module_is_as_one_from_its_file():
    facts = "[np.__file__, np.__path__, np.ma.__spec__.origin, np.polynomial.__name__]"
    launcher, seen = Sandbox(forking=False), []
    for _ in range(2):
        with Runner(launcher) as runner:
            seen.append(value(runner, expression=f"[{facts}, sorted(sys.modules)]"))
    assert seen[0] == seen[1] and seen[0][0][-1] == "numpy.polynomial"
    assert b"numpy.random" in launcher._pack and b"treeschool_grader" not in launcher._pack


def test_a_student_with_mistakes_needs_one_process(launcher, monkeypatch):
    starts, start = [], launcher.start
    monkeypatch.setattr(launcher, "start", lambda: starts.append(1) or start())
    answers = {
        "compute_entropy": sitting().slip("compute_entropy", "natural logarithm"),
        "get_best_split": sitting().cell("get_best_split", "return int(X.sum(axis=0).argmax())"),
    }
    notebook = sitting().notebook(answers)
    here, forked = (Judge(lab_of(FIRST), box).submission(notebook) for box in (launcher, Sandbox()))
    assert here == forked and here.points == 5 and len(starts) == 1
