"""Answers in fluent NumPy, written from the student's lab alone."""

from math import comb

import numpy as np

from treeschool import Node


def inner_nodes(node):
    if not node.is_leaf:
        yield node
        for child in node.children:
            yield from inner_nodes(child)


def shapley_weights(d):
    return 1 / (d * np.array([comb(d - 1, s) for s in range(d)], dtype=float))


def gain_importance(model, n_features, kind):
    nodes = [node for tree in model.trees for node in inner_nodes(tree)]
    features = np.array([node.feature for node in nodes], dtype=int)
    counts = np.bincount(features, minlength=n_features)
    totals = np.bincount(features, [node.gain for node in nodes], minlength=n_features)
    return {"weight": counts, "total_gain": totals, "gain": totals / counts.clip(1)}[kind]


def partial_dependence(model, X, feature, grid):
    stacked = np.tile(X, (len(grid), 1))
    stacked[:, feature] = np.repeat(grid, len(X))
    return predict_margin(model, stacked).reshape(len(grid), -1).mean(axis=1)


def expected_output(tree, X, known):
    if tree.is_leaf:
        return np.full(len(X), tree.value, dtype=float)
    results = [expected_output(child, X, known) for child in tree.children]
    if tree.feature in known:
        return np.where(goes_left(tree, X), *results)
    return np.average(results, axis=0, weights=[child.cover for child in tree.children])


def brute_force_shapley(tree, X):
    M = X.shape[1]
    member = (np.arange(2**M)[:, None] >> np.arange(M)) & 1
    v = np.column_stack([expected_output(tree, X, np.flatnonzero(row).tolist()) for row in member])
    others = member.sum(axis=1, keepdims=True) - member
    return v @ ((2 * member - 1) * np.append(shapley_weights(M), 0)[others])


def leaf_paths(tree, X):
    def walk(node, z, o):
        if node.is_leaf:
            yield node.value, z, o
            return
        k, left = node.feature, goes_left(node, X)
        for child, passes in zip(node.children, (left, ~left), strict=False):
            fraction = z.get(k, 1.0) * child.cover / node.cover
            yield from walk(child, z | {k: fraction}, o | {k: o.get(k, True) & passes})

    return list(walk(tree, {}, {}))


def leaf_shapley(value, z, o):
    if not z:
        return {}
    d = len(z)
    Z = np.array(list(z.values()))
    passed = np.array([o[k] for k in z], dtype=float)
    c = np.zeros((*passed.shape, d))
    c[..., 0] = 1
    for k, others in enumerate(~np.eye(d, dtype=bool)):
        c[others] = Z[k] * c[others] + passed[k, :, None] * np.roll(c[others], 1, axis=-1)
    return dict(zip(z, value * (passed - Z[:, None]) * (c @ shapley_weights(d)), strict=False))


def tree_shap(model, X):
    phi = np.zeros((len(X), X.shape[1] + 1))
    phi[:, -1] = model.base
    for tree in model.trees:
        for value, z, o in leaf_paths(tree, X):
            phi[:, -1] += value * np.prod(list(z.values()))
            for j, share in leaf_shapley(value, z, o).items():
                phi[:, j] += share
    return phi


def monotone_gain(G_left, H_left, G_right, H_right, reg_lambda, direction, low, high):
    G = np.array([G_left, G_right, G_left + G_right])
    H = np.array([H_left, H_right, H_left + H_right]) + reg_lambda
    w = np.clip(-G / H, low, high)
    score = -(2 * G * w + H * w**2)
    gain = np.where(direction * (w[1] - w[0]) < 0, -np.inf, score[0] + score[1] - score[2])
    return gain[()], w[0], w[1]


def grow_monotone_tree(
    X,
    g,
    h,
    constraints,
    learning_rate,
    max_depth,
    reg_lambda,
    min_child_weight,
    low=-np.inf,
    high=np.inf,
):
    weight = np.clip(-g.sum() / (h.sum() + reg_lambda), low, high)
    node = Node(learning_rate * weight, cover=h.sum())
    splits = candidate_splits(X, g, h, min_child_weight) if max_depth > 0 else []
    if not splits:
        return node
    features, thresholds, missing, sums = map(np.array, zip(*splits, strict=False))
    directions = np.asarray(constraints)[features]
    gains, w_left, w_right = monotone_gain(*sums.T, reg_lambda, directions, low, high)
    best = gains.argmax()
    if gains[best] <= 1e-6:
        return node
    node.feature, node.threshold, node.missing_left = (
        features[best],
        thresholds[best],
        missing[best],
    )
    node.gain = gains[best]
    middle = (w_left[best] + w_right[best]) / 2
    rising = [(low, middle), (middle, high)]
    bounds = {1: rising, -1: rising[::-1], 0: [(low, high)] * 2}[directions[best]]
    left = goes_left(node, X)
    shared = (constraints, learning_rate, max_depth - 1, reg_lambda, min_child_weight)
    node.children = [
        grow_monotone_tree(X[rows], g[rows], h[rows], *shared, *limits)
        for rows, limits in zip((left, ~left), bounds, strict=False)
    ]
    return node
