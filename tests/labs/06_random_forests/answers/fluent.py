"""Whole arrays at once, with `rng.choice`. Every sample is drawn before any tree is grown."""

from functools import partial
from math import isqrt


def bootstrap_sample(n, rng):
    return np.sort(rng.choice(np.arange(n), n, replace=True))


def out_of_bag_rows(sample, n):
    return np.setdiff1d(np.arange(n), sample)[::-1]


def combine_predictions(predictions, task):
    if task == "regression":
        return np.mean(predictions, axis=0)
    classes = np.unique(predictions)
    return classes[(predictions[:, :, None] == classes).sum(axis=0).argmax(axis=1)]


def grow_on_samples(X, y, task, n_trees, rng, find_split):
    samples = rng.choice(len(y), (n_trees, len(y)))
    return Ensemble([grow_tree(X[rows], y[rows], task, find_split) for rows in samples]), samples


def fit_bagging(X, y, task, n_trees, rng):
    return grow_on_samples(X, y, task, n_trees, rng, best_split)


def best_random_split(X, y, task, rng, max_features=None):
    [varying] = np.ptp(X, axis=0).nonzero()
    size = min(max_features or isqrt(X.shape[1]), varying.size)
    if size == 0:
        return None
    drawn = np.sort(rng.choice(varying, size, replace=False))
    position, threshold = best_split(X[:, drawn], y, task)
    return drawn[position], threshold


def fit_forest(X, y, task, n_trees, rng, max_features=None):
    find_split = partial(best_random_split, rng=rng, max_features=max_features)
    return grow_on_samples(X, y, task, n_trees, rng, find_split)


def out_of_bag_score(forest, samples, X, y, task):
    unseen = (np.array(samples)[:, :, None] != np.arange(len(y))).all(axis=1)
    said = np.array([predict(tree, X) for tree in forest.trees])
    [rows] = unseen.any(axis=0).nonzero()
    combined = [combine_predictions(said[unseen[:, row]][:, [row]], task) for row in rows]
    return score(y[rows], np.concatenate(combined), task)


def permutation_importance(model, X, y, task, n_repeats, rng):
    """Each repeat draws one order, which all the features share."""
    orders = [rng.choice(len(X), len(X), replace=False) for _ in range(n_repeats)]
    scores = [
        [score(y, model(np.where(column, X[order], X)), task) for order in orders]
        for column in np.eye(X.shape[1], dtype=bool)
    ]
    return score(y, model(X), task) - np.mean(scores, axis=1)
