"""Lab 03: how ID3, C4.5 and CART score a split, for labels 0 to K - 1."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from treeschool.tree import Node
from treeschool_reference.lab_02_growing_trees import (
    LEAST_GAIN,
    candidate_thresholds,
    count_table,
    entropy_of_counts,
)

CartSplit = tuple[int, Any, float]


def class_entropy(y: np.ndarray) -> float:
    """Return the entropy of the labels in bits, and 0 where there are none."""
    return float(entropy_of_counts(np.unique(y, return_counts=True)[1]))


def conditional_entropy(x: np.ndarray, y: np.ndarray) -> float:
    """Return the entropy of y within each category of x, averaged by share of the rows."""
    table = count_table(x, y)
    return float(table.sum(axis=1) @ entropy_of_counts(table) / len(y))


def information_gain(x: np.ndarray, y: np.ndarray) -> float:
    return class_entropy(y) - conditional_entropy(x, y)


def gain_ratio(x: np.ndarray, y: np.ndarray) -> float:
    """Return the information gain divided by the entropy of x, or 0 if x has one category."""
    split_information = class_entropy(x)
    return information_gain(x, y) / split_information if split_information else 0.0


def gini_of_counts(counts: np.ndarray) -> np.ndarray:
    """Return the Gini impurity of each set of class counts, which run along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return (shares * (1 - shares)).sum(axis=-1)


def gini(y: np.ndarray) -> float:
    """Return the Gini impurity, or 0 if there are no labels.

    It is the probability that two labels drawn with replacement differ.
    """
    return float(gini_of_counts(np.unique(y, return_counts=True)[1]))


def cart_splits(X: np.ndarray, y: np.ndarray, is_numeric: Sequence[bool]) -> list[CartSplit]:
    """Return (feature, value, weighted Gini) of every two-way split with rows on both sides."""
    splits: list[CartSplit] = []
    for feature, (x, numeric) in enumerate(zip(X.T, is_numeric, strict=True)):
        table = count_table(x, y)
        if len(table) == 1:
            continue
        values = candidate_thresholds(x) if numeric else np.unique(x)
        yes = table.cumsum(axis=0)[:-1] if numeric else table
        no = table.sum(axis=0) - yes
        impurities = (yes.sum(1) * gini_of_counts(yes) + no.sum(1) * gini_of_counts(no)) / len(y)
        pairs = zip(values.tolist(), impurities.tolist(), strict=True)
        splits += [(feature, value, impurity) for value, impurity in pairs]
    return splits


def best_cart_split(X: np.ndarray, y: np.ndarray, is_numeric: Sequence[bool]) -> CartSplit | None:
    """Return the split of lowest weighted Gini, or None if all rows are equal."""
    return min(cart_splits(X, y, is_numeric), key=lambda split: split[2], default=None)


CRITERIA = {"gain": information_gain, "ratio": gain_ratio}


def build_many_way_tree(X: np.ndarray, y: np.ndarray, criterion: str) -> Node:
    """Grow a tree greedily, with a branch for each category. Tied votes go to the lowest class."""
    if criterion not in CRITERIA:
        raise ValueError(f"criterion must be 'gain' or 'ratio', not {criterion!r}")
    classes, counts = np.unique(y, return_counts=True)
    node = Node(int(classes[counts.argmax()]), len(y))
    scores = np.array([CRITERIA[criterion](x, y) for x in X.T])
    if scores.max() >= LEAST_GAIN:
        node.feature = int(scores.argmax())
        categories, branches = np.unique(X[:, node.feature], return_inverse=True)
        node.categories = categories.tolist()
        node.children = [
            build_many_way_tree(X[branches == branch], y[branches == branch], criterion)
            for branch in range(len(categories))
        ]
    return node


def predict_many_way(tree: Node, X: np.ndarray) -> np.ndarray:
    """Return the value of the node where each row stops: a leaf, or one with no branch for it."""
    predictions = np.full(len(X), tree.value)
    for category, child in zip(tree.categories or [], tree.children, strict=True):
        rows = X[:, tree.feature] == category
        predictions[rows] = predict_many_way(child, X[rows])
    return predictions
