"""The `treeschool` command. Each command imports its own work, so that `--help` is quick."""

import gc
import io
import os
import sys

import typer

# Importing these is what adds their commands.
from treeschool_grader.cli import (  # noqa: F401
    adjusting,
    authoring,
    examining,
    exporting,
    grading,
    learning,
    marking,
    people,
    publishing,
    starting,
    upgrading,
)
from treeschool_grader.cli.common import app
from treeschool_grader.errors import GraderError, UsageError

# The exit status after Ctrl-C.
INTERRUPTED = 130


def main() -> None:
    # The work is spread by process, so NumPy's own threads would only compete.
    if "lab" not in sys.argv[1:2]:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A large term is a million small objects with no cycles, which Python would search too often.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except SystemExit as ending:
        if ending.code != INTERRUPTED:
            raise
        typer.echo("treeschool: interrupted. Run the command again to finish it.", err=True)
        sys.stdout.flush()
        # After a second Ctrl-C, Python would wait for ever for workers that it had not yet told to
        # stop. They end by themselves when this process does.
        os._exit(INTERRUPTED)
    except (UsageError, GraderError, OSError) as error:
        typer.echo(f"treeschool: {error}", err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except ModuleNotFoundError as error:
        # `make lab` and `make demo` install only a part of the dependencies.
        sys.exit(f"treeschool: {error}. To install it, run `python start.py setup` in the clone.")
