"""AdaBoost on labels of -1 and +1, and gradient boosting. Both follow scikit-learn's rules."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from treeschool.tree import Ensemble, Node
from treeschool_reference.lab_02_growing_trees import predict
from treeschool_reference.lab_04_regression_trees import build_regression_tree

LEAST_ERROR = 1e-10
LEAST_CURVATURE = 1e-16


def fit_weighted_stump(X: ArrayLike, y: ArrayLike, weights: ArrayLike) -> Node:
    """Return the stump of least weighted Gini impurity.

    A side of weight W and signed weight S costs (W - S²/W) / 2, so the best split has the
    greatest sum of S²/W.
    """
    table, mass = np.asarray(X, dtype=float), np.asarray(weights, dtype=float)
    if not np.isin(y, (-1, 1)).all():
        raise ValueError(f"labels must be -1 and +1, not {np.unique(y).tolist()}")
    signed = mass * np.asarray(y)
    order = table.argsort(axis=0)
    values = np.take_along_axis(table, order, axis=0)
    is_gap = values[:-1] < values[1:]
    if not is_gap.any():
        return _heavier_class(signed)

    def purity_of_first_rows(rows: np.ndarray) -> np.ndarray:
        return (signed[rows].cumsum(axis=0) ** 2 / mass[rows].cumsum(axis=0))[:-1]

    # Sum from each end, because total minus left would round a tiny right-hand weight to 0.
    purity = purity_of_first_rows(order) + purity_of_first_rows(order[::-1])[::-1]
    feature, gap = divmod(int(np.where(is_gap, purity, -1).T.argmax()), len(purity))
    threshold = float(values[gap : gap + 2, feature].mean())
    left = table[:, feature] <= threshold
    leaves = [_heavier_class(signed[left]), _heavier_class(signed[~left])]
    return Node(feature=feature, threshold=threshold, children=leaves)


def learner_weight(weights: ArrayLike, wrong: ArrayLike) -> float:
    """Return SAMME's alpha for two classes: the log-odds that the learner is right."""
    error = max(float(np.average(np.asarray(wrong), weights=np.asarray(weights))), LEAST_ERROR)
    return math.log1p(-error) - math.log(error)


def reweight(weights: ArrayLike, wrong: ArrayLike, alpha: float) -> np.ndarray:
    raised = np.asarray(weights) * np.exp(alpha * np.asarray(wrong))
    return raised / raised.sum()


def draw_by_weight(weights: ArrayLike, n_draws: int, rng: np.random.Generator) -> np.ndarray:
    mass = np.asarray(weights, dtype=float)
    return rng.choice(len(mass), size=n_draws, p=mass / mass.sum())


def fit_adaboost(X: ArrayLike, y: ArrayLike, n_rounds: int) -> Ensemble:
    """Fit AdaBoost with up to n_rounds stumps, stopping after a stump that makes no error."""
    table, labels = np.asarray(X, dtype=float), np.asarray(y)
    model, scores = Ensemble(weights=[]), np.zeros(len(labels))
    for _ in range(n_rounds):
        # The product of all the reweightings so far is the exponential loss of the scores.
        exponents = -labels * scores / 2
        weights = np.exp(exponents - exponents.max())
        stump = fit_weighted_stump(table, labels, weights)
        votes = predict(stump, table)
        model.trees.append(stump)
        model.weights.append(learner_weight(weights, votes != labels))
        if np.array_equal(votes, labels):
            break
        scores += model.weights[-1] * votes
    return model


def staged_predictions(model: Ensemble, X: ArrayLike) -> np.ndarray:
    """Return a (B, n) array whose row b holds the scores after the first b + 1 trees."""
    outputs = np.array([predict(tree, np.asarray(X)) for tree in model.trees], dtype=float)
    return model.base + np.cumsum(np.asarray(model.weights)[:, None] * outputs, axis=0)


def sigmoid(scores: ArrayLike) -> np.ndarray:
    return (1 + np.tanh(np.asarray(scores) / 2)) / 2


def negative_gradient(y: ArrayLike, scores: ArrayLike, loss: str) -> np.ndarray:
    if loss not in ("squared", "absolute", "logistic"):
        raise ValueError(f"loss must be 'squared', 'absolute' or 'logistic', not {loss!r}")
    predicted = sigmoid(scores) if loss == "logistic" else np.asarray(scores)
    residuals = np.asarray(y, dtype=float) - predicted
    return np.sign(residuals) if loss == "absolute" else residuals


def curvature(scores: np.ndarray, loss: str) -> np.ndarray:
    """Return each row's second derivative of the loss, which divides a leaf's Newton step."""
    return sigmoid(scores) * sigmoid(-scores) if loss == "logistic" else np.ones(len(scores))


def best_constant(y: np.ndarray, loss: str) -> float:
    """Return the constant score that minimises the loss over all rows."""
    if loss not in ("squared", "logistic"):
        raise ValueError(f"loss must be 'squared' or 'logistic', not {loss!r}")
    if loss == "squared":
        return float(y.mean())
    if set(y.tolist()) != {0, 1}:
        raise ValueError("the logistic loss needs labels of 0 and 1, with both present")
    return math.log(y.sum() / (1 - y).sum())


def fit_gradient_boosting(
    X: ArrayLike, y: ArrayLike, loss: str, n_rounds: int, learning_rate: float, max_depth: int
) -> Ensemble:
    """Fit gradient boosting. The learning rate is each tree's weight, and is not in its values."""
    table, targets = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    model = Ensemble(weights=[learning_rate] * n_rounds, base=best_constant(targets, loss))
    scores = np.full(len(targets), model.base)
    for _ in range(n_rounds):
        tree = build_regression_tree(table, negative_gradient(targets, scores, loss), max_depth)
        _take_newton_steps(tree, table, curvature(scores, loss))
        model.trees.append(tree)
        scores += learning_rate * predict(tree, table)
    return model


def _take_newton_steps(node: Node, X: np.ndarray, curvatures: np.ndarray) -> None:
    """Divide each node's value by its rows' mean curvature."""
    node.value /= max(float(curvatures.mean()), LEAST_CURVATURE)
    if node.is_leaf:
        return
    left = X[:, node.feature] <= node.threshold
    for child, side in zip(node.children, (left, ~left), strict=True):
        _take_newton_steps(child, X[side], curvatures[side])


def _heavier_class(signed_weights: np.ndarray) -> Node:
    return Node(1 if signed_weights.sum() > 0 else -1)
