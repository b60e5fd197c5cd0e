"""A real Dask scheduler and its workers, on loopback."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import Client

from grading.classes import enrol, left_behind, n_results
from support import FIRST, ROOT, command, free_port, treeschool, wait_until
from treeschool_grader.authoring.creation import init
from treeschool_grader.commands import grade as run


class Cluster:
    def __init__(self, folder, cleanup):
        self._folder, self._cleanup, port = folder, cleanup, free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self._start("scheduler", "--port", str(port))

    def _start(self, *arguments, **environment):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *loopback],
            cwd=self._folder,
            env=os.environ | environment,
            stderr=subprocess.DEVNULL,
        )
        self._cleanup.callback(process.wait)
        self._cleanup.callback(process.kill)
        return process

    def add_workers(self, number, **environment):
        options = ["--nthreads", "2", "--no-nanny", "--local-directory", str(self._folder)]
        workers = [
            self._start("worker", self.address, *options, **environment) for _ in range(number)
        ]
        with Client(self.address, timeout=120) as client:
            client.wait_for_workers(number, timeout=120)
        return workers


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as cleanup:
        yield Cluster(tmp_path, cleanup)


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_result(cluster, new_course, tmp_path):
    local, size = init(tmp_path / "local"), 80
    run.grade(enrol(local, size), FIRST)
    doomed, _ = cluster.add_workers(2)
    arguments = command("grade", 1, "--scheduler", cluster.address)
    with subprocess.Popen(arguments, cwd=enrol(new_course, size).root) as grader:
        wait_until(lambda: n_results(new_course) >= 10)
        doomed.kill()
        assert n_results(new_course) < size
    assert grader.returncode == 0
    assert left_behind(new_course) == left_behind(local)


@pytest.mark.slow
def test_a_worker_with_other_tests_is_refused(cluster, new_course, tmp_path):
    copy = shutil.copytree(ROOT / "grader", tmp_path / "other")
    with open(copy / "treeschool_grader/labs/lab_01_entropy/cases.py", "a") as cases:
        cases.write("MENDED = True\n")
    cluster.add_workers(1, PYTHONPATH=str(copy))
    refusal = treeschool(enrol(new_course, 1), "grade", 1, "--scheduler", cluster.address, status=1)
    assert "another version of the tests" in refusal.stderr and n_results(new_course) == 0


def test_a_wrong_address_is_a_wrong_call(new_course):
    refusal = treeschool(
        enrol(new_course, 1), "grade", 1, "--scheduler", "odd://127.0.0.1", status=2
    )
    assert "Cannot reach a Dask scheduler" in refusal.stderr
