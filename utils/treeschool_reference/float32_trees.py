"""One tree of XGBoost's exact method, with its rounding and its way of breaking ties.

Two splits often have the same gain, exactly or to seven digits, and the choice between them changes
every later tree. So to agree with XGBoost on any data, this module does more than lab 08 asks.
Values, g, h and gains are float32, and sums are float64. Candidates are tried in XGBoost's order,
and the first of the best wins.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treeschool.tree import Node
from treeschool_reference.margins import goes_left

Floats = NDArray[np.float32]
Sums = NDArray[np.float64]
Rows = NDArray[np.intp]

LEAST_GAIN = np.float32(1e-6)
_STEP_BEYOND = np.float32(1e-6)


class Split(NamedTuple):
    gain: float
    threshold: float
    missing_left: bool


@dataclass
class Float32Grower:
    """Grows trees on one table, whose columns it sorts once for all of them."""

    X: Floats
    learning_rate: float
    max_depth: int
    reg_lambda: float
    min_child_weight: float

    def __post_init__(self) -> None:
        self.reg_lambda = float(np.float32(self.reg_lambda))
        self.min_child_weight = float(np.float32(self.min_child_weight))
        self._columns = np.ascontiguousarray(self.X.T)
        self._sorted_rows = np.argsort(self._columns, axis=1, kind="stable")
        # Sending missing rows right is tried only in a column that has some, and that varies.
        varies = np.fmin.reduce(self.X, axis=0) < np.fmax.reduce(self.X, axis=0)
        self._tries_missing_right = np.isnan(self.X).any(axis=0) & varies

    def grow(self, g: Floats, h: Floats) -> Node:
        return self._subtree(self._sorted_rows, g.astype(float), h.astype(float), self.max_depth)

    def _subtree(self, sorted_rows: Rows, g: Sums, h: Sums, depth_left: int) -> Node:
        """Grow the subtree for one node's rows.

        `sorted_rows[j]` lists those rows in the order of column j, with missing values last.
        """
        rows = sorted_rows[0]
        G, H = g[rows].sum(), h[rows].sum()
        node = Node(value=self._leaf_value(G, H), n_rows=len(rows))
        if depth_left == 0 or len(rows) < 2:
            return node
        to_beat = float(LEAST_GAIN)
        for feature, order in enumerate(sorted_rows):
            x = self._columns[feature][order]
            present = order[: np.searchsorted(x, np.float32(np.nan))]
            x, g_present, h_present = x[: len(present)], g[present], h[present]
            for downward in (False, True) if self._tries_missing_right[feature] else (True,):
                split = self._scan(x, g_present, h_present, G, H, downward)
                if split is not None and split.gain > to_beat:
                    node.feature, to_beat = feature, split.gain
                    node.gain, node.threshold, node.missing_left = split
        if node.feature is not None:
            left = goes_left(node, self._columns[node.feature][sorted_rows])
            for side in (left, ~left):
                child_rows = sorted_rows[side].reshape(len(sorted_rows), -1)
                node.children.append(self._subtree(child_rows, g, h, depth_left - 1))
        return node

    def _scan(
        self, x: Floats, g: Sums, h: Sums, G: float, H: float, downward: bool
    ) -> Split | None:
        """Return the best split of the sorted values x. Missing rows join the unscanned side."""
        if len(x) == 0:
            return None
        if downward:
            x, g, h = x[::-1], g[::-1], h[::-1]
        # The cut after the last value separates the present rows from the missing ones.
        cuts = np.flatnonzero(np.append(x[:-1] != x[1:], True))
        G_seen, H_seen = np.cumsum(g)[cuts], np.cumsum(h)[cuts]
        gains = self._score(G_seen, H_seen) + self._score(G - G_seen, H - H_seen)
        gains -= self._score(np.array([G]), np.array([H]))
        light = np.minimum(H_seen, H - H_seen) < self.min_child_weight
        gains[light | ~np.isfinite(gains)] = -np.inf
        best = np.argmax(gains)
        return Split(float(gains[best]), _threshold(x, cuts[best], downward), downward)

    def _score(self, G: Sums, H: Sums) -> Floats:
        squares, weights = (G * G).astype(np.float32), (H + self.reg_lambda).astype(np.float32)
        return np.divide(squares, weights, out=np.zeros_like(squares), where=H > 0)

    def _leaf_value(self, G: float, H: float) -> float:
        if H < self.min_child_weight or H <= 0:
            return 0.0
        return float(np.float32(-G / (H + self.reg_lambda)) * np.float32(self.learning_rate))


def _threshold(x: Floats, cut: int, downward: bool) -> float:
    """Return the threshold between x[cut] and the next value scanned, or beyond the last one."""
    last = x[cut]
    if cut == len(x) - 1:
        step = abs(last) + _STEP_BEYOND
        return float(last - step if downward else last + step)
    midpoint = (last + x[cut + 1]) * np.float32(0.5)
    # Neighbouring float32 numbers have no number between them.
    return float(last if midpoint == x[cut + 1] else midpoint)
