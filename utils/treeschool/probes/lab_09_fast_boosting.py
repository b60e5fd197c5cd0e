"""Lab 9's probes: whether an answer changes its arguments, and how many losses it reads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Answer = Callable[..., Any]


def parent_afterwards(
    function: Answer,
    bins: np.ndarray,
    g: np.ndarray,
    h: np.ndarray,
    left_rows: np.ndarray,
    right_rows: np.ndarray,
    G: np.ndarray,
    H: np.ndarray,
) -> dict[str, np.ndarray]:
    """Called it, then looked at the parent's G and H."""
    function(bins, g, h, left_rows, right_rows, G, H)
    return {"G": G, "H": H}


def histograms_afterwards(
    function: Answer, G: np.ndarray, H: np.ndarray, *settings: float
) -> dict[str, np.ndarray]:
    """Called it, then looked at G and H."""
    function(G, H, *settings)
    return {"G": G, "H": H}


def missing_sides(function: Answer, X: np.ndarray, y: np.ndarray, **settings: Any) -> list[Any]:
    """Fitted a booster, then listed each root's missing_left."""
    return [tree.missing_left for tree in function(X, y, **settings).trees]


def one_at_a_time(function: Answer, losses: Sequence[float], patience: int) -> Any:
    """Called with an iterator over these losses."""
    return function(iter(losses), patience)


def losses_taken(function: Answer, losses: Sequence[float], patience: int) -> int:
    """Called with an iterator over these losses, then counted how many had been taken."""
    waiting = iter(losses)
    function(waiting, patience)
    return len(losses) - len(list(waiting))
