"""Lab 06: bagging, random forests, out-of-bag scores and permutation importance."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from treeschool.tree import Ensemble, Node
from treeschool_reference.lab_02_growing_trees import predict

Split = tuple[int, float]


def bootstrap_sample(n: int, rng: Generator) -> np.ndarray:
    """Return n row numbers below n, drawn with replacement."""
    return rng.choice(n, size=n)


def out_of_bag_rows(sample: ArrayLike, n: int) -> np.ndarray:
    """Return the row numbers below n that are not in the sample."""
    return np.setdiff1d(np.arange(n), sample)


def combine_predictions(predictions: ArrayLike, task: str) -> np.ndarray:
    """Return the vote or the mean of each column of a (B, n) table. Ties go to the lowest class."""
    table = np.asarray(predictions)
    return _combine(table, np.ones(table.shape, dtype=bool), task)


def fit_bagging(
    X: np.ndarray, y: np.ndarray, task: str, n_trees: int, rng: Generator
) -> tuple[Ensemble, list[np.ndarray]]:
    """Return full trees grown on bootstrap samples, and the samples.

    Bagging is a forest in which every node considers every feature.
    """
    return fit_forest(X, y, task, n_trees, rng, max_features=X.shape[1])


def best_random_split(
    X: np.ndarray, y: np.ndarray, task: str, rng: Generator, max_features: int | None = None
) -> Split | None:
    """Return the best split among `max_features` random columns that vary (⌊√M⌋ by default)."""
    if max_features is None:
        max_features = math.isqrt(X.shape[1])
    if max_features < 1:
        raise ValueError(f"max_features must be 1 or more, not {max_features}")
    varying = np.flatnonzero(X.min(axis=0) < X.max(axis=0))
    if not varying.size:
        return None
    drawn = rng.choice(varying, size=min(max_features, varying.size), replace=False)
    gains, thresholds = split_gains(X[:, drawn], y, task)
    cut, position = np.unravel_index(gains.argmax(), gains.shape)
    return int(drawn[position]), float(thresholds[cut, position])


def fit_forest(
    X: np.ndarray,
    y: np.ndarray,
    task: str,
    n_trees: int,
    rng: Generator,
    max_features: int | None = None,
) -> tuple[Ensemble, list[np.ndarray]]:
    """Return full trees grown on bootstrap samples, and the samples.

    Each node draws its own features.
    """
    if np.isnan(X).any():
        raise ValueError("X has missing values, which a forest of this course cannot split on")
    samples = [bootstrap_sample(len(y), rng) for _ in range(n_trees)]
    return Ensemble([_grow(X[rows], y[rows], task, rng, max_features) for rows in samples]), samples


def predict_forest(forest: Ensemble, X: np.ndarray, task: str) -> np.ndarray:
    """Return the trees' vote or mean for each row of X."""
    return combine_predictions([predict(tree, X) for tree in forest.trees], task)


def out_of_bag_score(
    forest: Ensemble, samples: Sequence[np.ndarray], X: np.ndarray, y: np.ndarray, task: str
) -> float:
    """Return the score of the out-of-bag rows, each predicted by the trees that left it out."""
    left_out = np.array([np.bincount(sample, minlength=len(y)) == 0 for sample in samples])
    judged = left_out.any(axis=0)
    if not judged.any():
        raise ValueError("no row is out of bag for any tree: grow more trees")
    predictions = np.array([predict(tree, X[judged]) for tree in forest.trees])
    return score(y[judged], _combine(predictions, left_out[:, judged], task), task)


def permutation_importance(
    model: Callable[[np.ndarray], np.ndarray],
    X: np.ndarray,
    y: np.ndarray,
    task: str,
    n_repeats: int,
    rng: Generator,
) -> np.ndarray:
    """Return for each feature, the mean fall in score over `n_repeats` shuffles of its column."""

    def shuffled_score(column: np.ndarray) -> float:
        return score(y, model(np.where(column, X[rng.permutation(len(X))], X)), task)

    columns = np.eye(X.shape[1], dtype=bool)
    scores = [[shuffled_score(column) for _ in range(n_repeats)] for column in columns]
    return score(y, model(X), task) - np.mean(scores, axis=1)


def score(y: np.ndarray, predicted: np.ndarray, task: str) -> float:
    """Return the accuracy for classification, or R² for regression."""
    if _is_classification(task):
        return float(np.mean(predicted == y))
    return float(1 - np.mean((predicted - y) ** 2) / np.var(y))


def split_gains(X: np.ndarray, y: np.ndarray, task: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the fall in Gini or variance at each cut of each sorted column, and the thresholds.

    Both have shape (n - 1, M). A cut between equal values gains -inf.
    """
    # Gini is the summed variance of the class indicators, so the two tasks share a formula.
    columns = y[:, None] == np.unique(y) if _is_classification(task) else (y - y[0])[:, None]
    order = np.argsort(X, axis=0)
    values = np.take_along_axis(X, order, axis=0)
    sums = np.cumsum(columns[order], axis=0, dtype=float)
    n_left = np.arange(1, len(y))[:, None, None]
    n_right = len(y) - n_left
    gaps = sums[:-1] / n_left - (sums[-1] - sums[:-1]) / n_right
    gains = (n_left * n_right * gaps**2).sum(axis=2) / len(y) ** 2
    below, above = values[:-1], values[1:]
    # The midpoint of two neighbouring floats can round up, and would then send both rows left.
    midpoints = (below + above) / 2
    return np.where(below < above, gains, -np.inf), np.where(midpoints < above, midpoints, below)


def _grow(
    X: np.ndarray, y: np.ndarray, task: str, rng: Generator, max_features: int | None
) -> Node:
    value = int(np.bincount(y).argmax()) if _is_classification(task) else float(y.mean())
    split = best_random_split(X, y, task, rng, max_features) if y.min() < y.max() else None
    if split is None:
        return Node(value, len(y))
    feature, threshold = split
    left = X[:, feature] <= threshold
    children = [_grow(X[side], y[side], task, rng, max_features) for side in (left, ~left)]
    return Node(value, len(y), feature=feature, threshold=threshold, children=children)


def _combine(predictions: np.ndarray, counted: np.ndarray, task: str) -> np.ndarray:
    if not _is_classification(task):
        return predictions.mean(axis=0, where=counted)
    votes = predictions[:, :, None] == np.arange(predictions.max() + 1)
    return (votes & counted[:, :, None]).sum(axis=0).argmax(axis=1)


def _is_classification(task: str) -> bool:
    if task not in ("classification", "regression"):
        raise ValueError(f'task must be "classification" or "regression", not {task!r}')
    return task == "classification"
