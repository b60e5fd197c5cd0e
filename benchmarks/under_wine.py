"""`treeschool demo` under Wine, for these files and for an older commit. For Linux.

    python benchmarks/under_wine.py COMMIT [--runs 1]

The two take turns, and must give the same points. A machine's speed drifts, so each pair of runs
gives its own ratio. CPU time includes Wine's own services.
"""

from __future__ import annotations

import argparse
import ctypes
import importlib
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
_PR_SET_CHILD_SUBREAPER = 36


class Run(NamedTuple):
    wall: float
    cpu: float
    points: list[str]


def cpu_so_far() -> float:
    """Wine's processes leave their parents. This process adopts them, and so can count them."""
    alive = psutil.Process().children(recursive=True)
    ended = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    return ended + float(sum(sum(process.cpu_times()[:4]) for process in alive))


def demo(wine: Any, installed: Path) -> Run:
    started, before = time.perf_counter(), cpu_so_far()
    printed = wine.run(wine.PYTHON, "-m", "treeschool_grader", "demo", PYTHONPATH=installed)
    points = re.findall(r"(?m)^(\S+) .* ([\d.]+ / 10|unreadable)$", printed)
    return Run(time.perf_counter() - started, cpu_so_far() - before, points)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--runs", type=int, default=1)
    options = parser.parse_args()
    sys.path.append(str(ROOT / "tests"))
    wine = importlib.import_module("windows.wine")
    if reason := wine.lacking():
        sys.exit(reason)
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    runs: dict[str, list[Run]] = {"now": [], options.commit: []}
    with tempfile.TemporaryDirectory() as name, wine.booted():
        if not any("wineserver" in p.name() for p in psutil.Process().children(recursive=True)):
            sys.exit("Wine was running already, so its time cannot be counted. Wait for it to end.")
        folder = Path(name)
        subprocess.run(["git", "clone", "-q", ROOT, folder / "clone"], check=True)
        subprocess.run(["git", "checkout", "-q", options.commit], cwd=folder / "clone", check=True)
        wine.install_project(folder / "now")
        wine.install_project(folder / options.commit, folder / "clone")
        # This compiles the libraries if they are new, which neither side should pay for.
        wine.run(wine.PYTHON, "-c", "import IPython, jinja2, numpy.random, rich.progress, typer")
        for _ in range(options.runs):
            for version, done in runs.items():
                done.append(demo(wine, folder / version))
                print(
                    f"{version}: {done[-1].wall:.1f} s wall, {done[-1].cpu:.1f} s CPU", flush=True
                )
    new, old = runs.values()
    for clock in ("wall", "cpu"):
        ratios = [getattr(a, clock) / getattr(b, clock) for a, b in zip(old, new, strict=True)]
        print(
            f"{clock}: {median(ratios):.1f} times as quick, "
            f"from {min(ratios):.1f} to {max(ratios):.1f}"
        )
    if new[0].points != old[0].points or not new[0].points:
        sys.exit(f"The points differ:\n{new[0].points}\n{old[0].points}")


if __name__ == "__main__":
    main()
