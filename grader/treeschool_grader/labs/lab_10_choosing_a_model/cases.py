"""The tables and folds that lab 10's checks share."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

Folds = list[tuple[np.ndarray, np.ndarray]]


def holding_out(*groups: Sequence[int] | np.ndarray) -> Folds:
    """Return the folds that hold out each group of rows in turn."""
    rows = np.concatenate(groups)
    return [(np.setdiff1d(rows, group), np.array(group)) for group in groups]


def random_folds(rng: np.random.Generator, n_rows: int, k: int) -> Folds:
    return holding_out(*np.array_split(rng.permutation(n_rows), k))


def random_table(
    rng: np.random.Generator, *, whole: bool = False
) -> tuple[np.ndarray, np.ndarray, Folds]:
    """Return (X, y, folds). The number of rows is prime, so the folds differ in size."""
    n_rows = int(rng.choice([11, 13, 17]))
    X = rng.normal(size=(n_rows, int(rng.integers(2, 4))))
    y = 20 * X[:, 0] + rng.normal(0, 10, n_rows)
    return X, y.astype(int) if whole else y, random_folds(rng, n_rows, int(rng.integers(3, 6)))


# The lesson's four rows.
X = np.array([[1.0], [2.0], [4.0], [8.0]])
Y = np.array([1.0, 2.0, 9.0, 6.0])
FOLDS = holding_out([0, 2], [1, 3])
UNEVEN_FOLDS = holding_out([3, 0], [2], [1])
WHOLE_Y = np.array([1, 2, 10, 5])
