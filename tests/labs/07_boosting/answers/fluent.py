"""Whole-array NumPy. Rows are drawn as counts, with one call to the generator."""

import numpy as np


def learner_weight(weights, wrong):
    error = np.clip(weights @ wrong / weights.sum(), 1e-10, None)
    return np.log1p(-error) - np.log(error)


def reweight(weights, wrong, alpha):
    raised = weights.copy()
    raised[wrong] *= np.exp(alpha)
    raised /= raised.sum()
    return raised


def draw_by_weight(weights, n_draws, rng):
    return np.repeat(np.arange(len(weights)), rng.multinomial(n_draws, weights / weights.sum()))


def staged_predictions(model, X):
    outputs = np.stack([predict(tree, X) for tree in model.trees])
    return model.base + np.cumsum(np.reshape(model.weights, (-1, 1)) * outputs, axis=0)
