import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from treeschool import data
from treeschool.tree import Node
from treeschool_reference import lab_02_growing_trees as growing

ANIMALS = data.animals()
WEIGHT, CAT = ANIMALS["weight"].to_numpy(), ANIMALS["cat"].to_numpy()


def gain_of(left, y):
    sides = [y[left], y[~left]]
    after = sum(len(side) * entropy(np.bincount(side), base=2) for side in sides) / len(y)
    return entropy(np.bincount(y), base=2) - after


def test_gains_of_the_one_hot_ears():
    ears = growing.one_hot(ANIMALS["ear_shape"].to_numpy(), ["pointy", "oval", "floppy"])
    gains = [growing.best_threshold(column, CAT)[1] for column in ears.T]
    assert gains == pytest.approx([0.034852, 0.124511, 0.395816], abs=1e-6)


def test_one_hot_agrees_with_scikit_learn_on_unseen_categories():
    x, categories = np.array(["c", "a", "z", "c"]), ["c", "b", "a"]
    encoder = OneHotEncoder(categories=[categories], handle_unknown="ignore", sparse_output=False)
    assert np.array_equal(growing.one_hot(x, categories), encoder.fit_transform(x[:, None]))


def test_gains_of_the_weight_thresholds():
    thresholds = growing.candidate_thresholds(WEIGHT).round(6)
    gains = dict(zip(thresholds, growing.threshold_gains(WEIGHT, CAT), strict=True))
    assert [gains[8], gains[9], gains[13], gains[10.6]] == pytest.approx(
        [0.236453, 0.609987, 0.395816, 0.609987], abs=1e-6
    )
    assert growing.best_threshold(WEIGHT, CAT) == pytest.approx((9, 0.609987), abs=1e-6)


def test_the_ten_mushrooms_at_depth_two():
    table = data.toy_mushrooms().to_numpy()
    X = table[:, :-1]
    tree = growing.build_tree(X, table[:, -1], max_depth=2)
    for number, leaf in enumerate(tree.leaves()):
        leaf.value = number
    reached = growing.predict(tree, X)
    leaves = sorted(np.flatnonzero(reached == number).tolist() for number in range(tree.n_leaves))
    assert leaves == [[0, 1, 4, 7], [2, 3, 6, 9], [5], [8]]


@pytest.mark.parametrize("seed", range(10))
def test_best_split_agrees_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(5, size=(20, 3)), rng.integers(2, size=20)
    feature, threshold, gain = growing.best_numeric_split(X, y)
    best = max(gain_of(x <= value, y) for x in X.T for value in np.unique(x)[:-1])
    assert gain == pytest.approx(best)
    assert gain_of(X[:, feature] <= threshold, y) == pytest.approx(best)


def test_equal_rows_with_different_labels_make_a_leaf():
    tree = growing.build_tree(np.ones((4, 2)), np.array([1, 0, 0, 1]), min_gain=-1)
    assert tree == Node(value=0, n_rows=4, counts=[2, 2])


def test_rounding_noise_is_not_a_gain():
    x = np.repeat([0, 1], [5, 10])
    y = np.repeat([1, 0, 1, 0], [2, 3, 4, 6])
    assert growing.build_tree(x[:, None], y).is_leaf


def test_xor_is_learned_only_when_no_gain_is_required():
    X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    assert growing.build_tree(X, y).is_leaf
    assert np.array_equal(growing.predict(growing.build_tree(X, y, min_gain=-1), X), y)


@pytest.mark.parametrize(
    ("change", "stops"),
    [
        ({}, False),
        ({"y": np.array([1, 1, 1])}, True),
        ({"y": np.array([0, 0, 0])}, True),
        ({"depth": 2}, True),
        ({"depth": 99, "max_depth": None}, False),
        ({"gain": 0.24}, True),
        ({"min_rows": 4}, True),
    ],
)
def test_each_stopping_rule_at_its_boundary(change, stops):
    node = dict(y=np.array([0, 1, 1]), depth=1, gain=0.25, max_depth=2, min_gain=0.25, min_rows=3)
    assert growing.should_stop(**node | change) is stops


def rows_that_meet_no_tie(node, X, y, unseen):
    if node.is_leaf:
        return unseen
    gains = np.concatenate([growing.threshold_gains(x, y) for x in X.T])
    if np.sum(gains > gains.max() - 1e-9) > 1:
        return unseen[:0]
    left, unseen_left = (rows[:, node.feature] <= node.threshold for rows in (X, unseen))
    return np.vstack(
        [
            rows_that_meet_no_tie(node.children[0], X[left], y[left], unseen[unseen_left]),
            rows_that_meet_no_tie(node.children[1], X[~left], y[~left], unseen[~unseen_left]),
        ]
    )


@pytest.mark.parametrize("seed", range(5))
def test_predictions_agree_with_scikit_learn_where_no_split_is_tied(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(1000, 4)).astype(np.float32).astype(float)
    y = (X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=1000) > 0).astype(int)
    tree = growing.build_tree(X[:600], y[:600], max_depth=4, min_rows=60)
    library = DecisionTreeClassifier(
        criterion="entropy", max_depth=4, min_samples_split=60, random_state=0
    ).fit(X[:600], y[:600])
    unseen = rows_that_meet_no_tie(tree, X[:600], y[:600], X[600:])
    assert len(unseen) > 300
    assert np.array_equal(growing.predict(tree, unseen), library.predict(unseen))


def test_every_split_on_real_data_gains_as_much_as_scikit_learns():
    table = data.penguins().dropna()
    X, y = data.to_numbers(table.iloc[:, :-1]), (table["species"] == "Adelie").to_numpy(int)
    waiting = [(growing.build_tree(X, y), X, y)]
    assert waiting[0][0].depth > 1
    while waiting:
        node, X, y = waiting.pop()
        if node.is_leaf:
            assert len(set(y)) == 1
            continue
        stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(X, y)
        assert node.gain == pytest.approx(gain_of(stump.apply(X) == 1, y))
        left = X[:, node.feature] <= node.threshold
        waiting += [(node.children[0], X[left], y[left]), (node.children[1], X[~left], y[~left])]


def test_predict_sends_a_value_on_the_threshold_left_and_keeps_fractions():
    tree = Node(feature=1, threshold=2.0, children=[Node(1), Node(2.5)])
    assert growing.predict(tree, np.array([[9, 2.0], [0, 2.1]])).tolist() == [1, 2.5]
