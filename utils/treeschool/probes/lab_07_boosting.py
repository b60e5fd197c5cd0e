"""Lab 7's probe for alphas, and its rules for the draws that `many_times` observed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from treeschool.model.complaint import Complaint
from treeschool.probes.randomness import ignores_generator, not_row_numbers, off_their_chances


def alphas_only(function: Callable[..., Any], X: np.ndarray, y: np.ndarray, n_rounds: int) -> Any:
    """Called as usual, but only the model's weights are compared, since its stumps tie."""
    return function(X, y, n_rounds).weights


def badly_weighted(
    got: dict[str, list[Any]], weights: np.ndarray, n_draws: int, **_: Any
) -> Complaint | None:
    """Check that each result is n_draws row numbers, drawn in proportion to the weights."""
    for rows in got["results"]:
        if complaint := not_row_numbers(rows, len(weights), n_draws):
            return complaint
    draws = [row for rows in got["results"] for row in rows]
    chances = np.asarray(weights) / np.sum(weights)
    if not off_their_chances(draws, chances.tolist()):
        return None
    if not off_their_chances(draws, [1 / len(weights)] * len(weights)):
        return Complaint(
            "weights ignored", "Every row comes up about equally often, whatever its weight."
        )
    if len(set(draws)) == 1:
        return Complaint("always the same row", "The same row comes up every time.")
    return Complaint("wrong proportions", "The rows do not come up in proportion to their weights.")


def badly_drawn(
    got: dict[str, list[Any]], weights: np.ndarray, n_draws: int, **_: Any
) -> Complaint | None:
    """Check that the draws come from rng, follow the weights, and are independent."""
    if complaint := ignores_generator(got) or badly_weighted(got, weights, n_draws):
        return complaint
    # Independent draws are all of one row with chance sum(p ** n_draws), in whatever order.
    all_alike = float(np.sum((np.asarray(weights) / np.sum(weights)) ** n_draws))
    alike = [int(len(set(rows)) == 1) for rows in got["results"]]
    if off_their_chances(alike, [1 - all_alike, all_alike]):
        return Complaint("dependent draws", "The draws of one call depend on one another.")
    return None
