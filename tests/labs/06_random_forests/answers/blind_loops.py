"""Written from the student's lab alone, in plain loops."""

import math

from treeschool import Ensemble


def bootstrap_sample(n, rng):
    sample = []
    for _ in range(n):
        sample.append(int(rng.random() * n))
    return sample


def out_of_bag_rows(sample, n):
    missing = []
    for row in range(n):
        if row not in sample:
            missing.append(row)
    return missing


def combine_predictions(predictions, task):
    answers = []
    for i in range(len(predictions[0])):
        column = []
        for line in predictions:
            column.append(line[i])
        if task == "regression":
            answers.append(sum(column) / len(column))
        else:
            winner = min(column)
            for label in sorted(set(column)):
                if column.count(label) > column.count(winner):
                    winner = label
            answers.append(winner)
    return answers


def fit_bagging(X, y, task, n_trees, rng):
    samples = []
    for _ in range(n_trees):
        samples.append(bootstrap_sample(len(y), rng))
    trees = []
    for sample in samples:
        trees.append(grow_tree(X[sample], y[sample], task, best_split))
    return Ensemble(trees), samples


def best_random_split(X, y, task, rng, max_features=None):
    n_columns = len(X[0])
    if max_features is None:
        max_features = math.floor(math.sqrt(n_columns))
    varying = []
    for j in range(n_columns):
        for row in X:
            if row[j] != X[0][j]:
                varying.append(j)
                break
    if len(varying) == 0:
        return None
    drawn = []
    while len(drawn) < max_features and len(varying) > 0:
        drawn.append(varying.pop(rng.integers(len(varying))))
    place, threshold = best_split(X[:, drawn], y, task)
    return drawn[place], threshold


def fit_forest(X, y, task, n_trees, rng, max_features=None):
    def find_split(rows, labels, task):
        return best_random_split(rows, labels, task, rng, max_features)

    samples = []
    for _ in range(n_trees):
        samples.append(bootstrap_sample(len(y), rng))
    trees = []
    for sample in samples:
        trees.append(grow_tree(X[sample], y[sample], task, find_split))
    return Ensemble(trees), samples


def out_of_bag_score(forest, samples, X, y, task):
    truths = []
    guesses = []
    for i in range(len(y)):
        votes = []
        for b in range(len(forest.trees)):
            if i not in samples[b]:
                votes.append([predict(forest.trees[b], X[i : i + 1])[0]])
        if len(votes) > 0:
            truths.append(y[i])
            guesses.append(combine_predictions(votes, task)[0])
    return score(truths, guesses, task)


def permutation_importance(model, X, y, task, n_repeats, rng):
    before = score(y, model(X), task)
    importances = []
    for j in range(len(X[0])):
        total = 0
        for _ in range(n_repeats):
            column = [row[j] for row in X]
            rng.shuffle(column)
            shuffled = X.copy()
            for i in range(len(X)):
                shuffled[i][j] = column[i]
            total += before - score(y, model(shuffled), task)
        importances.append(total / n_repeats)
    return importances
