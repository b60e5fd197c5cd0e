"""Written from the student's lab alone, in vectorised NumPy."""

import numpy as np


def compute_entropy(y):
    _, counts = np.unique(y, return_counts=True)
    shares = counts / counts.sum()
    return -(shares @ np.log2(shares))


def split_dataset(X, node_indices, feature):
    rows = np.sort(node_indices)
    yes = X[rows, feature].astype(bool)
    return rows[yes], rows[~yes]


def compute_information_gain(X, y, node_indices, feature):
    children = split_dataset(X, node_indices, feature)
    entropies = [compute_entropy(y[rows]) for rows in children]
    remaining = np.average(entropies, weights=[len(rows) for rows in children])
    return compute_entropy(y[node_indices]) - remaining


def get_best_split(X, y, node_indices):
    if np.ptp(y[node_indices]) == 0:
        return -1
    gains = np.array([compute_information_gain(X, y, node_indices, j) for j in range(X.shape[1])])
    return gains.argsort()[-1]
