"""Short ways to write the arrays of a public case."""

import numpy as np


def numbers(*values: float) -> np.ndarray:
    return np.array(values, dtype=float)


def columns(*features: list[float]) -> np.ndarray:
    return np.array(features, dtype=float).T
