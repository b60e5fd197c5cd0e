"""Exercise 8: the booster. Its cases have no near-tie, so there is one right model."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy import nan
from numpy.random import Generator

from treeschool import Ensemble
from treeschool_grader.declare import Call, Check, Equal, Exercise, Mistake, call
from treeschool_grader.labs.lab_08_xgboost import cases
from treeschool_grader.labs.lab_08_xgboost.cases import column, floats
from treeschool_reference import lab_08_xgboost as reference
from treeschool_reference.booster_inputs import LOGISTIC, SQUARED
from treeschool_reference.margins import tree_output

SETTINGS = {
    "objective": SQUARED,
    "n_estimators": 2,
    "learning_rate": 0.5,
    "max_depth": 1,
    "reg_lambda": 1.0,
    "gamma": 0.0,
    "min_child_weight": 0.0,
}


def fit(X: np.ndarray, y: np.ndarray, **settings: Any) -> Call:
    return call(X, y, **SETTINGS | settings)


def fit_xgboost(
    X: np.ndarray,
    y: np.ndarray,
    *,
    objective: str,
    n_estimators: int,
    learning_rate: float,
    max_depth: int,
    reg_lambda: float,
    gamma: float,
    min_child_weight: float,
) -> Ensemble:
    """Fit the model that the exercises describe, since a failing check shows it as expected.

    The reference's own booster copies the library instead: it works in float32, and sends NaN
    left in a column that had no gap.
    """
    mean = float(np.mean(y))
    model = Ensemble(base=math.log(mean / (1 - mean)) if objective == LOGISTIC else mean)
    settings = (learning_rate, max_depth, reg_lambda, min_child_weight)
    margins = np.full(len(y), model.base)
    for _ in range(n_estimators):
        g, h = reference.gradients_and_hessians(y, margins, objective)
        tree = reference.prune_by_gamma(reference.grow_boosted_tree(X, g, h, *settings), gamma)
        for node in tree.nodes():
            # Gradients that cancel leave rounding noise, which would be shown as 1e-17.
            node.value = 0.0 if abs(node.value) < 1e-12 else node.value
        model.trees.append(tree)
        margins += tree_output(tree, X)
    return model


def has_one_right_model(case: Call) -> bool:
    """Return whether rounding cannot change the model.

    It must not affect the choice of a split, pruning by gamma, or a test of min_child_weight.
    """
    (X, y), settings = case.args, case.kwargs
    rate, depth, gamma = settings["learning_rate"], settings["max_depth"], settings["gamma"]
    reg_lambda, least = settings["reg_lambda"], settings["min_child_weight"]
    model = fit_xgboost(X, y, **settings)
    margins = np.full(len(y), model.base)
    for kept in model.trees:
        g, h = reference.gradients_and_hessians(y, margins, settings["objective"])
        tree, stricter = (
            reference.grow_boosted_tree(X, g, h, rate, depth, reg_lambda, least + shift)
            for shift in (-1e-4, 1e-4)
        )
        near_gamma = any(abs(node.gain - gamma) < 1e-2 for node in tree.nodes() if node.gain)
        if near_gamma or tree != stricter:
            return False
        if not cases.is_the_only_right_tree(tree, X, g, h, reg_lambda, least - 1e-4):
            return False
        margins += tree_output(kept, X)
    return True


def problem(rng: Generator, objective: str, gaps: float = 0, gamma: float = 0) -> Call:
    while True:
        X, signal = cases.table(rng, int(rng.integers(40, 60)), gaps)
        y = 20 + signal if objective == SQUARED else (signal > np.quantile(signal, 0.6)).astype(int)
        case = fit(
            X,
            y,
            objective=objective,
            n_estimators=3,
            learning_rate=round(rng.uniform(0.3, 0.8), 2),
            max_depth=2,
            reg_lambda=cases.penalty(rng),
            gamma=round(gamma * rng.uniform(0.7, 1.3), 2),
            min_child_weight=6.5 if objective == SQUARED else 1.4,
        )
        if has_one_right_model(case):
            return case


def no_rounds(rng: Generator) -> Call:
    X, signal = cases.table(rng, 6, gaps=0)
    return fit(X, 20 + signal, n_estimators=0)


THREE_ROWS = column(1, 2, 3)

FIT_XGBOOST = Exercise(
    fit_xgboost,
    # Exercise 7 checks gains and sides; here the values show where the rows went.
    equal=Equal(rtol=1e-4, atol=1e-4, ignore=("gain", "missing_left")),
    checks=[
        Check(
            "Squared error",
            [
                fit(column(1, 2), floats(2, 10), n_estimators=1),
                fit(column(1, 2), floats(2, 10)),
                fit(
                    cases.CORNERS,
                    np.array([-5, 1, 2, 12]),
                    n_estimators=4,
                    learning_rate=0.3,
                    reg_lambda=0,
                ),
                fit(
                    column(1, 2, 3, 4), floats(20, 3.5, 2, 0), reg_lambda=2.5, min_child_weight=1.5
                ),
            ],
            lambda rng: problem(rng, SQUARED),
            repeat=2,
        ),
        Check(
            "Logistic loss",
            [
                fit(THREE_ROWS, np.array([0, 1, 1]), objective=LOGISTIC),
                fit(
                    column(1, 2, 3, 4),
                    np.array([1, 0, 0, 0]),
                    objective=LOGISTIC,
                    n_estimators=3,
                    min_child_weight=0.2,
                ),
            ],
            lambda rng: problem(rng, LOGISTIC),
            repeat=2,
        ),
        Check(
            "Each tree is pruned before it moves the margins",
            [
                fit(column(1, 2), floats(2, 10), gamma=12.0),
                fit(THREE_ROWS, floats(0, 7, 20), max_depth=2, reg_lambda=0.0, gamma=30.0),
            ],
            lambda rng: problem(rng, SQUARED, gamma=7),
            repeat=1,
            edge=True,
        ),
        Check(
            "Missing values",
            [
                fit(column(1, 3, nan), floats(2, 8, 2)),
                fit(cases.WITH_GAPS, floats(20, 4, 21, -30, -9, -10), max_depth=2, reg_lambda=0.5),
            ],
            lambda rng: problem(rng, SQUARED, gaps=0.1),
            repeat=1,
            edge=True,
        ),
        Check(
            "No rounds: the base alone",
            [
                fit(column(1, 2), floats(2, 10), n_estimators=0),
                fit(column(1, 2), floats(2, -0.5), n_estimators=0),
            ],
            no_rounds,
            repeat=1,
            edge=True,
        ),
    ],
    mistakes=[
        Mistake(
            "a base of one half",
            "The base is the best constant for these rows. Older versions of XGBoost began at 0.5.",
            {"base = y.mean()": "base = 0.5"},
        ),
        Mistake(
            "a probability for a base",
            "Under logistic loss the base is a margin too: turn the share into log-odds.",
            {"np.log(base / (1 - base))": "base"},
        ),
        Mistake(
            "the learning rate twice",
            "The trees' values already include the learning rate. Add them as they are.",
            {"margins + tree_output": "margins + learning_rate * tree_output"},
        ),
        Mistake(
            "margins that never move",
            "Every round grew the same tree. Move the margins, and take fresh g and h from them.",
            {"margins + tree_output(tree, X)": "margins"},
        ),
        Mistake(
            "no pruning",
            "gamma has had no effect. Prune each tree before you keep it.",
            {"prune_by_gamma(tree, gamma)": "tree"},
        ),
        Mistake(
            "margins moved before pruning",
            "The margins moved by the unpruned tree, which is not the one that the model keeps.",
            {
                "tree = prune_by_gamma(tree, gamma)": (
                    "step, tree = tree_output(tree, X), prune_by_gamma(tree, gamma)"
                ),
                "margins + tree_output(tree, X)": "margins + step",
            },
        ),
    ],
)
