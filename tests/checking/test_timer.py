"""The timer stops a student's code in its own lines, with a thread to help it or without."""

import ctypes
import signal
import sys
import textwrap
import threading
import traceback

import numpy as np
import pytest

from treeschool.run import timer as timers
from treeschool.run.timer import OutOfTime, Timer

HELPERS = """
import copy, functools, itertools, time
import numpy as np

def spin(*_):
    while True: pass

def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
"""


@pytest.fixture(params=["with a thread", "as in a browser"])
def timer(request, monkeypatch):
    def refuse(*_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(timers, "CALLBACK_SECONDS", 0.1)
    if request.param == "as in a browser":
        monkeypatch.setattr(threading.Thread, "start", refuse)
    with Timer() as timer:
        yield timer


def answer(body, **names):
    text = HELPERS + "def answer():\n" + textwrap.indent(textwrap.dedent(body), "    ")
    exec(compile(text, "<cell>", "exec"), names)
    return names["answer"]


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True: np.unique(np.arange(9))",
        "[n for n in itertools.count() if n < 0]",
        "sum(1 for _ in itertools.count())",
        "sorted([1, 2], key=spin)",
        "np.apply_along_axis(spin, 0, np.eye(2))",
        "functools.singledispatch(spin)(1)",
        "try: spin()\nexcept: return 0",
        "try: spin()\nfinally: spin()",
        "while True:\n    try: spin()\n    except: pass",
        "while True:\n    try: n = 1\n    except BaseException: pass",
        "while True:\n    try: np.vectorize(spin)([1])\n    except Exception: pass",
        "while True:\n    try:\n        while True: n = 1\n    except: pass",
        "kept = []\nwhile True:\n    try: spin()\n    except BaseException as e: kept.append(e)",
        "def slow(n):\n    return n and slow(n - 1) + slow(n - 1)\nslow(60)",
    ],
)
def test_endless_code_is_stopped_and_the_next_call_runs(timer, body):
    with pytest.raises(OutOfTime):
        timer.call(answer(body), 0.02)
    assert timer.call(answer("work(0.01)\nreturn 1"), 5) == 1 and sys.gettrace() is None


def test_the_error_is_raised_in_the_students_own_frame(timer):
    for _ in range(10):
        with pytest.raises(OutOfTime) as raised:
            timer.call(answer("while True: copy.deepcopy([[n] for n in range(99)])"), 0.003)
        frames = traceback.extract_tb(raised.value.__context__.__traceback__)
        assert {frame.filename for frame in frames} == {"<cell>", timers.__file__}


def test_a_library_finishes_its_callbacks_before_the_student_is_stopped(timer):
    done = []
    body = "np.apply_along_axis(lambda _: done.append(work(0.01)), 0, np.eye(8))\nspin()"
    with pytest.raises(OutOfTime):
        timer.call(answer(body, done=done), 0.01)
    assert len(done) == 8


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_no_error_is_lost_in_a_callback_from_c(timer):
    library, seen = {"ctypes": ctypes}, []
    text = "def call(f):\n    ctypes.CFUNCTYPE(None)(f)()"
    exec(compile(text, np.__file__, "exec"), library)
    body = "while True: call(lambda: seen.append(work(0.004)))"
    with pytest.raises(OutOfTime):
        timer.call(answer(body, call=library["call"], seen=seen), 0.02)
    assert seen


def test_a_callback_that_never_ends_gets_an_error_which_the_library_expects(timer):
    with pytest.raises(OutOfTime) as raised:
        timer.call(answer("np.vectorize(spin)([1])"), 0.02)
    assert isinstance(raised.value.__context__, Exception)


def test_the_students_code_can_clean_up(timer):
    log = []
    body = """
        while True:
            try:
                with np.errstate(all="raise"):
                    log.append("in")
            finally:
                log.append("out")
    """
    for _ in range(10):
        with pytest.raises(OutOfTime):
            timer.call(answer(body, log=log), 0.002)
        assert log[-1] == "out" and np.geterr()["over"] == "warn" and sys.getprofile() is None


def test_the_students_own_error_and_an_interrupt_pass_through(timer):
    with pytest.raises(ZeroDivisionError):
        timer.call(answer("1 / 0"), 5)
    with pytest.raises(KeyboardInterrupt):
        timer.call(answer("raise KeyboardInterrupt"), 5)


def test_it_works_outside_the_main_thread():
    stopped = []

    def run():
        with Timer() as timer, pytest.raises(OutOfTime):
            timer.call(answer("spin()"), 0.02)
        stopped.append(True)

    (thread := threading.Thread(target=run, daemon=True)).start()
    thread.join(60)
    assert stopped


def test_it_leaves_no_thread_or_handler_behind():
    before = threading.enumerate(), signal.getsignal(timers._SIGNAL)
    with Timer() as timer, pytest.raises(OutOfTime):
        timer.call(answer("spin()"), 0.01)
    assert (threading.enumerate(), signal.getsignal(timers._SIGNAL)) == before


@pytest.mark.slow
def test_xgboost_lives_through_many_timeouts(timer):
    body = """
        rows = np.random.default_rng(0).normal(size=(300, 5))
        while True:
            xgboost.XGBRegressor(n_estimators=2, n_jobs=1).fit(rows, rows[:, 0])
    """
    fitting = answer(body, xgboost=pytest.importorskip("xgboost"))
    for step in range(100):
        with pytest.raises(OutOfTime) as raised:
            timer.call(fitting, step / 10_000)
        frames = traceback.extract_tb(raised.value.__context__.__traceback__)
        assert not any("xgboost" in frame.filename for frame in frames[1:])
