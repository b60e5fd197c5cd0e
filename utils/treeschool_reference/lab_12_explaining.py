"""Lab 12: importance, partial dependence, Shapley values and monotone constraints.

Trees are a booster's: a row goes left when x < threshold, and NaN follows `missing_left`.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treeschool.tree import Ensemble, Node
from treeschool_reference.lab_08_xgboost import LEAST_GAIN, leaf_weight
from treeschool_reference.leaf_integrals import Floats, leaf_shares
from treeschool_reference.margins import as_table, goes_left, tree_output

Table = NDArray[np.floating]
Path = tuple[float, dict[int, float], dict[int, NDArray[np.bool_]]]

KINDS = ("weight", "total_gain", "gain")
# Rows are explained in blocks, so that memory does not grow with the table.
_BLOCK_ROWS = 2048
# Leaves are taken in groups whose arrays stay in the processor's cache.
_GROUP_CELLS = 2**16


def gain_importance(model: Ensemble, n_features: int, kind: str) -> Floats:
    """Return each feature's number of splits, or the sum or the mean of their gains."""
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {KINDS}, not {kind!r}")
    splits = [node for tree in model.trees for node in tree.nodes() if node.children]
    features = np.array([node.feature for node in splits], dtype=int)
    counts = np.bincount(features, minlength=n_features).astype(float)
    if kind == "weight":
        return counts
    totals = np.bincount(features, np.array([node.gain for node in splits]), n_features)
    return totals / (np.maximum(counts, 1) if kind == "gain" else 1.0)


def partial_dependence(model: Ensemble, X: Table, feature: int, grid: ArrayLike) -> Floats:
    """Return the mean margin of X's rows, with the feature set to each grid value in turn."""
    values = np.asarray(grid, dtype=float)
    copies = np.tile(np.asarray(X, dtype=float), (len(values), 1))
    copies[:, feature] = np.repeat(values, len(X))
    margins = sum((tree_output(tree, copies) for tree in model.trees), np.zeros(len(copies)))
    return model.base + margins.reshape(len(values), len(X)).mean(axis=1)


def expected_output(tree: Node, X: Table, known: Collection[int]) -> Floats:
    """Return the tree's mean output for each row, if only the `known` features are looked at."""
    total = np.zeros(len(X))
    for value, z, o in leaf_paths(tree, X):
        total += value * math.prod(o[k] if k in known else z[k] for k in z)
    return total


def brute_force_shapley(tree: Node, X: Table) -> Floats:
    """Return each row's Shapley values, (n, M), from the expected output of all 2^M subsets."""
    M = X.shape[1]
    members = (np.arange(2**M)[:, None] >> np.arange(M)) % 2 == 1
    worth = np.array([expected_output(tree, X, np.flatnonzero(row).tolist()) for row in members])
    # A subset is added for each feature that it holds, and subtracted for each of the others.
    weights = np.array([1 / (M * math.comb(M - 1, size)) for size in range(M)])
    n_others = members.sum(axis=1, keepdims=True) - members
    return worth.T @ np.where(members, weights[n_others], -weights[n_others])


def leaf_paths(tree: Node, X: Table) -> list[Path]:
    """Return (value, z, o) for each leaf, from left to right.

    For each feature on the leaf's path, z holds the product of its cover fractions, and o holds
    whether each row passes all its questions.
    """
    paths: list[Path] = []
    waiting: list[tuple[Any, dict[int, float], dict[int, Any]]] = [(tree, {}, {})]
    while waiting:
        node, z, o = waiting.pop()
        if node.is_leaf:
            paths.append((node.value, z, o))
            continue
        k = node.feature
        left = goes_left(node, X[:, k])
        for child, passes in zip(node.children[::-1], (~left, left), strict=True):
            fraction = z.get(k, 1.0) * child.cover / node.cover
            waiting.append((child, z | {k: fraction}, o | {k: o[k] & passes if k in o else passes}))
    return paths


def leaf_shapley(
    value: float, z: Mapping[int, float], o: Mapping[int, ArrayLike]
) -> dict[int, Floats]:
    """Return what one leaf gives to each feature on its path, for each row."""
    if not z:
        return {}
    passes = np.array([[o[k] for k in z]], dtype=bool)
    shares = leaf_shares(np.array([value]), np.array([list(z.values())]), passes)
    return dict(zip(z, shares[0], strict=True))


