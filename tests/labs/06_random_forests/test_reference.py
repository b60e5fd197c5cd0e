import math
from itertools import product

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treeschool import Ensemble, Node, data
from treeschool.data.lab_06_random_forests import gauges
from treeschool.probes.randomness import FALSE_ALARM, is_implausible
from treeschool_reference import lab_06_random_forests as forests
from treeschool_reference.lab_02_growing_trees import predict

CLASSES, NUMBERS = "classification", "regression"
LIBRARY_FOREST = {CLASSES: RandomForestClassifier, NUMBERS: RandomForestRegressor}


def diamonds():
    table = data.to_numbers(data.diamonds().sample(1000, random_state=0))
    return table[:, :-1], table[:, -1]


TABLES = {
    "tumours": (lambda: load_breast_cancer(return_X_y=True), CLASSES),
    "diabetes": (lambda: load_diabetes(return_X_y=True), NUMBERS),
    "digits": (lambda: load_digits(return_X_y=True), CLASSES),
    "diamonds": (diamonds, NUMBERS),
}


def share_out_of_bag(samples, n):
    return np.mean([len(forests.out_of_bag_rows(sample, n)) for sample in samples]) / n


def test_over_all_possible_samples_the_share_out_of_bag_is_the_formula():
    assert share_out_of_bag(product(range(4), repeat=4), 4) == pytest.approx((1 - 1 / 4) ** 4)


@pytest.mark.parametrize(("n", "n_samples", "share"), [(10, 5000, 0.3487), (100_000, 2, 0.3679)])
def test_a_little_over_a_third_of_the_rows_are_out_of_bag(n, n_samples, share):
    assert (1 - 1 / n) ** n == pytest.approx(share, abs=5e-5)
    rng = np.random.default_rng(0)
    samples = [forests.bootstrap_sample(n, rng) for _ in range(n_samples)]
    assert share_out_of_bag(samples, n) == pytest.approx(share, abs=0.005)


@pytest.mark.parametrize(("rho", "n_trees", "variance"), [(0.6, 10, 2.56), (0.5, 100, 2.02)])
def test_the_variance_of_a_mean_of_correlated_predictions(rho, n_trees, variance):
    assert rho * 4 + (1 - rho) * 4 / n_trees == pytest.approx(variance)
    shared, *own = np.random.default_rng(0).normal(0, 2, (n_trees + 1, 20_000))
    predictions = math.sqrt(rho) * shared + math.sqrt(1 - rho) * np.array(own)
    mean = forests.combine_predictions(predictions, NUMBERS)
    assert mean.var() == pytest.approx(variance, rel=0.04)


def test_the_lessons_vote():
    votes = [[0, 2, 1, 2], [0, 2, 1, 1], [1, 0, 1, 2], [0, 2, 1, 0], [0, 0, 1, 1]]
    assert forests.combine_predictions(votes, CLASSES).tolist() == [0, 2, 1, 1]


def test_the_lessons_out_of_bag_score():
    def two_leaves(threshold, left, right):
        return Node(feature=0, threshold=threshold, children=[Node(left), Node(right)])

    forest = Ensemble([two_leaves(0.5, 1, 0), two_leaves(0.5, 0, 1), two_leaves(0.5, 1, 0)])
    samples = np.array([[2, 3, 4, 4, 2], [1, 3, 3, 1, 1], [1, 2, 3, 2, 1]])
    X, y = np.arange(5.0)[:, None], np.array([1, 0, 0, 1, 0])
    assert forests.out_of_bag_score(forest, samples, X, y, CLASSES) == 0.75


@pytest.mark.parametrize(
    ("task", "library"), [(CLASSES, DecisionTreeClassifier), (NUMBERS, DecisionTreeRegressor)]
)
def test_with_every_feature_on_offer_the_split_is_scikit_learns(task, library):
    for seed in range(10):
        X, y = gauges(200, seed)
        y = np.digitize(y, [-1, 1]) if task == CLASSES else y
        stump = library(max_depth=1, random_state=0).fit(X, y).tree_
        split = forests.best_random_split(X, y, task, np.random.default_rng(seed), 9)
        assert split == pytest.approx((stump.feature[0], stump.threshold[0]), abs=1e-6)


def test_features_are_drawn_at_each_node_and_not_once_a_tree():
    forest, _ = forests.fit_forest(*gauges(200, 0), NUMBERS, 3, np.random.default_rng(0), 1)
    for tree in forest.trees:
        assert {node.feature for node in tree.nodes() if node.children} == set(range(9))


def test_each_bagged_tree_memorises_its_sample():
    X, y = gauges(60, 0)
    bag, samples = forests.fit_bagging(X, y, NUMBERS, 5, np.random.default_rng(0))
    for tree, sample in zip(bag.trees, samples, strict=True):
        assert tree.n_leaves == len(set(sample)) < 60
        assert predict(tree, X[sample]) == pytest.approx(y[sample])


