"""Checks on what a booster is given, so that bad input fails at once and names its cause."""

from __future__ import annotations

import math
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treeschool_reference.margins import as_table

SQUARED = "reg:squarederror"
LOGISTIC = "binary:logistic"


def require_objective(objective: str) -> None:
    if objective not in (SQUARED, LOGISTIC):
        raise ValueError(f"objective must be {SQUARED!r} or {LOGISTIC!r}, not {objective!r}")


def require_counts(**settings: int) -> None:
    for name, value in settings.items():
        if not isinstance(value, Integral) or value < 0:
            raise ValueError(f"{name} must be a whole number, 0 or more, not {value!r}")


def require_amounts(**settings: float) -> None:
    for name, value in settings.items():
        if not isinstance(value, Real) or not math.isfinite(value) or value < 0:
            raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r}")


def training_rows(
    X: ArrayLike, y: ArrayLike, objective: str
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Check that X and y suit each other and the objective, and return them as float32."""
    require_objective(objective)
    table = as_table(X)
    if table.size == 0:
        raise ValueError(f"X needs at least one row and one column, but has shape {table.shape}")
    try:
        with np.errstate(over="ignore"):
            targets = np.asarray(y, dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise ValueError(f"y must hold numbers: {error}") from error
    if targets.shape != (len(table),):
        raise ValueError(f"X has {len(table)} rows, but y has shape {targets.shape}")
    if not np.isfinite(targets).all():
        raise ValueError("y holds a value that is missing, infinite or too large for float32")
    if objective == LOGISTIC:
        if targets.min() < 0 or targets.max() > 1:
            raise ValueError(
                f"{LOGISTIC} needs labels from 0 to 1, "
                f"but y runs from {targets.min():g} to {targets.max():g}"
            )
        if targets.max() == 0 or targets.min() == 1:
            raise ValueError(f"{LOGISTIC} needs both labels, but every label is {targets[0]:g}")
    return table, targets
