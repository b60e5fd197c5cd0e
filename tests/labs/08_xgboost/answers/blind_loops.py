"""Written from the student's lab alone, in plain loops."""

import math

import numpy as np

from treeschool import Ensemble, Node


def gradients_and_hessians(y, margins, objective):
    g = []
    h = []
    for i in range(len(y)):
        if objective == "reg:squarederror":
            g.append(margins[i] - y[i])
            h.append(1)
        else:
            p = 1 / (1 + math.exp(-margins[i]))
            g.append(p - y[i])
            h.append(p * (1 - p))
    return np.array(g), np.array(h)


def leaf_weight(G, H, reg_lambda):
    return -G / (H + reg_lambda)


def split_gain(G_left, H_left, G_right, H_right, reg_lambda):
    left = G_left**2 / (H_left + reg_lambda)
    right = G_right**2 / (H_right + reg_lambda)
    parent = (G_left + G_right) ** 2 / (H_left + H_right + reg_lambda)
    return left + right - parent


def best_exact_split(x, g, h, reg_lambda, min_child_weight):
    rows = sorted(zip(x, g, h, strict=True))
    G = sum(g)
    H = sum(h)
    G_left = 0
    H_left = 0
    best_threshold = None
    best_gain = -math.inf
    for i in range(len(rows) - 1):
        G_left += rows[i][1]
        H_left += rows[i][2]
        if rows[i][0] == rows[i + 1][0]:
            continue
        if H_left < min_child_weight or H - H_left < min_child_weight:
            continue
        gain = split_gain(G_left, H_left, G - G_left, H - H_left, reg_lambda)
        if gain >= best_gain:
            best_gain = gain
            best_threshold = (rows[i][0] + rows[i + 1][0]) / 2
    return best_threshold, best_gain


def best_split_with_missing(x, g, h, reg_lambda, min_child_weight):
    present = []
    G_missing = 0
    H_missing = 0
    for i in range(len(x)):
        if math.isnan(x[i]):
            G_missing += g[i]
            H_missing += h[i]
        else:
            present.append((x[i], g[i], h[i]))
    if len(present) == len(x):
        threshold, gain = best_exact_split(x, g, h, reg_lambda, min_child_weight)
        return threshold, False, gain
    if len(present) == 0:
        return None, False, -math.inf

    present.sort()
    candidates = [(-math.inf, True, G_missing, H_missing)]
    G_below = 0
    H_below = 0
    for i in range(len(present) - 1):
        G_below += present[i][1]
        H_below += present[i][2]
        if present[i][0] != present[i + 1][0]:
            middle = (present[i][0] + present[i + 1][0]) / 2
            candidates.append((middle, True, G_below + G_missing, H_below + H_missing))
            candidates.append((middle, False, G_below, H_below))

    G = sum(g)
    H = sum(h)
    best = (None, False, -math.inf)
    for threshold, missing_left, G_left, H_left in candidates:
        if H_left >= min_child_weight and H - H_left >= min_child_weight:
            gain = split_gain(G_left, H_left, G - G_left, H - H_left, reg_lambda)
            if gain > best[2]:
                best = (threshold, missing_left, gain)
    return best


def prune_by_gamma(tree, gamma):
    if tree.is_leaf:
        return tree
    left = prune_by_gamma(tree.children[0], gamma)
    right = prune_by_gamma(tree.children[1], gamma)
    if left.is_leaf and right.is_leaf and tree.gain < gamma:
        tree.children = []
    else:
        tree.children = [left, right]
    return tree


def grow_boosted_tree(X, g, h, learning_rate, max_depth, reg_lambda, min_child_weight):
    node = Node(value=learning_rate * leaf_weight(sum(g), sum(h), reg_lambda), n_rows=len(g))
    if max_depth == 0:
        return node
    best = (None, None, False, -math.inf)
    for j in range(len(X[0])):
        column = [row[j] for row in X]
        threshold, missing_left, gain = best_split_with_missing(
            column, g, h, reg_lambda, min_child_weight
        )
        if gain >= best[3]:
            best = (j, threshold, missing_left, gain)
    if best[3] <= 1e-6:
        return node
    node.feature, node.threshold, node.missing_left, node.gain = best
    sides = goes_left(node, X)
    left_rows = []
    right_rows = []
    for i in range(len(X)):
        if sides[i]:
            left_rows.append(i)
        else:
            right_rows.append(i)
    for rows in [left_rows, right_rows]:
        child = grow_boosted_tree(
            X[rows], g[rows], h[rows], learning_rate, max_depth - 1, reg_lambda, min_child_weight
        )
        node.children.append(child)
    return node


def fit_xgboost(
    X, y, *, objective, n_estimators, learning_rate, max_depth, reg_lambda, gamma, min_child_weight
):
    base = sum(y) / len(y)
    if objective == "binary:logistic":
        base = math.log(base / (1 - base))
    margins = [base] * len(y)
    trees = []
    for _ in range(n_estimators):
        g, h = gradients_and_hessians(y, margins, objective)
        tree = grow_boosted_tree(X, g, h, learning_rate, max_depth, reg_lambda, min_child_weight)
        tree = prune_by_gamma(tree, gamma)
        trees.append(tree)
        steps = tree_output(tree, X)
        for i in range(len(y)):
            margins[i] += steps[i]
    return Ensemble(trees=trees, base=base)
