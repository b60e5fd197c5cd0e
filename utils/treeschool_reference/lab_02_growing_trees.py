"""Lab 02: thresholds, stopping rules, and a whole tree for labels 0 and 1."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from treeschool.tree import Node

# A gain of exactly 0 is often computed as about 1e-16, so "no gain" needs a tolerance.
LEAST_GAIN = 1e-9


def one_hot(x: np.ndarray, categories: Sequence[Any]) -> np.ndarray:
    """Return an (n, len(categories)) table of 0 and 1. An unlisted value gets a row of zeros."""
    return (np.asarray(x)[:, None] == np.asarray(categories)[None, :]).astype(int)


def candidate_thresholds(x: np.ndarray) -> np.ndarray:
    """Return the midpoints between neighbouring distinct values, in rising order."""
    values = np.unique(np.asarray(x, dtype=float))
    return values[:-1] + np.diff(values) / 2


def entropy_of_counts(counts: np.ndarray) -> np.ndarray:
    """Return the entropy in bits of each set of class counts, which run along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return (shares * np.log2(1 / np.where(shares > 0, shares, 1))).sum(axis=-1)


def count_table(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return class counts: a row for each distinct value of x, in order, and a column per class."""
    values, codes = np.unique(x, return_inverse=True)
    n_classes = int(y.max()) + 1
    cells = np.bincount(codes * n_classes + y, minlength=len(values) * n_classes)
    return cells.reshape(len(values), n_classes)


def threshold_gains(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the information gain of each of `candidate_thresholds(x)`."""
    table = count_table(x, y)
    total = table.sum(axis=0)
    left = table.cumsum(axis=0)[:-1]
    after = sum(side.sum(axis=1) * entropy_of_counts(side) for side in (left, total - left))
    return entropy_of_counts(total) - after / len(y)


def best_threshold(x: np.ndarray, y: np.ndarray) -> tuple[float | None, float]:
    """Return (threshold, gain) of the best split of x, or (None, 0.0) if x is constant."""
    gains = threshold_gains(x, y)
    if len(gains) == 0:
        return None, 0.0
    return float(candidate_thresholds(x)[gains.argmax()]), float(gains.max())


def best_numeric_split(X: np.ndarray, y: np.ndarray) -> tuple[int | None, float | None, float]:
    """Return the best (feature, threshold, gain), or (None, None, 0.0) if all rows are equal."""
    bests = [(feature, *best_threshold(x, y)) for feature, x in enumerate(X.T)]
    possible = [best for best in bests if best[1] is not None]
    if not possible:
        return None, None, 0.0
    return max(possible, key=lambda best: best[2])


def should_stop(
    y: np.ndarray, depth: int, gain: float, max_depth: int | None, min_gain: float, min_rows: int
) -> bool:
    """Return whether the node is pure, too deep, or has too little gain or too few rows."""
    depth_limit = np.inf if max_depth is None else max_depth
    may_split = 0 < y.sum() < len(y) and depth < depth_limit
    return not (may_split and gain >= min_gain and len(y) >= min_rows)


def build_tree(
    X: np.ndarray,
    y: np.ndarray,
    max_depth: int | None = None,
    min_gain: float = LEAST_GAIN,
    min_rows: int = 2,
    depth: int = 0,
) -> Node:
    """Grow a tree greedily by information gain. Each node holds its majority class, 0 in a tie."""
    ones = int(y.sum())
    node = Node(int(2 * ones > len(y)), len(y), [len(y) - ones, ones])
    feature, threshold, gain = best_numeric_split(X, y)
    if threshold is not None and not should_stop(y, depth, gain, max_depth, min_gain, min_rows):
        left = X[:, feature] <= threshold
        node.feature, node.threshold, node.gain = feature, threshold, gain
        node.children = [
            build_tree(X[rows], y[rows], max_depth, min_gain, min_rows, depth + 1)
            for rows in (left, ~left)
        ]
    return node


def predict(tree: Node, X: np.ndarray) -> np.ndarray:
    """Return the value of the leaf that each row reaches, in a tree of two-way numeric splits."""
    X = np.asarray(X)
    values: list[Any] = []
    leaf_of_row = np.empty(len(X), dtype=int)

    def descend(node: Node, rows: np.ndarray) -> None:
        if node.is_leaf:
            leaf_of_row[rows] = len(values)
            values.append(node.value)
        else:
            left = X[rows, node.feature] <= node.threshold
            descend(node.children[0], rows[left])
            descend(node.children[1], rows[~left])

    descend(tree, np.arange(len(X)))
    return np.array(values)[leaf_of_row]
