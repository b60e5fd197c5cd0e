"""Answers in fluent NumPy, written from the student's lab alone."""

import numpy as np


def precision_and_recall(y, scores, threshold):
    flagged = scores >= threshold
    hits = y[flagged].sum()
    return hits / max(flagged.sum(), 1), hits / max(y.sum(), 1)


def threshold_counts(y, scores):
    negated, rank = np.unique(-scores, return_inverse=True)
    counts = np.bincount(2 * (rank + 1) + y, minlength=2 * (len(negated) + 1))
    fp, tp = counts.reshape(-1, 2).cumsum(axis=0).T
    return np.r_[np.inf, -negated], tp, fp


def roc_and_area(y, scores):
    _, tp, fp = threshold_counts(y, scores)
    fpr, tpr = fp / fp[-1], tp / tp[-1]
    return fpr, tpr, np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2


def average_precision(y, scores):
    _, tp, fp = threshold_counts(y, scores)
    return np.average(tp[1:] / (tp + fp)[1:], weights=np.diff(tp))


def cheapest_threshold(y, scores, alarm_cost, miss_cost):
    thresholds, tp, fp = threshold_counts(y, scores)
    costs = alarm_cost * fp + miss_cost * (tp[-1] - tp)
    return thresholds[costs.argmin()], costs.min()


def weighted_gradients(y, margins, scale_pos_weight):
    weights = np.where(y == 1, scale_pos_weight, 1.0)
    g, h = weights * np.stack(gradients_and_hessians(y, margins, "binary:logistic"))
    return g, h


def reliability_curve(y, probabilities, edges):
    bins = np.searchsorted(edges[1:-1], probabilities)
    _, bins, sizes = np.unique(bins, return_inverse=True, return_counts=True)
    return np.bincount(bins, y) / sizes, np.bincount(bins, probabilities) / sizes


def fit_isotonic(y, scores):
    distinct, rank, rows = np.unique(scores, return_inverse=True, return_counts=True)
    ones, block = np.bincount(rank, y), np.arange(len(distinct))
    while True:
        shares = np.bincount(block, ones) / np.bincount(block, rows)
        rises = np.diff(shares) > 0
        if rises.all():
            return distinct, shares[block]
        block = np.r_[0, rises.cumsum()][block]


def stratified_folds(y, k):
    _, first, label = np.unique(y, return_index=True, return_inverse=True)
    order = np.argsort(first[label], kind="stable")
    dealt = np.arange(len(y)) % k
    folds = np.empty(len(y), dtype=int)
    folds[order] = dealt[np.lexsort((dealt, first[label][order]))]
    return folds


def group_folds(groups, k):
    ids, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    loads, folds = np.zeros(k, dtype=int), np.empty(len(ids), dtype=int)
    for i in np.lexsort((ids, sizes))[::-1]:
        folds[i] = loads.argmin()
        loads[folds[i]] += sizes[i]
    return folds[group]


def time_folds(n_rows, k, gap):
    size = n_rows // (k + 1)
    blocks = np.arange(n_rows - k * size, n_rows).reshape(k, size)
    return [(np.arange(block[0] - gap), block) for block in blocks]
