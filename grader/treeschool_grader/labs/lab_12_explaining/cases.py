"""Trees and tables for lab 12's cases: small ones to work by hand, and random ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy import nan
from numpy.random import Generator

from treeschool import Ensemble, Node
from treeschool_grader.labs.arrays import rows


def leaf(value: float, n_rows: int, cover: float | None = None) -> Node:
    return Node(float(value), n_rows, cover=float(n_rows) if cover is None else cover)


def fork(
    feature: int,
    threshold: float,
    left: Any,
    right: Any,
    *,
    gain: float = 1.0,
    missing_left: bool = False,
) -> Node:
    """Return a split whose rows and cover are its children's, and whose value is their mean."""
    cover = left.cover + right.cover
    return Node(
        (left.cover * left.value + right.cover * right.value) / cover,
        left.n_rows + right.n_rows,
        feature=feature,
        threshold=float(threshold),
        children=[left, right],
        gain=float(gain),
        missing_left=missing_left,
        cover=cover,
    )


def as_read(node: Node) -> Node:
    """Return a tree as `from_xgboost` gives it: no n_rows, and a value in the leaves alone."""
    value = node.value if node.is_leaf else None
    return replace(node, value=value, n_rows=None, children=[*map(as_read, node.children)])


LEAF = leaf(3, 4)
STUMP = fork(0, 5, leaf(2, 3), leaf(10, 1), gain=48)
# The lesson's tree, which asks about feature 0 twice on one path.
SMALL = fork(
    0,
    100,
    leaf(2, 6),
    fork(1, 4, leaf(6, 2), fork(0, 150, leaf(10, 1), leaf(16, 1), gain=18), gain=49),
    gain=135,
)
SMALL_ROWS = rows([120, 6], [50, 2], [170, 3], [100, 4])
TWO_FEATURES = fork(0, 5, leaf(2, 4), fork(1, 5, leaf(4, 3), leaf(12, 1), gain=48), gain=32)
# As under logistic loss, the covers are not the numbers of rows.
HESSIANS = fork(1, 0, fork(0, -1.5, leaf(-1.5, 1, 0.25), leaf(0.5, 4, 0.125)), leaf(2.5, 2, 0.125))
GAPS = fork(
    0, 5, fork(1, 5, leaf(-4, 1), leaf(8, 3), gain=108), leaf(1, 4), gain=32, missing_left=True
)
GAP_ROWS = rows([nan, 2], [2, nan], [nan, nan], [7, 2])
# Full at depth 3, with features that repeat on the left, on the right and not at all.
BUSHY = fork(
    2,
    0,
    fork(
        0,
        1,
        fork(1, -1, leaf(-3.5, 1, 0.5), leaf(1.25, 2, 0.25), gain=0.5),
        fork(2, -2, leaf(4, 3, 1.5), leaf(-1, 1, 0.75), gain=2.25),
        gain=7.5,
    ),
    fork(
        2,
        3,
        fork(2, 2, leaf(0.5, 2, 1.0), leaf(7, 2, 0.25), gain=4),
        fork(1, 2, leaf(-6, 1, 0.5), leaf(2.75, 5, 1.75), gain=0.75),
        gain=3,
    ),
    gain=12.5,
)
BUSHY_ROWS = rows([0, -2, -1], [1, 2, 2], [3, 0, -3], [-2, 3, 4], [0, 0, 0])


def chain(features: Sequence[int]) -> Node:
    """Return a tree that asks about each feature in turn, with a leaf on the left each time."""
    tree = leaf(9, 20)
    for place, feature in enumerate(reversed(features)):
        tree = fork(feature, 0.5, leaf(place % 5 - 2, 1 + place % 3), tree)
    return tree


def random_tree(
    rng: Generator, depth: int, features: Sequence[int], *, repeats: bool = True
) -> Node:
    """Return a tree of exactly that depth. Without `repeats`, no path asks a feature twice."""
    if depth == 0:
        value = round(rng.normal(0, 3), 2)
        return leaf(value, int(rng.integers(1, 9)), int(rng.integers(1, 20)) / 4)
    feature = int(rng.choice(features))
    below = [each for each in features if repeats or each != feature]
    depths = rng.permutation([depth - 1, int(rng.integers(depth))])
    left, right = (random_tree(rng, int(each), below, repeats=repeats) for each in depths)
    gain, missing_left = round(rng.uniform(0.1, 30), 2), bool(rng.integers(2))
    return fork(feature, rng.integers(-4, 5) / 2, left, right, gain=gain, missing_left=missing_left)


def random_model(rng: Generator, features: Sequence[int], depth: int = 3) -> Ensemble:
    trees = [random_tree(rng, depth, features) for _ in range(3)]
    return Ensemble(trees, base=round(rng.uniform(1, 5), 2))


def random_rows(rng: Generator, n_features: int, gaps: float = 0.0) -> np.ndarray:
    X = rng.integers(-3, 4, size=(int(rng.integers(6, 10)), n_features)).astype(float)
    X[rng.random(X.shape) < gaps] = nan
    return X
