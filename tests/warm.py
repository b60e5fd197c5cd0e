"""Runs `python -m MODULE` in a copy of a process that has already imported the grader.

Each run is still a process of its own, with its own folder, environment, output and exit status.
"""

import atexit
import multiprocessing.forkserver
import os
import runpy
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from unittest.mock import patch


def run_module(module, arguments, cwd, env=None):
    """Return what `subprocess.run` would, with the output captured as text."""
    words = [str(each) for each in arguments]
    command = [sys.executable, "-m", module, *words]
    if sys.platform != "linux":
        # Windows cannot fork, and on macOS it is not safe.
        return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdout", "stderr")]
        process = fork_server().Process(
            target=_run, args=(module, words, cwd, dict(env or os.environ), streams)
        )
        process.start()
        try:
            process.join()
        finally:
            process.kill()
        output = [path.read_text(encoding="utf-8") for path in streams]
    return subprocess.CompletedProcess(command, process.exitcode, *output)


@cache
def fork_server():
    """Return the multiprocessing context whose processes start warm."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["warm_imports"])
    # Before Python 3.12.8, the server is not given this process's `sys.path`.
    path = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.getenv("PYTHONPATH")]))
    with patch.dict(os.environ, PYTHONPATH=path):
        multiprocessing.forkserver.ensure_running()
    return context


def _run(module, words, cwd, environment, streams):
    import warm_imports  # noqa: F401 (the server keeps silent if it could not import this)

    for descriptor, path in enumerate(streams, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    tempfile.tempdir = None
    sys.argv[1:] = words
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    finally:
        # multiprocessing leaves by os._exit, which would keep the command's temporary folders.
        atexit._run_exitfuncs()
