"""Arrays and masks, with the given information_gain. Branches come in falling order."""

import numpy as np

from treeschool import Node


def class_entropy(y):
    shares = np.unique(y, return_counts=True)[1] / y.size
    return -shares @ np.log2(shares)


def gain_ratio(x, y):
    return information_gain(x, y) / (class_entropy(x) or np.inf)


def build_many_way_tree(X, y, criterion):
    score = {"gain": information_gain, "ratio": gain_ratio}[criterion]
    scores = np.array([score(x, y) for x in X.T])
    counts = np.bincount(y)
    node = Node(counts.argmax(), y.size, counts, gain=scores.max())
    if node.gain >= 1e-9:
        node.feature = scores.argmax()
        node.categories = np.unique(X[:, node.feature])[::-1]
        masks = node.categories[:, None] == X[:, node.feature]
        node.children = [build_many_way_tree(X[mask], y[mask], criterion) for mask in masks]
    return node
