"""Written from the student's lab alone, in vectorised NumPy."""

from dataclasses import replace

import numpy as np

from treeschool import Ensemble, Node


def gradients_and_hessians(y, margins, objective):
    if objective == "reg:squarederror":
        return margins - y, np.ones_like(margins)
    p = (1 + np.tanh(margins / 2)) / 2
    return p - y, p * (1 - p)


def leaf_weight(G, H, reg_lambda):
    return -G / (H + reg_lambda)


def split_gain(G_left, H_left, G_right, H_right, reg_lambda):
    G = np.array([G_left, G_right, G_left + G_right])
    H = np.array([H_left, H_right, H_left + H_right])
    left, right, parent = -G * leaf_weight(G, H, reg_lambda)
    return left + right - parent


def best_exact_split(x, g, h, reg_lambda, min_child_weight):
    values, group = np.unique(x, return_inverse=True)
    sums = np.stack([np.bincount(group, g), np.bincount(group, h)])
    left = sums.cumsum(axis=1)[:, :-1]
    right = sums[:, ::-1].cumsum(axis=1)[:, -2::-1]
    allowed = np.flatnonzero(np.minimum(left[1], right[1]) >= min_child_weight)[::-1]
    if not allowed.size:
        return None, -np.inf
    gains = split_gain(*left[:, allowed], *right[:, allowed], reg_lambda)
    cut = allowed[gains.argmax()]
    return values[cut : cut + 2].mean(), gains.max()


def best_split_with_missing(x, g, h, reg_lambda, min_child_weight):
    missing = np.isnan(x)
    candidates = []
    for missing_left in (True, False) if missing.any() else (False,):
        filled = np.where(missing, -np.inf if missing_left else np.inf, x)
        threshold, gain = best_exact_split(filled, g, h, reg_lambda, min_child_weight)
        candidates.append((threshold, missing_left and threshold is not None, gain))
    return max(candidates, key=lambda candidate: candidate[2])


def prune_by_gamma(tree, gamma):
    if tree.is_leaf:
        return tree
    children = [prune_by_gamma(child, gamma) for child in tree.children]
    if tree.gain < gamma and all(child.is_leaf for child in children):
        return replace(tree, children=[])
    return replace(tree, children=children)


def grow_boosted_tree(X, g, h, learning_rate, max_depth, reg_lambda, min_child_weight):
    node = Node(learning_rate * leaf_weight(g.sum(), h.sum(), reg_lambda), n_rows=len(X))
    if max_depth == 0:
        return node
    splits = [best_split_with_missing(x, g, h, reg_lambda, min_child_weight) for x in X.T]
    feature = np.argmax([gain for *_, gain in splits])
    threshold, missing_left, gain = splits[feature]
    if gain <= 1e-6:
        return node
    node = replace(node, feature=feature, threshold=threshold, missing_left=missing_left, gain=gain)
    left = goes_left(node, X)
    settings = learning_rate, max_depth - 1, reg_lambda, min_child_weight
    node.children = [grow_boosted_tree(X[s], g[s], h[s], *settings) for s in (left, ~left)]
    return node


def fit_xgboost(
    X, y, *, objective, n_estimators, learning_rate, max_depth, reg_lambda, gamma, min_child_weight
):
    mean = y.mean()
    base = mean if objective == "reg:squarederror" else np.log(mean) - np.log1p(-mean)
    margins, trees = np.full(len(y), base), []
    for _ in range(n_estimators):
        g, h = gradients_and_hessians(y, margins, objective)
        tree = grow_boosted_tree(X, g, h, learning_rate, max_depth, reg_lambda, min_child_weight)
        trees.append(prune_by_gamma(tree, gamma))
        margins += tree_output(trees[-1], X)
    return Ensemble(trees=trees, base=base)
