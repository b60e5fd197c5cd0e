"""Lab 13's rule for drawing rows and columns.

Grading the exercise makes fewer than 2,000 tests with `is_implausible`, each of which fails a right
answer with probability 1e-12 at most. A case with any choice makes 50 calls or more, which are all
the same with probability 2 ** -49 at most. So a right answer fails less than once in a hundred
million gradings, however it draws.
"""

from __future__ import annotations

from itertools import combinations, product
from typing import Any

import numpy as np

from treeschool.model.complaint import Complaint
from treeschool.probes.randomness import ignores_generator, is_implausible


def subsample_rule(
    got: dict[str, Any], n_rows: int, n_columns: int, *_: float, sizes: list[int], **__: Any
) -> Complaint | None:
    """Judge the results of `many_times`. `sizes` says how many rows and columns are due."""
    results = got["results"]
    if not all(isinstance(result, list) and len(result) == 2 for result in results):
        return Complaint("not a pair", "The result should be a pair: the rows, then the columns.")
    rows, columns = zip(*results, strict=True)
    kinds = [("row", rows, n_rows, sizes[0]), ("column", columns, n_columns, sizes[1])]
    for kind in kinds:
        if complaint := _not_subsets(*kind):
            return complaint
    if list(sizes) == [n_rows, n_columns]:
        return None
    if complaint := ignores_generator(got):
        return complaint
    for kind in kinds:
        if complaint := _not_uniform(*kind):
            return complaint
    has_row, has_column = _membership(rows, n_rows), _membership(columns, n_columns)
    together, chance = has_row.T @ has_column, sizes[0] / n_rows * sizes[1] / n_columns
    pairs = product(range(n_rows), range(n_columns))
    if any(is_implausible(together[pair], len(results), chance) for pair in pairs):
        return Complaint("draws not independent", "The columns depend on which rows were drawn.")
    return None


def _not_subsets(noun: str, draws: tuple[Any, ...], n: int, size: int) -> Complaint | None:
    """Check that each draw is a list of `size` different integers from 0 to n - 1."""
    if not all(isinstance(draw, list) and all(type(i) is int for i in draw) for draw in draws):
        return Complaint(
            f"not {noun} numbers", f"The {noun}s should come as a flat list or array of integers."
        )
    if lengths := {len(draw) for draw in draws} - {size}:
        how = "few" if max(lengths) < size else "many" if min(lengths) > size else "few or too many"
        return Complaint(f"too {how} {noun}s", f"A draw has too {how} {noun}s: it needs {size}.")
    if any(not 0 <= number < n for draw in draws for number in draw):
        return Complaint(f"{noun} out of range", f"The {noun}s are numbered from 0 to {n - 1}.")
    if any(len(set(draw)) < size for draw in draws):
        return Complaint(f"{noun} repeated", f"A draw holds the same {noun} twice.")
    return None


def _not_uniform(noun: str, draws: tuple[Any, ...], n: int, size: int) -> Complaint | None:
    """Check how often each number is drawn, and how often each two are drawn together."""
    member = _membership(draws, n)
    together = member.T @ member
    if any(is_implausible(count, len(draws), size / n) for count in together.diagonal()):
        return Complaint(f"{noun}s not uniform", f"The {noun}s are not equally likely.")
    for pair in combinations(range(n), 2):
        if is_implausible(together[pair], len(draws), size * (size - 1) / (n * (n - 1))):
            return Complaint(
                f"{noun}s in a pattern", f"Some {noun}s are drawn together too often or too seldom."
            )
    return None


def _membership(draws: tuple[Any, ...], n: int) -> np.ndarray:
    """Return a table with a row for each draw, and a 1 for each number that it holds."""
    member = np.zeros((len(draws), n), dtype=int)
    np.put_along_axis(member, np.array(draws), 1, axis=1)
    return member
