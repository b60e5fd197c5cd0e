"""Exercises 4 to 6: examples that refute a common belief."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from treeschool.probes.lab_15_when_models_go_wrong.building import (
    calibration_rule,
    dependence_rule,
    greedy_rule,
)
from treeschool_grader.declare import Call, Check, Exercise, Inputs, Mistake, Part, Trait, call
from treeschool_grader.labs.arrays import integers
from treeschool_grader.labs.lab_15_when_models_go_wrong.cases import between, labels
from treeschool_reference import lab_15_when_models_go_wrong as reference


def any_decoy(rng: Generator) -> Call:
    n_features = between(rng, 3, 5)
    return call(n_features, int(rng.integers(n_features)))


GREEDY_TRAP = Exercise(
    reference.greedy_trap,
    checks=[
        # There are only twelve valid calls, and all of them are tried.
        Check(
            "Three columns",
            [call(3, 2), call(3, 0)],
            [call(3, 1), call(3, 2)],
            rule=greedy_rule,
        ),
        Check(
            "Four or five columns",
            [call(4, 1), call(4, 3), call(5, 0), call(5, 2), call(5, 4)],
            [call(4, 0), call(4, 2), call(5, 1), call(5, 3)],
            rule=greedy_rule,
        ),
    ],
    inputs=Inputs(
        any_decoy,
        [
            Trait("more than three columns", lambda n, _: n > 3, "`n_features` is 3, 4 or 5."),
            Trait(
                "the decoy in one of the first two columns",
                lambda _, decoy: decoy < 2,
                "`decoy` is the number of any one of the columns.",
            ),
        ],
        [
            Part("the features", 0, "Every column holds both values, and so does `y`."),
            Part("the labels", 1, "Equal rows are allowed, if their labels are equal too."),
        ],
    ),
    mistakes=[
        Mistake(
            "a decoy with no gain",
            "No column has any gain at the root. Make the decoy agree with the label in more than "
            "half of the rows.",
            {"np.vstack([X, X[agrees]]), np.append(y, y[agrees])": "X, y"},
        ),
        Mistake(
            "a decoy that really helps",
            "The decoy is useful here, so greedy is right to take it. It should look good, and yet "
            "leave all the work to be done on both of its sides.",
            {"np.vstack([X, X[agrees]]), np.append(y, y[agrees])": "X[agrees], y[agrees]"},
        ),
        Mistake(
            "the decoy always last",
            "Your trap works, but the column that looks best must be the one numbered `decoy`.",
            {"n_features), decoy)": "n_features), -1)", "X[:, decoy]": "X[:, -1]"},
        ),
        Mistake(
            "labels that contradict each other",
            "When you add a copy of a row, give it the label that the row already has.",
            {"np.vstack([X, X[agrees]])": "np.vstack([X, X])", "y[agrees]": "X[:, decoy]"},
        ),
    ],
    alternatives=[
        "rows = [[0, 0, 0, 0], [0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 0]] * 2\n"
        "rows += [[0, 0, 1, 0], [0, 1, 0, 1], [1, 0, 0, 1], [1, 1, 1, 0]]\n"
        "X = []\n"
        "for a, b, bait, _ in rows:\n"
        "    X.append([a] + [b] * (n_features - 2))\n"
        "    X[-1].insert(decoy, bait)\n"
        "return X, [row[3] for row in rows]"
    ],
    builds_example=True,
)


def patients(rng: Generator, n_kinds: int, *, equal: bool = False) -> Call:
    counts = np.full(n_kinds, 3) if equal else 1 + rng.permutation(9)[:n_kinds]
    return call(between(rng, 2, 6), counts, float(between(rng, 2, 60)))


FLAT_DEPENDENCE = Exercise(
    reference.flat_dependence,
    checks=[
        Check(
            "Two kinds of patient",
            [
                call(2, integers(1, 1), 2.0),
                call(2, integers(1, 3), 6.0),
                call(3, integers(5, 2), 50.0),
            ],
            lambda rng: patients(rng, 2),
            repeat=4,
            rule=dependence_rule,
        ),
        Check(
            "More kinds of patient",
            [call(2, integers(2, 1, 4), 3.0), call(5, integers(1, 6, 2, 3), 0.5)],
            lambda rng: patients(rng, between(rng, 3, 5)),
            repeat=4,
            rule=dependence_rule,
        ),
    ],
    inputs=Inputs(
        lambda rng: patients(rng, int(rng.choice([2, 2, 3])), equal=rng.random() < 0.55),
        [
            Trait(
                "unequal counts",
                lambda _, counts, __: np.ptp(counts) > 0,
                "The counts are positive integers, and need not be equal.",
            ),
            Trait(
                "more than two kinds of patient",
                lambda _, counts, __: len(counts) > 2,
                "There are two or more doses, and two or more kinds.",
            ),
        ],
        [Part("the table", None, "The partial dependence must be the same at every dose")],
    ),
    mistakes=[
        Mistake(
            "the counts ignored",
            "Your effects cancel only if the kinds are equally common. A rarer kind needs a "
            "larger effect.",
            {"doses / counts[0]": "doses", "-doses / counts[1]": "-doses"},
        ),
        Mistake(
            "effects that do not cancel",
            "What the dose adds for one kind of patient, it must take away from another.",
            {"-doses": "doses"},
        ),
        Mistake(
            "a dose with no effect",
            "All the rows of your table are equal. Each kind's prediction may change with the "
            "dose: only their weighted mean may not.",
            "return np.tile(importance * np.arange(len(counts)), (n_values, 1))",
        ),
        Mistake(
            "scaled without the root",
            "The importance is a mean of squares. Multiplying the table by c multiplies it by c².",
            {"np.sqrt(importance / found)": "importance / found"},
        ),
    ],
    alternatives=[
        "table = np.random.default_rng(1).normal(size=(n_values, len(counts)))\n"
        "table -= dependence_and_importance(table, counts)[0][:, None]\n"
        "return 100 + table * (importance / dependence_and_importance(table, counts)[1]) ** 0.5"
    ],
    builds_example=True,
)


def mostly(rng: Generator, label: int) -> Call:
    y = labels(rng, between(rng, 16, 30), between(rng, 3, 6))
    return call(1 - y if label else y)


SAME_AUC_PAIR = Exercise(
    reference.same_auc_pair,
    checks=[
        Check(
            "Mostly zeros",
            [call(integers(0, 0, 0, 0, 1, 1, 1)), call(integers(1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0))],
            lambda rng: mostly(rng, 0),
            repeat=3,
            rule=calibration_rule,
        ),
        Check(
            "Half or more are ones",
            [
                call(integers(0, 1, 0, 1, 0, 1)),
                call(integers(1, 1, 0, 1, 1, 0, 1, 1, 1, 0, 1)),
                call(np.repeat([1, 0, 1], [20, 3, 7])),
            ],
            lambda rng: mostly(rng, 1),
            repeat=3,
            rule=calibration_rule,
        ),
    ],
    inputs=Inputs(
        lambda rng: call(labels(rng, between(rng, 3, 8), between(rng, 3, 8))),
        [
            Trait(
                "more ones than zeros", lambda y: y.mean() > 0.5, "Either class may be the larger."
            )
        ],
        [
            Part("`good`", 0, "The calibration error of `good` must be at most 0.01."),
            Part("`bad`", 1, "The calibration error of `bad` must be at least 0.4."),
        ],
    ),
    mistakes=[
        Mistake(
            "a perfect model",
            "The labels themselves rank perfectly. Give a 1 and a 0 the same probability.",
            {"good[pair] = 0.5": "pass"},
        ),
        Mistake(
            "a constant model",
            "One probability for all rows ranks nothing. Give the rows two or more.",
            {"good[pair] = 0.5": "good[:] = y.mean()"},
        ),
        Mistake(
            "a probability that is not the share of ones",
            "Take all the rows to which `good` gives one probability. Their share of ones must "
            "be that probability.",
            {"good[pair] = 0.5": "good[pair] = 0.9"},
        ),
        Mistake(
            "the order changed",
            "`bad` must put the rows in the same order as `good`, with the same ties.",
            {"return good, bad": "return good, 1 - good"},
        ),
        Mistake(
            "always squeezed towards 0",
            "Where most labels are 0, small probabilities are nearly right. Look at `y.mean()` "
            "to choose the end that is far from the truth.",
            {"bad += 0.9": "pass"},
        ),
    ],
    alternatives=[
        "high = y == 1\n"
        "high[np.flatnonzero(y)[-1]] = False\n"
        "good = np.where(high, 1, y[~high].mean())\n"
        "options = [np.where(high, 0.02, 0.01), np.where(high, 0.99, 0.98)]\n"
        "return [good, max(options, key=lambda p: calibration_error(y, p))]"
    ],
    builds_example=True,
)
