"""The pieces that lab 07's cases are made of."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator


def counting(n: int) -> np.ndarray:
    """One feature, which runs 1, 2, ..., n."""
    return np.arange(1.0, n + 1).reshape(n, 1)


def signs(text: str) -> np.ndarray:
    """Labels from a word such as "++-"."""
    return np.array([1 if sign == "+" else -1 for sign in text])


def crosses(text: str) -> np.ndarray:
    """A mask from a word such as "..x", where x marks a wrong row."""
    return np.array([mark == "x" for mark in text])


def table(rng: Generator, n: int, n_features: int = 2) -> np.ndarray:
    """Columns of distinct values on both sides of 0."""
    return np.column_stack([rng.choice(8 * n, n, replace=False) / 4 - n for _ in range(n_features)])


def inseparable(rng: Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Two features, and labels of -1 and +1 that no one stump gets all right."""
    while True:
        X, y = table(rng, n), rng.choice([-1, 1], n)
        if all(np.count_nonzero(np.diff(y[x.argsort()])) > 1 for x in X.T):
            return X, y


def uneven_weights(rng: Generator, n: int, total: float = 1) -> np.ndarray:
    return total * rng.dirichlet(np.full(n, 2.0))


def seed(rng: Generator) -> int:
    return int(rng.integers(2**31))
