"""Answers in plain loops, written from the student's lab alone."""

import math

import numpy as np


def precision_and_recall(y, scores, threshold):
    tp = 0
    flagged = 0
    ones = 0
    for i in range(len(y)):
        if y[i] == 1:
            ones += 1
        if scores[i] >= threshold:
            flagged += 1
            if y[i] == 1:
                tp += 1
    precision = 0
    recall = 0
    if flagged > 0:
        precision = tp / flagged
    if ones > 0:
        recall = tp / ones
    return precision, recall


def threshold_counts(y, scores):
    thresholds = [np.inf]
    tp = [0]
    fp = [0]
    for score, label in sorted(zip(scores, y, strict=False), reverse=True):
        if score != thresholds[-1]:
            thresholds.append(score)
            tp.append(tp[-1])
            fp.append(fp[-1])
        if label == 1:
            tp[-1] += 1
        else:
            fp[-1] += 1
    return np.array(thresholds), np.array(tp), np.array(fp)


def roc_and_area(y, scores):
    thresholds, tp, fp = threshold_counts(y, scores)
    fpr = []
    tpr = []
    for i in range(len(thresholds)):
        fpr.append(fp[i] / fp[-1])
        tpr.append(tp[i] / tp[-1])
    area = 0
    for i in range(1, len(thresholds)):
        area += (fpr[i] - fpr[i - 1]) * (tpr[i] + tpr[i - 1]) / 2
    return np.array(fpr), np.array(tpr), area


def average_precision(y, scores):
    thresholds, tp, fp = threshold_counts(y, scores)
    total = 0
    for i in range(1, len(thresholds)):
        added = (tp[i] - tp[i - 1]) / tp[-1]
        total += added * tp[i] / (tp[i] + fp[i])
    return total


def cheapest_threshold(y, scores, alarm_cost, miss_cost):
    thresholds, tp, fp = threshold_counts(y, scores)
    costs = []
    for i in range(len(thresholds)):
        costs.append(fp[i] * alarm_cost + (tp[-1] - tp[i]) * miss_cost)
    best = costs.index(min(costs))
    return thresholds[best], costs[best]


def weighted_gradients(y, margins, scale_pos_weight):
    g = []
    h = []
    for i in range(len(y)):
        p = 1 / (1 + math.exp(-margins[i]))
        if y[i] == 1:
            g.append(scale_pos_weight * (p - 1))
            h.append(scale_pos_weight * p * (1 - p))
        else:
            g.append(p)
            h.append(p * (1 - p))
    return np.array(g), np.array(h)


def reliability_curve(y, probabilities, edges):
    observed = []
    predicted = []
    for b in range(len(edges) - 1):
        labels = []
        values = []
        for i in range(len(y)):
            p = probabilities[i]
            if edges[b] < p <= edges[b + 1] or (b == 0 and p == edges[0]):
                labels.append(y[i])
                values.append(p)
        if len(labels) > 0:
            observed.append(sum(labels) / len(labels))
            predicted.append(sum(values) / len(values))
    return np.array(observed), np.array(predicted)


def fit_isotonic(y, scores):
    ones = {}
    rows = {}
    for score, label in zip(scores, y, strict=False):
        ones[score] = ones.get(score, 0) + label
        rows[score] = rows.get(score, 0) + 1
    distinct = sorted(rows)
    blocks = []  # each is [ones, rows, distinct scores]
    for score in distinct:
        block = [ones[score], rows[score], 1]
        while len(blocks) > 0 and blocks[-1][0] / blocks[-1][1] > block[0] / block[1]:
            before = blocks.pop()
            block = [before[0] + block[0], before[1] + block[1], before[2] + block[2]]
        blocks.append(block)
    values = []
    for block in blocks:
        for _ in range(block[2]):
            values.append(block[0] / block[1])
    return np.array(distinct), np.array(values)


def stratified_folds(y, k):
    classes = []
    for label in y:
        if label not in classes:
            classes.append(label)
    folds = [0] * len(y)
    dealt = 0
    for label in classes:
        rows = []
        numbers = []
        for i in range(len(y)):
            if y[i] == label:
                rows.append(i)
                numbers.append(dealt % k)
                dealt += 1
        numbers.sort()
        for j in range(len(rows)):
            folds[rows[j]] = numbers[j]
    return np.array(folds)


def group_folds(groups, k):
    counts = {}
    for group in groups:
        counts[group] = counts.get(group, 0) + 1
    pairs = []
    for group in counts:
        pairs.append((counts[group], group))
    pairs.sort(reverse=True)
    sizes = [0] * k
    fold_of = {}
    for count, group in pairs:
        fold = sizes.index(min(sizes))
        fold_of[group] = fold
        sizes[fold] += count
    folds = []
    for group in groups:
        folds.append(fold_of[group])
    return np.array(folds)


def time_folds(n_rows, k, gap):
    size = n_rows // (k + 1)
    pairs = []
    for i in range(k):
        start = n_rows - (k - i) * size
        pairs.append((list(range(start - gap)), list(range(start, start + size))))
    return pairs
