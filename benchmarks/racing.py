"""What the races against XGBoost share: their tables, options, clock and profile."""

from __future__ import annotations

import argparse
import cProfile
import platform
import pstats
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import xgboost

from treeschool_reference.booster_inputs import LOGISTIC, SQUARED

N_FEATURES = 20
# Each is an objective, and the share of the table that is missing.
RACES = [(SQUARED, 0.0), (SQUARED, 0.1), (LOGISTIC, 0.0), (LOGISTIC, 0.1)]


def make_rows(
    n_rows: int, objective: str, missing: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Friedman's first problem, in which 5 features matter, with a share of X blanked."""
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, N_FEATURES), dtype=np.float32)
    a, b, c, d, e = X[:, :5].T
    signal = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    if objective == SQUARED:
        y = signal + rng.normal(size=n_rows)
    else:
        y = (signal + rng.logistic(scale=2, size=n_rows) > signal.mean()).astype(float)
    X[rng.random(X.shape, dtype=np.float32) < missing] = np.nan
    return X, y


def timed(work: Callable[..., Any], *args: Any) -> tuple[float, Any]:
    start = time.process_time()
    result = work(*args)
    return time.process_time() - start, result


def profile(work: Callable[..., Any], *args: Any) -> None:
    with cProfile.Profile() as profiler:
        work(*args)
    pstats.Stats(profiler).strip_dirs().sort_stats("cumulative").print_stats(18)


def read_options(usage: str, rows: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=usage.splitlines()[0])
    parser.add_argument("--rows", type=int, default=rows, help="rows in each race")
    parser.add_argument("--repeats", type=int, default=3, help="runs for each time")
    parser.add_argument("--profile", action="store_true", help="profile one run, and do not race")
    options = parser.parse_args()
    if options.rows < 100 or options.repeats < 1:
        parser.error("--rows must be 100 or more, and --repeats 1 or more")
    return options


def print_conditions(options: argparse.Namespace, settings: dict[str, Any]) -> None:
    print(
        f"Python {platform.python_version()}, NumPy {np.__version__}, "
        f"XGBoost {xgboost.__version__}, {platform.machine()}, one thread\n"
        f"{options.rows:,} rows of {N_FEATURES} features, {settings}, {options.repeats} repeats\n"
    )
