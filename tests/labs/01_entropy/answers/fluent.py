"""Idiomatic NumPy: arrays for lists, NumPy's own numbers, -0.0, and gain as mutual information."""

import numpy as np


def compute_entropy(y):
    shares = np.unique(y, return_counts=True)[1] / max(len(y), 1)
    return -np.sum(shares * np.log2(shares))


def split_dataset(X, node_indices, feature):
    ones = np.flatnonzero(X[:, feature])
    return np.intersect1d(node_indices, ones), np.setdiff1d(node_indices, ones)


def compute_information_gain(X, y, node_indices, feature):
    pairs = 2 * X[node_indices, feature] + y[node_indices]
    joint = np.bincount(pairs, minlength=4).reshape(2, 2) / len(pairs)
    independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    seen = joint > 0
    return joint[seen] @ np.log2(joint[seen] / independent[seen])


def get_best_split(X, y, node_indices):
    gains = [compute_information_gain(X, y, node_indices, column) for column in range(X.shape[1])]
    return np.argmax(gains) if max(gains) > 1e-9 else -1
