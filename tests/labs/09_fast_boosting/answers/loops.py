"""Plain loops. Ties go the other way: the last feature, the highest bin, missing rows left."""

import math

import numpy as np

from treeschool import Ensemble, Node


def quantile_bins(x, max_bin):
    present = sorted(value for value in x if not math.isnan(value))
    candidates = set(present)
    if len(candidates) > max_bin:
        candidates = set()
        for k in range(max_bin):
            candidates.add(present[k * len(present) // max_bin])
    cuts = sorted(candidates)[1:]
    bins = []
    for value in x:
        if math.isnan(value):
            bins.append(max_bin)
        else:
            bins.append(len([cut for cut in cuts if cut <= value]))
    return cuts, bins


def gradient_histograms(bins, g, h, rows, max_bin):
    G = np.zeros((bins.shape[1], max_bin + 1))
    H = np.zeros((bins.shape[1], max_bin + 1))
    for row in rows:
        for feature in range(bins.shape[1]):
            G[feature, bins[row, feature]] += g[row]
            H[feature, bins[row, feature]] += h[row]
    return G, H


def best_histogram_split(G, H, reg_lambda, min_child_weight):
    best = None
    for feature in range(len(G)):
        for last_bin in range(len(G[feature]) - 1):
            for missing_left in [False, True]:
                G_left = sum(G[feature][: last_bin + 1])
                H_left = sum(H[feature][: last_bin + 1])
                G_right = sum(G[feature][last_bin + 1 : -1])
                H_right = sum(H[feature][last_bin + 1 : -1])
                if missing_left:
                    G_left += G[feature][-1]
                    H_left += H[feature][-1]
                else:
                    G_right += G[feature][-1]
                    H_right += H[feature][-1]
                if H_left < min_child_weight or H_right < min_child_weight:
                    continue
                gain = split_gain(G_left, H_left, G_right, H_right, reg_lambda)
                if gain > 1e-6 and (best is None or gain >= best[3]):
                    best = [feature, last_bin, missing_left, gain]
    return best


def sibling_histograms(bins, g, h, left_rows, right_rows, G, H):
    max_bin = len(G[0]) - 1
    if len(left_rows) < len(right_rows):
        G_left, H_left = gradient_histograms(bins, g, h, left_rows, max_bin)
        return [G_left, H_left], [G - G_left, H - H_left]
    G_right, H_right = gradient_histograms(bins, g, h, right_rows, max_bin)
    return [G - G_right, H - H_right], [G_right, H_right]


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
    cuts = []
    bins = np.zeros(X.shape, dtype=int)
    for feature in range(X.shape[1]):
        feature_cuts, bins[:, feature] = quantile_bins(X[:, feature], max_bin)
        cuts.append(feature_cuts)

    base = base_margin(y, objective)
    margins = np.full(len(y), base)
    trees = []
    for _ in range(n_estimators):
        g, h = gradients_and_hessians(y, margins, objective)
        trees.append(Node())
        all_rows = list(range(len(y)))
        waiting = [(trees[-1], all_rows, gradient_histograms(bins, g, h, all_rows, max_bin), 0)]
        while waiting:
            node, rows, (G, H), depth = waiting.pop(0)
            node.n_rows = len(rows)
            node.value = learning_rate * leaf_weight(sum(G[0]), sum(H[0]), reg_lambda)
            split = best_histogram_split(G, H, reg_lambda, min_child_weight)
            if depth >= max_depth or split is None or split[3] < gamma:
                for row in rows:
                    margins[row] += node.value
                continue
            node.feature, last_bin, node.missing_left, node.gain = split
            node.threshold = threshold_after(cuts[node.feature], last_bin)
            left_rows, right_rows = [], []
            for row in rows:
                its_bin = bins[row, node.feature]
                if its_bin <= last_bin or (its_bin == max_bin and node.missing_left):
                    left_rows.append(row)
                else:
                    right_rows.append(row)
            left, right = sibling_histograms(bins, g, h, left_rows, right_rows, G, H)
            node.children = [Node(), Node()]
            waiting.append((node.children[0], left_rows, left, depth + 1))
            waiting.append((node.children[1], right_rows, right, depth + 1))
    return Ensemble(trees=trees, base=base)


def early_stopping(losses, patience):
    seen = []
    for loss in losses:
        seen.append(loss)
        if len(seen) > patience and min(seen[-patience:]) >= min(seen[:-patience]):
            break
    if len(seen) == 0:
        return [0, 0]
    return [seen.index(min(seen)) + 1, len(seen)]
