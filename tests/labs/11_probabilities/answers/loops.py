"""Plain loops and lists. Of equally cheap thresholds the lowest wins, and equal blocks merge."""

import math
from collections import Counter

import numpy as np


def precision_and_recall(y, scores, threshold):
    cells = Counter((label, score >= threshold) for label, score in zip(y, scores, strict=True))
    tp, fp, fn = cells[1, True], cells[0, True], cells[1, False]
    return (tp / (tp + fp), tp / (tp + fn)) if tp else (0, 0)


def threshold_counts(y, scores):
    rows = Counter(zip(scores, y, strict=True))
    thresholds, tp, fp = [math.inf], [0], [0]
    for score in sorted(set(scores), reverse=True):
        thresholds.append(score)
        tp.append(tp[-1] + rows[score, 1])
        fp.append(fp[-1] + rows[score, 0])
    return np.array(thresholds), np.array(tp), np.array(fp)


def roc_and_area(y, scores):
    _, tp, fp = threshold_counts(y, scores)
    fpr, tpr = [n / fp[-1] for n in fp], [n / tp[-1] for n in tp]
    area = 0
    for i in range(1, len(fpr)):
        area += (fpr[i] - fpr[i - 1]) * (tpr[i] + tpr[i - 1]) / 2
    return fpr, tpr, area


def average_precision(y, scores):
    _, tp, fp = threshold_counts(y, scores)
    total = 0
    for i in range(1, len(tp)):
        total += (tp[i] - tp[i - 1]) * tp[i] / (tp[i] + fp[i])
    return total / tp[-1]


def cheapest_threshold(y, scores, alarm_cost, miss_cost):
    thresholds, tp, fp = threshold_counts(y, scores)
    best = None, math.inf
    for threshold, found, alarms in zip(thresholds, tp, fp, strict=True):
        cost = alarms * alarm_cost + (tp[-1] - found) * miss_cost
        if cost <= best[1]:
            best = threshold, cost
    return best


def weighted_gradients(y, margins, scale_pos_weight):
    g, h = [], []
    for label, margin in zip(y, margins, strict=True):
        p, weight = 1 / (1 + math.exp(-margin)), scale_pos_weight if label else 1
        g.append(weight * (p - label))
        h.append(weight * p * (1 - p))
    return np.array(g), np.array(h)


def reliability_curve(y, probabilities, edges):
    bins = [[] for _ in edges[1:]]
    for row, probability in enumerate(probabilities):
        b = 0
        while probability > edges[b + 1]:
            b += 1
        bins[b].append(row)
    return [
        [sum(values[rows]) / len(rows) for rows in bins if rows] for values in (y, probabilities)
    ]


def fit_isotonic(y, scores):
    labels = {}
    for score, label in sorted(zip(scores, y, strict=True)):
        labels.setdefault(score, []).append(label)
    blocks = []
    for own in labels.values():
        blocks.append((own, 1))
        while len(blocks) > 1 and np.mean(blocks[-2][0]) >= np.mean(blocks[-1][0]):
            (later, width), (earlier, more) = blocks.pop(), blocks.pop()
            blocks.append((earlier + later, width + more))
    values = []
    for pooled, width in blocks:
        values += [sum(pooled) / len(pooled)] * width
    return list(labels), values


def stratified_folds(y, k):
    waiting, fold = {}, 0
    for label, size in Counter(y).items():
        waiting[label] = sorted((fold + turn) % k for turn in range(size))
        fold = (fold + size) % k
    return [waiting[label].pop(0) for label in y]


def group_folds(groups, k):
    sizes, loads, fold_of = Counter(groups), [0] * k, {}
    while sizes:
        group = max(sizes, key=lambda each: (sizes[each], each))
        fold_of[group] = loads.index(min(loads))
        loads[fold_of[group]] += sizes.pop(group)
    return [fold_of[group] for group in groups]


def time_folds(n_rows, k, gap):
    size, pairs = n_rows // (k + 1), []
    for blocks_left in range(k, 0, -1):
        start = n_rows - blocks_left * size
        pairs.append((list(range(start - gap)), list(range(start, start + size))))
    return pairs
