"""Answers in fluent NumPy, written from the student's lab alone."""

import numpy as np

from treeschool import Node


def smoothed_target_means(codes, y, n_categories, smooth):
    prior = y.mean()
    counts = np.bincount(codes, minlength=n_categories)
    totals = np.bincount(codes, y, n_categories) + smooth * prior
    return np.divide(totals, counts + smooth, out=np.full(n_categories, prior), where=counts > 0)


def ordered_target_statistics(codes, y, order, prior, smooth):
    rows = order[np.argsort(codes[order], kind="stable")]
    first = np.searchsorted(codes[rows], codes[rows])
    before = np.r_[0.0, np.cumsum(y[rows], dtype=float)[:-1]]
    statistics = (before - before[first] + smooth * prior) / (np.arange(len(y)) - first + smooth)
    return statistics[np.argsort(rows)]


def best_category_subset(codes, g, h, reg_lambda):
    present, inverse = np.unique(codes, return_inverse=True)
    if len(present) == 1:
        return None, -np.inf
    G, H = np.bincount(inverse, g), np.bincount(inverse, h)
    order = np.argsort(G / (H + reg_lambda))
    G_left, H_left = G[order].cumsum()[:-1], H[order].cumsum()[:-1]
    gains = split_gain(G_left, H_left, G.sum() - G_left, H.sum() - H_left, reg_lambda)
    return present[order[: gains.argmax() + 1]], gains.max()


def grow_best_first(X, g, h, learning_rate, max_leaves, reg_lambda, min_child_weight):
    def new_leaf(rows):
        value = learning_rate * leaf_weight(g[rows].sum(), h[rows].sum(), reg_lambda)
        node = Node(value, n_rows=len(rows))
        leaves.append(
            (node, rows, best_question(X[rows], g[rows], h[rows], reg_lambda, min_child_weight))
        )
        return node

    leaves = []
    root = new_leaf(np.arange(len(X)))
    while len(leaves) < max_leaves:
        node, rows, question = leaves.pop(np.argmax([gain for *_, (_, _, gain) in leaves]))
        if question[2] <= 1e-6:
            break
        node.feature, node.threshold, node.gain = question
        left = goes_left(node, X[rows])
        node.children = [new_leaf(rows[side]) for side in (left, ~left)]
    return root


def draw_rows_and_columns(n_rows, n_columns, subsample, colsample, rng):
    return tuple(
        rng.permutation(n)[: max(1, int(share * n))]
        for n, share in [(n_rows, subsample), (n_columns, colsample)]
    )


def softmax_probabilities(margins):
    powers = np.exp(margins - margins.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def softmax_gradients(y, margins):
    p = softmax_probabilities(margins)
    return p - np.eye(p.shape[1])[y], 2 * p * (1 - p)
