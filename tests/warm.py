"""Runs `python -m MODULE` in a copy of a process that has already imported the grader.

Each run is still a process of its own, with its own folder, environment, output and exit status.
"""

import atexit
import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

GRADER = Path(__file__).parents[1] / "grader"
LIBRARIES = ["pytest", "numpy.random", "nbformat", "nbgrader.preprocessors", "nbgrader.apps"]
LIBRARIES += ["nbval.kernel", "ipykernel.kernelapp", "ipywidgets", "matplotlib.figure", "xgboost"]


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
    files = [path.relative_to(GRADER) for path in sorted(GRADER.rglob("*.py"))]
    modules = [
        ".".join(path.with_suffix("").parts).removesuffix(".__init__")
        for path in files
        if path.stem != "__main__" and "templates" not in path.parts
    ]
    context.set_forkserver_preload([*LIBRARIES, *modules])
    return context


def _run(module, words, cwd, environment, streams):
    gc.freeze()  # A collection would copy every page that this process shares with the server.
    for descriptor, path in enumerate(streams, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    tempfile.tempdir = None
    sys.argv[1:] = words
    # The command's own workers start warm too. Tests with `cold=True` start them as a user does.
    from treeschool_grader.judging import workers

    workers.get_context = lambda _: multiprocessing.get_context("fork")
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    finally:
        # multiprocessing leaves by os._exit, which would keep the command's temporary folders.
        atexit._run_exitfuncs()
