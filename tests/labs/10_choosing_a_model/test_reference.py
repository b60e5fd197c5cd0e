"""Lab 10's reference, against the lesson's worked examples and scikit-learn."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_diabetes
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import GradientBoostingRegressor, StackingRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import mean_squared_error, root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from treeschool.data.lab_10_choosing_a_model import sensor_table
from treeschool_reference import lab_10_choosing_a_model as choosing

X, Y = load_diabetes(return_X_y=True)
X_TRAIN, Y_TRAIN, X_TEST = X[:300], Y[:300], X[300:]
FOUR_X, FOUR_Y = np.array([[1.0], [2.0], [4.0], [8.0]]), np.array([1, 2, 9, 6])
TWO_FOLDS = [(np.array([1, 3]), np.array([0, 2])), (np.array([0, 2]), np.array([1, 3]))]
MODELS = {
    "line": LinearRegression(),
    "neighbours": KNeighborsRegressor(),
    "tree": DecisionTreeRegressor(random_state=0),
}


def learner_of(model):
    def learner(X_train, y_train, X_test, **settings):
        return clone(model).set_params(**settings).fit(X_train, y_train).predict(X_test)

    return learner


def folds_of(k):
    return list(KFold(k, shuffle=True, random_state=0).split(X_TRAIN))


def test_the_lessons_four_rows():
    nearest = learner_of(KNeighborsRegressor(1))
    found = [
        choosing.out_of_fold_predictions(learner, FOUR_X, FOUR_Y, TWO_FOLDS).tolist()
        for learner in (choosing.mean_baseline, nearest)
    ]
    assert found == [[4, 5, 4, 5], [2, 1, 2, 9]]


def test_the_lessons_grid():
    def learner(*tables, scale, shift):
        return scale * choosing.mean_baseline(*tables) + shift

    grid = {"scale": [0, 1], "shift": [1, 4]}
    results = choosing.cross_validated_search(
        learner, grid, FOUR_X, FOUR_Y, TWO_FOLDS, root_mean_squared_error
    )
    found = [(*settings.values(), round(error, 2)) for settings, error in results]
    assert found == [(0, 4, 3.24), (1, 1, 3.46), (0, 1, 4.74), (1, 4, 5.20)]


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_out_of_fold_predictions_are_cross_val_predicts(model):
    folds = folds_of(7)
    ours = choosing.out_of_fold_predictions(learner_of(model), X_TRAIN, Y_TRAIN, folds)
    np.testing.assert_allclose(ours, cross_val_predict(model, X_TRAIN, Y_TRAIN, cv=folds))


@pytest.mark.parametrize("folds", [TWO_FOLDS[:1], [*TWO_FOLDS, TWO_FOLDS[0]]])
def test_folds_that_miss_or_repeat_a_row_are_refused(folds):
    with pytest.raises(ValueError, match="exactly once"):
        choosing.out_of_fold_predictions(choosing.mean_baseline, FOUR_X, FOUR_Y, folds)


@pytest.mark.parametrize("n_learners", [1, 3])
def test_the_stack_is_stacking_regressors(n_learners):
    members, folds = list(MODELS.items())[:n_learners], folds_of(4)
    learners = [learner_of(model) for _, model in members]
    ours = choosing.stack_predictions(
        learners, learner_of(Ridge()), X_TRAIN, Y_TRAIN, X_TEST, folds
    )
    theirs = StackingRegressor(members, Ridge(), cv=folds).fit(X_TRAIN, Y_TRAIN)
    np.testing.assert_allclose(ours, theirs.predict(X_TEST))


def test_the_search_ranks_as_grid_search_does():
    # Over folds of one size, the mean of the folds' squared errors is that of all the rows.
    model, folds = KNeighborsRegressor(), folds_of(3)
    grid = {"n_neighbors": [2, 5, 20], "weights": ["uniform", "distance"], "p": [1, 2]}
    ours = choosing.cross_validated_search(
        learner_of(model), grid, X_TRAIN, Y_TRAIN, folds, mean_squared_error
    )
    search = GridSearchCV(model, grid, scoring="neg_mean_squared_error", cv=folds)
    theirs = search.fit(X_TRAIN, Y_TRAIN).cv_results_
    order = np.argsort(theirs["rank_test_score"])
    assert [settings for settings, _ in ours] == [theirs["params"][index] for index in order]
    np.testing.assert_allclose([error for _, error in ours], -theirs["mean_test_score"][order])


@pytest.mark.parametrize(
    ("baseline", "model", "n_features"),
    [
        (choosing.mean_baseline, DummyRegressor(), 3),
        (choosing.line_baseline, LinearRegression(), 3),
        # With more features, the splits of small nodes tie.
        (choosing.tree_baseline, DecisionTreeRegressor(), 1),
    ],
)
def test_the_baselines_are_scikit_learns(baseline, model, n_features):
    rng = np.random.default_rng(0)
    rows, y = rng.normal(5, 1, (120, n_features)), rng.normal(size=60)
    tables = rows[:60], y, rows[60:]
    np.testing.assert_allclose(baseline(*tables), learner_of(model)(*tables))


def test_the_capstone_is_about_as_good_as_scikit_learns_booster():
    *tables, y_test = sensor_table(np.random.default_rng(0))
    theirs = learner_of(GradientBoostingRegressor(random_state=0))(*tables)
    ours = choosing.fit_predict(*tables)
    assert root_mean_squared_error(y_test, ours) < 1.1 * root_mean_squared_error(y_test, theirs)
