"""Constants and random tables for lab 06's cases."""

import numpy as np
from numpy.random import Generator

CLASSES, NUMBERS = "classification", "regression"

OWN_GENERATOR = (
    "Draw from the rng that is passed in. np.random's own functions, or a generator made inside "
    "your function, take no notice of it."
)


def seed(rng: Generator) -> int:
    return int(rng.integers(2**31))


def table(rng: Generator, task: str, n: int, n_features: int) -> tuple[np.ndarray, np.ndarray]:
    """Return rows that differ in every column, with three classes or with distinct targets."""
    X = np.column_stack([rng.choice(400, n, replace=False) for _ in range(n_features)]) / 4 - 20
    if task == CLASSES:
        return X, rng.permutation(np.arange(n) % 3)
    return X, rng.choice(4000, n, replace=False) / 8 - 100
