"""Where submissions are judged: in processes on this machine, or on a Dask cluster."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from multiprocessing import get_context, parent_process
from typing import Any, TypeVar

from treeschool_grader.errors import GraderError, UsageError
from treeschool_grader.judging.task import Setup, require_version

Key = TypeVar("Key")
CLUSTER_PATIENCE = 30


@dataclass(frozen=True)
class Workers:
    """A pool of workers. `capacity` says how many tasks can run now, or raises if none will."""

    executor: Executor
    capacity: Callable[[], int]

    def as_done(
        self, function: Callable[..., Any], tasks: Iterable[tuple[Key, tuple[Any, ...]]]
    ) -> Iterator[tuple[Key, Future[Any]]]:
        """Run the tasks, drawing only a few ahead so that a class is never in memory at once."""
        waiting = iter(tasks)
        running: dict[Future[Any], Key] = {}
        room = 3 * self.capacity()
        while True:
            for key, arguments in islice(waiting, max(0, room - len(running))):
                running[self.executor.submit(function, *arguments)] = key
            if not running:
                return
            done = wait(running, timeout=5, return_when=FIRST_COMPLETED).done
            if not done:
                room = 3 * self.capacity()
            for future in done:
                yield running.pop(future), future


def processors() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    pool: Executor
    if os.name == "nt":
        # There a worker is slow to start, and mostly waits for students' processes to start.
        pool = ThreadPoolExecutor(jobs)
    else:
        pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker)
    try:
        yield Workers(pool, lambda: jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Leave Ctrl-C to the grader, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def cluster_workers(address: str, setup: Setup) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(
            '--scheduler needs Dask. In the clone, run: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise UsageError(f"Cannot reach a Dask scheduler at {address}: {error}") from None

    def capacity() -> int:
        try:
            client.wait_for_workers(1, timeout=CLUSTER_PATIENCE)
            return max(1, sum(client.nthreads().values()))
        except Exception as error:
            raise GraderError(f"The cluster at {address} has no workers: {error}") from None

    with client:
        capacity()
        # Those that join later are checked by their first task.
        try:
            client.run(require_version, setup.lab.name, setup.code_fingerprint)
        except ImportError as error:
            raise GraderError(f"A worker does not have this Treeschool: {error}") from None
        yield Workers(client.get_executor(pure=False), capacity)
