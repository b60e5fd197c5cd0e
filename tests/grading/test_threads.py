"""On Windows and on a Dask worker, several threads of one process grade at the same time."""

import ast
import errno
import io
import json
import subprocess
import symtable
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from grading.classes import enrol, left_behind
from support import FIRST
from treeschool.model.outcome import Outcome
from treeschool.notebook.parsing import split
from treeschool.notebook.statements import Statement
from treeschool.run.observe import observe
from treeschool_grader.authoring.creation import init
from treeschool_grader.commands import grade as run
from treeschool_grader.judging import dispatch

IN_THREADS = """
import sys
from concurrent.futures import ThreadPoolExecutor
from treeschool_grader.cli import main
from treeschool_grader.judging import workers

workers.ProcessPoolExecutor = lambda jobs, *_: ThreadPoolExecutor(jobs)
sys.setswitchinterval(1e-5)
main()
"""


class Overlap:
    """Lets the first of two threads enter first and leave first, if the second can enter at all."""

    def __init__(self):
        self._inside, self._left = [threading.Event(), threading.Event()], threading.Event()

    def pause(self):
        if not self._inside[0].is_set():
            self._inside[0].set()
            self._inside[1].wait(0.2)
        elif not self._inside[1].is_set():
            self._inside[1].set()
            assert self._left.wait(30)

    def run(self, work):
        with ThreadPoolExecutor(2) as pool:
            first = pool.submit(work, "first")
            first.add_done_callback(lambda _: self._left.set())
            assert self._inside[0].wait(30)
            second = pool.submit(work, "second")
            return first.result(), second.result()


def test_two_calls_keep_their_own_prints_and_give_the_streams_back():
    overlap, before = Overlap(), (sys.stdout, sys.stderr, list(warnings.filters))

    def reference(word):
        overlap.pause()
        print(word)

    reports = overlap.run(lambda word: observe(reference, None, (word,), {}))
    assert (sys.stdout, sys.stderr, warnings.filters) == before
    assert [Outcome.from_report(each).printed.strip() for each in reports] == ["first", "second"]


@pytest.mark.parametrize(
    "owner, name, read",
    [
        (ast, "parse", lambda word: split.__wrapped__(f"{word} = 1")),
        (TransformerManager, "transform_cell", lambda word: split.__wrapped__(f"%time {word}")),
        (symtable, "symtable", lambda word: Statement._symbols.func(Statement(word, 1, None))),
    ],
    ids=["statements", "magics", "names"],
)
def test_reading_two_cells_leaves_the_warnings_as_they_were(monkeypatch, owner, name, read):
    overlap, real, before = Overlap(), getattr(owner, name), list(warnings.filters)
    monkeypatch.setattr(owner, name, lambda *a, **k: overlap.pause() or real(*a, **k))
    overlap.run(read)
    assert warnings.filters == before


@pytest.mark.slow
def test_threads_print_and_store_what_one_process_does(new_course, tmp_path_factory):
    alone = enrol(init(tmp_path_factory.mktemp("alone")), 8)
    run.grade(alone, FIRST, jobs=1)
    command = [sys.executable, "-c", IN_THREADS, "grade", "1", "--jobs", "4", "--json"]
    done = subprocess.run(command, cwd=enrol(new_course, 8).root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)["submissions"]) == 8
    assert left_behind(new_course) == left_behind(alone)


def test_the_progress_bar_is_seen_while_a_worker_is_silenced(new_course, monkeypatch, capsys):
    real = dispatch.local_workers

    def silenced(jobs):
        monkeypatch.setattr(sys, "stderr", io.StringIO())
        return real(jobs)

    monkeypatch.setattr(dispatch, "local_workers", silenced)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    run.grade(enrol(new_course, 1), FIRST)
    monkeypatch.undo()
    assert f"Grading {FIRST}" in capsys.readouterr().err


def test_workers_have_ended_before_an_error_can_be_printed(new_course, monkeypatch):
    real, running = dispatch.local_workers, []

    @contextmanager
    def watched(jobs):
        running.append(jobs)
        try:
            with real(jobs) as workers:
                yield workers
        finally:
            running.pop()

    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(dispatch, "local_workers", watched)
    monkeypatch.setattr(dispatch, "_in_batches", lambda results: ([each] for each in results))
    monkeypatch.setattr(dispatch.ResultStore, "add", full_disk)
    # As in the command, the error is still held, and with it every frame that it passed through.
    with pytest.raises(OSError) as held:
        run.grade(enrol(new_course, 2), FIRST, jobs=1)
    assert (held.value.errno, running) == (errno.ENOSPC, [])
