"""Lab 08: second-order boosting with an exact search for splits.

The first seven functions follow the lab's contracts, in float64. `fit_xgboost` promises to
agree with the library on any data, so it grows its trees with `float32_trees`.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treeschool.tree import Ensemble, Node
from treeschool_reference import booster_inputs
from treeschool_reference.booster_inputs import LOGISTIC, SQUARED
from treeschool_reference.float32_trees import Float32Grower
from treeschool_reference.margins import goes_left, tree_output

Vector = NDArray[np.floating]

LEAST_GAIN = 1e-6


def gradients_and_hessians(y: ArrayLike, margins: Vector, objective: str) -> tuple[Vector, Vector]:
    """Return each row's first and second derivative of the loss, with respect to its margin."""
    booster_inputs.require_objective(objective)
    if objective == SQUARED:
        g = np.subtract(margins, y)
        return g, np.ones_like(g)
    p = 0.5 * (1 + np.tanh(np.divide(margins, 2)))  # the sigmoid, in a form that cannot overflow
    return np.subtract(p, y), p * (1 - p)


def leaf_weight(G: Any, H: Any, reg_lambda: float) -> Any:
    """Return the w that minimises G·w + ½(H + λ)·w², for numbers or arrays."""
    return -G / (H + reg_lambda)


def split_gain(G_left: Any, H_left: Any, G_right: Any, H_right: Any, reg_lambda: float) -> Any:
    """Return twice the fall in the objective, as XGBoost reports it, for numbers or arrays."""

    def score(G: Any, H: Any) -> Any:
        return -G * leaf_weight(G, H, reg_lambda)

    children = score(G_left, H_left) + score(G_right, H_right)
    return children - score(G_left + G_right, H_left + H_right)


def allowed_splits(
    x: Vector,
    g: Vector,
    h: Vector,
    reg_lambda: float,
    min_child_weight: float,
    missing_left: bool = False,
) -> tuple[Vector, Vector]:
    """Return every allowed threshold of a column, in ascending order, and its gain.

    An infinite threshold separates the missing rows from all the others.
    """
    missing_at = -np.inf if missing_left else np.inf
    values, group = np.unique(np.where(np.isnan(x), missing_at, x), return_inverse=True)
    G, H = np.bincount(group, g), np.bincount(group, h)
    G_left, H_left = np.cumsum(G)[:-1], np.cumsum(H)[:-1]
    G_right, H_right = np.cumsum(G[::-1])[::-1][1:], np.cumsum(H[::-1])[::-1][1:]
    allowed = np.minimum(H_left, H_right) >= min_child_weight
    thresholds = (values[:-1] + values[1:]) / 2
    return thresholds[allowed], split_gain(G_left, H_left, G_right, H_right, reg_lambda)[allowed]


def best_exact_split(
    x: Vector, g: Vector, h: Vector, reg_lambda: float, min_child_weight: float
) -> tuple[float | None, float]:
    """Return the best (threshold, gain) of a column with no NaN, or (None, -inf) if none.

    Only allowed splits count.
    """
    return _best(*allowed_splits(x, g, h, reg_lambda, min_child_weight))


def best_split_with_missing(
    x: Vector, g: Vector, h: Vector, reg_lambda: float, min_child_weight: float
) -> tuple[float | None, bool, float]:
    """Return the best (threshold, missing_left, gain). If x has no NaN, missing_left is False."""
    threshold, gain = _best(*allowed_splits(x, g, h, reg_lambda, min_child_weight))
    if np.isnan(x).any():
        thresholds, gains = allowed_splits(x, g, h, reg_lambda, min_child_weight, True)
        # The threshold -inf gives the same split as +inf, which has been tried.
        finite = np.isfinite(thresholds)
        left_threshold, left_gain = _best(thresholds[finite], gains[finite])
        if left_gain > gain:
            return left_threshold, True, left_gain
    return threshold, False, gain


def _best(thresholds: Vector, gains: Vector) -> tuple[float | None, float]:
    if len(gains) == 0:
        return None, -np.inf
    return float(thresholds[gains.argmax()]), float(gains.max())


def prune_by_gamma(tree: Node, gamma: float) -> Node:
    """Return a new tree with only the splits that gain at least gamma, and their ancestors."""
    if not any(node.children and (node.gain or 0.0) >= gamma for node in tree.nodes()):
        return tree.as_leaf()
    return replace(tree, children=[prune_by_gamma(child, gamma) for child in tree.children])


def grow_boosted_tree(
    X: Vector,
    g: Vector,
    h: Vector,
    learning_rate: float,
    max_depth: int,
    reg_lambda: float,
    min_child_weight: float,
) -> Node:
    """Grow one round's tree, without pruning. Its values include the learning rate."""
    value = learning_rate * leaf_weight(np.sum(g), np.sum(h), reg_lambda)
    node = Node(value=float(value), n_rows=len(X))
    to_beat = LEAST_GAIN
    for feature in range(X.shape[1] if max_depth > 0 else 0):
        split = best_split_with_missing(X[:, feature], g, h, reg_lambda, min_child_weight)
        if split[2] > to_beat:
            node.feature, to_beat = feature, split[2]
            node.threshold, node.missing_left, node.gain = split
    if node.feature is not None:
        left = goes_left(node, X[:, node.feature])
        settings = (learning_rate, max_depth - 1, reg_lambda, min_child_weight)
        node.children = [
            grow_boosted_tree(X[rows], g[rows], h[rows], *settings) for rows in (left, ~left)
        ]
    return node


def fit_xgboost(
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
) -> Ensemble:
    """Fit the same model as XGBoost with `tree_method="exact"`, using its names and defaults.

    X is (n, M), with NaN for a missing value. `objective` is "reg:squarederror" or
    "binary:logistic". Give the result to `predict_margin`.
    """
    table, targets = booster_inputs.training_rows(X, y, objective)
    booster_inputs.require_counts(n_estimators=n_estimators, max_depth=max_depth)
    booster_inputs.require_amounts(
        learning_rate=learning_rate,
        reg_lambda=reg_lambda,
        gamma=gamma,
        min_child_weight=min_child_weight,
    )
    if max_depth == 0:
        raise ValueError("max_depth must be 1 or more: the exact method needs a limit")
    grower = Float32Grower(table, learning_rate, max_depth, reg_lambda, min_child_weight)
    model = Ensemble(base=_float32_base(targets, objective))
    margins = np.full(len(table), model.base, dtype=np.float32)
    for _ in range(n_estimators):
        grown = grower.grow(*_float32_derivatives(targets, margins, objective))
        model.trees.append(prune_by_gamma(grown, float(np.float32(gamma))))
        margins += tree_output(model.trees[-1], table)
    return model


def _float32_base(y: NDArray[np.float32], objective: str) -> float:
    mean = np.float32(y.mean(dtype=float))
    if objective == LOGISTIC:
        return float(np.float32(-np.log(float(1 / mean - 1))))
    return float(mean)


def _float32_derivatives(
    y: NDArray[np.float32], margins: NDArray[np.float32], objective: str
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    if objective == SQUARED:
        return margins - y, np.ones_like(y)
    # NumPy's float32 exp can differ from C's in the last digit. Rounded float64 rarely does.
    odds_against = np.exp(np.minimum(-margins, np.float32(88.7)).astype(float))
    p = np.asarray(1 / (odds_against.astype(np.float32) + 1), np.float32)
    return p - y, np.maximum(p * (np.float32(1) - p), np.float32(1e-16))
