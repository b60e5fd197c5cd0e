"""Answers in plain loops, written from the student's lab alone."""

import math

import numpy as np

from treeschool import Node


def smoothed_target_means(codes, y, n_categories, smooth):
    counts = [0] * n_categories
    sums = [0] * n_categories
    for i in range(len(codes)):
        counts[codes[i]] += 1
        sums[codes[i]] += y[i]
    overall = sum(y) / len(y)
    means = []
    for c in range(n_categories):
        if counts[c] == 0:
            means.append(overall)
        else:
            means.append((sums[c] + smooth * overall) / (counts[c] + smooth))
    return np.array(means)


def ordered_target_statistics(codes, y, order, prior, smooth):
    sums = {}
    counts = {}
    result = [0.0] * len(codes)
    for row in order:
        code = codes[row]
        if code not in sums:
            sums[code] = 0
            counts[code] = 0
        result[row] = (sums[code] + smooth * prior) / (counts[code] + smooth)
        sums[code] += y[row]
        counts[code] += 1
    return np.array(result)


def best_category_subset(codes, g, h, reg_lambda):
    G = {}
    H = {}
    for i in range(len(codes)):
        code = codes[i]
        if code not in G:
            G[code] = 0
            H[code] = 0
        G[code] += g[i]
        H[code] += h[i]
    if len(G) == 1:
        return None, -np.inf
    pairs = []
    for code in G:
        pairs.append((G[code] / (H[code] + reg_lambda), code))
    pairs.sort()
    ordered = [code for key, code in pairs]
    G_total = sum(G.values())
    H_total = sum(H.values())
    G_left = 0
    H_left = 0
    best_gain = -np.inf
    best_cut = 0
    for i in range(len(ordered) - 1):
        G_left += G[ordered[i]]
        H_left += H[ordered[i]]
        gain = split_gain(G_left, H_left, G_total - G_left, H_total - H_left, reg_lambda)
        if gain > best_gain:
            best_gain = gain
            best_cut = i + 1
    return ordered[:best_cut], best_gain


def grow_best_first(X, g, h, learning_rate, max_leaves, reg_lambda, min_child_weight):
    def make_leaf(rows):
        value = learning_rate * leaf_weight(sum(g[rows]), sum(h[rows]), reg_lambda)
        node = Node(value, n_rows=len(rows))
        question = best_question(X[rows], g[rows], h[rows], reg_lambda, min_child_weight)
        return {"node": node, "rows": rows, "question": question}

    leaves = [make_leaf(list(range(len(g))))]
    root = leaves[0]["node"]
    while len(leaves) < max_leaves:
        best = 0
        for i in range(len(leaves)):
            if leaves[i]["question"][2] > leaves[best]["question"][2]:
                best = i
        feature, threshold, gain = leaves[best]["question"]
        if gain <= 1e-6:
            break
        leaf = leaves.pop(best)
        node = leaf["node"]
        node.feature = feature
        node.threshold = threshold
        node.gain = gain
        is_left = goes_left(node, X)
        left_rows = []
        right_rows = []
        for row in leaf["rows"]:
            if is_left[row]:
                left_rows.append(row)
            else:
                right_rows.append(row)
        left = make_leaf(left_rows)
        right = make_leaf(right_rows)
        node.children = [left["node"], right["node"]]
        leaves.append(left)
        leaves.append(right)
    return root


def draw_rows_and_columns(n_rows, n_columns, subsample, colsample, rng):
    def draw(n, share):
        how_many = max(1, int(share * n))
        numbers = list(range(n))
        rng.shuffle(numbers)
        return np.array(numbers[:how_many])

    return draw(n_rows, subsample), draw(n_columns, colsample)


def softmax_probabilities(margins):
    result = []
    for row in margins:
        biggest = max(row)
        exps = []
        for margin in row:
            exps.append(math.exp(margin - biggest))
        total = sum(exps)
        result.append([e / total for e in exps])
    return np.array(result)


def softmax_gradients(y, margins):
    p = softmax_probabilities(margins)
    n, K = p.shape
    g = np.zeros((n, K))
    h = np.zeros((n, K))
    for i in range(n):
        for k in range(K):
            if y[i] == k:
                g[i][k] = p[i][k] - 1
            else:
                g[i][k] = p[i][k]
            h[i][k] = 2 * p[i][k] * (1 - p[i][k])
    return g, h
