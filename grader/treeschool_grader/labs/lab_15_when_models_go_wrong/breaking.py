"""Exercises 1 to 3: inputs on which a plausible function is wrong."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from treeschool.probes.lab_15_when_models_go_wrong.breaking import auc_rule, cut_rule, variance_rule
from treeschool_grader.declare import Call, Check, Exercise, Inputs, Mistake, Part, Trait, call
from treeschool_grader.labs.arrays import integers
from treeschool_grader.labs.lab_15_when_models_go_wrong.cases import between, labels
from treeschool_reference import lab_15_when_models_go_wrong as reference


def sizes(rng: Generator, spare: int) -> Call:
    """Return a case with `spare` rows more than its extra errors need."""
    extra = between(rng, 1, 12)
    return call(extra + 2 + spare, extra)


BREAK_CUT = Exercise(
    reference.break_cut,
    checks=[
        Check(
            "A given number of extra errors",
            [call(4, 1), call(6, 2), call(9, 4), call(20, 3)],
            lambda rng: sizes(rng, between(rng, 2, 15)),
            rule=cut_rule,
        ),
        Check(
            "As many extra errors as there can be",
            [call(3, 1), call(7, 5)],
            lambda rng: sizes(rng, 0),
            repeat=3,
            rule=cut_rule,
            edge=True,
        ),
    ],
    inputs=Inputs(
        lambda rng: sizes(rng, int(rng.choice([0, 1, 5]))),
        [
            Trait(
                "no row to spare",
                lambda n_rows, extra: extra == n_rows - 2,
                "`extra` is an integer from 1 to `n_rows - 2`.",
            )
        ],
        [Part("the labels", None, "must make **exactly** `extra` more errors than the best cut.")],
    ),
    mistakes=[
        Mistake(
            "labels that one cut separates",
            "With all the zeros before all the ones, the errors do fall and then rise. Make them "
            "rise first, and fall later.",
            {"y[1 : extra + 2] = 0": "y[: extra + 1] = 0"},
        ),
        Mistake(
            "one zero too few",
            "To get past the first 1 costs an error. One of your zeros only makes up for that.",
            {"extra + 2": "extra + 1"},
        ),
        Mistake(
            "as many extra errors as possible",
            "You have found the bug. Now use `extra`: each further 0 adds one to the difference.",
            {"1 : extra + 2": "1:"},
        ),
        Mistake(
            "the spare rows left out",
            "Return all `n_rows` labels. Which label can you add at the end without any effect?",
            {"return y": "return y[: extra + 2]"},
        ),
    ],
    alternatives=[
        "return [0] * (n_rows - extra - 2) + [1] + [0] * (extra + 1)",
        "return np.array([True] + [False] * (extra + 1) + [True] * (n_rows - extra - 2))",
    ],
    builds_example=True,
)


def labels_that_begin_alike(rng: Generator) -> Call:
    rest = labels(rng, between(rng, 2, 12), between(rng, 2, 12))
    return call(np.append([rng.integers(2)] * 2, rest))


def one_rare_label(rng: Generator) -> Call:
    y = np.append([0, 0], labels(rng, between(rng, 1, 12), 1))
    return call(y if rng.random() < 0.5 else 1 - y)


BREAK_AUC = Exercise(
    reference.break_auc,
    checks=[
        Check(
            "Labels in any order",
            [
                call(integers(0, 1, 0, 1)),
                call(integers(1, 1, 0, 0)),
                call(integers(1, 0, 0, 1)),
                call(integers(0, 0, 1, 1, 0, 0)),
                call(integers(1, 0, 1, 0, 1, 0, 1)),
                call(integers(0, 0, 0, 1, 1, 0, 1, 1, 1)),
            ],
            labels_that_begin_alike,
            rule=auc_rule,
        ),
        Check(
            "A class with one row",
            [call(integers(0, 1, 0)), call(integers(1, 1, 0)), call(integers(1, 0, 0, 0))],
            one_rare_label,
            repeat=3,
            rule=auc_rule,
            edge=True,
        ),
    ],
    inputs=Inputs(
        lambda rng: call(labels(rng, *rng.permutation([between(rng, 1, 3), between(rng, 2, 4)]))),
        [
            Trait(
                "a class of one row",
                lambda y: np.bincount(y).min() == 1,
                "A class may have only one row.",
            ),
            Trait(
                "equal labels in the first two rows",
                lambda y: y[0] == y[1],
                "It has three or more rows, in any order, and holds both classes.",
            ),
        ],
        [Part("the scores", None, "Return one finite score for each row.")],
    ),
    mistakes=[
        Mistake(
            "no tie between the classes",
            "On these scores, a row's rank says exactly which rows of the other class it beats. "
            "Which case does `pair_auc` deal with, and `quick_auc` not?",
            {"scores[one] = scores[zero]": "pass"},
        ),
        Mistake(
            "one score for all",
            "You are close. But a model gives at least two different scores, so change fewer rows.",
            {"scores[one] = ": "scores[:] = "},
        ),
        Mistake(
            "the first two rows tied",
            "This works only if the first two labels differ. Use `y` to choose the rows.",
            {"scores[one] = scores[zero]": "scores[1] = scores[0]"},
        ),
        Mistake(
            "a missing score",
            "NaN is not a valid score, so it shows no bug. The function fails on ordinary numbers.",
            {"= scores[zero]": "= np.nan"},
        ),
    ],
    alternatives=[
        "rng = np.random.default_rng(0)\n"
        "while True:\n"
        "    scores = rng.integers(3, size=len(y))\n"
        "    if np.ptp(scores) and abs(quick_auc(y, scores) - pair_auc(y, scores)) > 1e-6:\n"
        "        return scores",
        "scores = [10 * label - 5 for label in y]\n"
        "scores[list(y).index(0)] = scores[list(y).index(1)] = 0\n"
        "return scores",
    ],
    builds_example=True,
)


def spread(rng: Generator, low: float, high: float, most_rows: int = 40) -> Call:
    """Return a case whose variance is 10 to a power between `low` and `high`."""
    return call(between(rng, 2, most_rows), float(f"{10 ** rng.uniform(low, high):.2g}"))


BREAK_VARIANCE = Exercise(
    reference.break_variance,
    checks=[
        Check(
            "A variance above 1",
            [call(2, 4.0), call(3, 6.0), call(10, 25.0), call(40, 10000.0)],
            lambda rng: spread(rng, 0.5, 4),
            repeat=4,
            rule=variance_rule,
        ),
        Check(
            "A variance below 1",
            [call(2, 0.25), call(7, 0.01), call(40, 0.0001)],
            lambda rng: spread(rng, -4, -0.5),
            repeat=4,
            rule=variance_rule,
        ),
    ],
    inputs=Inputs(
        lambda rng: spread(rng, -4, 4, most_rows=6),
        [
            Trait("an odd number of rows", lambda n, _: n % 2 == 1, "It may be odd or even."),
            Trait(
                "a variance below 0.1",
                lambda _, variance: variance < 0.1,
                "`variance` is from 0.0001 to 10,000.",
            ),
        ],
        [Part("the values", None, "Their true variance must be within 1% of `variance`.")],
    ),
    mistakes=[
        Mistake(
            "values too near zero",
            "The variance is right. Now make the two terms of `quick_variance` so large that "
            "their difference is lost in rounding.",
            {" + 1e10 * spread": ""},
        ),
        Mistake(
            "multiplied, not moved",
            "Multiplying the values changes their variance. Which operation leaves it as it is?",
            {" + 1e10 * spread": " * 1e10"},
        ),
        Mistake(
            "moved too far",
            "A float keeps about 16 digits, and your values differ only after those. Move them "
            "less far: only their squares should lose the differences.",
            {"1e10": "1e30"},
        ),
        Mistake(
            "scaled by the variance",
            "Multiplying values by c multiplies their variance by c². So scale by a square root.",
            {"np.sqrt(variance)": "variance"},
        ),
    ],
    alternatives=[
        "step = (variance * n_rows / 2) ** 0.5\n"
        "return [-3e11 + each for each in [step, -step] + [0] * (n_rows - 2)]"
    ],
    builds_example=True,
)