def test_neighbouring_floats_are_parted():
    X, y = np.array([[0.3], [0.1 + 0.2]] * 10), np.array([0, 1] * 10)
    forest, _ = forests.fit_forest(X, y, CLASSES, 1, np.random.default_rng(0))
    assert forests.predict_forest(forest, X, CLASSES).tolist() == y.tolist()


@pytest.mark.parametrize(
    ("name", "n_trees"),
    [
        ("tumours", 25),
        pytest.param("diabetes", 7, marks=pytest.mark.slow),
        pytest.param("diabetes", 25, marks=pytest.mark.slow),
        pytest.param("digits", 25, marks=pytest.mark.slow),
        pytest.param("diamonds", 25, marks=pytest.mark.slow),
    ],
)
def test_the_forest_scores_within_noise_of_scikit_learns(name, n_trees):
    load, task = TABLES[name]
    X, y = load()
    gaps, gains = [], []
    for seed in range(10):
        training, _, test = data.split_rows(len(y), validation=0, test=0.5, seed=seed)
        rng = np.random.default_rng(seed)
        forest, _ = forests.fit_forest(X[training], y[training], task, n_trees, rng)
        ours = forests.score(y[test], forests.predict_forest(forest, X[test], task), task)
        library = LIBRARY_FOREST[task](n_trees, max_features="sqrt", random_state=seed)
        gaps.append(ours - library.fit(X[training], y[training]).score(X[test], y[test]))
        gains.append(ours - forests.score(y[test], predict(forest.trees[0], X[test]), task))
    noise = 3 * np.std(gaps, ddof=1) / math.sqrt(len(gaps))
    assert abs(np.mean(gaps)) < noise
    # The comparison is sharp enough to mean something: the noise is small beside what bagging adds.
    assert noise < np.mean(gains) / 4


def as_node(tree, index=0):
    value = tree.value[index, 0]
    node = Node(int(value.argmax()) if len(value) > 1 else float(value[0]))
    if tree.children_left[index] >= 0:
        node.feature, node.threshold = int(tree.feature[index]), float(tree.threshold[index])
        sides = tree.children_left[index], tree.children_right[index]
        node.children = [as_node(tree, side) for side in sides]
    return node


@pytest.mark.parametrize("name", ["tumours", "diabetes"])
def test_on_scikit_learns_own_trees_the_out_of_bag_score_is_scikit_learns(name):
    load, task = TABLES[name]
    X, y = load()
    # scikit-learn compares features as float32.
    X = X.astype(np.float32).astype(float)
    library = LIBRARY_FOREST[task](30, oob_score=True, random_state=0).fit(X, y)
    forest = Ensemble([as_node(tree.tree_) for tree in library.estimators_])
    ours = forests.out_of_bag_score(forest, library.estimators_samples_, X, y, task)
    assert ours == pytest.approx(library.oob_score_, abs=1e-12)


def test_permutation_importance_is_within_noise_of_scikit_learns():
    X, y = load_diabetes(return_X_y=True)
    model = LinearRegression().fit(X, y)
    theirs = permutation_importance(model, X, y, n_repeats=30, random_state=0)
    rng = np.random.default_rng(0)
    ours = forests.permutation_importance(model.predict, X, y, NUMBERS, 30, rng)
    noise = 4 * theirs.importances_std * math.sqrt(2 / 30)
    assert (np.abs(ours - theirs.importances_mean) < noise).all()


@pytest.mark.parametrize(("trials", "chance"), list(product([3, 72, 400], [1e-4, 1 / 3, 0.9])))
def test_a_true_chance_is_ruled_out_no_more_often_than_promised(trials, chance):
    false_alarms = sum(
        math.comb(trials, count) * chance**count * (1 - chance) ** (trials - count)
        for count in range(trials + 1)
        if is_implausible(count, trials, chance)
    )
    assert false_alarms <= FALSE_ALARM


def test_a_false_chance_is_ruled_out():
    assert is_implausible(0, 72, 1 / 3)
    assert is_implausible(1, 72, 0)


def test_what_a_forest_cannot_do_is_refused():
    X, y = gauges(10, 0)
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="missing values"):
        forests.fit_forest(np.where(X > 0, X, np.nan), y, NUMBERS, 1, rng)
    with pytest.raises(ValueError, match="max_features"):
        forests.fit_forest(X, y, NUMBERS, 1, rng, max_features=0)
    with pytest.raises(ValueError, match="task must be"):
        forests.fit_forest(X, y, "numbers", 1, rng)
    with pytest.raises(ValueError, match="no row is out of bag"):
        forests.out_of_bag_score(Ensemble([Node(0.0)]), [np.arange(10)], X, y, NUMBERS)
