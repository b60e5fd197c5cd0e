"""Answers in plain loops, written from the student's lab alone."""

from itertools import combinations
from math import comb

import numpy as np

from treeschool import Node


def inner_nodes(node):
    if node.is_leaf:
        return []
    return [node] + inner_nodes(node.children[0]) + inner_nodes(node.children[1])


def gain_importance(model, n_features, kind):
    counts = [0] * n_features
    totals = [0] * n_features
    for tree in model.trees:
        for node in inner_nodes(tree):
            counts[node.feature] += 1
            totals[node.feature] += node.gain
    result = []
    for j in range(n_features):
        if kind == "weight":
            result.append(counts[j])
        elif kind == "total_gain":
            result.append(totals[j])
        elif counts[j] == 0:
            result.append(0)
        else:
            result.append(totals[j] / counts[j])
    return np.array(result)


def partial_dependence(model, X, feature, grid):
    means = []
    for value in grid:
        table = X.copy()
        for i in range(len(table)):
            table[i][feature] = value
        margins = predict_margin(model, table)
        means.append(sum(margins) / len(margins))
    return np.array(means)


def expected_output(tree, X, known):
    if tree.is_leaf:
        return np.array([tree.value] * len(X))
    left, right = tree.children
    from_left = expected_output(left, X, known)
    from_right = expected_output(right, X, known)
    is_left = goes_left(tree, X)
    result = []
    for i in range(len(X)):
        if tree.feature not in known:
            result.append((left.cover * from_left[i] + right.cover * from_right[i]) / tree.cover)
        elif is_left[i]:
            result.append(from_left[i])
        else:
            result.append(from_right[i])
    return np.array(result)


def brute_force_shapley(tree, X):
    n, M = X.shape
    phi = np.zeros((n, M))
    for j in range(M):
        others = []
        for k in range(M):
            if k != j:
                others.append(k)
        for size in range(M):
            for subset in combinations(others, size):
                before = expected_output(tree, X, list(subset))
                after = expected_output(tree, X, list(subset) + [j])
                for i in range(n):
                    phi[i][j] += (after[i] - before[i]) / (M * comb(M - 1, size))
    return phi


def walk_down(node, X, z, o, found):
    if node.is_leaf:
        found.append((node.value, z, o))
        return
    k = node.feature
    is_left = goes_left(node, X)
    for side in [0, 1]:
        child = node.children[side]
        new_z = dict(z)
        new_o = dict(o)
        new_z[k] = z.get(k, 1) * child.cover / node.cover
        passes = []
        for i in range(len(X)):
            if k in o and not o[k][i]:
                passes.append(False)
            elif side == 0:
                passes.append(is_left[i])
            else:
                passes.append(not is_left[i])
        new_o[k] = np.array(passes)
        walk_down(child, X, new_z, new_o, found)


def leaf_paths(tree, X):
    found = []
    walk_down(tree, X, {}, {}, found)
    return found


def leaf_shapley(value, z, o):
    d = len(z)
    shares = {}
    for j in z:
        row_shares = []
        for i in range(len(o[j])):
            c = [1]
            for k in z:
                if k == j:
                    continue
                new_c = [0] * (len(c) + 1)
                for s in range(len(c)):
                    new_c[s] += z[k] * c[s]
                    new_c[s + 1] += o[k][i] * c[s]
                c = new_c
            total = 0
            for s in range(d):
                total += c[s] / (d * comb(d - 1, s))
            row_shares.append(value * (o[j][i] - z[j]) * total)
        shares[j] = np.array(row_shares)
    return shares


def tree_shap(model, X):
    n, M = X.shape
    result = np.zeros((n, M + 1))
    for i in range(n):
        result[i][M] = model.base
    for tree in model.trees:
        means = expected_output(tree, X, [])
        for i in range(n):
            result[i][M] += means[i]
        for value, z, o in leaf_paths(tree, X):
            shares = leaf_shapley(value, z, o)
            for j in shares:
                for i in range(n):
                    result[i][j] += shares[j][i]
    return result


def clipped_weight(G, H, reg_lambda, low, high):
    w = -G / (H + reg_lambda)
    if w < low:
        w = low
    if w > high:
        w = high
    return w


def score_of_weight(G, H, reg_lambda, w):
    return -(2 * G * w + (H + reg_lambda) * w**2)


def monotone_gain(G_left, H_left, G_right, H_right, reg_lambda, direction, low, high):
    G = G_left + G_right
    H = H_left + H_right
    w_left = clipped_weight(G_left, H_left, reg_lambda, low, high)
    w_right = clipped_weight(G_right, H_right, reg_lambda, low, high)
    w_parent = clipped_weight(G, H, reg_lambda, low, high)
    if direction == 1 and w_left > w_right:
        return -np.inf, w_left, w_right
    if direction == -1 and w_left < w_right:
        return -np.inf, w_left, w_right
    gain = score_of_weight(G_left, H_left, reg_lambda, w_left)
    gain += score_of_weight(G_right, H_right, reg_lambda, w_right)
    gain -= score_of_weight(G, H, reg_lambda, w_parent)
    return gain, w_left, w_right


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
    w = clipped_weight(sum(g), sum(h), reg_lambda, low, high)
    node = Node(learning_rate * w, cover=sum(h))
    if max_depth == 0:
        return node
    best = None
    best_gain = 1e-6
    for feature, threshold, missing_left, sums in candidate_splits(X, g, h, min_child_weight):
        G_left, H_left, G_right, H_right = sums
        gain, w_left, w_right = monotone_gain(
            G_left, H_left, G_right, H_right, reg_lambda, constraints[feature], low, high
        )
        if gain > best_gain:
            best_gain = gain
            best = (feature, threshold, missing_left, (w_left + w_right) / 2)
    if best is None:
        return node
    node.feature, node.threshold, node.missing_left, middle = best
    node.gain = best_gain
    if constraints[node.feature] == 1:
        bounds = [(low, middle), (middle, high)]
    elif constraints[node.feature] == -1:
        bounds = [(middle, high), (low, middle)]
    else:
        bounds = [(low, high), (low, high)]
    is_left = goes_left(node, X)
    sides = [[], []]
    for i in range(len(X)):
        if is_left[i]:
            sides[0].append(i)
        else:
            sides[1].append(i)
    children = []
    for side in [0, 1]:
        rows = sides[side]
        child_low, child_high = bounds[side]
        child = grow_monotone_tree(
            X[rows],
            g[rows],
            h[rows],
            constraints,
            learning_rate,
            max_depth - 1,
            reg_lambda,
            min_child_weight,
            child_low,
            child_high,
        )
        children.append(child)
    node.children = children
    return node
