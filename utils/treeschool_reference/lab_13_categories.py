"""Lab 13: target statistics, subset splits, best-first growth, subsampling and softmax."""

from __future__ import annotations

import heapq
from itertools import count

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from treeschool.tree import Node
from treeschool_reference.lab_08_xgboost import (
    LEAST_GAIN,
    best_exact_split,
    leaf_weight,
    split_gain,
)

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]


def smoothed_target_means(codes: Integers, y: Floats, n_categories: int, smooth: float) -> Floats:
    """Return each category's mean target, pulled towards the overall mean by `smooth` rows."""
    overall = np.mean(y)
    excess = np.bincount(codes, y - overall, n_categories)
    weight = np.bincount(codes, minlength=n_categories) + smooth
    return overall + np.divide(excess, weight, out=np.zeros(n_categories), where=weight > 0)


def ordered_target_statistics(
    codes: Integers, y: Floats, order: Integers, prior: float, smooth: float
) -> Floats:
    """Return, for each row, the smoothed mean of its category's rows that `order` puts earlier."""
    # A stable sort groups the rows by category, and keeps each group in the visiting order.
    rows = order[np.argsort(codes[order], kind="stable")]
    group_start = np.searchsorted(codes[rows], codes[rows])
    sum_before = np.cumsum(y[rows]) - y[rows]
    earlier_sum = sum_before - sum_before[group_start]
    earlier_count = np.arange(len(rows)) - group_start
    statistics = np.empty(len(rows))
    statistics[rows] = (earlier_sum + smooth * prior) / (earlier_count + smooth)
    return statistics


def sorted_cuts(
    codes: Integers, g: Floats, h: Floats, reg_lambda: float
) -> tuple[Integers, Floats]:
    """Return the categories present by rising G / (H + λ), and the gain of each cut between two."""
    present, group = np.unique(codes, return_inverse=True)
    G, H = np.bincount(group, g), np.bincount(group, h)
    order = np.argsort(-leaf_weight(G, H, reg_lambda), kind="stable")
    sums = np.stack([G, H])[:, order]
    G_left, H_left = np.cumsum(sums, axis=1)[:, :-1]
    G_right, H_right = np.cumsum(sums[:, ::-1], axis=1)[:, -2::-1]
    return present[order], split_gain(G_left, H_left, G_right, H_right, reg_lambda)


def best_category_subset(
    codes: Integers, g: Floats, h: Floats, reg_lambda: float
) -> tuple[list[int] | None, float]:
    """Return the categories before the best cut in XGBoost's order, and that cut's gain."""
    categories, gains = sorted_cuts(codes, g, h, reg_lambda)
    if len(categories) == 1:
        return None, -np.inf
    best = int(np.argmax(gains))
    return sorted(categories[: best + 1].tolist()), float(gains[best])


def grow_best_first(
    X: Floats,
    g: Floats,
    h: Floats,
    learning_rate: float,
    max_leaves: int,
    reg_lambda: float,
    min_child_weight: float,
) -> Node:
    """Grow a tree by always splitting the leaf that gains most. Of equal leaves, the oldest."""
    heap: list[tuple[float, int, int, float | None, Node, Integers]] = []
    ages = count()

    def new_leaf(rows: Integers) -> Node:
        weight = leaf_weight(g[rows].sum(), h[rows].sum(), reg_lambda)
        leaf = Node(float(learning_rate * weight), len(rows))
        splits = [
            best_exact_split(x, g[rows], h[rows], reg_lambda, min_child_weight) for x in X[rows].T
        ]
        feature = int(np.argmax([gain for _, gain in splits]))
        threshold, gain = splits[feature]
        if gain > LEAST_GAIN:
            heapq.heappush(heap, (-gain, next(ages), feature, threshold, leaf, rows))
        return leaf

    root = new_leaf(np.arange(len(X)))
    for _ in range(max_leaves - 1):
        if not heap:
            break
        minus_gain, _, feature, threshold, node, rows = heapq.heappop(heap)
        node.feature, node.threshold, node.gain = feature, threshold, -minus_gain
        left = X[rows, feature] <= threshold
        node.children = [new_leaf(rows[left]), new_leaf(rows[~left])]
    return root


def draw_rows_and_columns(
    n_rows: int, n_columns: int, subsample: float, colsample: float, rng: Generator
) -> tuple[Integers, Integers]:
    """Draw a share of the rows and a share of the columns, each without replacement."""

    def draw(n: int, share: float) -> Integers:
        return np.sort(rng.permutation(n)[: max(1, int(share * n))])

    return draw(n_rows, subsample), draw(n_columns, colsample)


def softmax_probabilities(margins: Floats) -> Floats:
    """Turn each row of margins into probabilities, without overflow."""
    return np.exp(margins - np.logaddexp.reduce(margins, axis=1, keepdims=True))


def softmax_gradients(y: Integers, margins: Floats) -> tuple[Floats, Floats]:
    """Return g and XGBoost's h, which is twice the second derivative, for each row and class."""
    p = softmax_probabilities(margins)
    return p - (y[:, None] == np.arange(p.shape[1])), 2 * p * (1 - p)
