"""The sandbox as the judge sees it: a program and cases in, plain outcomes out."""

from __future__ import annotations

import os
import pickle
import shutil
import signal
import sys
import tempfile
import weakref
from collections.abc import Collection, Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from treeschool.checking.calling import Outcome
from treeschool.checking.cases import Case
from treeschool.checking.program import Program
from treeschool_grader.errors import GraderError
from treeschool_grader.sandbox.inside import LOADED, READY
from treeschool_grader.sandbox.processes import ForkServer, Spawner
from treeschool_grader.sandbox.watching import Ended, Exceeded, Watched, stopped

START_SECONDS = 60
LOAD_SECONDS = 2
IMPORT_SECONDS = 20
_HEAVY_LIBRARIES = ("sklearn", "scipy", "pandas", "matplotlib", "xgboost", "treeschool.plots")
_KILLED = -9
_MISSING = {
    "files": "can read and change your files (Landlock, in Linux 5.13 or newer, prevents that)",
    "calls": "can use the network and start or signal programs (Linux's libseccomp prevents that)",
}


class Sandbox:
    """Runs one answer at a time, each in a new process.

    private  folders to hide even if they lie among Python's libraries
    user     the uid and gid to run as, for a grader that is root
    """

    def __init__(
        self,
        memory_mb: int = 1024,
        private: Sequence[Path] = (),
        user: tuple[int, int] | None = None,
        *,
        forking: bool = sys.platform == "linux",
    ) -> None:
        self._memory_mb = memory_mb
        self._scratch = Path(tempfile.mkdtemp(prefix="treeschool-"))
        if user:
            shutil.chown(self._scratch, *user)
        options = {"memory_mb": memory_mb, "private": list(map(str, private)), "user": user}
        self._launcher = (ForkServer if forking else Spawner)(self._scratch, options)
        self.close = weakref.finalize(self, _clean_up, self._launcher, self._scratch)

    @property
    def warning(self) -> str | None:
        """What this machine cannot prevent, or None where confinement is whole."""
        missing = [words for name, words in _MISSING.items() if not self._launcher.confined[name]]
        return f"On this machine students' code {', and '.join(missing)}." if missing else None

    def run(
        self, program: Program, cases: Sequence[Case], seconds: float, vital: Collection[str] = ()
    ) -> list[Outcome]:
        """One outcome for each case.

        A case that ends its process settles the rest of its check, and a new process goes on with
        the others. Once that has befallen all the `vital` checks, no points are left to try for.
        """
        outcomes: dict[int, Outcome] = {}
        fallen: set[str] = set()
        second_chance = True
        while waiting := [index for index in range(len(cases)) if index not in outcomes]:
            try:
                with closing(
                    self._attempt(program, [cases[i] for i in waiting], seconds)
                ) as results:
                    for index, outcome in zip(waiting, results, strict=False):
                        outcomes[index] = outcome
            except _Fell as fall:
                # The system may kill a process for want of memory that others are using.
                if fall.status == _KILLED and second_chance:
                    second_chance = False
                    continue
                left = [index for index in waiting if index not in outcomes]
                fallen.add(cases[left[0]].check)
                hopeless = not fall.loaded or (bool(vital) and fallen.issuperset(vital))
                outcomes |= {i: fall.outcome for i in left if hopeless or cases[i].check in fallen}
        return [outcomes[index] for index in range(len(cases))]

    def _attempt(
        self, program: Program, cases: Sequence[Case], seconds: float
    ) -> Generator[Outcome, None, None]:
        child = self._launcher.start(pickle.dumps((program, [case.packed for case in cases])))
        watched = Watched(child, self._scratch, self._memory_mb)
        ready = loaded = False
        outcome = None
        try:
            ready = watched.line(START_SECONDS) == READY
            if watched.line(max(seconds, _load_allowance(program))) != LOADED:
                raise ValueError("not the line that was due")
            loaded = True
            for _ in cases:
                yield Outcome.from_report(watched.line(seconds))
            return
        except Exceeded as excess:
            outcome = excess.outcome
        except ValueError:
            outcome = stopped("sent the grader something that is not a result")
        except Ended:
            pass
        finally:
            status = child.stop()
            self._empty_scratch()
        if not ready:
            raise GraderError(f"The sandbox did not start (exit status {status}).")
        raise _Fell(
            outcome or stopped(_cause_of_death(status)), loaded, None if outcome else status
        )

    def _empty_scratch(self) -> None:
        for name in os.listdir(self._scratch):
            path = self._scratch / name
            with suppress(OSError, RecursionError):
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()


class _Fell(Exception):
    """A process did not get through its cases. `status` is None where we stopped it."""

    def __init__(self, outcome: Outcome, loaded: bool, status: int | None) -> None:
        self.outcome, self.loaded, self.status = outcome, loaded, status


def _load_allowance(program: Program) -> float:
    code = "\n".join(program.statements)
    return IMPORT_SECONDS if any(name in code for name in _HEAVY_LIBRARIES) else LOAD_SECONDS


def _cause_of_death(status: int) -> str:
    with suppress(ValueError):
        if status < 0 and status != _KILLED:
            return f"crashed Python ({signal.Signals(-status).name})"
    return "ended Python before it returned, as `os._exit` does"


def _clean_up(launcher: ForkServer | Spawner, scratch: Path) -> None:
    launcher.close()
    shutil.rmtree(scratch, ignore_errors=True)
