"""Plain loops, one row at a time. Ties go the other way: the last candidate wins."""

import itertools
import math

import numpy as np

from treeschool import Node


def gain_importance(model, n_features, kind):
    gains = [[] for _ in range(n_features)]

    def collect(node):
        if node.children:
            gains[node.feature].append(node.gain)
            collect(node.children[0])
            collect(node.children[1])

    for tree in model.trees:
        collect(tree)
    if kind == "weight":
        return [len(each) for each in gains]
    if kind == "total_gain":
        return [sum(each) for each in gains]
    return [sum(each) / len(each) if each else 0 for each in gains]


def partial_dependence(model, X, feature, grid):
    means = []
    for value in grid:
        rows = X.tolist()
        for row in rows:
            row[feature] = value
        means.append(sum(predict_margin(model, np.array(rows))) / len(rows))
    return means


def expected_output(tree, X, known):
    def for_row(node, row):
        if node.is_leaf:
            return node.value
        if node.feature not in known:
            return sum(child.cover / node.cover * for_row(child, row) for child in node.children)
        x = row[node.feature]
        left = node.missing_left if math.isnan(x) else x < node.threshold
        return for_row(node.children[0 if left else 1], row)

    return np.array([for_row(tree, row) for row in X])


def brute_force_shapley(tree, X):
    orders = list(itertools.permutations(range(X.shape[1])))
    phi = np.zeros(X.shape)
    for order in orders:
        before = expected_output(tree, X, [])
        for place, feature in enumerate(order):
            after = expected_output(tree, X, order[: place + 1])
            phi[:, feature] += (after - before) / len(orders)
            before = after
    return phi


def leaf_paths(tree, X):
    paths = []

    def visit(node, steps):
        for side, child in enumerate(node.children):
            visit(child, [*steps, (node, side)])
        if node.is_leaf:
            features = sorted({parent.feature for parent, _ in steps})
            z = {k: 1.0 for k in features}
            o = {k: np.ones(len(X), dtype=int) for k in features}
            for parent, side in steps:
                z[parent.feature] *= parent.children[side].cover / parent.cover
                for i, left in enumerate(goes_left(parent, X)):
                    if left != (side == 0):
                        o[parent.feature][i] = 0
            paths.append((node.value, z, o))

    visit(tree, [])
    return paths


def leaf_shapley(value, z, o):
    d = len(z)
    shares = {}
    for j in sorted(z):
        shares[j] = np.zeros(len(o[j]))
        for i in range(len(o[j])):
            c = [1.0] + [0.0] * (d - 1)
            for k in z.keys() - {j}:
                for s in range(d - 1, 0, -1):
                    c[s] = z[k] * c[s] + int(o[k][i]) * c[s - 1]
                c[0] *= z[k]
            for s in range(d):
                weight = math.factorial(s) * math.factorial(d - 1 - s) / math.factorial(d)
                shares[j][i] += value * (int(o[j][i]) - z[j]) * c[s] * weight
    return shares


def tree_shap(model, X):
    rows = [[0.0] * X.shape[1] + [model.base] for _ in X]
    for tree in model.trees:
        for value, z, o in leaf_paths(tree, X):
            shares = leaf_shapley(value, z, o)
            for i, row in enumerate(rows):
                row[-1] += value * math.prod(z.values())
                for j in shares:
                    row[j] += shares[j][i]
    return np.array(rows)


def monotone_gain(G_left, H_left, G_right, H_right, reg_lambda, direction, low, high):
    weights, losses = [], []
    for G, H in [(G_left, H_left), (G_right, H_right), (G_left + G_right, H_left + H_right)]:
        w = -G / (H + reg_lambda)
        if w < low:
            w = low
        elif w > high:
            w = high
        weights.append(w)
        losses.append(G * w + (H + reg_lambda) * w * w / 2)
    gain = 2 * (losses[2] - losses[0] - losses[1])
    if direction == 1 and weights[0] > weights[1] or direction == -1 and weights[0] < weights[1]:
        gain = -math.inf
    return [gain, weights[0], weights[1]]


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
    def grow(rows, depth, low, high):
        G, H = math.fsum(g[rows]), math.fsum(h[rows])
        weight = np.clip(-G / (H + reg_lambda), low, high)
        node = Node(learning_rate * weight, n_rows=len(rows), cover=H)
        if depth == max_depth:
            return node
        best = None
        for *question, sums in candidate_splits(X[rows], g[rows], h[rows], min_child_weight):
            scored = monotone_gain(*sums, reg_lambda, constraints[question[0]], low, high)
            if best is None or scored[0] >= best[0]:
                best = [*scored, *question]
        if best is None or best[0] <= 1e-6:
            return node
        node.gain, w_left, w_right, node.feature, node.threshold, node.missing_left = best
        left_bounds, right_bounds = [low, high], [low, high]
        if constraints[node.feature] == 1:
            left_bounds[1] = right_bounds[0] = (w_left + w_right) / 2
        elif constraints[node.feature] == -1:
            left_bounds[0] = right_bounds[1] = (w_left + w_right) / 2
        left = goes_left(node, X[rows])
        node.children = [
            grow(rows[left], depth + 1, *left_bounds),
            grow(rows[~left], depth + 1, *right_bounds),
        ]
        return node

    return grow(np.arange(len(X)), 0, low, high)
