"""Written from the student's lab alone, in plain loops."""

import math

import numpy as np

from treeschool import Ensemble, Node


def fit_weighted_stump(X, y, weights):
    def cost_and_leaf(rows):
        plus = 0
        minus = 0
        for i in rows:
            if y[i] == 1:
                plus += weights[i]
            else:
                minus += weights[i]
        label = 1 if plus > minus else -1
        return 2 * plus * minus / (plus + minus), Node(value=label)

    _, best = cost_and_leaf(range(len(y)))
    least = math.inf
    for j in range(len(X[0])):
        column = [row[j] for row in X]
        for threshold in candidate_thresholds(column):
            left_rows = []
            right_rows = []
            for i in range(len(y)):
                if column[i] <= threshold:
                    left_rows.append(i)
                else:
                    right_rows.append(i)
            left_cost, left = cost_and_leaf(left_rows)
            right_cost, right = cost_and_leaf(right_rows)
            if left_cost + right_cost <= least:
                least = left_cost + right_cost
                best = Node(feature=j, threshold=threshold, children=[left, right])
    return best


def learner_weight(weights, wrong):
    error = 0
    for i in range(len(weights)):
        if wrong[i]:
            error += weights[i]
    error = error / sum(weights)
    if error < 1e-10:
        error = 1e-10
    return math.log((1 - error) / error)


def reweight(weights, wrong, alpha):
    grown = []
    for i in range(len(weights)):
        if wrong[i]:
            grown.append(weights[i] * math.exp(alpha))
        else:
            grown.append(weights[i])
    total = sum(grown)
    return [weight / total for weight in grown]


def draw_by_weight(weights, n_draws, rng):
    total = sum(weights)
    drawn = []
    for _ in range(n_draws):
        point = rng.uniform(0, total)
        end = 0
        for row in range(len(weights)):
            end += weights[row]
            if point < end:
                drawn.append(row)
                break
    return drawn


def fit_adaboost(X, y, n_rounds):
    weights = [1 / len(y)] * len(y)
    stumps = []
    alphas = []
    for _ in range(n_rounds):
        stump = fit_weighted_stump(X, y, weights)
        guesses = predict(stump, X)
        wrong = []
        for i in range(len(y)):
            wrong.append(guesses[i] != y[i])
        alpha = learner_weight(weights, wrong)
        stumps.append(stump)
        alphas.append(alpha)
        if True not in wrong:
            break
        weights = reweight(weights, wrong, alpha)
    return Ensemble(stumps, alphas)


def staged_predictions(model, X):
    scores = [model.base] * len(X)
    stages = []
    for b in range(len(model.trees)):
        outputs = predict(model.trees[b], X)
        for i in range(len(X)):
            scores[i] += model.weights[b] * outputs[i]
        stages.append(list(scores))
    return stages


def negative_gradient(y, scores, loss):
    pulls = []
    for i in range(len(y)):
        if loss == "squared":
            pulls.append(y[i] - scores[i])
        elif loss == "logistic":
            pulls.append(y[i] - sigmoid(scores[i]))
        elif y[i] > scores[i]:
            pulls.append(1)
        elif y[i] < scores[i]:
            pulls.append(-1)
        else:
            pulls.append(0)
    return pulls


def fit_gradient_boosting(X, y, loss, n_rounds, learning_rate, max_depth):
    base = sum(y) / len(y)
    if loss == "logistic":
        base = math.log(base / (1 - base))
    scores = [base] * len(y)
    trees = []
    for _ in range(n_rounds):
        pulls = negative_gradient(y, scores, loss)
        tree = build_regression_tree(X, np.array(pulls), max_depth)
        if loss == "logistic":
            tree = stretch_leaves(tree, X, np.array(scores))
        trees.append(tree)
        outputs = predict(tree, X)
        for i in range(len(y)):
            scores[i] += learning_rate * outputs[i]
    return Ensemble(trees, [learning_rate] * n_rounds, base)
