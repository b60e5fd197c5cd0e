"""Lab 06's given code, which students take on trust."""

import numpy as np

from support import source
from treeschool.checking.examining import program_of
from treeschool_reference.lab_02_growing_trees import predict


def test_a_tree_parts_two_adjacent_floats():
    X, y = np.array([[0.3], [0.1 + 0.2]] * 10), np.array([0, 1] * 10)
    assert (X[0] + X[1]) / 2 == X[1]
    fit_bagging = program_of(source("06_random_forests").model, "fit_bagging").load()
    bag, _ = fit_bagging(X, y, "classification", 1, np.random.default_rng(0))
    assert predict(bag.trees[0], X).tolist() == y.tolist()
