"""Written from the student's lab alone, in vectorised NumPy."""

import numpy as np

from treeschool import Ensemble, Node


def _heavier_leaf(sums):
    return Node(value=np.where(sums[1] >= sums[0], 1, -1).item())


def fit_weighted_stump(X, y, weights):
    by_label = weights[:, None] * (y[:, None] == [-1, 1])
    order = X.argsort(axis=0)
    values = np.take_along_axis(X, order, axis=0)
    can_cut = np.diff(values, axis=0) > 0
    if not can_cut.any():
        return _heavier_leaf(by_label.sum(axis=0))
    running = by_label[order].cumsum(axis=0)
    sides = np.stack([running[:-1], running[-1] - running[:-1]])
    costs = (2 * sides.prod(axis=-1) / sides.sum(axis=-1)).sum(axis=0)
    cut, feature = np.unravel_index(np.where(can_cut, costs, np.inf).argmin(), costs.shape)
    return Node(
        feature=feature,
        threshold=values[cut : cut + 2, feature].mean(),
        children=[_heavier_leaf(sums) for sums in sides[:, cut, feature]],
    )


def learner_weight(weights, wrong):
    error = np.maximum(np.average(wrong, weights=weights), 1e-10)
    return np.log1p(-error) - np.log(error)


def reweight(weights, wrong, alpha):
    grown = weights * np.exp(alpha * wrong)
    return grown / grown.sum()


def draw_by_weight(weights, n_draws, rng):
    counts = rng.multinomial(n_draws, weights / weights.sum())
    return np.repeat(np.arange(len(weights)), counts)


def fit_adaboost(X, y, n_rounds):
    weights, stumps, alphas = np.ones(len(y)), [], []
    for _ in range(n_rounds):
        stumps.append(fit_weighted_stump(X, y, weights))
        wrong = predict(stumps[-1], X) != y
        alphas.append(learner_weight(weights, wrong))
        if not wrong.any():
            break
        weights = reweight(weights, wrong, alphas[-1])
    return Ensemble(stumps, np.array(alphas))


def staged_predictions(model, X):
    outputs = np.stack([predict(tree, X) for tree in model.trees])
    return model.base + np.cumsum(np.asarray(model.weights)[:, None] * outputs, axis=0)


def negative_gradient(y, scores, loss):
    residuals = y - (sigmoid(scores) if loss == "logistic" else scores)
    return np.sign(residuals) if loss == "absolute" else residuals


def fit_gradient_boosting(X, y, loss, n_rounds, learning_rate, max_depth):
    logistic = loss == "logistic"
    base = np.log(y.sum() / (1 - y).sum()) if logistic else y.mean()
    scores, trees = np.full(len(y), base), []
    for _ in range(n_rounds):
        tree = build_regression_tree(X, negative_gradient(y, scores, loss), max_depth)
        trees.append(stretch_leaves(tree, X, scores) if logistic else tree)
        scores += learning_rate * predict(trees[-1], X)
    return Ensemble(trees, [learning_rate] * n_rounds, base)
