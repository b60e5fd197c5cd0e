"""The rule that checks a booster node by node, so that any way of breaking ties passes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from treeschool import Ensemble, Node
from treeschool.model.complaint import Complaint
from treeschool_grader.labs.lab_09_fast_boosting.splits import all_gains
from treeschool_reference.booster_inputs import LOGISTIC
from treeschool_reference.lab_08_xgboost import LEAST_GAIN, gradients_and_hessians, leaf_weight
from treeschool_reference.lab_09_fast_boosting import gradient_histograms, quantile_bins
from treeschool_reference.margins import goes_left, tree_output


def wrong_booster(
    got: Any, X: np.ndarray, y: np.ndarray, *, objective: str, n_estimators: int, **settings: Any
) -> Complaint | None:
    if not isinstance(got, Ensemble) or len(got.trees) != n_estimators:
        return Complaint(
            "not an Ensemble of n trees",
            f"The result should be an Ensemble of {n_estimators} trees.",
        )
    base = math.log(y.mean() / (1 - y.mean())) if objective == LOGISTIC else y.mean()
    if not math.isclose(got.base, base, rel_tol=1e-9, abs_tol=1e-9):
        return Complaint("wrong base", f"The base should be {base:.6g}.")
    cuts, columns = zip(*(quantile_bins(x, settings["max_bin"]) for x in X.T), strict=True)
    margins = np.full(len(y), base)
    for number, tree in enumerate(got.trees, start=1):
        g, h = gradients_and_hessians(y, margins, objective)
        this_round = _Round(X, np.column_stack(columns), cuts, g, h, **settings)
        if fault := this_round.fault(tree, np.arange(len(y)), depth=0):
            return Complaint(fault.id, f"In tree {number}, {fault}.")
        margins = margins + tree_output(tree, X)
    return None


@dataclass
class _Round:
    X: np.ndarray
    bins: np.ndarray
    cuts: tuple[np.ndarray, ...]
    g: np.ndarray
    h: np.ndarray
    learning_rate: float
    max_depth: int
    reg_lambda: float
    gamma: float
    min_child_weight: float
    max_bin: int

    def fault(self, node: Node, rows: np.ndarray, depth: int) -> Complaint | None:
        """Return the first fault in the subtree that these rows reach, or None."""
        where = f"a node of {len(rows)} rows at depth {depth}"
        weight = leaf_weight(self.g[rows].sum(), self.h[rows].sum(), self.reg_lambda)
        if node.n_rows != len(rows) or not _close(node.value, self.learning_rate * weight):
            return Complaint("wrong value or n_rows", f"{where} has the wrong value or n_rows")
        G, H = gradient_histograms(self.bins, self.g, self.h, rows, self.max_bin)
        gains = all_gains(G, H, self.reg_lambda, self.min_child_weight)
        top = gains.max()
        if depth == self.max_depth or top <= LEAST_GAIN or top < self.gamma:
            return (
                None if node.is_leaf else Complaint("should be a leaf", f"{where} should be a leaf")
            )
        if len(node.children) != 2:
            return Complaint("should be split", f"{where} should have two children")
        if not (_close(self._gain_of(node, gains), top) and _close(node.gain, top)):
            return Complaint(
                "not the best split", f"{where} should have a split that gains {top:.6g}"
            )
        left = goes_left(node, self.X[rows, node.feature])
        sides = zip(node.children, (rows[left], rows[~left]), strict=True)
        return next(filter(None, (self.fault(*side, depth + 1) for side in sides)), None)

    def _gain_of(self, node: Node, gains: np.ndarray) -> float:
        """Return the true gain of the node's split, or -inf if it is not a candidate."""
        if node.feature is None or node.missing_left is None:
            return -np.inf
        thresholds = [*self.cuts[node.feature], np.inf]
        if node.threshold not in thresholds:
            return -np.inf
        return gains[node.feature, thresholds.index(node.threshold), int(node.missing_left)]


def _close(got: Any, expected: float) -> bool:
    return math.isclose(got, expected, rel_tol=1e-6, abs_tol=1e-7)
