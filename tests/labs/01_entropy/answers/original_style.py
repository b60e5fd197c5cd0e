"""A result set to a default, filled in and returned last, as a fill-in-the-gap lab has it."""

import numpy as np


def compute_entropy(y):
    entropy = 0.0
    if len(y) != 0:
        share = len(y[y == 1]) / len(y)
        if share != 0 and share != 1:
            entropy = -(share * np.log2(share) + (1 - share) * np.log2(1 - share))
    return entropy


def split_dataset(X, node_indices, feature):
    left_indices = []
    right_indices = []
    for i in node_indices:
        if X[i][feature] == 0:
            right_indices += [i]
        if X[i][feature] == 1:
            left_indices += [i]
    return left_indices, right_indices


def compute_information_gain(X, y, node_indices, feature):
    left_indices, right_indices = split_dataset(X, node_indices, feature)
    information_gain = 0
    if left_indices and right_indices:
        weight = len(X[left_indices]) / len(X[node_indices])
        remaining = weight * compute_entropy(y[left_indices])
        remaining += (1 - weight) * compute_entropy(y[right_indices])
        information_gain = compute_entropy(y[node_indices]) - remaining
    return information_gain


def get_best_split(X, y, node_indices):
    num_features = X.shape[1]
    best_feature = -1
    highest = 0
    for column in range(num_features):
        candidate = compute_information_gain(X, y, node_indices, column)
        if candidate > highest:
            highest = candidate
            best_feature = column
    return best_feature
