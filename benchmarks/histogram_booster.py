"""Race `fit_histogram_booster` against XGBoost's `hist` on one thread.

    python benchmarks/histogram_booster.py [--repeats 3] [--rows 100000] [--profile]

Times are processor seconds for a whole fit, binning included: the least of the repeats, with
the two boosters taking turns. Each repeat has fresh training rows, and losses are the mean over
them, since a single fit's loss is noisy. The exit status is 1 if a target is missed.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import xgboost
from racing import RACES, make_rows, print_conditions, profile, read_options, timed
from sklearn.metrics import log_loss, mean_squared_error
from threadpoolctl import threadpool_limits

from treeschool_reference import fit_histogram_booster, predict_margin
from treeschool_reference.booster_inputs import SQUARED

HELD_OUT_ROWS = 100_000
SETTINGS: dict[str, Any] = {"n_estimators": 100, "max_depth": 6, "max_bin": 256}

MOST_TIME_RATIO = 4.0
MOST_LOSS_GAP = 0.01
MOST_GROWTH = 12.0


def fit_ours(X: np.ndarray, y: np.ndarray, objective: str) -> Callable[[np.ndarray], np.ndarray]:
    return partial(predict_margin, fit_histogram_booster(X, y, objective=objective, **SETTINGS))


def fit_library(X: np.ndarray, y: np.ndarray, objective: str) -> Callable[[np.ndarray], np.ndarray]:
    model = xgboost.XGBRegressor(objective=objective, tree_method="hist", n_jobs=1, **SETTINGS)
    return partial(model.fit(X, y).predict, output_margin=True)


def loss(y: np.ndarray, margins: np.ndarray, objective: str) -> float:
    if objective == SQUARED:
        return mean_squared_error(y, margins)
    return log_loss(y, 1 / (1 + np.exp(-margins.astype(float))))


def race(n_rows: int, objective: str, missing: float, repeats: int) -> bool:
    """Print one line of the table, and say whether it meets the targets."""
    X_new, y_new = make_rows(HELD_OUT_ROWS, objective, missing, seed=0)
    seconds, losses = np.empty((2, repeats, 2))
    for repeat in range(repeats):
        X, y = make_rows(n_rows, objective, missing, seed=repeat + 1)
        for runner, fit in enumerate((fit_ours, fit_library)):
            seconds[repeat, runner], predict = timed(fit, X, y, objective)
            losses[repeat, runner] = loss(y_new, predict(X_new), objective)
    (ours, theirs), (our_loss, their_loss) = seconds.min(axis=0), losses.mean(axis=0)
    gap = our_loss / their_loss - 1
    print(
        f"{objective:<17}{missing:>8.0%}{ours:>9.2f}{theirs:>11.2f}{ours / theirs:>7.2f}"
        f"{our_loss:>11.4f}{their_loss:>14.4f}{gap:>+9.2%}",
        flush=True,
    )
    return ours / theirs <= MOST_TIME_RATIO and abs(gap) <= MOST_LOSS_GAP


def growth(n_rows: int, repeats: int) -> bool:
    """Print the time for a tenth, all and ten times the rows, and say whether it grows slowly."""
    print(f"\n{'rows':>10}{'ours, s':>9}{'growth':>8}")
    times: list[float] = []
    for size in (n_rows // 10, n_rows, n_rows * 10):
        X, y = make_rows(size, SQUARED, 0.0, seed=0)
        times.append(min(timed(fit_ours, X, y, SQUARED)[0] for _ in range(repeats)))
        factor = f"{times[-1] / times[-2]:>8.1f}" if len(times) > 1 else ""
        print(f"{size:>10,}{times[-1]:>9.2f}{factor}", flush=True)
    return bool(np.all(np.divide(times[1:], times[:-1]) <= MOST_GROWTH))


def main() -> int:
    options = read_options(__doc__, rows=100_000)
    if options.profile:
        profile(fit_ours, *make_rows(options.rows, SQUARED, 0.0, seed=0), SQUARED)
        return 0
    print_conditions(options, SETTINGS)
    print(
        f"{'objective':<17}{'missing':>8}{'ours, s':>9}{'XGBoost, s':>11}{'ratio':>7}"
        f"{'our loss':>11}{'XGBoost loss':>14}{'gap':>9}"
    )
    with threadpool_limits(1):
        met = [race(options.rows, *entry, options.repeats) for entry in RACES]
        met.append(growth(options.rows, options.repeats))
    print(
        f"\nTargets (ratio at most {MOST_TIME_RATIO:g}, loss within {MOST_LOSS_GAP:.0%}, "
        f"growth at most {MOST_GROWTH:g}): {'met' if all(met) else 'MISSED'}"
    )
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
