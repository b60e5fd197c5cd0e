"""Written from the student's lab alone, in vectorised NumPy."""

import numpy as np

from treeschool import Node


def contingency(x, y):
    categories, codes = np.unique(x, return_inverse=True)
    classes, labels = np.unique(y, return_inverse=True)
    table = np.zeros((categories.size, classes.size))
    np.add.at(table, (codes, labels), 1)
    return categories, table


def class_entropy(y):
    shares = np.unique(y, return_counts=True)[1] / max(len(y), 1)
    return -(shares @ np.log2(shares))


def conditional_entropy(x, y):
    _, table = contingency(x, y)
    shares = table / table.sum(axis=1, keepdims=True)
    seen = table > 0
    return -(table[seen] @ np.log2(shares[seen])) / len(y)


def gain_ratio(x, y):
    categories, codes = np.unique(x, return_inverse=True)
    return information_gain(codes, y) / class_entropy(codes) if categories.size > 1 else 0.0


def gini(y):
    shares = np.bincount(y) / max(len(y), 1)
    return shares @ (1 - shares)


def best_cart_split(X, y, is_numeric):
    totals = np.unique(y, return_counts=True)[1]
    questions = []
    for feature, (column, numeric) in enumerate(zip(X.T, is_numeric, strict=True)):
        values, left = contingency(column.astype(float) if numeric else column, y)
        if values.size < 2:
            continue
        if numeric:
            values, left = candidate_thresholds(values), left.cumsum(axis=0)[:-1]
        sides = np.stack([left, totals - left])
        impurity = 1 - ((sides**2).sum(axis=2) / sides.sum(axis=2)).sum(axis=0) / len(y)
        best = impurity.size - 1 - impurity[::-1].argmin()
        questions.append((feature, values[best], impurity[best]))
    return min(reversed(questions), key=lambda question: question[2], default=None)


def build_many_way_tree(X, y, criterion):
    node = Node(value=np.bincount(y).argmax(), n_rows=len(y))
    score = {"gain": information_gain, "ratio": gain_ratio}[criterion]
    scores = np.apply_along_axis(score, 0, X, y)
    if scores.max() >= 1e-9:
        node.feature = np.flatnonzero(scores >= scores.max() - 1e-12)[-1]
        column = X[:, node.feature]
        node.categories = list(dict.fromkeys(column))
        masks = (column == category for category in node.categories)
        node.children = [build_many_way_tree(X[mask], y[mask], criterion) for mask in masks]
    return node


def predict_many_way(tree, X):
    out = np.full(len(X), tree.value)
    if not tree.is_leaf:
        for category, child in zip(tree.categories, tree.children, strict=True):
            rows = X[:, tree.feature] == category
            out[rows] = predict_many_way(child, X[rows])
    return out
