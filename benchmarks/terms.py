"""Do whole terms give the grades that the rules say? Play many against the model in tests/term.

python benchmarks/terms.py [--terms 10000] [--jobs N] [--steps 8] [--seed 100] [--shrink]
"""

from __future__ import annotations

import argparse
import importlib
import os
import sys
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

TERMS_FOR_A_SEED = 100
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))


def play(terms: int, seed: int, steps: int, shrink: bool) -> tuple[Counter[str], float, str]:
    """Return what a seed's terms reached, their processor time, and the first disagreement."""
    reached, start, failure = Counter[str](), time.process_time(), ""
    try:
        # By name, since the tests have no type annotations.
        importlib.import_module("term.machine").play(terms, seed, steps, shrink, reached)
    except Exception as error:
        failure = f"Seed {seed}: {''.join(traceback.format_exception_only(error))}"
    return reached, time.process_time() - start, failure


def main() -> None:
    parser = argparse.ArgumentParser(description="Play terms against a model of the rules.")
    parser.add_argument("--terms", type=int, default=10_000)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--steps", type=int, default=8, help="the most in one term")
    parser.add_argument("--seed", type=int, default=100, help="the first; one for each 100 terms")
    parser.add_argument("--shrink", action="store_true", help="shorten a term that disagrees")
    options = parser.parse_args()
    starts = range(0, options.terms, TERMS_FOR_A_SEED)
    sizes = [min(TERMS_FOR_A_SEED, options.terms - start) for start in starts]
    seeds = range(options.seed, options.seed + len(sizes))
    reached, seconds, disagreements = Counter[str](), 0.0, 0
    with ProcessPoolExecutor(options.jobs) as pool:
        task = partial(play, steps=options.steps, shrink=options.shrink)
        for counts, spent, failure in pool.map(task, sizes, seeds):
            reached.update(counts)
            seconds += spent
            if failure:
                disagreements += 1
                print(failure, flush=True)
    terms, commands = reached.pop("terms", 0), reached.pop("commands", 0)
    for name, count in sorted(reached.items()):
        print(f"{count:>10,}  {name}")
    print(f"{terms:,} terms and {commands:,} commands in {seconds:.0f} s of processor time.")
    print(f"Disagreements: {disagreements}. A seed stops at its first.")
    sys.exit(bool(disagreements))


if __name__ == "__main__":
    main()
