"""Plain loops that return lists. Where there is a tie, they take the last candidate."""

import math

import numpy as np

from treeschool import Node


def smoothed_target_means(codes, y, n_categories, smooth):
    overall = sum(y) / len(y)
    groups = [[] for _ in range(n_categories)]
    for code, target in zip(codes, y, strict=True):
        groups[code].append(target)
    return [
        (sum(group) + smooth * overall) / (len(group) + smooth) if group else overall
        for group in groups
    ]


def ordered_target_statistics(codes, y, order, prior, smooth):
    sums = [smooth * prior] * (max(codes) + 1)
    counts = [smooth] * (max(codes) + 1)
    statistics = [None] * len(y)
    for row in order:
        statistics[row] = sums[codes[row]] / counts[codes[row]]
        sums[codes[row]] += y[row]
        counts[codes[row]] += 1
    return statistics


def best_category_subset(codes, g, h, reg_lambda):
    G, H = {}, {}
    for code, gradient, hessian in zip(codes.tolist(), g.tolist(), h.tolist(), strict=True):
        G[code] = G.get(code, 0) + gradient
        H[code] = H.get(code, 0) + hessian
    ranked = sorted(G, key=lambda code: G[code] / (H[code] + reg_lambda))
    G_all, H_all = sum(G.values()), sum(H.values())
    G_left = H_left = size = 0
    best = -math.inf
    for place, code in enumerate(ranked[:-1], start=1):
        G_left, H_left = G_left + G[code], H_left + H[code]
        gain = split_gain(G_left, H_left, G_all - G_left, H_all - H_left, reg_lambda)
        if gain >= best:
            size, best = place, gain
    return ranked[:size] or None, best


def grow_best_first(X, g, h, learning_rate, max_leaves, reg_lambda, min_child_weight):
    def leaf(mask):
        weight = leaf_weight(g[mask].sum(), h[mask].sum(), reg_lambda)
        return Node(learning_rate * weight, int(mask.sum()))

    everything = np.ones(len(X), dtype=bool)
    root = leaf(everything)
    leaves = [(root, everything)]
    for _ in range(max_leaves - 1):
        chosen, best = None, (None, None, 1e-6)
        for place, (_, mask) in reversed(list(enumerate(leaves))):
            question = best_question(X[mask], g[mask], h[mask], reg_lambda, min_child_weight)
            if question[2] > best[2]:
                chosen, best = place, question
        if chosen is None:
            break
        node, mask = leaves.pop(chosen)
        node.feature, node.threshold, node.gain = best
        low = X[:, node.feature] <= node.threshold
        for side in (mask & low, mask & ~low):
            node.children.append(leaf(side))
            leaves.append((node.children[-1], side))
    return root


def draw_rows_and_columns(n_rows, n_columns, subsample, colsample, rng):
    drawn = []
    for n, share in [(n_rows, subsample), (n_columns, colsample)]:
        remaining = list(range(n))
        size = max(math.floor(n * share), 1)
        drawn.append([remaining.pop(rng.integers(len(remaining))) for _ in range(size)])
    return drawn


def softmax_probabilities(margins):
    table = []
    for row in margins:
        powers = [math.exp(margin - max(row)) for margin in row]
        table.append([power / sum(powers) for power in powers])
    return table


def softmax_gradients(y, margins):
    g, h = [], []
    for label, row in zip(y, softmax_probabilities(margins), strict=True):
        g.append([p - 1 if k == label else p for k, p in enumerate(row)])
        h.append([2 * p * (1 - p) for p in row])
    return g, h
