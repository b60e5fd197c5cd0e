"""Plain loops and lists. Ties go the other way: the highest threshold, the last feature."""

import copy
import math

import numpy as np

from treeschool import Ensemble, Node


def gradients_and_hessians(y, margins, objective):
    g, h = [], []
    for target, margin in zip(y, margins, strict=True):
        if objective == "binary:logistic":
            odds = math.exp(margin)
            g.append(odds / (1 + odds) - target)
            h.append(odds / (1 + odds) ** 2)
        else:
            g.append(margin - target)
            h.append(1)
    return [g, h]


def leaf_weight(G, H, reg_lambda):
    return np.negative(G) * (1 / np.add(reg_lambda, H))


def split_gain(G_left, H_left, G_right, H_right, reg_lambda):
    gain = 0
    for sign, G, H in [
        (-1, G_left + G_right, H_left + H_right),
        (1, G_right, H_right),
        (1, G_left, H_left),
    ]:
        gain = gain + sign * G * G / (reg_lambda + H)
    return gain


def walk_down(rows, G, H, G_right, H_right, reg_lambda, min_child_weight):
    """The best (threshold, gain), moving (x, g, h) rows to the right side from the top down."""
    best = [None, -math.inf]
    above = math.inf if H_right > 0 else None
    for value, gradient, hessian in sorted(rows, reverse=True):
        if above is not None and value != above and min(H_right, H - H_right) >= min_child_weight:
            gain = split_gain(G - G_right, H - H_right, G_right, H_right, reg_lambda)
            if gain > best[1]:
                best = [(above + value) / 2, gain]
        G_right, H_right, above = G_right + gradient, H_right + hessian, value
    return best


def best_exact_split(x, g, h, reg_lambda, min_child_weight):
    return walk_down(zip(x, g, h, strict=True), sum(g), sum(h), 0, 0, reg_lambda, min_child_weight)


def best_split_with_missing(x, g, h, reg_lambda, min_child_weight):
    rows = list(zip(*(np.asarray(column).tolist() for column in (x, g, h)), strict=True))
    present = [row for row in rows if not math.isnan(row[0])]
    missing = [row for row in rows if math.isnan(row[0])]
    totals = math.fsum(g), math.fsum(h)
    gaps = sum(row[1] for row in missing), sum(row[2] for row in missing)
    threshold, gain = walk_down(present, *totals, *gaps, reg_lambda, min_child_weight)
    if threshold == math.inf:
        best = [-math.inf, True, gain]
    else:
        best = [threshold, False, gain]
    if missing:
        threshold, gain = walk_down(present, *totals, 0, 0, reg_lambda, min_child_weight)
        if threshold is not None and gain >= best[2]:
            best = [threshold, True, gain]
    return best


def prune_by_gamma(tree, gamma):
    pruned = copy.deepcopy(tree)
    for node in reversed(list(pruned.nodes())):
        if node.depth == 1 and node.gain < gamma:
            node.children = []
    return pruned


def grow_boosted_tree(X, g, h, learning_rate, max_depth, reg_lambda, min_child_weight):
    g, h, root = np.array(g), np.array(h), Node()
    waiting = [(root, list(range(len(X))), 0)]
    while waiting:
        node, rows, depth = waiting.pop(0)
        node.n_rows = len(rows)
        node.value = -learning_rate * sum(g[rows]) / (sum(h[rows]) + reg_lambda)
        for feature in range(X.shape[1] if depth < max_depth else 0):
            threshold, missing_left, gain = best_split_with_missing(
                X[rows, feature], g[rows], h[rows], reg_lambda, min_child_weight
            )
            if gain > 1e-6 and (node.gain is None or gain >= node.gain):
                node.feature, node.threshold = feature, threshold
                node.missing_left, node.gain = missing_left, gain
        if node.feature is None:
            continue
        left, right = [], []
        for row in rows:
            value = X[row, node.feature]
            is_left = node.missing_left if math.isnan(value) else value < node.threshold
            (left if is_left else right).append(row)
        node.children = [Node(), Node()]
        waiting += [(node.children[0], left, depth + 1), (node.children[1], right, depth + 1)]
    return root


def fit_xgboost(
    X, y, *, objective, n_estimators, learning_rate, max_depth, reg_lambda, gamma, min_child_weight
):
    if objective == "binary:logistic":
        model = Ensemble(base=math.log(sum(y)) - math.log(len(y) - sum(y)))
    else:
        model = Ensemble(base=sum(y) / len(y))
    while len(model.trees) < n_estimators:
        g, h = gradients_and_hessians(y, predict_margin(model, X), objective)
        tree = grow_boosted_tree(X, g, h, learning_rate, max_depth, reg_lambda, min_child_weight)
        model.trees.append(prune_by_gamma(tree, gamma))
    return model
