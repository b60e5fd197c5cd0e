"""Prediction by XGBoost's rules, for both the exact and the histogram booster."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treeschool.tree import Ensemble, Node


def predict_margin(model: Ensemble, X: ArrayLike) -> NDArray[np.float32]:
    """Return the base plus each tree's leaf value for every row: log-odds under logistic loss."""
    if not isinstance(model, Ensemble):
        raise TypeError(f"model must be an Ensemble, not {type(model).__name__}")
    table = as_table(X)
    used = (node.feature for tree in model.trees for node in tree.nodes())
    last_used = max((feature for feature in used if feature is not None), default=-1)
    if last_used >= table.shape[1]:
        raise ValueError(f"X has {table.shape[1]} columns, but the model reads column {last_used}")
    margins = np.full(len(table), model.base, dtype=np.float32)
    for tree in model.trees:
        margins += tree_output(tree, table)
    return margins


def tree_output(tree: Node, X: NDArray[np.floating]) -> NDArray[np.floating]:
    """Return the value of the leaf that each row reaches, in the precision of X."""
    output = np.empty(len(X), dtype=X.dtype)
    waiting = [(tree, np.arange(len(X)))]
    while waiting:
        node, rows = waiting.pop()
        if node.is_leaf:
            output[rows] = node.value
        else:
            left = goes_left(node, X[:, node.feature][rows])
            waiting += zip(node.children, (rows[left], rows[~left]), strict=True)
    return output


def goes_left(node: Node, x: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Return a mask of the values of the node's column that take its left branch."""
    threshold = x.dtype.type(node.threshold)
    # Every comparison with NaN is false, so one comparison places the missing rows too.
    return ~(x >= threshold) if node.missing_left else x < threshold


def as_table(X: ArrayLike) -> NDArray[np.float32]:
    """Return X as XGBoost stores it: a 2-D float32 array, with NaN for a missing value."""
    try:
        with np.errstate(over="ignore"):
            table = np.asarray(X, dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must be a table of numbers, NaN where missing: {error}") from error
    if table.ndim != 2:
        raise ValueError(f"X must have rows and columns, but its shape is {table.shape}")
    if np.isinf(table).any():
        raise ValueError("X holds a value that is infinite, or too large for float32")
    return table
