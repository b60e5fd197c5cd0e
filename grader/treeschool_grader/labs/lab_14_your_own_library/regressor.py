"""Exercise 1: the regressor."""

from __future__ import annotations

import numpy as np
from numpy import nan
from numpy.random import Generator

from treeschool.probes.lab_14_your_own_library import estimators as probes
from treeschool_grader.declare import Call, Check, Exercise, Mistake, call
from treeschool_grader.labs.arrays import columns, numbers
from treeschool_grader.labs.lab_14_your_own_library import cases
from treeschool_grader.labs.lab_14_your_own_library.cases import (
    FOUR_ROWS,
    STUMP,
    TWO_COLUMNS,
    WITH_GAP,
)
from treeschool_reference import lab_14_your_own_library as reference
from treeschool_reference.booster_inputs import SQUARED

TARGETS = numbers(2, 4, 10, 16)
NEW = columns([0, 3, 9])
RENEWED = "X = validate_data(self, X, reset=False, "


def any_settings(rng: Generator) -> Call:
    names = ["learning_rate", "reg_lambda", "gamma", "min_child_weight"]
    amounts = dict(zip(names, rng.uniform(0.1, 3, 4).round(2).tolist(), strict=True))
    return call(
        n_estimators=int(rng.integers(11, 99)), max_depth=int(rng.integers(4, 9)), **amounts
    )


BOOSTED_REGRESSOR = Exercise(
    reference.BoostedRegressor,
    checks=[
        Check(
            "Fits and predicts",
            [
                call(FOUR_ROWS, TARGETS, NEW, **STUMP),
                call(FOUR_ROWS, TARGETS, NEW, **STUMP, learning_rate=1.0, reg_lambda=0.0),
                call(FOUR_ROWS, TARGETS, NEW, n_estimators=2, max_depth=1, gamma=50.0),
                call(FOUR_ROWS, TARGETS, NEW, n_estimators=3, reg_lambda=0.0, min_child_weight=2),
                call(FOUR_ROWS, TARGETS, NEW, n_estimators=1, max_depth=1, reg_lambda=0.1),
                call([[1], [2], [3], [4]], [2, 4, 10, 16], [[3]], **STUMP),
            ],
            lambda rng: cases.fit_and_predict(rng, SQUARED),
            repeat=2,
            probe=probes.predictions,
        ),
        Check(
            "Missing values",
            [call(WITH_GAP, numbers(2, 4, 10, 16, 3), columns([nan, 1, 4]), **STUMP)],
            lambda rng: cases.fit_and_predict(rng, SQUARED, gaps=0.15),
            repeat=2,
            probe=probes.predictions,
        ),
        Check(
            "`__init__` only stores its arguments",
            [call(), call(n_estimators=5, learning_rate=0.1, max_depth=2.5, gamma="any value")],
            any_settings,
            repeat=1,
            edge=True,
            probe=probes.attributes_before_fit,
            advice="Store each argument under its own name, unchanged, and set nothing else.",
        ),
        Check(
            "What `fit` leaves behind",
            [call(TWO_COLUMNS, TARGETS, n_estimators=3)],
            lambda rng: call(*cases.training_rows(rng, SQUARED), n_estimators=2),
            repeat=1,
            edge=True,
            probe=probes.after_a_second_fit,
        ),
        Check(
            "A pandas table",
            [call(TWO_COLUMNS, TARGETS, **STUMP)],
            lambda rng: cases.without_new_rows(cases.fit_and_predict(rng, SQUARED)),
            repeat=1,
            edge=True,
            probe=probes.with_pandas,
            advice="Go on with the arrays that `validate_data` returns, in both methods.",
        ),
        Check(
            "`predict` refuses what it cannot answer",
            [call(FOUR_ROWS, TARGETS, "predict")],
            lambda rng: call(*cases.training_rows(rng, SQUARED), "predict"),
            repeat=1,
            edge=True,
            probe=probes.errors_in_predicting,
        ),
        Check(
            "`fit` refuses bad rows",
            [
                call(FOUR_ROWS, TARGETS[:3], "inconsistent numbers of samples"),
                call(FOUR_ROWS, numbers(2, 4, nan, 16), "NaN"),
                call(columns([1, 2, 3, np.inf]), TARGETS, "infinity"),
            ],
            edge=True,
            probe=probes.error_in_fitting,
            advice="Give both X and y to `validate_data`, which raises these errors for you.",
        ),
    ],
    mistakes=[
        Mistake(
            "fit returns nothing",
            "`fit` must end with `return self`, or `BoostedRegressor().fit(X, y)` gives None.",
            {"return self\n": "return None\n"},
        ),
        Mistake(
            "fitted from the start",
            "`__init__` sets an attribute that is not a hyperparameter. If its name ends in an "
            "underscore, `check_is_fitted` takes it as a sign that `fit` has run.",
            {"self.gamma = gamma": "self.gamma = gamma\n        self.model_ = None"},
        ),
        Mistake(
            "predict forgets the training columns",
            "Without `reset=False`, `validate_data` records the new table's columns, where it "
            "should compare them with those that `fit` saw.",
            {RENEWED: "X = validate_data(self, X, "},
        ),
        Mistake(
            "missing values refused",
            '`validate_data` refuses NaN unless you pass `ensure_all_finite="allow-nan"`. '
            "Both of your calls need it.",
            {'reset=False, ensure_all_finite="allow-nan"': "reset=False"},
        ),
        Mistake(
            "no check that it is fitted",
            "Before any fit, `predict` should raise NotFittedError. Call `check_is_fitted(self)` "
            "first.",
            {"check_is_fitted(self)": "pass"},
        ),
    ],
    equal=cases.ROUNDED,
    from_scratch=False,
)
