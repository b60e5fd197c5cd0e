"""The trees and rows that lab 5 prunes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from treeschool.tree import Node

NOISE = 0.15
PATCH_CORNERS = ((2, 10), (2, 2), (10, 2), (10, 6), (5, 6), (5, 10))


def tree_from_counts(nested: Any) -> Node:
    """Build a tree from its leaves' class counts: a tuple is a leaf, and a list holds children.

    The splits are placeholders. They use the features 0, 1, 2, ... in pre-order, and child i takes
    category i.
    """
    return _from_counts(nested, count())


def _from_counts(nested: Any, features: Iterator[int]) -> Node:
    if isinstance(nested, tuple):
        return Node(int(np.argmax(nested)), sum(nested), list(nested))
    feature = next(features)
    children = [_from_counts(child, features) for child in nested]
    counts = np.sum([child.counts for child in children], axis=0).tolist()
    categories = list(range(len(children)))
    return Node(int(np.argmax(counts)), sum(counts), counts, feature, None, categories, children)


def bus_tree() -> Node:
    """Return a made-up tree of 40 journeys, which predicts a bus on time (0) or late (1)."""
    tree = tree_from_counts([[(11, 1), [(6, 1), (1, 4)]], [(3, 2), (1, 10)]])
    questions = [node for node in tree.nodes() if not node.is_leaf]
    for node, threshold in zip(questions, [1.0, 7.5, 12.5, 20.0], strict=True):
        node.threshold, node.categories = threshold, None
    return tree


def bus_journeys() -> dict[str, list[int]]:
    """Return the columns of eight more made-up journeys, which the bus tree has not seen."""
    return {
        "rain": [0, 0, 0, 0, 0, 3, 5, 2],
        "hour": [7, 8, 9, 8, 9, 7, 8, 9],
        "stops": [10, 9, 15, 14, 16, 10, 12, 8],
        "wind": [5, 10, 25, 5, 10, 10, 30, 15],
        "late": [0, 0, 1, 1, 0, 1, 1, 0],
    }


def mingers_tree() -> Node:
    """Return the class counts of figure 1 in Mingers (1987): 112 rows, 4 classes, 10 leaves."""
    deepest = [
        (1, 0, 3, 0),
        [(0, 0, 14, 0), (0, 3, 8, 2)],
        [(0, 3, 18, 2), [(0, 1, 0, 2), (0, 0, 3, 0)]],
    ]
    return tree_from_counts([[[deepest, (1, 9, 15, 0)], (0, 7, 2, 1)], (0, 1, 11, 2), (1, 0, 2, 0)])


def noisy_field(n_rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return plants in a 10 by 10 field, labelled 1 (thrives) in an L-shaped patch, else 0.

    Each label is then flipped with chance NOISE, so no model can expect a lower error rate.
    """
    rng = np.random.default_rng(seed)
    X = rng.uniform(0, 10, (n_rows, 2)).round(1)
    east, north = X.T
    in_patch = (east > 2) & (north > 2) & ((east < 5) | (north < 6))
    return X, (in_patch ^ (rng.random(n_rows) < NOISE)).astype(int)
