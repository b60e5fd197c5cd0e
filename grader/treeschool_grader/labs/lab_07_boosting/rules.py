"""Rules that check the student's own trees round by round, so that any tie-break passes."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from treeschool.model.complaint import Complaint
from treeschool.tree import Ensemble, Node
from treeschool_grader.declare import Equal
from treeschool_grader.labs.tree_rules import judge_tree, numeric_splits
from treeschool_reference import lab_07_boosting as reference
from treeschool_reference.lab_02_growing_trees import predict

TIED = 1e-9
SAME = Equal()


def is_a_best_stump(
    got: Any, X: np.ndarray, y: np.ndarray, weights: np.ndarray
) -> Complaint | None:
    if not isinstance(got, Node):
        return Complaint("not a Node", "The stump is not a Node.")
    shares = weights / weights.sum()
    best = reference.fit_weighted_stump(X, y, shares)
    if len(got.children) != len(best.children):
        if best.is_leaf:
            return Complaint("should be a leaf", "The stump should be a single leaf.")
        return Complaint("should be split", "It needs two children.")
    leaves, sides = [got], [np.full(len(y), True)]

    def cost(left: np.ndarray) -> float:
        plus, minus = (np.bincount(left, shares * (y == label)) for label in (1, -1))
        return float(np.sum(2 * plus * minus / (plus + minus)))

    if not best.is_leaf:
        if type(got.feature) is not int or not 0 <= got.feature < X.shape[1]:
            return Complaint(
                "feature not a column", "The stump's `feature` is not a column number."
            )
        splits = numeric_splits(X[:, [got.feature]])
        split = next((split for split in splits if SAME(got.threshold, split.threshold)), None)
        if split is None:
            return Complaint(
                "threshold not a midpoint",
                "The stump's `threshold` is not midway between two neighbouring values.",
            )
        if cost(split.sides[0]) > cost(X[:, best.feature] <= best.threshold) + TIED:
            return Complaint(
                "not the best split", "Another split has a smaller cost under these weights."
            )
        leaves, sides = got.children, split.sides
    for leaf, side in zip(leaves, sides, strict=True):
        if not leaf.is_leaf or leaf.value not in (-1, 1):
            return Complaint(
                "leaf not a label", "Each side should be a leaf with a `value` of -1 or +1."
            )
        if leaf.value * (shares[side] @ y[side]) < -TIED:
            return Complaint("lighter class", "A leaf predicts the lighter of its two classes.")
    return None


def is_adaboost(got: Any, X: np.ndarray, y: np.ndarray, n_rounds: int) -> Complaint | None:
    if not isinstance(got, Ensemble) or len(got.trees) != len(got.weights) or got.base != 0:
        return Complaint(
            "not a weighted Ensemble",
            "The result should be an Ensemble with one weight for each tree, and a base of 0.",
        )
    weights, due = np.ones(len(y)), n_rounds
    for number, (stump, alpha) in enumerate(zip(got.trees, got.weights, strict=True), 1):
        if complaint := is_a_best_stump(stump, X, y, weights):
            return Complaint(complaint.id, f"Round {number}: {complaint}")
        wrong = predict(stump, X) != y
        right_alpha = reference.learner_weight(weights, wrong)
        if not SAME(alpha, right_alpha):
            return Complaint(
                "wrong alpha",
                f"Round {number}: the alpha is not that of the stump's weighted error.",
            )
        if not wrong.any():
            due = number
            break
        weights = reference.reweight(weights, wrong, right_alpha)
    if len(got.trees) != due:
        return Complaint("wrong number of stumps", f"There should be {due} stumps.")
    return None


def is_gradient_boosting(
    got: Any,
    X: np.ndarray,
    y: np.ndarray,
    loss: str,
    n_rounds: int,
    learning_rate: float,
    max_depth: int,
) -> Complaint | None:
    if not isinstance(got, Ensemble) or len(got.trees) != n_rounds:
        return Complaint(
            "not an Ensemble of n trees", f"The result should be an Ensemble of {n_rounds} trees."
        )
    if not SAME(got.weights, [learning_rate] * n_rounds):
        return Complaint("wrong tree weights", "Every tree's weight should be the learning rate.")
    base = reference.best_constant(y, loss)
    if not SAME(got.base, base):
        return Complaint("wrong base", "The base is not the best single score for all the rows.")
    # A node with no gain may be split or not: rounding decides whether its gradients are equal.
    judge = partial(
        judge_tree,
        gain=_fall_in_sse,
        stop=lambda _, depth, gain: depth >= max_depth or gain < 0,
        value=lambda rows: rows[:, 0].sum() / rows[:, 1].sum(),
        tolerance=TIED,
    )
    scores = np.full(len(y), base)
    for number, tree in enumerate(got.trees, 1):
        residuals = reference.negative_gradient(y, scores, loss)
        curvatures = reference.curvature(scores, loss)
        if complaint := judge(tree, X, np.column_stack([residuals, curvatures])):
            return Complaint(complaint.id, f"Tree {number}: {complaint}")
        scores += learning_rate * predict(tree, X)
    return None


def _fall_in_sse(left: np.ndarray, right: np.ndarray) -> float:
    gap = left[:, 0].mean() - right[:, 0].mean()
    return float(gap**2 * len(left) * len(right) / (len(left) + len(right)))
