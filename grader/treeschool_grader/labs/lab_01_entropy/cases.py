"""Lab 01's tables: the small public ones, and functions that generate hidden ones."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from treeschool_grader.declare import Call, call
from treeschool_reference.lab_01_entropy import compute_entropy, information_gains

# The lesson promises that gains closer than this count as equal.
ROUNDING = 1e-9
# With a lead this large, only an answer that ranks features wrongly picks another one.
CLEAR_LEAD = 0.02

NodeCase = tuple[np.ndarray, np.ndarray, list[int]]


def bits(text: str) -> np.ndarray:
    return np.array([int(digit) for digit in text], dtype=int)


def columns(*texts: str) -> np.ndarray:
    return np.column_stack([bits(text) for text in texts])


def root(y: str, *features: str) -> NodeCase:
    return columns(*features), bits(y), list(range(len(y)))


# The lesson's ten mushrooms, written out so that grading need not import pandas.
MUSHROOMS = root("1100100110", "1111100101", "1000110010", "1100110100")
# The gains are 0.2936 and 0.3113, yet Gini prefers the first column.
GINI_DISAGREES = root("00001010", "00000010", "00011110")


def barely_gaining(k: int) -> NodeCase:
    """Return a root of 4k rows, where column 0 gains nothing and column 1 about 0.045 / k⁴."""
    y = "1" * k + "0" * (k + 1) + "1" * (k - 1) + "0" * k
    return root(y, "1" * 4 * k, "1" * (2 * k + 1) + "0" * (2 * k - 1))


def best_features(X: np.ndarray, y: np.ndarray, node_indices: list[int]) -> list[int]:
    """Return every right result of get_best_split."""
    if compute_entropy(y[node_indices]) == 0:
        return [-1]
    gains = information_gains(X, y, node_indices)
    tied = np.flatnonzero(gains >= gains.max() - ROUNDING).tolist()
    return tied if gains.max() > ROUNDING else [-1, *tied]


def mixed_labels(rng: Generator) -> np.ndarray:
    """Return labels of both classes. Half the time they are nearly pure.

    That catches a test for purity whose tolerance is too large.
    """
    n_rows = int(rng.integers(3, 400))
    minority = 1 if rng.random() < 0.5 else rng.integers(1, n_rows)
    return (rng.permutation(n_rows) < minority) ^ rng.integers(2)


def pure_labels(rng: Generator) -> np.ndarray:
    return np.full(rng.integers(1, 40), rng.integers(2))


def whole_table(rng: Generator) -> NodeCase:
    """Return a root with one clearly best feature, on which entropy and Gini agree."""
    while True:
        n_rows, n_features = int(rng.integers(12, 40)), int(rng.integers(2, 8))
        X = (rng.random((n_rows, n_features)) < rng.uniform(0.25, 0.75, n_features)).astype(int)
        y = X[:, rng.integers(n_features)] ^ (rng.random(n_rows) < 0.25) ^ rng.integers(2)
        if not np.ptp(X, axis=0).all():
            continue
        rows = list(range(n_rows))
        gains = information_gains(X, y, rows)
        second, first = np.sort(gains)[-2:]
        # Gini ranks columns of 0 and 1 as their squared correlation with the labels does.
        if first - second > CLEAR_LEAD and _clear_by_correlation(X, y, int(gains.argmax())):
            return X, y, rows


def _clear_by_correlation(X: np.ndarray, y: np.ndarray, feature: int) -> bool:
    strength = np.corrcoef(y, X.T)[0, 1:] ** 2
    return bool(strength[feature] > np.delete(strength, feature).max() + ROUNDING)


def among_other_rows(rng: Generator, X: np.ndarray, y: np.ndarray) -> NodeCase:
    """Return these rows as a node, at random positions in a larger table and in random order."""
    n_rows = len(y) + int(rng.integers(5, 30))
    rows = rng.permutation(n_rows)[: len(y)]
    table, labels = rng.integers(2, size=(n_rows, X.shape[1])), rng.integers(2, size=n_rows)
    table[rows], labels[rows] = X, y
    return table, labels, rows.tolist()


def part_of_table(rng: Generator) -> NodeCase:
    X, y, _ = whole_table(rng)
    return among_other_rows(rng, X, y)


def pure_node(rng: Generator) -> NodeCase:
    y = pure_labels(rng)
    return among_other_rows(rng, rng.integers(2, size=(len(y), rng.integers(1, 6))), y)


def one_sided_node(rng: Generator) -> NodeCase:
    """Return equal rows with mixed labels, so every feature sends the whole node one way."""
    _, y, _ = whole_table(rng)
    return among_other_rows(rng, np.tile(rng.integers(2, size=4), (len(y), 1)), y)


def disguised(rng: Generator, node: NodeCase) -> NodeCase:
    """Return a root with the same gains as `node`, but different data.

    Rows are repeated and shuffled, 0 and 1 are swapped at random, and constant columns are added.
    """
    X, y, _ = node
    rows = rng.permutation(np.tile(np.arange(len(y)), rng.integers(1, 4)))
    table = np.column_stack([X, np.zeros((len(y), rng.integers(1, 4)), dtype=int)])[rows]
    table = rng.permutation(table, axis=1) ^ rng.integers(2, size=table.shape[1])
    return table, y[rows] ^ rng.integers(2), list(range(len(rows)))


def tied_table(rng: Generator) -> NodeCase:
    X, y, rows = whole_table(rng)
    return disguised(rng, (np.column_stack([X, X]), y, rows))


def split_call(rng: Generator, node: NodeCase) -> Call:
    X, _, rows = node
    return call(X, rows, int(rng.integers(X.shape[1])))


def gain_call(rng: Generator, node: NodeCase) -> Call:
    return call(*node, int(rng.integers(node[0].shape[1])))
