"""Lab 10: judging, combining and tuning learners by cross-validation.

A learner is a function `learner(X_train, y_train, X_test)` that returns a prediction for each
test row. Folds are (training, validation) pairs whose validation rows cover the table once.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from treeschool_reference.lab_02_growing_trees import predict
from treeschool_reference.lab_04_regression_trees import build_regression_tree
from treeschool_reference.lab_08_xgboost import fit_xgboost
from treeschool_reference.margins import predict_margin

Learner = Callable[..., np.ndarray]
Folds = Sequence[tuple[np.ndarray, np.ndarray]]


def out_of_fold_predictions(
    learner: Learner, X: np.ndarray, y: np.ndarray, folds: Folds
) -> np.ndarray:
    """Return each row's prediction, from the fit that held it out."""
    held_out = np.concatenate([validation for _, validation in folds])
    if not np.array_equal(np.sort(held_out), np.arange(len(y))):
        raise ValueError("the folds must hold out every row exactly once")
    parts = [learner(X[training], y[training], X[validation]) for training, validation in folds]
    return np.concatenate(parts, dtype=float)[held_out.argsort()]


def stack_predictions(
    learners: Sequence[Learner],
    meta_learner: Learner,
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    folds: Folds,
) -> np.ndarray:
    """Fit the meta-learner on out-of-fold predictions, and return its test predictions.

    For the test rows, it combines the predictions of learners refitted on all training rows.
    """
    held_out = np.array([out_of_fold_predictions(one, X_train, y_train, folds) for one in learners])
    refitted = np.array([one(X_train, y_train, X_test) for one in learners])
    return meta_learner(held_out.T, y_train, refitted.T)


def cross_validated_search(
    learner: Learner,
    grid: Mapping[str, Sequence[Any]],
    X: np.ndarray,
    y: np.ndarray,
    folds: Folds,
    error: Callable[[np.ndarray, np.ndarray], float],
) -> list[tuple[dict[str, Any], float]]:
    """Return every combination of settings with its out-of-fold error, the lowest error first."""
    combinations: list[dict[str, Any]] = [{}]
    for name, values in grid.items():
        combinations = [chosen | {name: value} for chosen in combinations for value in values]
    errors = [
        error(y, out_of_fold_predictions(partial(learner, **settings), X, y, folds))
        for settings in combinations
    ]
    return [(combinations[index], errors[index]) for index in np.argsort(errors, kind="stable")]


def fit_predict(X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Predict with a small booster. This is one of the capstone's many right answers."""
    model = fit_xgboost(
        X_train,
        y_train,
        objective="reg:squarederror",
        n_estimators=20,
        learning_rate=0.25,
        max_depth=2,
    )
    return predict_margin(model, X_test)


def mean_baseline(X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    return np.full(len(X_test), y_train.mean())


def line_baseline(X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Predict by least-squares linear regression, with an intercept."""
    centre, mean = X_train.mean(axis=0), y_train.mean()
    return mean + (X_test - centre) @ np.linalg.lstsq(X_train - centre, y_train - mean)[0]


def tree_baseline(X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Predict with one fully grown regression tree."""
    return predict(build_regression_tree(X_train, y_train, max_depth=len(y_train)), X_test)
