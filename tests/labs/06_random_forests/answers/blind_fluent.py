"""Written from the student's lab alone, in vectorised NumPy."""

from functools import partial

import numpy as np

from treeschool import Ensemble


def bootstrap_sample(n, rng):
    return rng.choice(n, size=n)


def out_of_bag_rows(sample, n):
    return np.flatnonzero(np.bincount(sample, minlength=n) == 0)


def combine_predictions(predictions, task):
    if task == "regression":
        return predictions.mean(axis=0)
    classes = np.unique(predictions)
    return classes[(predictions[..., None] == classes).sum(axis=0).argmax(axis=1)]


def _bag(X, y, task, n_trees, rng, find_split):
    samples = rng.integers(len(y), size=(n_trees, len(y)))
    return Ensemble([grow_tree(X[rows], y[rows], task, find_split) for rows in samples]), list(
        samples
    )


def fit_bagging(X, y, task, n_trees, rng):
    return _bag(X, y, task, n_trees, rng, best_split)


def best_random_split(X, y, task, rng, max_features=None):
    varying = np.flatnonzero(np.ptp(X, axis=0))
    if not varying.size:
        return None
    keys = rng.random(varying.size)
    drawn = varying[keys.argsort()[: max_features or int(X.shape[1] ** 0.5)]]
    column, threshold = best_split(X[:, drawn], y, task)
    return drawn[column], threshold


def fit_forest(X, y, task, n_trees, rng, max_features=None):
    find_split = partial(best_random_split, rng=rng, max_features=max_features)
    return _bag(X, y, task, n_trees, rng, find_split)


def out_of_bag_score(forest, samples, X, y, task):
    predictions = np.stack([predict(tree, X) for tree in forest.trees])
    unseen = np.ones(predictions.shape, dtype=bool)
    np.put_along_axis(unseen, np.asarray(samples), False, axis=1)
    judged = unseen.any(axis=0)
    predictions, unseen = predictions[:, judged], unseen[:, judged]
    if task == "regression":
        combined = predictions.mean(axis=0, where=unseen)
    else:
        classes = np.unique(predictions)
        votes = (predictions[..., None] == classes) & unseen[..., None]
        combined = classes[votes.sum(axis=0).argmax(axis=1)]
    return score(y[judged], combined, task)


def permutation_importance(model, X, y, task, n_repeats, rng):
    one_column = np.eye(X.shape[1], dtype=bool)
    scores = [
        [score(y, model(np.where(mask, shuffled, X)), task) for mask in one_column]
        for shuffled in (rng.permuted(X, axis=0) for _ in range(n_repeats))
    ]
    return score(y, model(X), task) - np.mean(scores, axis=0)
