"""Written from the student's lab alone, in vectorised NumPy."""

import numpy as np

from treeschool import Ensemble, Node


def quantile_bins(x, max_bin):
    missing = np.isnan(x)
    present = np.sort(x[~missing])
    candidates = np.unique(present)
    if candidates.size > max_bin:
        candidates = np.unique(present[np.arange(max_bin) * present.size // max_bin])
    cuts = candidates[1:]
    bins = np.where(missing, max_bin, np.digitize(x, cuts))
    return cuts, bins.astype(np.min_scalar_type(max_bin))


def gradient_histograms(bins, g, h, rows, max_bin):
    n_features, width = bins.shape[1], max_bin + 1
    cells = (bins[rows] + width * np.arange(n_features)).ravel()
    return tuple(
        np.bincount(cells, v[rows].repeat(n_features), n_features * width).reshape(-1, width)
        for v in (g, h)
    )


def best_histogram_split(G, H, reg_lambda, min_child_weight):
    sums = np.stack([G, H])[..., None]
    left = sums[:, :, :-1].cumsum(axis=2) + sums[:, :, -1:] * [1, 0]
    right = sums.sum(axis=2, keepdims=True) - left
    with np.errstate(divide="ignore", invalid="ignore"):
        gains = split_gain(*left, *right, reg_lambda)
    gains[np.minimum(left[1], right[1]) < min_child_weight] = -np.inf
    best = feature, last_bin, side = np.unravel_index(gains.argmax(), gains.shape)
    return (feature, last_bin, side == 0, gains[best]) if gains[best] > 1e-6 else None


def sibling_histograms(bins, g, h, left_rows, right_rows, G, H):
    smaller = min(right_rows, left_rows, key=len)
    built = np.array(gradient_histograms(bins, g, h, smaller, G.shape[1] - 1))
    pair = tuple(built), tuple(np.stack([G, H]) - built)
    return pair if smaller is left_rows else pair[::-1]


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
    cuts, columns = zip(*(quantile_bins(x, max_bin) for x in X.T), strict=True)
    bins, all_rows = np.column_stack(columns), np.arange(len(y))
    base = base_margin(y, objective)
    margins = np.full(len(y), base)

    def grow(g, h, rows, histograms, depth):
        value = learning_rate * leaf_weight(g[rows].sum(), h[rows].sum(), reg_lambda)
        node = Node(value, n_rows=rows.size)
        split = depth < max_depth and best_histogram_split(
            *histograms, reg_lambda, min_child_weight
        )
        if not split or split[-1] < gamma:
            margins[rows] += value
            return node
        node.feature, last_bin, node.missing_left, node.gain = split
        node.threshold = threshold_after(cuts[node.feature], last_bin)
        column = columns[node.feature][rows]
        left = np.where(column == max_bin, node.missing_left, column <= last_bin)
        sides = rows[left], rows[~left]
        last_level = depth + 1 == max_depth
        sums = (None, None) if last_level else sibling_histograms(bins, g, h, *sides, *histograms)
        node.children = [grow(g, h, *child, depth + 1) for child in zip(sides, sums, strict=True)]
        return node

    trees = []
    for _ in range(n_estimators):
        g, h = gradients_and_hessians(y, margins, objective)
        trees.append(grow(g, h, all_rows, gradient_histograms(bins, g, h, all_rows, max_bin), 0))
    return Ensemble(trees=trees, base=base)


def early_stopping(losses, patience):
    best, rounds_run = (np.inf, 0), 0
    for rounds_run, loss in enumerate(losses, start=1):
        best = min(best, (loss, rounds_run))
        if rounds_run - best[1] == patience:
            break
    return best[1], rounds_run
