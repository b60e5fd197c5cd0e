"""Probes that call an answer with learners that are simple enough to follow by hand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Answer = Callable[..., Any]


def _mean(X_train: ArrayLike, y_train: ArrayLike, X_test: Any) -> np.ndarray:
    return np.full(len(X_test), np.mean(np.asarray(y_train)))


def _nearest(X_train: ArrayLike, y_train: ArrayLike, X_test: ArrayLike) -> np.ndarray:
    gaps = np.asarray(X_test)[:, None, :] - np.asarray(X_train)
    return np.asarray(y_train)[(gaps**2).sum(axis=2).argmin(axis=1)]


def _best_column(X_train: ArrayLike, y_train: ArrayLike, X_test: ArrayLike) -> np.ndarray:
    misses = np.asarray(X_train) - np.asarray(y_train)[:, None]
    return np.asarray(X_test)[:, (misses**2).sum(axis=0).argmin()]


def _adjusted_mean(
    X_train: ArrayLike,
    y_train: ArrayLike,
    X_test: ArrayLike,
    *,
    scale: float = 1,
    shift: float = 0,
    slope: float = 0,
    unused: object = None,
) -> np.ndarray:
    return scale * _mean(X_train, y_train, X_test) + shift + slope * np.asarray(X_test)[:, 0]


def _rmse(y: ArrayLike, predictions: ArrayLike) -> float:
    return float(np.sqrt(np.mean(np.subtract(y, predictions) ** 2)))


def _lopsided(y: ArrayLike, predictions: ArrayLike) -> float:
    misses = np.subtract(y, predictions)
    return float(np.sum(np.where(misses > 0, 2, 1) * misses**2))


_LEARNERS = {"mean": _mean, "nearest": _nearest}
_ERRORS = {"rmse": _rmse, "SSE, doubled where the prediction is too low": _lopsided}
RMSE, LOPSIDED = _ERRORS


def with_learner(function: Answer, learner: str, X: Any, y: Any, folds: Any) -> Any:
    """Called with a learner that predicts the mean target, or else the nearest row's."""
    return function(_LEARNERS[learner], X, y, folds)


def with_learners(
    function: Answer, learners: Sequence[str], X_train: Any, y_train: Any, X_test: Any, folds: Any
) -> Any:
    """Called with these learners, and a meta-learner that copies its most accurate column."""
    chosen = [_LEARNERS[name] for name in learners]
    return function(chosen, _best_column, X_train, y_train, X_test, folds)


def with_settings(function: Answer, grid: Any, X: Any, y: Any, folds: Any, error: str) -> Any:
    """Called with a learner that predicts scale * the mean target + shift."""
    return function(_adjusted_mean, grid, X, y, folds, _ERRORS[error])


def with_ties(function: Answer, grid: Any, X: Any, y: Any, folds: Any) -> dict[str, Any]:
    """Called with rmse, and a learner that ignores `unused` and predicts the mean + shift."""
    results = function(_adjusted_mean, grid, X, y, folds, _rmse)
    return {
        "errors": [error for _, error in results],
        "shifts": [settings["shift"] for settings, _ in results],
        "unused, sorted": sorted(str(settings["unused"]) for settings, _ in results),
    }