def tree_shap(model: Ensemble, X: ArrayLike) -> Floats:
    """Return XGBoost's `pred_contribs`: each row's M Shapley values, then the expected margin.

    X is (n, M), with NaN for a missing value, and is rounded to float32 as the library rounds it.
    Every node needs a `cover` above 0.
    """
    table = np.asfortranarray(as_table(X))
    _require_explainable(model, table.shape[1])
    explained = np.zeros((table.shape[1] + 1, len(table)))
    explained[-1] = model.base
    for start in range(0, len(table), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        for tree in model.trees:
            _add_tree(tree, table[rows], explained[:, rows])
    return explained.T


def _require_explainable(model: Ensemble, n_features: int) -> None:
    if not isinstance(model, Ensemble):
        raise TypeError(f"model must be an Ensemble, not {type(model).__name__}")
    if model.weights is not None:
        raise ValueError("the trees' values must include their weights, as a booster's do")
    for node in (node for tree in model.trees for node in tree.nodes()):
        if node.cover is None or not node.cover > 0:
            raise ValueError(f"every node needs a cover above 0, but one has {node.cover}")
        if node.feature is not None and node.feature >= n_features:
            raise ValueError(
                f"X has {n_features} columns, but the model reads column {node.feature}"
            )


def _add_tree(tree: Node, X: Table, explained: Floats) -> None:
    """Add one tree's Shapley values and mean output to `explained`, which is (M + 1, n)."""
    paths = leaf_paths(tree, X)
    explained[-1] += sum(value * math.prod(z.values()) for value, z, _ in paths)
    for group in _groups_of_one_length(paths, len(X)):
        values, z, o = zip(*group, strict=True)
        fractions = np.array([list(each.values()) for each in z])
        passes = np.array([list(each.values()) for each in o])
        shares = leaf_shares(np.array(values, dtype=float), fractions, passes)
        features, place = np.unique([k for each in z for k in each], return_inverse=True)
        # A matrix of 0 and 1 adds up each feature's shares much faster than np.add.at does.
        belongs = (np.arange(len(features))[:, None] == place).astype(float)
        explained[features] += belongs @ shares.reshape(-1, len(X))


def _groups_of_one_length(paths: Sequence[Path], n_rows: int) -> Iterator[list[Path]]:
    """Yield the paths in groups that have the same number of distinct features, 1 or more."""
    for d in {len(z) for _, z, _ in paths} - {0}:
        alike = [path for path in paths if len(path[1]) == d]
        size = max(1, _GROUP_CELLS // (d * n_rows))
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


def monotone_gain(
    G_left: Any,
    H_left: Any,
    G_right: Any,
    H_right: Any,
    reg_lambda: float,
    direction: int,
    low: float,
    high: float,
) -> tuple[Any, Any, Any]:
    """Return (gain, w_left, w_right) with weights kept in [low, high], for numbers or arrays.

    The gain is -inf where the two weights go against `direction`.
    """
    G = np.array([G_left, G_right, G_left + G_right])
    H = np.array([H_left, H_right, H_left + H_right])
    best = leaf_weight(G, H, reg_lambda)
    w = np.clip(best, low, high)
    # Lab 8's score, minus what is lost by standing away from the bottom of the parabola.
    left, right, parent = (H + reg_lambda) * (best**2 - (w - best) ** 2)
    gain = np.where(direction * (w[1] - w[0]) < 0, -np.inf, left + right - parent)
    return gain[()], w[0], w[1]


class Split(NamedTuple):
    gain: float
    feature: int
    threshold: float
    missing_left: bool
    middle: float


def monotone_splits(
    X: Table,
    g: Floats,
    h: Floats,
    constraints: Sequence[int],
    reg_lambda: float,
    min_child_weight: float,
    low: float,
    high: float,
) -> Iterator[Split]:
    """Yield each split that `min_child_weight` allows, with the mean of its children's weights."""
    for feature, (x, direction) in enumerate(zip(X.T, constraints, strict=True)):
        for missing_left in (False, True) if np.isnan(x).any() else (False,):
            filled = np.where(np.isnan(x), -np.inf if missing_left else np.inf, x)
            values, group = np.unique(filled, return_inverse=True)
            G, H = np.bincount(group, g).cumsum(), np.bincount(group, h).cumsum()
            sums = G[:-1], H[:-1], G[-1] - G[:-1], H[-1] - H[:-1]
            gains, w_left, w_right = monotone_gain(*sums, reg_lambda, direction, low, high)
            for cut in np.flatnonzero(np.minimum(sums[1], sums[3]) >= min_child_weight):
                threshold = float(values[cut] + values[cut + 1]) / 2
                middle = float(w_left[cut] + w_right[cut]) / 2
                yield Split(float(gains[cut]), feature, threshold, missing_left, middle)


def children_bounds(
    direction: int, middle: float, low: float, high: float
) -> Sequence[tuple[float, float]]:
    """Return (low, high) for the left child and for the right child."""
    return [(low, middle), (middle, high)][::direction] if direction else [(low, high)] * 2


def grow_monotone_tree(
    X: Table,
    g: Floats,
    h: Floats,
    constraints: Sequence[int],
    learning_rate: float,
    max_depth: int,
    reg_lambda: float,
    min_child_weight: float,
    low: float = -np.inf,
    high: float = np.inf,
) -> Node:
    """Grow one round's tree, whose output follows each feature's constraint: 1, -1, or 0 for none.

    `low` and `high` bound its weights, before the learning rate.
    """
    weight = np.clip(leaf_weight(g.sum(), h.sum(), reg_lambda), low, high)
    node = Node(value=float(learning_rate * weight) + 0.0, cover=float(h.sum()))
    if max_depth == 0:
        return node
    splits = monotone_splits(X, g, h, constraints, reg_lambda, min_child_weight, low, high)
    best = max(splits, key=lambda split: split.gain, default=None)
    if best is None or best.gain <= LEAST_GAIN:
        return node
    node.gain, node.feature, node.threshold, node.missing_left, middle = best
    left = goes_left(node, X[:, best.feature])
    bounds = children_bounds(constraints[best.feature], middle, low, high)
    settings = (learning_rate, max_depth - 1, reg_lambda, min_child_weight)
    node.children = [
        grow_monotone_tree(X[rows], g[rows], h[rows], constraints, *settings, *limits)
        for rows, limits in zip((left, ~left), bounds, strict=True)
    ]
    return node
