"""Written from the student's lab alone, in plain loops."""

import math

import numpy as np

from treeschool import Ensemble, Node


def quantile_bins(x, max_bin):
    present = sorted(value for value in x if not math.isnan(value))
    candidates = set(present)
    if len(candidates) > max_bin:
        candidates = set()
        for k in range(max_bin):
            candidates.add(present[(k * len(present)) // max_bin])
    cuts = sorted(candidates)[1:]
    bins = []
    for value in x:
        if math.isnan(value):
            bins.append(max_bin)
        else:
            count = 0
            for cut in cuts:
                if cut <= value:
                    count += 1
            bins.append(count)
    return cuts, bins


def gradient_histograms(bins, g, h, rows, max_bin):
    G = []
    H = []
    for j in range(len(bins[0])):
        g_sums = [0] * (max_bin + 1)
        h_sums = [0] * (max_bin + 1)
        for i in rows:
            g_sums[bins[i][j]] += g[i]
            h_sums[bins[i][j]] += h[i]
        G.append(g_sums)
        H.append(h_sums)
    return G, H


def best_histogram_split(G, H, reg_lambda, min_child_weight):
    best = None
    best_gain = 1e-6
    for j in range(len(G)):
        G_all = sum(G[j])
        H_all = sum(H[j])
        for missing_left in [True, False]:
            G_left = G[j][-1] if missing_left else 0
            H_left = H[j][-1] if missing_left else 0
            for b in range(len(G[j]) - 1):
                G_left += G[j][b]
                H_left += H[j][b]
                if H_left < min_child_weight or H_all - H_left < min_child_weight:
                    continue
                gain = split_gain(G_left, H_left, G_all - G_left, H_all - H_left, reg_lambda)
                if gain > best_gain:
                    best_gain = gain
                    best = (j, b, missing_left, gain)
    return best


def sibling_histograms(bins, g, h, left_rows, right_rows, G, H):
    def subtract(whole, part):
        rest = []
        for j in range(len(whole)):
            rest.append([whole[j][b] - part[j][b] for b in range(len(whole[j]))])
        return rest

    max_bin = len(G[0]) - 1
    if len(left_rows) < len(right_rows):
        G_left, H_left = gradient_histograms(bins, g, h, left_rows, max_bin)
        return (G_left, H_left), (subtract(G, G_left), subtract(H, H_left))
    G_right, H_right = gradient_histograms(bins, g, h, right_rows, max_bin)
    return (subtract(G, G_right), subtract(H, H_right)), (G_right, H_right)


def fit_histogram_booster(
    X,
    y,
    *,
    objective,
    n_estimators,
    learning_rate,
    max_depth,
    reg_lambda,
    gamma,
    min_child_weight,
    max_bin,
):
    all_cuts = []
    bins = [[] for _ in range(len(X))]
    for j in range(len(X[0])):
        cuts, column = quantile_bins([row[j] for row in X], max_bin)
        all_cuts.append(cuts)
        for i in range(len(X)):
            bins[i].append(column[i])

    def grow(g, h, rows, G, H, depth):
        value = learning_rate * leaf_weight(sum(G[0]), sum(H[0]), reg_lambda)
        node = Node(value=value, n_rows=len(rows))
        if depth == max_depth:
            return node
        split = best_histogram_split(G, H, reg_lambda, min_child_weight)
        if split is None or split[3] < gamma:
            return node
        node.feature, last_bin, node.missing_left, node.gain = split
        node.threshold = threshold_after(all_cuts[node.feature], last_bin)
        left_rows = []
        right_rows = []
        for i in rows:
            b = bins[i][node.feature]
            if b <= last_bin or (b == max_bin and node.missing_left):
                left_rows.append(i)
            else:
                right_rows.append(i)
        left, right = sibling_histograms(bins, g, h, left_rows, right_rows, G, H)
        node.children = [
            grow(g, h, left_rows, left[0], left[1], depth + 1),
            grow(g, h, right_rows, right[0], right[1], depth + 1),
        ]
        return node

    base = base_margin(y, objective)
    margins = [base] * len(y)
    rows = list(range(len(y)))
    trees = []
    for _ in range(n_estimators):
        g, h = gradients_and_hessians(y, np.array(margins), objective)
        G, H = gradient_histograms(bins, g, h, rows, max_bin)
        tree = grow(g, h, rows, G, H, 0)
        trees.append(tree)
        steps = tree_output(tree, X)
        for i in range(len(y)):
            margins[i] += steps[i]
    return Ensemble(trees=trees, base=base)


def early_stopping(losses, patience):
    seen = []
    best_round = 0
    for loss in losses:
        seen.append(loss)
        best_round = seen.index(min(seen)) + 1
        if len(seen) - best_round == patience:
            break
    return best_round, len(seen)
