"""Columns of categories for lab 13's cases."""

import numpy as np
from numpy.random import Generator


def codes_of(rng: Generator, categories: np.ndarray) -> np.ndarray:
    """Return a shuffled column in which each of these categories has one to six rows."""
    return rng.permutation(np.repeat(categories, rng.integers(1, 7, len(categories))))


def with_gaps(rng: Generator, count: int) -> np.ndarray:
    """Return rising category numbers that leave out 0, and a number between each two."""
    return np.cumsum(rng.integers(2, 90, count))
