"""Plain loops. The stump sweeps, the last tied split wins, and rows are drawn one at a time."""

import math

import numpy as np

from treeschool import Ensemble, Node


def gini_times_weight(weight_of):
    total = weight_of[-1] + weight_of[1]
    return total * (1 - (weight_of[-1] / total) ** 2 - (weight_of[1] / total) ** 2)


def heavier(weight_of):
    return Node(-1.0 if weight_of[-1] >= weight_of[1] else 1.0)


def fit_weighted_stump(X, y, weights):
    totals = {-1: 0, 1: 0}
    for label, weight in zip(y, weights, strict=True):
        totals[label] += weight
    best, least = heavier(totals), math.inf
    for feature in range(len(X[0])):
        rows = sorted(zip(X[:, feature], y, weights, strict=True))
        left = {-1: 0, 1: 0}
        for (value, label, weight), (following, _, _) in zip(rows, rows[1:], strict=False):
            left[label] += weight
            right = {key: totals[key] - left[key] for key in totals}
            cost = gini_times_weight(left) + gini_times_weight(right)
            if value < following and cost <= least:
                least = cost
                best = Node(heavier(totals).value, len(y), feature=feature)
                best.threshold = value + (following - value) / 2
                best.children = [heavier(left), heavier(right)]
    return best


def learner_weight(weights, wrong):
    missed = sum(weights[row] for row in range(len(weights)) if wrong[row]) / sum(weights)
    return math.log(1 / (missed if missed > 1e-10 else 1e-10) - 1)


def reweight(weights, wrong, alpha):
    halfway = [
        weight * math.exp(alpha / 2 if missed else -alpha / 2)
        for weight, missed in zip(weights, wrong, strict=True)
    ]
    total = sum(halfway)
    return [weight / total for weight in halfway]


def draw_by_weight(weights, n_draws, rng):
    rows = []
    while len(rows) < n_draws:
        row = int(rng.integers(len(weights)))
        if rng.random() * max(weights) < weights[row]:
            rows.append(row)
    return sorted(rows)


def fit_adaboost(X, y, n_rounds):
    weights, stumps, alphas = np.ones(len(y)), [], []
    while len(stumps) < n_rounds:
        stumps.append(fit_weighted_stump(X, y, weights))
        wrong = y * predict(stumps[-1], X) < 0
        alphas.append(learner_weight(weights, wrong))
        if sum(wrong) == 0:
            break
        weights = np.array(reweight(weights, wrong, alphas[-1]))
    return Ensemble(tuple(stumps), np.array(alphas))


def staged_predictions(model, X):
    stages = [[model.base] * len(X)]
    for index, tree in enumerate(model.trees):
        stages.append([])
        for row, before in zip(X, stages[-2], strict=True):
            node = tree
            while node.children:
                node = node.children[int(row[node.feature] > node.threshold)]
            stages[-1].append(before + model.weights[index] * node.value)
    return stages[1:]


def negative_gradient(y, scores, loss):
    pulls = []
    for target, score in zip(y, scores, strict=True):
        if loss == "logistic":
            pulls.append(target - 1 / (1 + math.exp(-score)))
        elif loss == "absolute":
            pulls.append(int(target > score) - int(target < score))
        else:
            pulls.append(target - score)
    return pulls


def fit_gradient_boosting(X, y, loss, n_rounds, learning_rate, max_depth):
    base = sum(y) / len(y) if loss == "squared" else math.log(sum(y)) - math.log(len(y) - sum(y))
    model, scores = Ensemble([], [], base), np.zeros(len(y)) + base
    while len(model.trees) < n_rounds:
        pulls = np.array(negative_gradient(y, scores, loss))
        # Grown on the columns in reverse, so that the other of two tied features wins.
        tree = build_regression_tree(X[:, ::-1], pulls, max_depth)
        for node in tree.nodes():
            if node.children:
                node.feature = len(X[0]) - 1 - node.feature
        model.trees.append(tree if loss == "squared" else stretch_leaves(tree, X, scores))
        model.weights.append(learning_rate)
        scores = np.array(staged_predictions(model, X)[-1])
    return model
