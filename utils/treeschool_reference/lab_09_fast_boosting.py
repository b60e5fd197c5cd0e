"""Lab 09: boosting on binned features, and early stopping."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treeschool.tree import Ensemble, Node
from treeschool_reference import booster_inputs
from treeschool_reference.booster_inputs import LOGISTIC, SQUARED
from treeschool_reference.histogram_sums import BinnedTable, Pairs, Rows, as_pairs, scan
from treeschool_reference.lab_08_xgboost import gradients_and_hessians, leaf_weight

Floats = NDArray[np.floating]
Histograms = tuple[Floats, Floats]


def quantile_bins(x: Floats, max_bin: int) -> tuple[Floats, NDArray[np.intp]]:
    """Return a column's cuts, and each row's bin: the number of cuts ≤ x, or max_bin for NaN."""
    missing = np.isnan(x)
    present = np.sort(x[~missing])
    if np.count_nonzero(present[1:] > present[:-1]) >= max_bin:
        present = present[np.arange(max_bin) * len(present) // max_bin]
    cuts = present[1:][present[1:] > present[:-1]]
    return cuts, np.where(missing, max_bin, cuts.searchsorted(x, side="right"))


def gradient_histograms(
    bins: NDArray[np.integer], g: Floats, h: Floats, rows: Rows, max_bin: int
) -> Histograms:
    """Return the sums of g and of h over these rows, each of shape (M, max_bin + 1)."""
    sums = BinnedTable(bins.T, max_bin).sums_of(as_pairs(g, h), rows)
    return sums.real, sums.imag


def best_histogram_split(
    G: Floats, H: Floats, reg_lambda: float, min_child_weight: float
) -> tuple[int, int, bool, float] | None:
    """Return the best allowed (feature, last_bin, missing_left, gain), or None if none gains."""
    split = scan(as_pairs(G, H), reg_lambda, min_child_weight)
    return None if split is None else split[:]


def sibling_histograms(
    bins: NDArray[np.integer],
    g: Floats,
    h: Floats,
    left_rows: Rows,
    right_rows: Rows,
    G: Floats,
    H: Floats,
) -> tuple[Histograms, Histograms]:
    """Return both children's histograms: the smaller's from its rows, the other by subtraction."""
    table = BinnedTable(bins.T, G.shape[1] - 1)
    left, right = table.sums_of_children(as_pairs(g, h), left_rows, right_rows, as_pairs(G, H))
    return (left.real, left.imag), (right.real, right.imag)


def fit_histogram_booster(
    X: ArrayLike,
    y: ArrayLike,
    *,
    objective: str = SQUARED,
    n_estimators: int = 100,
    learning_rate: float = 0.3,
    max_depth: int = 6,
    reg_lambda: float = 1.0,
    gamma: float = 0.0,
    min_child_weight: float = 1.0,
    max_bin: int = 256,
) -> Ensemble:
    """Fit a booster like XGBoost's `tree_method="hist"`, using its names and defaults.

    X is (n, M), with NaN for a missing value. `objective` is "reg:squarederror" or
    "binary:logistic". Give the result to `predict_margin`. XGBoost estimates the quantiles
    that are found exactly here, so the two models are equally good but not the same.
    """
    features, _ = booster_inputs.training_rows(X, y, objective)
    for name, value, least in (("max_depth", max_depth, 1), ("max_bin", max_bin, 2)):
        if not isinstance(value, Integral) or value < least:
            raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")
    booster_inputs.require_counts(n_estimators=n_estimators)
    booster_inputs.require_amounts(
        learning_rate=learning_rate,
        reg_lambda=reg_lambda,
        gamma=gamma,
        min_child_weight=min_child_weight,
    )
    targets = np.asarray(y, dtype=float)
    mean = targets.mean()
    model = Ensemble(base=float(np.log(mean / (1 - mean)) if objective == LOGISTIC else mean))
    cuts, table = _bin_features(features, int(max_bin))
    margins = np.full(len(targets), model.base)
    grower = _Grower(
        cuts, table, margins, learning_rate, max_depth, reg_lambda, gamma, min_child_weight
    )
    all_rows = np.arange(len(targets))
    for _ in range(n_estimators):
        pairs = as_pairs(*gradients_and_hessians(targets, margins, objective))
        model.trees.append(grower.grow(pairs, all_rows, table.sums_of_all(pairs), depth=0))
    return model


def _bin_features(X: Floats, max_bin: int) -> tuple[list[Floats], BinnedTable]:
    """Return each feature's cuts, and the binned table, with only as many bins as are needed."""
    max_bin = min(max_bin, len(X))
    cuts, columns = [], np.empty(X.T.shape, dtype=np.min_scalar_type(max_bin))
    for feature, x in enumerate(X.T):
        feature_cuts, columns[feature] = quantile_bins(np.ascontiguousarray(x), max_bin)
        cuts.append(feature_cuts)
    missing_bin = max(map(len, cuts)) + 1
    return cuts, BinnedTable(np.minimum(columns, missing_bin), missing_bin)


@dataclass
class _Grower:
    """Grows trees depth first. Each leaf adds its value to its rows' `margins` as it is made."""

    cuts: list[Floats]
    table: BinnedTable
    margins: NDArray[np.float64]
    learning_rate: float
    max_depth: int
    reg_lambda: float
    gamma: float
    min_child_weight: float

    def grow(self, pairs: Pairs, rows: Rows, sums: Pairs, depth: int) -> Node:
        total = complex(sums[0].sum())
        split = scan(sums, self.reg_lambda, self.min_child_weight)
        if split is None or split.gain < self.gamma:
            return self._leaf(rows, total)
        left_rows, right_rows = self.table.part(rows, split)
        if depth + 1 < self.max_depth:
            left, right = self.table.sums_of_children(pairs, left_rows, right_rows, sums)
            children = [
                self.grow(pairs, left_rows, left, depth + 1),
                self.grow(pairs, right_rows, right, depth + 1),
            ]
        else:
            # The deepest leaves need no histograms: their totals are in their parent's.
            histogram = sums[split.feature]
            on_left = histogram[: split.last_bin + 1].sum() + split.missing_left * histogram[-1]
            children = [self._leaf(left_rows, on_left), self._leaf(right_rows, total - on_left)]
        cuts = self.cuts[split.feature]
        return Node(
            value=self._value(total),
            n_rows=len(rows),
            feature=split.feature,
            # Past the last cut, the question is whether the value is present at all.
            threshold=float(cuts[split.last_bin]) if split.last_bin < len(cuts) else np.inf,
            children=children,
            gain=split.gain,
            missing_left=split.missing_left,
        )

    def _leaf(self, rows: Rows, total: complex) -> Node:
        leaf = Node(value=self._value(total), n_rows=len(rows))
        np.add.at(self.margins, rows, leaf.value)
        return leaf

    def _value(self, total: complex) -> float:
        if total.imag + self.reg_lambda <= 0:  # every probability has rounded to 0 or 1
            return 0.0
        return float(self.learning_rate * leaf_weight(total.real, total.imag, self.reg_lambda))


def early_stopping(losses: Iterable[float], patience: int) -> tuple[int, int]:
    """Return (best_round, rounds_run), counted from 1. No loss is read after the stopping round."""
    if patience < 1:
        raise ValueError(f"patience must be 1 or more, not {patience!r}")
    seen: list[float] = []
    best = 0
    for index, loss in enumerate(losses):
        seen.append(loss)
        if loss < seen[best]:
            best = index
        if index == best + patience:
            break
    return (best + 1, len(seen)) if seen else (0, 0)
