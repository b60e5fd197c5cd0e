"""Written from the student's lab alone, in plain loops."""

import math


def compute_entropy(y):
    ones = 0
    zeros = 0
    for label in y:
        if label == 1:
            ones += 1
        else:
            zeros += 1
    if ones == 0 or zeros == 0:
        return 0
    total = 0
    for count in [zeros, ones]:
        share = count / len(y)
        total += share * math.log(1 / share, 2)
    return total


def split_dataset(X, node_indices, feature):
    left = []
    right = []
    for row in range(len(X)):
        if row in node_indices:
            if X[row][feature] == 1:
                left.append(row)
            else:
                right.append(row)
    return left, right


def labels_of(y, rows):
    labels = []
    for row in rows:
        labels.append(y[row])
    return labels


def compute_information_gain(X, y, node_indices, feature):
    gain = compute_entropy(labels_of(y, node_indices))
    for side in split_dataset(X, node_indices, feature):
        gain -= len(side) / len(node_indices) * compute_entropy(labels_of(y, side))
    return gain


def get_best_split(X, y, node_indices):
    if len(set(labels_of(y, node_indices))) == 1:
        return -1
    gains = []
    for feature in range(len(X[0])):
        gains.append(compute_information_gain(X, y, node_indices, feature))
    best = 0
    for feature in range(len(gains)):
        if gains[feature] >= gains[best]:
            best = feature
    return best
