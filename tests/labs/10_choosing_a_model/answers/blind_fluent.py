"""Written from the student's lab alone, in vectorised NumPy."""

from functools import partial
from itertools import product

import numpy as np


def out_of_fold_predictions(learner, X, y, folds):
    held_out = np.concatenate([validation for _, validation in folds])
    parts = [learner(X[training], y[training], X[validation]) for training, validation in folds]
    return np.concatenate(parts, dtype=float)[held_out.argsort()]


def stack_predictions(learners, meta_learner, X_train, y_train, X_test, folds):
    test = np.transpose([learner(X_train, y_train, X_test) for learner in learners])
    training = np.transpose([out_of_fold_predictions(f, X_train, y_train, folds) for f in learners])
    return meta_learner(training, y_train, test)


def cross_validated_search(learner, grid, X, y, folds, error):
    combinations = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    errors = np.array(
        [
            error(y, out_of_fold_predictions(partial(learner, **s), X, y, folds))
            for s in combinations
        ]
    )
    return [(combinations[i], errors[i]) for i in errors.argsort()]


def _ranks(X_train, X):
    columns = zip(np.sort(X_train, axis=0).T, X.T, strict=True)
    return np.column_stack([np.searchsorted(known, x) for known, x in columns]) / len(X_train)


def fit_predict(X_train, y_train, X_test):
    """Kernel ridge regression on ranks, tuned by its leave-one-out error."""
    known, new = _ranks(X_train, X_train), _ranks(X_train, X_test)
    within, across = (((rows[:, None] - known) ** 2).mean(axis=2) for rows in (known, new))
    centred, ridges = y_train - y_train.mean(), np.logspace(-3, 1, 9)
    fits = []
    for width in np.logspace(-1.5, 0.5, 5):
        values, vectors = np.linalg.eigh(np.exp(-within / width))
        inverses = 1 / (values[:, None] + ridges)
        weights = vectors @ (inverses * (centred @ vectors)[:, None])
        errors = ((weights / (vectors**2 @ inverses)) ** 2).mean(axis=0)
        fits.append((errors.min(), width, weights[:, errors.argmin()]))
    _, width, weights = min(fits, key=lambda fit: fit[0])
    return y_train.mean() + np.exp(-across / width) @ weights
