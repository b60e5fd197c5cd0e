"""Probes and rules for answers that take a NumPy Generator, after their other arguments.

A case gives the seed as a keyword: `call(5, seed=1, times=200)` with `probe=many_times` makes 200
calls of `answer(5, rng)`. The rules look at what was drawn, never at how or in which order. No
complaint quotes a draw, so every version of one mistake gets the same complaint.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from treeschool.model.compare import Equal
from treeschool.model.complaint import Complaint

# The chance that one test of one count fails a right answer. A lab may make 100,000 such tests
# and still fail a right answer less than once in a million.
FALSE_ALARM = 1e-12
REPLAYS = 30


def once(function: Callable[..., Any], *args: Any, seed: int, **kwargs: Any) -> Any:
    """Called with rng = np.random.default_rng(seed)."""
    return function(*args, np.random.default_rng(seed), **kwargs)


def many_times(
    function: Callable[..., Any], *args: Any, seed: int, times: int, **kwargs: Any
) -> dict[str, list[Any]]:
    """Called many times with one rng = np.random.default_rng(seed), then again from the start.

    Returns every result under "results", and the first few of the second run under "replayed".
    """

    def run(count: int) -> list[Any]:
        rng = np.random.default_rng(seed)
        return [deepcopy(function(*deepcopy(args), rng, **kwargs)) for _ in range(count)]

    return {"results": run(times), "replayed": run(min(times, REPLAYS))}


def not_repeatable(got: dict[str, list[Any]], *_: Any, **__: Any) -> Complaint | None:
    """Check that the same seed gave `many_times` the same results. A right answer always passes."""
    if not Equal()(got["replayed"], got["results"][: len(got["replayed"])]):
        return Complaint(
            "not repeatable",
            "The same seed gave different results, so some draws do not come from rng.",
        )
    return None


def ignores_generator(got: dict[str, list[Any]], *_: Any, **__: Any) -> Complaint | None:
    """Check that the results of `many_times` vary from call to call, and repeat with the seed.

    A right answer whose likeliest result has chance p fails with chance p ** (times - 1) at most.
    """
    first, *others = got["results"]
    if all(Equal()(result, first) for result in others):
        return Complaint(
            "same result every call",
            "Every call gave the same result, although rng should move on with each draw.",
        )
    return not_repeatable(got)


def is_implausible(count: int, trials: int, chance: float) -> bool:
    """Return whether `count` successes in independent trials are too unlikely for `chance`.

    By Chernoff's bound, the tail beyond `count` has probability exp(-surprise) at most. So the true
    chance is rejected with probability FALSE_ALARM at most.
    """
    surprise = 0.0
    for seen, expected in ((count, trials * chance), (trials - count, trials * (1 - chance))):
        if seen:
            surprise += seen * math.log(seen / expected) if expected > 0 else math.inf
    return surprise > math.log(2 / FALSE_ALARM)


def off_their_chances(draws: Sequence[int], chances: Sequence[float]) -> bool:
    """Return whether independent draws of 0, 1, 2, ... are too unlikely for these chances.

    It makes one `is_implausible` test for each value.
    """
    counts = Counter(draws)
    return any(
        is_implausible(counts[value], len(draws), chance) for value, chance in enumerate(chances)
    )


def not_row_numbers(rows: Any, n: int, size: int | None = None) -> Complaint | None:
    """Check that `rows` is a flat list of integers from 0 to n - 1, of length `size` if given."""
    if not isinstance(rows, list) or any(type(row) is not int for row in rows):
        return Complaint(
            "not row numbers", "Row numbers should come as a flat list or array of integers."
        )
    if size is not None and len(rows) != size:
        how = "few" if len(rows) < size else "many"
        return Complaint(
            f"too {how} row numbers", f"There are too {how} row numbers: {size} are due."
        )
    if any(not 0 <= row < n for row in rows):
        return Complaint("row number out of range", f"Row numbers should run from 0 to {n - 1}.")
    return None
