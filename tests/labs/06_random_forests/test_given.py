"""Lab 06's given code, which students take on trust."""

import numpy as np

from support import lab_of
from treeschool.run.steps import load_answer
from treeschool_reference.lab_02_growing_trees import predict


def test_a_tree_parts_two_adjacent_floats():
    X, y = np.array([[0.3], [0.1 + 0.2]] * 10), np.array([0, 1] * 10)
    assert (X[0] + X[1]) / 2 == X[1]
    fit_bagging = load_answer(lab_of("06_random_forests").stand_ins(["fit_bagging"])[0])
    bag, _ = fit_bagging(X, y, "classification", 1, np.random.default_rng(0))
    assert predict(bag.trees[0], X).tolist() == y.tolist()
