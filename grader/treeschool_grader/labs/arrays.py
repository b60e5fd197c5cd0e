"""Short ways to write the arrays of a public case."""

from collections.abc import Sequence

import numpy as np


def numbers(*values: float) -> np.ndarray:
    return np.array(values, dtype=float)


def integers(*values: int) -> np.ndarray:
    return np.array(values, dtype=int)


def rows(*values: Sequence[float]) -> np.ndarray:
    return np.array(values, dtype=float)


def columns(*features: Sequence[float]) -> np.ndarray:
    return np.array(features, dtype=float).T
