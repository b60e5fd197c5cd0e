import numpy as np
import pytest
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)

from treeschool_reference import lab_07_boosting as boosting

FIVE_X, FIVE_Y = np.arange(1.0, 6.0).reshape(5, 1), np.array([1, 1, -1, 1, -1])


def tie_free_rows(seed, n_features=3):
    """400 training rows and 200 unseen ones, all of which float32 holds exactly."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 2, size=(600, n_features)).astype(np.float32).astype(float)
    y = np.sin(2 * X[:, 0]) + X[:, -1] ** 2 - 1.3 + rng.normal(0, 0.5, 600)
    return X[:400], y[:400], X[400:]


def test_three_rounds_by_hand():
    model = boosting.fit_adaboost(FIVE_X, FIVE_Y, 3)
    assert [stump.threshold for stump in model.trees] == [2.5, 4.5, 3.5]
    assert np.exp(model.weights) == pytest.approx([4, 7, 11 / 3])
    assert np.array_equal(np.sign(boosting.staged_predictions(model, FIVE_X)[-1]), FIVE_Y)


def test_the_stump_agrees_with_trying_every_split():
    rng = np.random.default_rng(0)
    for _ in range(30):
        X, y, weights = rng.integers(0, 6, (20, 3)), rng.choice([-1, 1], 20), rng.random(20)

        def cost(left, y=y, weights=weights):
            sums = [[weights[side & (y == c)].sum() for c in (-1, 1)] for side in (left, ~left)]
            return sum(2 * minus * plus / (minus + plus) for minus, plus in sums)

        least = min(cost(x <= value) for x in X.T for value in np.unique(x)[:-1])
        stump = boosting.fit_weighted_stump(X, y, weights)
        assert cost(X[:, stump.feature] <= stump.threshold) == pytest.approx(least)


def test_reweighting_gives_the_wrong_rows_half_of_the_weight():
    weights, wrong = np.array([1, 2, 3, 9]), np.array([True, False, True, False])
    after = boosting.reweight(weights, wrong, boosting.learner_weight(weights, wrong))
    assert (after[wrong].sum(), after.sum()) == pytest.approx((0.5, 1))


def test_a_perfect_stump_is_the_last():
    model = boosting.fit_adaboost([[1], [2]], [-1, 1], 5)
    assert model.weights == pytest.approx([23.02585093])


def test_draws_follow_the_weights():
    draws = boosting.draw_by_weight([1, 0, 3], 20_000, np.random.default_rng(0))
    assert np.bincount(draws) / 20_000 == pytest.approx([0.25, 0, 0.75], abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_adaboost_matches_scikit_learn(seed):
    X, target, unseen = tie_free_rows(seed)
    y = np.where(target > 0, 1, -1)
    ours = boosting.fit_adaboost(X, y, 40)
    theirs = AdaBoostClassifier(n_estimators=40, random_state=0).fit(X, y)
    np.testing.assert_allclose(ours.weights, theirs.estimator_weights_, atol=1e-9)
    votes = np.sign(boosting.staged_predictions(ours, unseen))
    np.testing.assert_array_equal(votes, list(theirs.staged_predict(unseen)))


@pytest.mark.parametrize(
    ("loss", "formula"),
    [
        ("squared", lambda y, score: (y - score) ** 2 / 2),
        ("absolute", lambda y, score: abs(y - score)),
        ("logistic", lambda y, score: np.logaddexp(0, score) - y * score),
    ],
)
def test_negative_gradients_match_the_slope_of_the_loss(loss, formula):
    y, scores = np.array([0, 1, 1, 0]), np.array([-2.0, -0.3, 4.0, 0.6])
    slope = (formula(y, scores + 1e-6) - formula(y, scores - 1e-6)) / 2e-6
    np.testing.assert_allclose(boosting.negative_gradient(y, scores, loss), -slope, atol=1e-8)


# In a small node two features can part the training rows alike, and scikit-learn then picks one
# at random. So deep trees with several features are compared on the training rows.
@pytest.mark.parametrize(
    ("n_features", "depth", "rows"), [(3, 1, "unseen"), (1, 4, "unseen"), (3, 3, "training")]
)
@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_gradient_boosting_matches_scikit_learn(loss, n_features, depth, rows):
    X, y, unseen = tie_free_rows(4, n_features)
    asked = unseen if rows == "unseen" else X
    settings = {"n_estimators": 25, "learning_rate": 0.2, "max_depth": depth, "random_state": 0}
    if loss == "squared":
        theirs = GradientBoostingRegressor(**settings).fit(X, y).staged_predict(asked)
    else:
        y = (y > 0).astype(int)
        theirs = GradientBoostingClassifier(**settings).fit(X, y).staged_decision_function(asked)
    model = boosting.fit_gradient_boosting(X, y, loss, 25, 0.2, depth)
    expected = [stage.ravel() for stage in theirs]
    np.testing.assert_allclose(boosting.staged_predictions(model, asked), expected, atol=1e-9)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="-1 and"):
        boosting.fit_adaboost(FIVE_X, [0, 1, 0, 1, 1], 2)
    with pytest.raises(ValueError, match="0 and 1"):
        boosting.fit_gradient_boosting(FIVE_X, FIVE_Y, "logistic", 2, 0.1, 1)
    with pytest.raises(ValueError, match="'absolute'"):
        boosting.fit_gradient_boosting(FIVE_X, FIVE_Y, "absolute", 2, 0.1, 1)
    with pytest.raises(ValueError, match="'huber'"):
        boosting.negative_gradient([1], [1], "huber")
