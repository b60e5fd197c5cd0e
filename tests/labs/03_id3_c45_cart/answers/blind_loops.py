"""Written from the student's lab alone, in plain loops."""

import math

import numpy as np

from treeschool import Node


def count_values(values):
    counts = {}
    for value in values:
        counts[value] = counts.get(value, 0) + 1
    return counts


def class_entropy(y):
    total = 0
    for count in count_values(y).values():
        share = count / len(y)
        total -= share * math.log2(share)
    return total


def conditional_entropy(x, y):
    groups = {}
    for i in range(len(x)):
        if x[i] not in groups:
            groups[x[i]] = []
        groups[x[i]].append(y[i])
    total = 0
    for labels in groups.values():
        total += len(labels) / len(y) * class_entropy(labels)
    return total


def gain_ratio(x, y):
    split_information = class_entropy(x)
    if split_information == 0:
        return 0
    return information_gain(x, y) / split_information


def gini(y):
    total = 0
    for count in count_values(y).values():
        share = count / len(y)
        total += share * (1 - share)
    return total


def best_cart_split(X, y, is_numeric):
    best = None
    for feature in range(len(is_numeric)):
        column = [row[feature] for row in X]
        if is_numeric[feature]:
            values = candidate_thresholds(column)
        else:
            values = list(count_values(column))
        for value in values:
            yes = []
            no = []
            for i in range(len(y)):
                if is_numeric[feature]:
                    answer = column[i] <= value
                else:
                    answer = column[i] == value
                if answer:
                    yes.append(y[i])
                else:
                    no.append(y[i])
            if len(yes) == 0 or len(no) == 0:
                continue
            impurity = (len(yes) * gini(yes) + len(no) * gini(no)) / len(y)
            if best is None or impurity <= best[2]:
                best = (feature, value, impurity)
    return best


def build_many_way_tree(X, y, criterion):
    counts = count_values(y)
    commonest = min(counts)
    for label in sorted(counts):
        if counts[label] > counts[commonest]:
            commonest = label
    node = Node(value=commonest, n_rows=len(y))
    best_feature = None
    best_score = 1e-9
    for feature in range(len(X[0])):
        column = [row[feature] for row in X]
        if criterion == "gain":
            score = information_gain(column, y)
        else:
            score = gain_ratio(column, y)
        if score >= best_score:
            best_feature = feature
            best_score = score
    if best_feature is None:
        return node
    node.feature = best_feature
    node.categories = []
    for row in X:
        if row[best_feature] not in node.categories:
            node.categories.append(row[best_feature])
    for category in node.categories:
        rows = []
        labels = []
        for i in range(len(y)):
            if X[i][best_feature] == category:
                rows.append(X[i])
                labels.append(y[i])
        node.children.append(build_many_way_tree(rows, labels, criterion))
    return node


def predict_many_way(tree, X):
    answers = []
    for row in X:
        node = tree
        while not node.is_leaf and row[node.feature] in node.categories:
            node = node.children[node.categories.index(row[node.feature])]
        answers.append(node.value)
    return np.array(answers)
