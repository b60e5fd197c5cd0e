"""Written from the student's lab alone, in vectorised NumPy."""

import numpy as np

from treeschool import Node


def entropy_of_shares(p):
    shares = np.stack([p, 1 - p])
    logs = np.log2(shares, out=np.zeros_like(shares), where=shares > 0)
    return -(shares * logs).sum(axis=0)


def one_hot(x, categories):
    return (x[:, None] == np.asarray(categories)).astype(np.uint8)


def candidate_thresholds(x):
    values = np.unique(x)
    return values[:-1] + np.diff(values) / 2


def best_threshold(x, y):
    thresholds = candidate_thresholds(x)
    if not thresholds.size:
        return None, 0.0
    order = np.argsort(x)
    n = len(y)
    n_left = np.searchsorted(x[order], thresholds, side="right")
    ones_left = np.cumsum(y[order])[n_left - 1]
    left = n_left * entropy_of_shares(ones_left / n_left)
    right = (n - n_left) * entropy_of_shares((y.sum() - ones_left) / (n - n_left))
    gains = compute_entropy(y) - (left + right) / n
    best = len(gains) - 1 - gains[::-1].argmax()
    return thresholds[best], gains[best]


def best_numeric_split(X, y):
    questions = [(j, *best_threshold(column, y)) for j, column in enumerate(X.T)]
    usable = [question for question in questions if question[1] is not None]
    return max(reversed(usable), key=lambda question: question[2], default=(None, None, 0.0))


def should_stop(y, depth, gain, max_depth, min_gain, min_rows):
    limit = np.inf if max_depth is None else max_depth
    return np.any([np.ptp(y) == 0, depth >= limit, gain < min_gain, y.size < min_rows])


def build_tree(X, y, max_depth=None, min_gain=1e-9, min_rows=2, depth=0):
    counts = np.bincount(y, minlength=2)
    node = Node(value=counts.argmax(), n_rows=y.size, counts=counts)
    feature, threshold, gain = best_numeric_split(X, y)
    if feature is None or should_stop(y, depth, gain, max_depth, min_gain, min_rows):
        return node
    node.feature, node.threshold, node.gain = feature, threshold, gain
    left = X[:, feature] <= threshold
    node.children = [
        build_tree(X[side], y[side], max_depth, min_gain, min_rows, depth + 1)
        for side in (left, ~left)
    ]
    return node


def predict(tree, X):
    out = np.empty(len(X))
    stack = [(tree, np.arange(len(X)))]
    while stack:
        node, rows = stack.pop()
        if node.is_leaf:
            out[rows] = node.value
        else:
            left = X[rows, node.feature] <= node.threshold
            stack.extend(zip(node.children, (rows[left], rows[~left]), strict=True))
    return out
