"""Histograms of g and h: filling them from rows, and scanning them for a split.

A row's g and h are stored as one complex number, g + hi. Real and imaginary parts add separately,
so one pass fills both histograms, and one cumulative sum serves both. A node's `sums` has a row for
each feature and a column for each bin; the last column holds the rows whose value is missing.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treeschool_reference.lab_08_xgboost import LEAST_GAIN

Pairs = NDArray[np.complex128]
Rows = NDArray[np.integer]

# An empty child's H, found by subtraction, is rounding noise and not always 0.
LEAST_WEIGHT = 1e-6
# Scores within this relative distance are tied, so that rounding does not choose among them.
TIE = 1e-13
# How many of the table's entries are added at a time: few enough to stay in the cache.
BLOCK_ENTRIES = 20_000


class Split(NamedTuple):
    """A split that sends bins 0 to `last_bin` of the feature left."""

    feature: int
    last_bin: int
    missing_left: bool
    gain: float


def as_pairs(g: ArrayLike, h: ArrayLike) -> Pairs:
    pairs = np.empty(np.shape(g), dtype=complex)
    pairs.real, pairs.imag = g, h
    return pairs


class BinnedTable:
    """A table of bin numbers from 0 to `missing_bin`, stored in two layouts for speed.

    columns  (M, n): each feature's bins are contiguous, for splitting rows by one feature
    slots    (n, M): each row's indices in the flattened histograms are contiguous, for filling them
    """

    def __init__(self, columns: ArrayLike, missing_bin: int) -> None:
        self.columns = np.ascontiguousarray(columns, dtype=np.min_scalar_type(missing_bin))
        self.missing_bin = missing_bin
        self.shape = (len(self.columns), missing_bin + 1)
        size = self.shape[0] * self.shape[1]
        starts = np.arange(0, size, self.shape[1], dtype=np.min_scalar_type(size))
        self.slots = np.add(self.columns.T, starts, order="C")

    def sums_of_all(self, pairs: Pairs) -> Pairs:
        """Return the root's histograms. All rows are used, so whole columns are faster to read."""
        sums = np.zeros(self.shape, dtype=complex)
        for histogram, column in zip(sums, self.columns, strict=True):
            np.add.at(histogram, column, pairs)
        return sums

    def sums_of(self, pairs: Pairs, rows: Rows) -> Pairs:
        """Return the histograms of these rows."""
        sums = np.zeros(self.shape, dtype=complex)
        n_features = self.shape[0]
        step = max(1, BLOCK_ENTRIES // n_features)
        for start in range(0, len(rows), step):
            block = rows[start : start + step]
            slots = self.slots.take(block, axis=0)
            np.add.at(sums.ravel(), slots.ravel(), pairs.take(block).repeat(n_features))
        return sums

    def sums_of_children(
        self, pairs: Pairs, left_rows: Rows, right_rows: Rows, parent: Pairs
    ) -> tuple[Pairs, Pairs]:
        """Return both children's histograms, reading only the smaller child's rows."""
        if len(left_rows) <= len(right_rows):
            left = self.sums_of(pairs, left_rows)
            return left, parent - left
        right = self.sums_of(pairs, right_rows)
        return parent - right, right

    def part(self, rows: Rows, split: Split) -> tuple[Rows, Rows]:
        """Return the rows that go left, and those that go right."""
        bins = self.columns[split.feature].take(rows)
        left = bins <= split.last_bin
        if split.missing_left:
            left |= bins == self.missing_bin
        return rows.compress(left), rows.compress(~left)


def scan(sums: Pairs, reg_lambda: float, min_child_weight: float) -> Split | None:
    """Return the allowed split of greatest gain, or None if no gain exceeds LEAST_GAIN.

    Ties go to missing rows on the right, then to the lowest feature, then to the lowest bin.
    """
    total = complex(sums[0].sum())
    least_weight = max(min_child_weight, LEAST_WEIGHT)
    if total.imag < 2 * least_weight:
        return None
    left, missing = sums[:, :-1].cumsum(axis=1), sums[:, -1:]
    if missing.any():
        left = np.concatenate([left, left + missing])
    scores = _children_scores(left, total, reg_lambda, least_weight)
    top = scores.max()
    gain = top - total.real**2 / (total.imag + reg_lambda)
    if gain <= LEAST_GAIN:
        return None
    row, last_bin = divmod(int((scores >= top * (1 - TIE)).argmax()), scores.shape[1])
    return Split(row % len(sums), last_bin, row >= len(sums), float(gain))


def _children_scores(
    left: Pairs, total: complex, reg_lambda: float, least_weight: float
) -> NDArray[np.float64]:
    """Return G²/(H + λ) summed over both children, or -inf where either H is too small."""
    G_left, H_left = left.real.copy(), left.imag.copy()
    G_right, H_right = total.real - G_left, total.imag - H_left
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = G_left**2 / (H_left + reg_lambda) + G_right**2 / (H_right + reg_lambda)
    scores[np.minimum(H_left, H_right) < least_weight] = -np.inf
    return scores
