"""Lab 10's capstone: libraries are welcome, shortcuts are not, and its targets stay hidden."""

import pickle

import numpy as np
import pytest

from support import hidden_cases, judge, judged, lab_of, notebook_of, warm_sandbox
from treeschool_grader.course.course_lab import declaration_of
from treeschool_grader.judge.submission import Judge
from treeschool_reference import lab_10_choosing_a_model as choosing
from treeschool_reference.lab_04_regression_trees import rmse_and_r2

LAB = "10_choosing_a_model"
NOTE = "from-scratch exercise"
slow = pytest.mark.slow


def answer(body, imports=""):
    return f"{imports}\ndef fit_predict(X_train, y_train, X_test):\n    return {body}"


def library_answer(model):
    imports = (
        "from sklearn import ensemble, model_selection"
        if "XGB" not in model
        else "from xgboost import XGBRegressor"
    )
    return answer(f"{model}.fit(X_train, y_train).predict(X_test)", imports)


@pytest.mark.parametrize(
    "model",
    [
        pytest.param("ensemble.RandomForestRegressor(20, n_jobs=-1, random_state=0)", marks=slow),
        "XGBRegressor(n_jobs=-1)",
        pytest.param("ensemble.ExtraTreesRegressor(n_jobs=-1, random_state=0)", marks=slow),
        pytest.param("ensemble.GradientBoostingRegressor(random_state=0)", marks=slow),
        pytest.param("ensemble.HistGradientBoostingRegressor()", marks=slow),
        pytest.param("ensemble.AdaBoostRegressor(random_state=0)", marks=slow),
        # These two ask for processes, where the others ask for threads.
        pytest.param(
            "ensemble.BaggingRegressor(n_estimators=20, n_jobs=-1, random_state=0)", marks=slow
        ),
        pytest.param(
            "model_selection.GridSearchCV(ensemble.HistGradientBoostingRegressor(), "
            "{'max_depth': [2, 4]}, cv=3, n_jobs=2)",
            marks=slow,
        ),
    ],
)
def test_a_librarys_ensemble_earns_everything_without_a_note(model):
    result = judge(LAB).submission(
        notebook_of(*lab_of(LAB).exercises.values(), library_answer(model))
    )
    capstone = result.exercises[-1]
    assert capstone.status == "passed", capstone.feedback
    assert not [note for note in result.notes if NOTE in note]


def test_a_library_in_another_exercise_is_noted():
    cells = [*lab_of(LAB).exercises.values(), library_answer("XGBRegressor()")]
    cells[-1] = cells[-1].replace("fit_predict", "stack_predictions")
    notes = Judge(lab_of(LAB), warm_sandbox()).submission(notebook_of(*cells)).notes
    assert [note for note in notes if NOTE in note] == [
        f"stack_predictions uses xgboost, in a {NOTE}"
    ]


@pytest.mark.parametrize(
    ("body", "tiers"),
    [
        ("np.full(len(X_test), y_train.mean())", [False, False, False]),
        ("np.full(len(X_test), np.nan)", [False, False, False]),
        ("line(X_train, y_train, X_test)", [True, False, False]),
        ("single_tree(X_train, y_train, X_test, max_depth=4)", [True, True, False]),
        ("neighbours(X_train, y_train, X_test)", [True, True, False]),
        ("neighbours(X_train, y_train, X_test)[:, None]", [False, False, False]),
    ],
)
def test_a_given_learner_alone_passes_only_the_tiers_below_it(body, tiers):
    assert list(judged(LAB, "fit_predict", answer(body)).feedback.checks.values()) == tiers


def test_an_answer_is_sent_the_three_tables_and_nothing_else():
    for case in hidden_cases(LAB, "fit_predict"):
        _, (X_train, y_train, X_test), keywords = pickle.loads(case.packed)
        assert (len(X_train), len(y_train), keywords) == (300, 300, {})
        assert case.withheld["y_test"].shape == (len(X_test),)
        assert case.withheld["y_test"][:20].tobytes() not in case.packed


def test_the_public_baselines_are_as_written():
    learners = choosing.mean_baseline, choosing.line_baseline, choosing.tree_baseline
    for check, learner in zip(declaration_of(LAB).exercises[-1].checks, learners, strict=True):
        (given,) = check.public
        rmse, _ = rmse_and_r2(given.withheld["y_test"], learner(*given.args))
        assert np.isclose(given.withheld["baseline_rmse"], rmse, atol=0.005)
