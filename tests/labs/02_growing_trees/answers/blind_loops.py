"""Written from the student's lab alone, in plain loops."""

import numpy as np

from treeschool import Node


def one_hot(x, categories):
    table = []
    for word in x:
        row = []
        for category in categories:
            if word == category:
                row.append(1)
            else:
                row.append(0)
        table.append(row)
    return np.array(table)


def candidate_thresholds(x):
    values = sorted(set(x))
    midpoints = []
    for i in range(1, len(values)):
        midpoints.append(values[i - 1] + (values[i] - values[i - 1]) / 2)
    return np.array(midpoints)


def best_threshold(x, y):
    best = None
    best_gain = 0.0
    for t in candidate_thresholds(x):
        left = []
        right = []
        for i in range(len(x)):
            if x[i] <= t:
                left.append(y[i])
            else:
                right.append(y[i])
        after = len(left) * compute_entropy(left) + len(right) * compute_entropy(right)
        gain = compute_entropy(y) - after / len(y)
        if best is None or gain >= best_gain:
            best = t
            best_gain = gain
    return best, best_gain


def best_numeric_split(X, y):
    best = (None, None, 0.0)
    for feature in range(len(X[0])):
        column = []
        for row in X:
            column.append(row[feature])
        threshold, gain = best_threshold(column, y)
        if threshold is None:
            continue
        if best[0] is None or gain >= best[2]:
            best = (feature, threshold, gain)
    return best


def should_stop(y, depth, gain, max_depth, min_gain, min_rows):
    if sum(y) == 0 or sum(y) == len(y):
        return True
    if max_depth is not None and depth >= max_depth:
        return True
    if gain < min_gain:
        return True
    return len(y) < min_rows


def build_tree(X, y, max_depth=None, min_gain=1e-9, min_rows=2, depth=0):
    counts = [0, 0]
    for label in y:
        counts[label] += 1
    value = 0
    if counts[1] > counts[0]:
        value = 1
    node = Node(value=value, n_rows=len(y), counts=counts)
    feature, threshold, gain = best_numeric_split(X, y)
    if feature is None or should_stop(y, depth, gain, max_depth, min_gain, min_rows):
        return node
    X_left, y_left, X_right, y_right = [], [], [], []
    for i in range(len(y)):
        if X[i][feature] <= threshold:
            X_left.append(X[i])
            y_left.append(y[i])
        else:
            X_right.append(X[i])
            y_right.append(y[i])
    node.feature = feature
    node.threshold = threshold
    node.gain = gain
    node.children.append(build_tree(X_left, y_left, max_depth, min_gain, min_rows, depth + 1))
    node.children.append(build_tree(X_right, y_right, max_depth, min_gain, min_rows, depth + 1))
    return node


def predict(tree, X):
    answers = []
    for row in X:
        node = tree
        while not node.is_leaf:
            if row[node.feature] <= node.threshold:
                node = node.children[0]
            else:
                node = node.children[1]
        answers.append(node.value)
    return np.array(answers)
