from itertools import product

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from treeschool import data
from treeschool_reference import lab_03_id3_c45_cart as criteria

PLANTS = data.five_rows()
X_PLANTS, FLOWERS = PLANTS.iloc[:, :-1].to_numpy(), PLANTS["flowers"].to_numpy()


def test_entropy_of_the_five_rows():
    assert criteria.class_entropy(FLOWERS) == pytest.approx(0.9710, abs=5e-5)


@pytest.mark.parametrize(
    ("feature", "expected"),
    [
        ("age", [0.8000, 0.1710, 0.7219, 0.2368]),
        ("soil", [0.5510, 0.4200, 1.3710, 0.3063]),
        ("light", [0.5510, 0.4200, 1.3710, 0.3063]),
        ("watered", [0, 0.9710, 0.9710, 1]),
    ],
)
def test_scores_of_the_five_rows(feature, expected):
    x = PLANTS[feature].to_numpy()
    scores = [
        criteria.conditional_entropy(x, FLOWERS),
        criteria.information_gain(x, FLOWERS),
        criteria.class_entropy(x),
        criteria.gain_ratio(x, FLOWERS),
    ]
    assert scores == pytest.approx(expected, abs=5e-5)


def test_gini_of_every_question_about_the_five_rows():
    splits = criteria.cart_splits(X_PLANTS, FLOWERS, [False] * 4)
    assert {value: round(impurity, 4) for _, value, impurity in splits} == {
        **{"old": 0.4, "young": 0.4, "good": 0.4, "average": 0.2667, "poor": 0.4},
        **{"high": 0.4667, "middle": 0.3, "low": 0.4, "yes": 0, "no": 0},
    }


def test_ratio_of_an_id_column():
    assert criteria.gain_ratio(np.arange(5), FLOWERS) == pytest.approx(0.418, abs=5e-4)


def test_gini_and_entropy_can_disagree():
    y = np.array([0, 0, 0, 0, 1, 0, 1, 0])
    X = np.array([[0, 0, 0, 0, 0, 0, 1, 0], [0, 0, 0, 1, 1, 1, 1, 0]]).T
    gains = [criteria.information_gain(x, y) for x in X.T]
    assert gains == pytest.approx([0.2936, 0.3113], abs=5e-5)
    assert criteria.best_cart_split(X, y, [False, False])[0] == 0


def test_empty_nodes_and_constant_columns_score_nothing():
    nothing = np.array([], dtype=int)
    assert criteria.class_entropy(nothing) == criteria.gini(nothing) == 0
    assert criteria.gain_ratio(np.full(5, "a"), FLOWERS) == 0
    assert criteria.best_cart_split(np.ones((5, 2)), FLOWERS, [True, False]) is None


@pytest.mark.parametrize("seed", range(10))
def test_measures_agree_with_libraries_and_brute_force(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(4, size=30), rng.choice([0, 1, 3, 6], size=30)
    assert criteria.class_entropy(y) == pytest.approx(entropy(np.bincount(y), base=2))
    assert criteria.information_gain(x, y) == pytest.approx(mutual_info_score(x, y) / np.log(2))
    assert criteria.gini(y) == pytest.approx(np.mean([a != b for a, b in product(y, y)]))


@pytest.mark.parametrize("seed", range(5))
def test_cart_split_of_mixed_penguins_is_as_pure_as_scikit_learns(seed):
    import pandas as pd

    table = data.penguins().dropna().sample(40, random_state=seed)
    features, y = table.iloc[:, :-1], data.to_numbers(table["species"]).astype(int)
    is_numeric = [pd.api.types.is_numeric_dtype(kind) for kind in features.dtypes]
    stump = DecisionTreeClassifier(max_depth=1).fit(pd.get_dummies(features), y).tree_
    expected = stump.impurity[1:] @ stump.n_node_samples[1:] / len(y)
    assert criteria.best_cart_split(features.to_numpy(), y, is_numeric)[2] == pytest.approx(
        expected
    )


@pytest.mark.parametrize("criterion", ["gain", "ratio"])
def test_a_many_way_tree_sorts_unseen_real_mushrooms(criterion):
    table = data.mushrooms().sample(frac=1, random_state=0)
    X, y = table.iloc[:, :-1].to_numpy(dtype=str), table["edible"].to_numpy()
    tree = criteria.build_many_way_tree(X[:2000], y[:2000], criterion)
    right = criteria.predict_many_way(tree, X) == y
    assert tree.depth > 1
    assert right[:2000].all()
    assert right[2000:].mean() > 0.99


def test_an_unseen_category_takes_the_value_of_the_node_that_asks():
    X = np.array([["a", "p"]] * 3 + [["a", "q"], ["b", "p"], ["b", "p"], ["b", "q"]])
    tree = criteria.build_many_way_tree(X, np.array([0, 0, 0, 0, 1, 1, 2]), "gain")
    rows = np.array([["new", "p"], ["b", "new"], ["b", "q"]])
    assert criteria.predict_many_way(tree, rows).tolist() == [0, 1, 2]


def test_an_unknown_criterion_is_named():
    with pytest.raises(ValueError, match="'gini'"):
        criteria.build_many_way_tree(X_PLANTS, FLOWERS, "gini")
