"""Lab 14's reference, against scikit-learn's own tests and the real XGBoost."""

import json
import math

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator
from xgboost import XGBRegressor

from treeschool import Ensemble, Node
from treeschool.export import load_in_xgboost
from treeschool_reference import lab_14_your_own_library as reference
from treeschool_reference.booster_inputs import LOGISTIC, SQUARED


def table(seed, gaps=0.15):
    """Return whole numbers with gaps, and targets that depend on the gaps too."""
    rng = np.random.default_rng(seed)
    X = rng.integers(-20, 20, (300, 4)).astype(float)
    y = np.sin(X[:, 0] / 5) + X[:, 1] * X[:, 2] / 200 + rng.normal(0, 0.3, 300)
    X[rng.random(X.shape) < gaps] = np.nan
    return X, y + 2 * np.isnan(X[:, 3])


def loaded(tmp_path, text):
    (tmp_path / "model.json").write_text(text)
    return load_in_xgboost(tmp_path / "model.json")


@pytest.mark.parametrize("estimator", [reference.BoostedRegressor, reference.BoostedClassifier])
def test_scikit_learn_accepts_the_estimator(estimator):
    results = check_estimator(estimator(n_estimators=5), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_a_search_over_a_pipeline_scores_as_it_does_with_xgboost():
    def scores(model):
        pipeline = make_pipeline(FunctionTransformer(np.negative), model)
        grid = {f"{pipeline.steps[1][0]}__max_depth": [1, 2]}
        return GridSearchCV(pipeline, grid, cv=2).fit(*table(0, 0)).cv_results_["mean_test_score"]

    ours = scores(reference.BoostedRegressor(n_estimators=4))
    assert ours[0] != ours[1]
    theirs = scores(XGBRegressor(n_estimators=4, tree_method="exact", n_jobs=1))
    assert ours == pytest.approx(theirs, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("objective", [SQUARED, LOGISTIC])
def test_xgboost_loads_the_file_and_predicts_the_same(tmp_path, objective, seed):
    (X, y), (X_new, _) = table(seed), table(seed + 10)
    if objective == SQUARED:
        ours = (fitted := reference.BoostedRegressor(max_depth=4).fit(X, y)).predict(X_new)
    else:
        fitted = reference.BoostedClassifier(max_depth=4).fit(X, y > 0.8)
        ours = fitted.predict_proba(X_new)[:, 1]
    booster = loaded(tmp_path, reference.to_xgboost_json(fitted.model_, 4, objective))
    assert booster.inplace_predict(X_new) == pytest.approx(ours, abs=1e-5)
    # XGBoost walks a tree in another way for a single row.
    alone = [booster.inplace_predict(row[None])[0] for row in X_new[:20]]
    assert alone == pytest.approx(ours[:20], abs=1e-5)


@pytest.mark.parametrize(
    ("threshold", "missing_left", "expected"),
    [(np.inf, False, [1, 1, 2]), (-np.inf, True, [2, 2, 1])],
)
def test_an_infinite_threshold_parts_missing_from_present(
    tmp_path, threshold, missing_left, expected
):
    question = {"feature": 0, "threshold": threshold, "missing_left": missing_left}
    model = Ensemble([Node(0.0, **question, children=[Node(1.0), Node(2.0)])])
    booster = loaded(tmp_path, reference.to_xgboost_json(model, 1, SQUARED))
    assert booster.inplace_predict(np.array([[-1e30], [1e30], [np.nan]])).tolist() == expected


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"id": 0}, "`id` should be"),
        ({"left_children": [0, -1, -1]}, "breadth first"),
        ({"right_children": [9, -1, -1]}, "breadth first"),
        ({"parents": [-1, 0]}, "an entry for each node"),
        ({"split_indices": [2, 0, 0]}, "not among the 2"),
        ({"split_indices": [-1, 0, 0]}, "not among the 2"),
        ({"split_conditions": [math.inf, 1.0, 2.0]}, "not a finite"),
        ({"sum_hessian": [0, 0, 0]}, "should be a float"),
        ({"categories": []}, "does not belong"),
    ],
)
def test_a_bad_tree_never_reaches_xgboost(tmp_path, monkeypatch, changes, words):
    stump = Node(0.0, feature=1, threshold=2.0, missing_left=True, children=[Node(1), Node(2)])
    document = json.loads(reference.to_xgboost_json(Ensemble([stump, stump]), 2, SQUARED))
    document["learner"]["gradient_booster"]["model"]["trees"][1] |= changes
    monkeypatch.delattr("xgboost.Booster")
    with pytest.raises(ValueError, match=words):
        loaded(tmp_path, json.dumps(document))


@pytest.mark.parametrize("text", ["", "null", "[]", "{}", "{'learner': {}}", '{"learner": 1}'])
def test_nor_does_other_text(tmp_path, text):
    with pytest.raises(ValueError, match="was not given to XGBoost"):
        loaded(tmp_path, text)


@pytest.mark.parametrize(
    ("n", "alpha", "covered"), [(20, 0.1, 19), (9, 0.7, 3), (19, 0.05, 19), (4, 0.1, 5)]
)
def test_an_interval_covers_just_enough_of_the_rows_left_out_in_turn(n, alpha, covered):
    y, hits = np.random.default_rng(0).normal(size=n + 1), 0
    for row in range(n + 1):
        low, high = reference.conformal_interval(np.delete(y, row), np.zeros(n), [0.0], alpha)
        hits += low[0] <= y[row] <= high[0]
    assert hits == covered
