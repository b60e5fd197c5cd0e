"""Written from the student's lab alone, in plain loops."""

import random
from functools import partial

import numpy as np


def out_of_fold_predictions(learner, X, y, folds):
    predictions = [0.0] * len(y)
    for training, validation in folds:
        guesses = learner(X[training], y[training], X[validation])
        for k in range(len(validation)):
            predictions[validation[k]] = float(guesses[k])
    return predictions


def stack_predictions(learners, meta_learner, X_train, y_train, X_test, folds):
    training_table = [[] for _ in range(len(X_train))]
    test_table = [[] for _ in range(len(X_test))]
    for learner in learners:
        column = learner(X_train, y_train, X_test)
        for i in range(len(X_test)):
            test_table[i].append(column[i])
        column = out_of_fold_predictions(learner, X_train, y_train, folds)
        for i in range(len(X_train)):
            training_table[i].append(column[i])
    return meta_learner(np.array(training_table), y_train, np.array(test_table))


def cross_validated_search(learner, grid, X, y, folds, error):
    combinations = [{}]
    for name in grid:
        longer = []
        for value in grid[name]:
            for settings in combinations:
                copy = dict(settings)
                copy[name] = value
                longer.append(copy)
        combinations = longer
    ranking = []
    for settings in combinations:
        predictions = out_of_fold_predictions(partial(learner, **settings), X, y, folds)
        result = error(y, predictions)
        place = 0
        while place < len(ranking) and ranking[place][1] < result:
            place += 1
        ranking.insert(place, (settings, result))
    return ranking


def fit_predict(X_train, y_train, X_test):
    dice = random.Random(0)
    n_trees = 10
    predictions = [0.0] * len(X_test)
    for _ in range(n_trees):
        rows = [dice.randrange(len(y_train)) for _ in range(len(y_train))]
        guesses = single_tree(X_train[rows], y_train[rows], X_test)
        for i in range(len(X_test)):
            predictions[i] += guesses[i] / n_trees
    return predictions
