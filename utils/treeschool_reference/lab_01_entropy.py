"""Lab 01: entropy and information gain, for features and labels of 0 and 1."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

# A split that gains nothing can come out as 1e-16, so gains this close count as equal.
GAIN_ROUNDING = 1e-12


def compute_entropy(y: ArrayLike) -> float:
    """Return the entropy in bits: 0 for a pure or an empty node."""
    labels = np.asarray(y)
    return float(_total_bits(np.count_nonzero(labels), labels.size) / max(labels.size, 1))


def split_dataset(
    X: ArrayLike, node_indices: Sequence[int], feature: int
) -> tuple[list[int], list[int]]:
    """Return the node's row numbers where the feature is 1, and those where it is not."""
    rows = np.asarray(node_indices, dtype=int)
    goes_left = np.asarray(X)[rows, feature] == 1
    return rows[goes_left].tolist(), rows[~goes_left].tolist()


def information_gains(X: ArrayLike, y: ArrayLike, node_indices: Sequence[int]) -> np.ndarray:
    """Return the information gain of every feature at one node, in bits."""
    rows = np.asarray(node_indices, dtype=int)
    if rows.size == 0:
        raise ValueError("node_indices is empty: a node with no rows cannot be split")
    goes_left, is_one = np.asarray(X)[rows] == 1, np.asarray(y)[rows] == 1
    ones, left_ones, n_left = is_one.sum(), goes_left[is_one].sum(axis=0), goes_left.sum(axis=0)
    after = _total_bits(left_ones, n_left) + _total_bits(ones - left_ones, rows.size - n_left)
    return np.maximum(_total_bits(ones, rows.size) - after, 0) / rows.size


def compute_information_gain(
    X: ArrayLike, y: ArrayLike, node_indices: Sequence[int], feature: int
) -> float:
    """Return the node's entropy minus its children's, each weighted by its share of the rows."""
    return float(information_gains(np.asarray(X)[:, [feature]], y, node_indices)[0])


def get_best_split(X: ArrayLike, y: ArrayLike, node_indices: Sequence[int]) -> int:
    """Return the first feature of greatest gain, or -1 if no split gains, as at a pure node."""
    gains = information_gains(X, y, node_indices)
    greatest = gains.max(initial=0)
    if greatest <= GAIN_ROUNDING:
        return -1
    return int(np.argmax(gains >= greatest - GAIN_ROUNDING))


def _total_bits(ones: ArrayLike, n_rows: ArrayLike) -> np.ndarray:
    """Return n times the entropy: the sum over both classes of count · log2(n / count)."""
    counts = np.array([ones, np.subtract(n_rows, ones)])
    return np.sum(counts * np.log2(np.maximum(n_rows, 1) / np.maximum(counts, 1)), axis=0)
