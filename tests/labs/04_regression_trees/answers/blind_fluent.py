"""Written from the student's lab alone, in vectorised NumPy."""

import numpy as np

from treeschool import Node


def variance_reduction(y, goes_left):
    share = goes_left.mean()
    if share in (0, 1):
        return 0.0
    centred = y - y.mean()
    return share * (1 - share) * (centred[goes_left].mean() - centred[~goes_left].mean()) ** 2


def split_sse(x, y, threshold):
    _, side, sizes = np.unique(x <= threshold, return_inverse=True, return_counts=True)
    residuals = y - (np.bincount(side, weights=y) / sizes)[side]
    return residuals @ residuals


def best_sweep_split(x, y):
    centred = y - y.mean()
    total = centred @ centred
    values, group, sizes = np.unique(x, return_inverse=True, return_counts=True)
    if values.size == 1:
        return None, total
    sums = np.bincount(group, weights=centred).cumsum()
    n_left, left = sizes.cumsum()[:-1], sums[:-1]
    sse = total - left**2 / n_left - (sums[-1] - left) ** 2 / (y.size - n_left)
    best = sse.size - 1 - sse[::-1].argmin()
    return values[best : best + 2].mean(), sse[best]


def build_regression_tree(X, y, max_depth, min_rows=2):
    node = Node(value=y.mean(), n_rows=y.size)
    usable = np.flatnonzero(np.ptp(X, axis=0))[::-1]
    if max_depth == 0 or y.size < min_rows or np.ptp(y) == 0 or not usable.size:
        return node
    thresholds, errors = np.array([best_sweep_split(X[:, j], y) for j in usable]).T
    best = errors.argmin()
    node.feature, node.threshold = usable[best], thresholds[best]
    left = X[:, node.feature] <= node.threshold
    node.children = [
        build_regression_tree(X[side], y[side], max_depth - 1, min_rows) for side in (left, ~left)
    ]
    return node


def rmse_and_r2(y, predictions):
    mse = np.mean(np.square(y - predictions))
    return np.sqrt(mse), 1 - mse / y.var() if np.ptp(y) else np.nan


def k_fold_indices(n_rows, k, rng):
    fold = rng.permuted(np.arange(n_rows) % k)
    return [(np.flatnonzero(fold != turn), np.flatnonzero(fold == turn)) for turn in range(k)]
