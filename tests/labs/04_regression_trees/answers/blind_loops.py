"""Written from the student's lab alone, in plain loops."""

import math

from treeschool import Node


def mean_of(values):
    return sum(values) / len(values)


def squared_errors(values):
    if len(values) == 0:
        return 0
    mean = mean_of(values)
    total = 0
    for value in values:
        total += (value - mean) ** 2
    return total


def variance_reduction(y, goes_left):
    left = []
    right = []
    for i in range(len(y)):
        if goes_left[i]:
            left.append(y[i])
        else:
            right.append(y[i])
    if len(left) == 0 or len(right) == 0:
        return 0
    return (squared_errors(y) - squared_errors(left) - squared_errors(right)) / len(y)


def split_sse(x, y, threshold):
    left = []
    right = []
    for i in range(len(y)):
        if x[i] <= threshold:
            left.append(y[i])
        else:
            right.append(y[i])
    return squared_errors(left) + squared_errors(right)


def best_sweep_split(x, y):
    n = len(y)
    mean = mean_of(y)
    pairs = []
    for i in range(n):
        pairs.append((x[i], y[i] - mean))
    pairs.sort()
    squares = 0
    right_sum = 0
    for _, target in pairs:
        squares += target**2
        right_sum += target
    left_sum = 0
    best = None
    best_sse = squares
    for i in range(n - 1):
        left_sum += pairs[i][1]
        right_sum -= pairs[i][1]
        if pairs[i][0] == pairs[i + 1][0]:
            continue
        sse = squares - left_sum**2 / (i + 1) - right_sum**2 / (n - i - 1)
        if best is None or sse <= best_sse:
            best = (pairs[i][0] + pairs[i + 1][0]) / 2
            best_sse = sse
    return best, best_sse


def build_regression_tree(X, y, max_depth, min_rows=2):
    node = Node(value=mean_of(y), n_rows=len(y))
    if max_depth == 0 or len(y) < min_rows or min(y) == max(y):
        return node
    best_sse = math.inf
    for feature in range(len(X[0])):
        threshold, sse = best_sweep_split([row[feature] for row in X], y)
        if threshold is not None and sse <= best_sse:
            best_sse = sse
            node.feature = feature
            node.threshold = threshold
    if best_sse == math.inf:
        return node
    X_left, y_left, X_right, y_right = [], [], [], []
    for i in range(len(y)):
        if X[i][node.feature] <= node.threshold:
            X_left.append(X[i])
            y_left.append(y[i])
        else:
            X_right.append(X[i])
            y_right.append(y[i])
    node.children = [
        build_regression_tree(X_left, y_left, max_depth - 1, min_rows),
        build_regression_tree(X_right, y_right, max_depth - 1, min_rows),
    ]
    return node


def rmse_and_r2(y, predictions):
    sse = 0
    for i in range(len(y)):
        sse += (y[i] - predictions[i]) ** 2
    rmse = math.sqrt(sse / len(y))
    if len(set(y)) == 1:
        return rmse, math.nan
    return rmse, 1 - sse / squared_errors(y)


def k_fold_indices(n_rows, k, rng):
    waiting = list(range(n_rows))
    folds = [[] for _ in range(k)]
    for turn in range(n_rows):
        folds[turn % k].append(waiting.pop(rng.integers(len(waiting))))
    pairs = []
    for held_out in range(k):
        training = []
        for other in range(k):
            if other != held_out:
                training += folds[other]
        pairs.append((training, folds[held_out]))
    return pairs
