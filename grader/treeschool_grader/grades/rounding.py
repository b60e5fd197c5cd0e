"""Rounding a grade as a spreadsheet does, so that it equals an instructor's own sum."""

from __future__ import annotations

import math


def two_decimals(number: float) -> float:
    """Round a half up. Python's `round` makes 28.12 of 28.125, and 2.67 of 2.675."""
    return math.floor(round(number * 100, 6) + 0.5) / 100
