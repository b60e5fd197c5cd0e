"""Plain loops and counters. Ties go to the last feature, and branches come in order of arrival."""

import math
from collections import Counter

from treeschool import Node


def class_entropy(y):
    return -sum(count / len(y) * math.log(count / len(y), 2) for count in Counter(y).values())


def conditional_entropy(x, y):
    sizes = Counter(x)
    pairs = Counter(zip(x, y, strict=True))
    return -sum(n / len(y) * math.log2(n / sizes[category]) for (category, _), n in pairs.items())


def gain_ratio(x, y):
    shares = [count / len(x) for count in Counter(x).values()]
    split_information = -sum(share * math.log2(share) for share in shares)
    if split_information == 0:
        return 0
    return (class_entropy(y) - conditional_entropy(x, y)) / split_information


def gini(y):
    disagreeing = sum(1 for first in y for second in y if first != second)
    return disagreeing / len(y) ** 2 if len(y) else 0


def best_cart_split(X, y, is_numeric):
    best = None
    for feature in range(len(is_numeric)):
        x = X[:, feature]
        for value in candidate_thresholds(x) if is_numeric[feature] else dict.fromkeys(x):
            yes, no = [], []
            for row in range(len(y)):
                answer = x[row] < value if is_numeric[feature] else x[row] == value
                (yes if answer else no).append(row)
            if yes and no:
                impurity = sum(len(side) / len(y) * gini(y[side]) for side in (yes, no))
                if best is None or impurity <= best[2] + 1e-12:
                    best = [feature, value, impurity]
    return best


def build_many_way_tree(X, y, criterion):
    votes = Counter(y)
    node = Node(min(votes, key=lambda label: (-votes[label], label)), len(y))
    best = 1e-9
    for feature in range(X.shape[1]):
        score = class_entropy(y) - conditional_entropy(X[:, feature], y)
        if criterion == "ratio":
            score = gain_ratio(X[:, feature], y)
        if score >= best - 1e-12:
            best, node.feature = score, feature
    if node.feature is not None:
        branches = {}
        for row in range(len(y)):
            branches.setdefault(X[row, node.feature], []).append(row)
        node.categories = list(branches)
        node.children = [build_many_way_tree(X[r], y[r], criterion) for r in branches.values()]
    return node


def predict_many_way(tree, X):
    def follow(node, row):
        for index, child in enumerate(node.children):
            if node.categories[index] == row[node.feature]:
                return follow(child, row)
        return node.value

    return [follow(tree, row) for row in X]
