"""Random data for lab 08's cases, and the test that a tree has no near-tie."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from treeschool import Node
from treeschool_reference.lab_08_xgboost import allowed_splits
from treeschool_reference.margins import goes_left

# Far above float32 rounding, so that the order of summation cannot change the best split.
CLEAR_LEAD = 1e-3

CORNERS = np.array([[-1, -2], [-1, 3], [0.5, -2], [0.5, 3]])
# The first column parts the rows in two, and then each half asks about the one with the gaps.
WITH_GAPS = np.array([[-1, -2], [-1, 3], [-1, np.nan], [0.5, -2], [0.5, 3], [0.5, np.nan]])


def floats(*values: float) -> np.ndarray:
    return np.array(values, dtype=float)


def column(*values: float) -> np.ndarray:
    return floats(*values)[:, None]


def hessians(rng: Generator, n: int) -> np.ndarray:
    """Return random multiples of 1/8. Their sums are exact, even at min_child_weight."""
    return rng.integers(1, 9, n) / 8


def penalty(rng: Generator) -> float:
    return round(rng.uniform(1.2, 4), 2)


def table(rng: Generator, n: int, gaps: float) -> tuple[np.ndarray, np.ndarray]:
    """Return three integer columns and a constant one, and a noisy signal that uses the three."""
    X = rng.integers(-6, 7, size=(n, 3)).astype(float)
    X[-2:] = X[:2]
    signal = X[:, 0] / 3 + np.sign(X[:, 1] * X[:, 2]) + X[:, 1] / 4 + rng.normal(0, 0.7, n)
    X[rng.random(X.shape) < gaps] = np.nan
    return rng.permutation(np.column_stack([X, np.full(n, 2.0)]), axis=1), signal


def rows_at_splits(node: Node, X: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the rows that reach each internal node."""
    if node.children:
        yield rows
        left = goes_left(node, X[rows, node.feature])
        for child, side in zip(node.children, (left, ~left), strict=True):
            yield from rows_at_splits(child, X, rows[side])


def is_the_only_right_tree(
    tree: Node, X: np.ndarray, g: np.ndarray, h: np.ndarray, reg_lambda: float, least_weight: float
) -> bool:
    """Return whether every split is clearly better than the second best.

    An infinite threshold never is, because +inf and -inf give the same split with sides swapped.
    """
    for rows in rows_at_splits(tree, X, np.arange(len(X))):
        gains = [
            allowed_splits(x, g[rows], h[rows], reg_lambda, least_weight, missing_left)[1]
            for x in X[rows].T
            for missing_left in ((False, True) if np.isnan(x).any() else (False,))
        ]
        second, best = np.sort(np.concatenate([[0.0], *gains]))[-2:]
        if best - second < CLEAR_LEAD * max(1.0, best):
            return False
    return True
