"""Regression trees: squared error, the sorted sweep, scores and folds."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from treeschool.tree import Node


def sum_of_squares(y: np.ndarray) -> float:
    """Return the squared error of predicting the mean, and 0 where there are no rows."""
    return float(len(y) * y.var()) if len(y) else 0.0


def variance_reduction(y: ArrayLike, goes_left: ArrayLike) -> float:
    """Return the fall in variance from a split, which is the variance between the sides' means."""
    targets, left = _centred(y), np.asarray(goes_left, dtype=bool)
    share = float(left.mean())
    if share in (0.0, 1.0):
        return 0.0
    return float(share * (1 - share) * (targets[left].mean() - targets[~left].mean()) ** 2)


def split_sse(x: ArrayLike, y: ArrayLike, threshold: float) -> float:
    targets, left = _centred(y), np.asarray(x) <= threshold
    return sum_of_squares(targets[left]) + sum_of_squares(targets[~left])


def best_sweep_split(x: ArrayLike, y: ArrayLike) -> tuple[float | None, float]:
    """Return the best midpoint and its SSE.

    Rows of equal x are grouped, so every gap between groups is a candidate.
    """
    targets = _centred(y)
    values, group, sizes = np.unique(x, return_inverse=True, return_counts=True)
    if len(values) == 1:
        return None, sum_of_squares(targets)
    n, n_left = len(targets), sizes.cumsum()[:-1]
    sum_left = np.bincount(group, weights=targets).cumsum()[:-1]
    surplus = sum_left - n_left * targets.mean()
    gap = int(np.argmax(surplus**2 / n_left / (n - n_left)))
    threshold = float(values[gap : gap + 2].mean())
    return threshold, split_sse(x, targets, threshold)


def build_regression_tree(X: ArrayLike, y: ArrayLike, max_depth: int, min_rows: int = 2) -> Node:
    """Grow a regression tree greedily. Like scikit-learn, it splits even when the gain is 0."""
    table, targets = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    if table.ndim != 2 or targets.shape != (len(table),) or not len(table):
        raise ValueError(f"X must be (n, M) and y (n,), n >= 1, not {table.shape}, {targets.shape}")
    node = Node(float(targets.mean()), len(targets))
    if max_depth <= 0 or len(targets) < min_rows or np.ptp(targets) == 0:
        return node
    splits = [
        (sse, feature, threshold)
        for feature, (threshold, sse) in enumerate(best_sweep_split(x, targets) for x in table.T)
        if threshold is not None
    ]
    if splits:
        _, node.feature, node.threshold = min(splits)
        left = table[:, node.feature] <= node.threshold
        node.children = [
            build_regression_tree(table[side], targets[side], max_depth - 1, min_rows)
            for side in (left, ~left)
        ]
    return node


def rmse_and_r2(y: ArrayLike, predictions: ArrayLike) -> tuple[float, float]:
    """Return (RMSE, R²). R² is NaN if all targets are equal, since their variance is 0."""
    targets = np.asarray(y, dtype=float)
    mse = float(np.square(targets - np.asarray(predictions)).mean())
    return math.sqrt(mse), 1 - mse / float(targets.var()) if np.ptp(targets) else math.nan


def k_fold_indices(
    n_rows: int, k: int, rng: np.random.Generator
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return a (training, validation) pair for each of k shuffled folds."""
    if not 2 <= k <= n_rows:
        raise ValueError(f"k must be from 2 to the number of rows, {n_rows}, not {k}")
    fold_of = rng.permutation(n_rows) % k
    return [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(k)]


def _centred(y: ArrayLike) -> np.ndarray:
    """Return the targets minus their mean, since squaring large targets loses precision."""
    targets = np.asarray(y, dtype=float)
    return targets - targets.mean()
