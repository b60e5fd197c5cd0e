"""Lab 4's probe for a long column, and its rules for folds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from treeschool.model.complaint import Complaint
from treeschool.probes.randomness import not_repeatable, not_row_numbers


def on_a_long_column(function: Callable[..., Any], n_rows: int, seed: int) -> Any:
    """Called on x and y of this many rows, made from the seed, with no two x alike."""
    rng = np.random.default_rng(seed)
    x = n_rows * rng.random(n_rows)
    step_at = n_rows * (0.2 + 0.6 * rng.random())
    return function(x, (x > step_at) + 2 * rng.random(n_rows))


def bad_folds(got: dict[str, list[Any]], n_rows: int, k: int, **_: Any) -> Complaint | None:
    """Check that each result of `many_times` holds out every row once, in k even folds."""
    return next(filter(None, (_fault(pairs, n_rows, k) for pairs in got["results"])), None)


def badly_shuffled_folds(
    got: dict[str, list[Any]], n_rows: int, k: int, **_: Any
) -> Complaint | None:
    """Check that the folds from `many_times` are right, and that rng shuffles the rows.

    Twelve rows make three folds in 5,775 ways, so four right results are all the same with
    probability below 1e-11.
    """
    if complaint := bad_folds(got, n_rows, k):
        return complaint
    groupings = {frozenset(frozenset(held) for _, held in pairs) for pairs in got["results"]}
    if len(groupings) > 1:
        return not_repeatable(got)
    if all(max(fold) - min(fold) < len(fold) for fold in groupings.pop()):
        return Complaint("not shuffled", "Every fold is a run of neighbouring rows, on every call.")
    return Complaint(
        "same folds every call",
        "Every call puts the same rows together, although rng has moved on.",
    )


def _fault(pairs: Any, n_rows: int, k: int) -> Complaint | None:
    if not isinstance(pairs, list) or len(pairs) != k:
        return Complaint("not k pairs", f"The result should be a list of {k} pairs.")
    for pair in pairs:
        if not isinstance(pair, list) or len(pair) != 2:
            return Complaint("not a pair", "Each entry should be a pair: (training, validation).")
        if complaint := not_row_numbers(pair[0], n_rows) or not_row_numbers(pair[1], n_rows):
            return complaint
    every_row = list(range(n_rows))
    training, validation = zip(*pairs, strict=True)
    if any(set(fitted) & set(held) for fitted, held in pairs):
        return Complaint(
            "training overlaps validation",
            "A row is in both the training and the validation rows of one pair.",
        )
    held_out = sorted(row for fold in validation for row in fold)
    if held_out != every_row:
        if sorted(row for fold in training for row in fold) == every_row:
            return Complaint(
                "training and validation swapped",
                "The training rows make up the folds, but the validation rows should.",
            )
        if len(set(held_out)) < len(held_out):
            return Complaint("held out twice", "A row is held out more than once.")
        return Complaint("never held out", "A row is never held out.")
    if any(sorted(fitted + held) != every_row for fitted, held in pairs):
        return Complaint(
            "wrong training rows",
            "The training rows should be all the rows outside the fold, each once.",
        )
    if max(map(len, validation)) - min(map(len, validation)) > 1:
        return Complaint("uneven folds", "The sizes of two folds differ by more than one row.")
    return None
