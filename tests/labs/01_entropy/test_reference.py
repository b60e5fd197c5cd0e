import itertools
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from treeschool import data
from treeschool_reference.lab_01_entropy import (
    compute_entropy,
    compute_information_gain,
    get_best_split,
    information_gains,
    split_dataset,
)

ROOT = list(range(10))


def toy_mushrooms():
    table = data.toy_mushrooms().to_numpy()
    return table[:, :-1], table[:, -1]


def gains(X, y, rows):
    return [compute_information_gain(X, y, rows, feature) for feature in range(X.shape[1])]


@pytest.mark.parametrize(
    ("y", "bits"),
    [([], 0), ([1], 0), ([0, 0], 0), ([0, 1], 1), ([1, 0, 0, 0], 0.811278), ([1, 1, 0], 0.918296)],
)
def test_entropy(y, bits):
    assert compute_entropy(np.array(y, dtype=int)) == pytest.approx(bits, abs=5e-7)


def test_a_split_keeps_row_numbers_and_sends_ones_left():
    X, _ = toy_mushrooms()
    assert split_dataset(X, [9, 5, 1, 8], 0) == ([9, 1], [5, 8])
    assert split_dataset(X, [5], 0) == ([], [5])


def test_mushroom_gains():
    X, y = toy_mushrooms()
    assert gains(X, y, ROOT) == pytest.approx([0.034852, 0.124511, 0.278072], abs=5e-7)


def test_mushroom_leaves_at_depth_two():
    X, y = toy_mushrooms()
    nodes = [ROOT]
    for _ in range(2):
        nodes = [s for rows in nodes for s in split_dataset(X, rows, get_best_split(X, y, rows))]
    assert nodes == [[0, 1, 4, 7], [5], [8], [2, 3, 6, 9]]
    assert [get_best_split(X, y, rows) for rows in nodes] == [-1] * 4


def test_cat_gains():
    animals = data.animals()
    X, y = animals[["pointy_ears", "round_face", "whiskers"]].to_numpy(), animals["cat"].to_numpy()
    assert gains(X, y, ROOT) == pytest.approx([0.278072, 0.034852, 0.124511], abs=5e-7)


def test_entropy_decides_where_gini_would_differ():
    X = np.array([[0, 0, 0, 0, 0, 0, 1, 0], [0, 0, 0, 1, 1, 1, 1, 0]]).T
    y, rows = np.array([0, 0, 0, 0, 1, 0, 1, 0]), list(range(8))
    assert gains(X, y, rows) == pytest.approx([0.2936, 0.3113], abs=5e-5)
    assert get_best_split(X, y, rows) == 1
    assert DecisionTreeClassifier(criterion="gini").fit(X, y).tree_.feature[0] == 0


def test_rounding_noise_is_no_gain():
    X = np.array([[1]] * 5 + [[0]] * 10)
    y = np.array([1, 1, 0, 0, 0] * 3)
    assert get_best_split(X, y, list(range(15))) == -1


def test_a_tiny_gain_is_a_gain():
    X = np.array([[1, 1]] * 201 + [[1, 0]] * 199)
    y = np.repeat([1, 0, 1, 0], [100, 101, 99, 100])
    rows = list(range(400))
    assert 0 < compute_information_gain(X, y, rows, 1) < 1e-9
    assert get_best_split(X, y, rows) == 1


def test_a_node_without_rows_is_refused():
    with pytest.raises(ValueError, match="node_indices is empty"):
        get_best_split(*toy_mushrooms(), [])


def test_every_table_of_five_rows_against_the_definition():
    def bits(labels):
        return -sum(math.log2(labels.count(label) / len(labels)) for label in labels)

    patterns = list(itertools.product([0, 1], repeat=5))
    for y in patterns:
        expected = [
            bits(y) - sum(bits([y[i] for i in range(5) if x[i] == side]) for side in (0, 1))
            for x in patterns
        ]
        found = information_gains(np.array(patterns).T, np.array(y), range(5))
        assert 5 * found == pytest.approx(expected, abs=1e-12)


def test_gain_is_scikit_learns_mutual_information():
    rng = np.random.default_rng(0)
    for _ in range(20):
        X, y = rng.integers(2, size=(40, 3)), rng.integers(2, size=40)
        rows = rng.permutation(40)[: rng.integers(2, 40)].tolist()
        expected = [mutual_info_score(column, y[rows]) / math.log(2) for column in X[rows].T]
        assert gains(X, y, rows) == pytest.approx(expected, abs=1e-12)


def test_scikit_learns_splits_of_real_mushrooms_gain_as_much_as_ours():
    table = data.mushrooms()
    X = pd.get_dummies(table.drop(columns="edible"), dtype=int).to_numpy()
    y = table["edible"].to_numpy()
    model = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(X, y)
    reaches = model.decision_path(X).toarray().T
    for node, feature in enumerate(model.tree_.feature):
        rows = np.flatnonzero(reaches[node]).tolist()
        assert compute_entropy(y[rows]) == pytest.approx(model.tree_.impurity[node], abs=1e-12)
        ours = get_best_split(X, y, rows)
        if feature < 0:
            assert ours == -1
        else:
            found = information_gains(X, y, rows)
            assert found[ours] == pytest.approx(found[feature], abs=1e-12)
