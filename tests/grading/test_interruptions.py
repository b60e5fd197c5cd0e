"""However a run ends, the next one finishes with what an unbroken run gives."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psutil
import pytest

from grading.classes import enrol, left_behind, n_results
from support import FIRST, command, treeschool, wait_until
from treeschool.run.runner import Runner
from treeschool_grader.authoring.creation import init
from treeschool_grader.books import open_books
from treeschool_grader.commands import grade as run
from treeschool_grader.errors import GraderError
from treeschool_grader.judging import dispatch
from treeschool_grader.judging.workers import Workers

pytestmark = pytest.mark.xdist_group("interruptions")
SIZE = 40


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    course = enrol(init(tmp_path_factory.mktemp("unbroken")), SIZE)
    run.grade(course, FIRST, jobs=1)
    return left_behind(course)


@pytest.fixture
def in_threads(monkeypatch):
    """Workers that see what a test has patched, and that keep their judge from run to run."""
    with ThreadPoolExecutor(1) as pool:
        workers = contextmanager(lambda jobs: (yield Workers(pool, lambda: 1)))
        monkeypatch.setattr(dispatch, "local_workers", workers)
        yield


def started(course):
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "start_new_session": True}
    # A shell's background job ignores Ctrl-C and passes that on. A handler is not passed on.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen(command("grade", 1, "--jobs", 2), cwd=course.root, **options)
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.slow
def test_the_number_of_jobs_changes_nothing(new_course, unbroken):
    run.grade(enrol(new_course, SIZE), FIRST, jobs=3)
    assert left_behind(new_course) == unbroken


@pytest.mark.skipif(sys.platform == "win32", reason="sends Unix signals")
@pytest.mark.parametrize("how", ["kill", "ctrl-c", "ctrl-c twice", "kill a worker"])
@pytest.mark.slow
def test_a_stopped_run_leaves_no_process_and_is_finished_by_the_next(new_course, unbroken, how):
    with started(enrol(new_course, SIZE)) as grader:
        wait_until(lambda: n_results(new_course) > 0)
        family = psutil.Process(grader.pid).children(recursive=True)
        if how == "kill":
            grader.kill()
        elif how.startswith("ctrl-c"):
            os.killpg(grader.pid, signal.SIGINT)
            if how.endswith("twice"):
                time.sleep(0.03)
                os.killpg(grader.pid, signal.SIGINT)
        else:
            next(each for each in family if "spawn_main" in "".join(each.cmdline())).kill()
        said = grader.communicate(timeout=120)[1].decode()
    assert grader.returncode != 0 and "Traceback" not in said
    alive = psutil.wait_procs(family, timeout=10)[1]
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    assert 0 < run.grade(new_course, FIRST).n_judged < SIZE
    assert left_behind(new_course) == unbroken


def test_the_disk_may_fill_at_any_write(tmp_path, monkeypatch, in_threads):
    pristine = enrol(init(tmp_path / "pristine"), 2)
    course = type(pristine)(tmp_path / "course")
    shutil.copytree(pristine.root, course.root)
    run.grade(course, FIRST)
    whole, write = left_behind(course), Path.write_bytes
    for failing in range(len(whole[1])):
        shutil.rmtree(course.root)
        shutil.copytree(pristine.root, course.root)
        writes = count()

        def filling(path, content, failing=failing, writes=writes):
            if next(writes) < failing:
                return write(path, content)
            write(path, content[: len(content) // 2])
            raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch, pytest.raises(OSError):
            patch.setattr(Path, "write_bytes", filling)
            run.grade(course, FIRST)
        assert left_behind(course)[1].items() <= whole[1].items()
        run.grade(course, FIRST)
        assert left_behind(course) == whole


@pytest.mark.skipif(sys.platform == "win32", reason="uses a Unix limit")
@pytest.mark.slow
def test_a_database_that_cannot_grow_stays_whole(new_course, unbroken):
    import resource

    with open_books(enrol(new_course, SIZE)) as books:
        books.commit()
    room = (new_course.private / "results.db").stat().st_size + 8192
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))}
    assert "Cannot use" in treeschool(new_course, "grade", 1, status=1, **limited).stderr
    run.grade(new_course, FIRST)
    assert left_behind(new_course) == unbroken


def test_a_fault_of_ours_is_no_ones_zero_and_stops_no_one_else(new_course, monkeypatch, in_threads):
    real = Runner.run

    def faulty(self, program, *rest, **options):
        if any("written_by = 1\n" in step.text for step in program.steps):
            raise GraderError("a made-up fault")
        return real(self, program, *rest, **options)

    monkeypatch.setattr(Runner, "run", faulty)
    done = run.grade(enrol(new_course, 3), FIRST)
    assert done.faults == {"made-up-001": "GraderError: a made-up fault"}
    assert sorted(left_behind(new_course)[0]) == ["made-up-000", "made-up-002"]
    assert "not graded yet" in new_course.report(FIRST).read_text(encoding="utf-8")
    monkeypatch.setattr(Runner, "run", real)
    assert run.grade(new_course, FIRST).n_judged == 1


def test_a_second_run_waits_for_the_first(new_course):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": new_course.root}
    with enrol(new_course, 1).lock():
        second = subprocess.Popen(command("grade", 1, "--json"), **pipes)
        assert b"Waiting for another" in second.stderr.readline()
        assert n_results(new_course) == 0
    assert len(json.loads(second.communicate()[0])["submissions"]) == 1
