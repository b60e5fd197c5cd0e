"""A probe for answers that are handed a column of the caller's table."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def column_afterwards(function: Callable[..., Any], x: np.ndarray, *others: Any) -> np.ndarray:
    """Called it, then looked at x."""
    function(x, *others)
    return x
