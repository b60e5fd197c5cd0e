"""Split conformal prediction intervals."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray


def conformal_interval(
    y_held_out: ArrayLike, predicted_held_out: ArrayLike, predicted_new: ArrayLike, alpha: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return (low, high), which hold a new row's target with probability 1 - alpha or more."""
    if not 0 < alpha < 1:
        raise ValueError(f"alpha must be above 0 and below 1, not {alpha!r}")
    # The new row's own error is unknown, so it stands last, as infinity.
    errors = np.append(np.abs(np.subtract(y_held_out, predicted_held_out)), np.inf)
    # As a fraction, since in floats 10 * (1 - 0.7) is above 3.
    place = math.ceil(len(errors) * (1 - Fraction(str(alpha)))) - 1
    radius = np.partition(errors, place)[place]
    return np.subtract(predicted_new, radius), np.add(predicted_new, radius)
