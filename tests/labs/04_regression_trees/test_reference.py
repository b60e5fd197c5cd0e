import math

import numpy as np
import pytest
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.tree import DecisionTreeRegressor

from treeschool import data
from treeschool_reference import lab_04_regression_trees as regression
from treeschool_reference.lab_02_growing_trees import predict


@pytest.mark.parametrize(
    ("feature", "population", "sample"),
    [("pointy_ears", 9.1204, 8.8371), ("round_face", 1.5040, 0.6378), ("whiskers", 6.5731, 6.2172)],
)
def test_the_animals_variance_reductions(feature, population, sample):
    animals = data.animals()
    y, left = animals["weight"].to_numpy(), animals[feature].to_numpy() == 1
    assert regression.variance_reduction(y, left) == pytest.approx(population, abs=5e-5)
    after = left.mean() * y[left].var(ddof=1) + (~left).mean() * y[~left].var(ddof=1)
    assert y.var(ddof=1) - after == pytest.approx(sample, abs=5e-5)


@pytest.mark.parametrize("threshold", [-1, 0, 2, 4.5, 9])
def test_variance_reduction_is_the_fall_in_sse_for_each_row(threshold):
    rng = np.random.default_rng(0)
    x, y = rng.integers(0, 8, 30), rng.normal(size=30)
    fall = y.var() - regression.split_sse(x, y, threshold) / 30
    assert regression.variance_reduction(y, x <= threshold) == pytest.approx(fall, abs=1e-12)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_the_sweep_agrees_with_trying_every_threshold(offset):
    rng = np.random.default_rng(1)
    for _ in range(50):
        x, y = rng.integers(0, 9, 25), rng.normal(size=25)
        values = np.unique(x)
        sse, threshold = min(
            (sum(((side - side.mean()) ** 2).sum() for side in (y[x <= t], y[x > t])), t)
            for t in (values[:-1] + values[1:]) / 2
        )
        assert regression.best_sweep_split(x, y + offset) == pytest.approx((threshold, sse))


def test_a_constant_column_has_no_threshold():
    assert regression.best_sweep_split([3, 3], [1, 5]) == (None, 8)


@pytest.mark.parametrize("seed", range(5))
def test_predictions_match_scikit_learn_on_tie_free_data(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(600, 4)).astype(np.float32).astype(float)
    y = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + rng.normal(size=600)
    ours = regression.build_regression_tree(X[:400], y[:400], 5, min_rows=40)
    theirs = DecisionTreeRegressor(max_depth=5, min_samples_split=40, random_state=0)
    np.testing.assert_allclose(predict(ours, X), theirs.fit(X[:400], y[:400]).predict(X))


def test_every_split_on_diamonds_is_as_good_as_scikit_learns():
    table = data.to_numbers(data.diamonds())[::40]
    X, y = table[:, :-1], table[:, -1]
    waiting = [(regression.build_regression_tree(X, y, 4), X, y)]
    assert waiting[0][0].n_leaves == 16
    while waiting:
        node, X, y = waiting.pop()
        if not node.is_leaf:
            theirs = DecisionTreeRegressor(max_depth=1).fit(X, y).predict(X)
            ours = regression.split_sse(X[:, node.feature], y, node.threshold)
            assert ours == pytest.approx(((y - theirs) ** 2).sum())
            left = X[:, node.feature] <= node.threshold
            waiting += zip(node.children, (X[left], X[~left]), (y[left], y[~left]), strict=True)


def test_equal_rows_with_different_targets_make_a_leaf():
    tree = regression.build_regression_tree([[1, 2], [1, 2]], [3, 5], 9)
    assert (tree.is_leaf, tree.value, tree.n_rows) == (True, 4, 2)


def test_scores_match_scikit_learn():
    y, predictions = np.random.default_rng(2).normal(size=(2, 40))
    expected = root_mean_squared_error(y, predictions), r2_score(y, predictions)
    assert regression.rmse_and_r2(y, predictions) == pytest.approx(expected)
    assert math.isnan(regression.rmse_and_r2([0.1] * 3, [0, 1, 2])[1])


def test_folds_hold_out_every_row_once():
    pairs = regression.k_fold_indices(11, 4, np.random.default_rng(0))
    assert sorted(len(validation) for _, validation in pairs) == [2, 3, 3, 3]
    assert sorted(np.concatenate([validation for _, validation in pairs])) == list(range(11))
    assert all(sorted(np.concatenate(pair)) == list(range(11)) for pair in pairs)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="k must be"):
        regression.k_fold_indices(3, 4, np.random.default_rng(0))
    with pytest.raises(ValueError, match="X must be"):
        regression.build_regression_tree([[1], [2]], [1], 2)
