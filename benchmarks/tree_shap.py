"""Race the reference's `tree_shap` against XGBoost's `pred_contribs` on one thread.

    python benchmarks/tree_shap.py [--repeats 3] [--rows 1000] [--profile]

Both explain the same new rows with the same model, which XGBoost fitted. Times are processor
seconds: the least of the repeats, with the two taking turns. Ours includes reading the library's
trees. The gap is the largest difference between the two results, relative where a value exceeds 1.
The exit status is 1 if a target is missed.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import xgboost
from racing import RACES, make_rows, print_conditions, profile, read_options, timed
from threadpoolctl import threadpool_limits

from treeschool.xgboost_trees import from_xgboost
from treeschool_reference.lab_12_explaining import tree_shap

TRAINING_ROWS = 20_000
SETTINGS: dict[str, Any] = {"n_estimators": 100, "max_depth": 6}

MOST_TIME_RATIO = 10.0
MOST_GAP = 1e-5


def problem(n_rows: int, objective: str, missing: float) -> tuple[xgboost.Booster, np.ndarray]:
    """Return a fitted model, and new rows to explain."""
    model = xgboost.XGBRegressor(objective=objective, n_jobs=1, **SETTINGS)
    model.fit(*make_rows(TRAINING_ROWS, objective, missing, seed=1))
    return model.get_booster(), make_rows(n_rows, objective, missing, seed=0)[0]


def explain_ours(booster: xgboost.Booster, X: np.ndarray) -> np.ndarray:
    return tree_shap(from_xgboost(booster), X)


def explain_library(booster: xgboost.Booster, X: np.ndarray) -> np.ndarray:
    return booster.predict(xgboost.DMatrix(X, nthread=1), pred_contribs=True)


def race(n_rows: int, objective: str, missing: float, repeats: int) -> bool:
    """Print one line of the table, and say whether it meets the targets."""
    booster, X = problem(n_rows, objective, missing)
    seconds = np.empty((repeats, 2))
    for repeat in range(repeats):
        seconds[repeat, 0], our_values = timed(explain_ours, booster, X)
        seconds[repeat, 1], their_values = timed(explain_library, booster, X)
    ours, theirs = seconds.min(axis=0)
    gap = np.max(np.abs(our_values - their_values) / np.maximum(1, np.abs(their_values)))
    leaves = sum(tree.n_leaves for tree in from_xgboost(booster).trees)
    print(
        f"{objective:<17}{missing:>8.0%}{leaves:>8,}{ours:>9.2f}{theirs:>11.2f}"
        f"{ours / theirs:>7.2f}{gap:>9.1e}",
        flush=True,
    )
    return bool(ours / theirs <= MOST_TIME_RATIO and gap <= MOST_GAP)


def main() -> int:
    options = read_options(__doc__, rows=1000)
    with threadpool_limits(1):
        if options.profile:
            profile(explain_ours, *problem(options.rows, *RACES[0]))
            return 0
        print_conditions(options, SETTINGS)
        print(
            f"{'objective':<17}{'missing':>8}{'leaves':>8}{'ours, s':>9}{'XGBoost, s':>11}"
            f"{'ratio':>7}{'gap':>9}"
        )
        met = [race(options.rows, *entry, options.repeats) for entry in RACES]
    print(
        f"\nTargets (ratio at most {MOST_TIME_RATIO:g}, gap at most {MOST_GAP:g}): "
        f"{'met' if all(met) else 'MISSED'}"
    )
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
