"""Plain Python: no NumPy call, reversed order, and the last of tied features."""

import math


def compute_entropy(y):
    counts = {}
    for label in y:
        counts[int(label)] = counts.get(int(label), 0) + 1
    entropy = 0
    for count in counts.values():
        entropy += count / len(y) * math.log(len(y) / count, 2)
    return entropy


def split_dataset(X, node_indices, feature):
    sides = [[], []]
    for row in reversed(node_indices):
        sides[1 - int(X[row][feature])].append(row)
    return sides


def compute_information_gain(X, y, node_indices, feature):
    gain = compute_entropy([y[row] for row in node_indices])
    for side in split_dataset(X, node_indices, feature):
        gain -= len(side) * compute_entropy([y[row] for row in side]) / len(node_indices)
    return gain


def get_best_split(X, y, node_indices):
    if len({int(y[row]) for row in node_indices}) == 1:
        return -1
    best = 0
    for feature in range(len(X[0])):
        gain = compute_information_gain(X, y, node_indices, feature)
        if gain >= compute_information_gain(X, y, node_indices, best):
            best = feature
    return best
