"""Exercises 11 and 12: a gap without the group's column, and two criteria that conflict."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from treeschool.probes.lab_15_when_models_go_wrong.groups import blind_rule, criteria_rule
from treeschool_grader.declare import Call, Check, Exercise, Inputs, Mistake, Part, Trait, call
from treeschool_grader.labs.arrays import integers
from treeschool_grader.labs.lab_15_when_models_go_wrong.cases import between
from treeschool_reference import lab_15_when_models_go_wrong as reference


def two_groups(ones: tuple[int, int], gap: float, rng: Generator | None = None) -> Call:
    """Return two groups with these numbers of ones, and a few more zeros than ones in each."""
    counts = [ones[0], ones[0] + 1, ones[1], ones[1] + 3]
    rows = np.repeat([(1, 0), (0, 0), (1, 1), (0, 1)], counts, axis=0)
    y, groups = (rng.permutation(rows) if rng else rows).T.copy()
    return call(y, groups, gap)


def any_gap(rng: Generator, most_ones: int) -> Call:
    ones = between(rng, 10, most_ones), between(rng, 1, most_ones)
    return two_groups(ones, between(rng, 20, 90) / 100, rng)


def shuffled(given: Call) -> Call:
    """Return the case with its rows in a fixed order that mixes the groups."""
    y, groups, gap = given.args
    order = np.argsort(np.arange(len(y)) * 7 % 11, kind="stable")
    return call(y[order], groups[order], gap)


UNEQUAL_FEATURE = Exercise(
    reference.unequal_feature,
    checks=[
        Check(
            "A gap of a given size",
            [
                two_groups((10, 2), 0.5),
                two_groups((10, 10), 0.2),
                shuffled(two_groups((10, 5), 0.78)),
                shuffled(two_groups((11, 20), 0.38)),
            ],
            lambda rng: any_gap(rng, 30),
            rule=blind_rule,
        ),
    ],
    inputs=Inputs(
        lambda rng: any_gap(rng, 11),
        [Trait("a gap above 0.6", lambda y, groups, gap: gap > 0.6, "`gap` is from 0.2 to 0.9.")],
        [Part("the feature", None, "must be within 0.05 of `gap`")],
    ),
    mistakes=[
        Mistake(
            "the group as the feature",
            "Most labels are 0 in both groups, so the group alone flags nobody. The feature must "
            "tell something about the label.",
            {"return x": "return groups"},
        ),
        Mistake(
            "a feature that serves both groups alike",
            "Your feature finds the ones of both groups equally well. Make it fail for some of "
            "the ones of group 0.",
            {"x[hidden] = 0": "pass"},
        ),
        Mistake(
            "the groups swapped",
            "It is group 0 that should have the higher miss rate.",
            {"groups == 0": "groups == 1"},
        ),
        Mistake(
            "all of one group missed",
            "The model misses every 1 of group 0. It should miss only a share `gap` of them.",
            {"ones[: round(gap * len(ones))]": "ones"},
        ),
    ],
    alternatives=[
        "left = round(gap * sum(y[groups == 0]))\n"
        "x = []\n"
        "for label, group in zip(y[::-1], groups[::-1]):\n"
        "    hide = label == 1 and group == 0 and left > 0\n"
        "    left -= hide\n"
        "    x.append(bool(hide or label == 0))\n"
        "return x[::-1]"
    ],
    builds_example=True,
)


def populations(rng: Generator, n_groups: int) -> Call:
    """Return groups that all differ in their numbers of ones, and in their shares of ones."""
    ones = 10 * (1 + rng.permutation(30)[:n_groups])
    return call(ones, ones * (1 + rng.permutation(6)[:n_groups]))


TWO_FAIR_MODELS = Exercise(
    reference.two_fair_models,
    checks=[
        Check(
            "Two groups",
            [
                call(integers(10, 20), integers(40, 30)),
                call(integers(50, 10), integers(50, 90)),
                call(integers(110, 310), integers(890, 690)),
            ],
            lambda rng: populations(rng, 2),
            repeat=4,
            rule=criteria_rule,
        ),
        Check(
            "More groups",
            [call(integers(10, 30, 200), integers(70, 30, 450))],
            lambda rng: populations(rng, between(rng, 3, 5)),
            repeat=4,
            rule=criteria_rule,
        ),
    ],
    inputs=Inputs(
        lambda rng: populations(rng, int(rng.choice([2, 2, 3]))),
        [Trait("three groups", lambda ones, _: len(ones) > 2, "There are two or more groups.")],
        [
            Part("`tp`", 0, "The miss rate must be exactly the same in every group."),
            Part(
                "`fp_a`", 1, "Model A's false alarm rate must be exactly the same in every group."
            ),
            Part("`fp_b`", 2, "Model B's precision must be exactly the same in every group."),
        ],
    ),
    mistakes=[
        Mistake(
            "no false alarms",
            "A model with no false alarms meets both criteria, but we seldom have one. Each group "
            "needs at least one.",
            {"zeros // 10": "zeros * 0", "ones // 10": "ones * 0"},
        ),
        Mistake(
            "equal counts, not equal rates",
            "The groups differ in size. Find the same share of each group's ones.",
            {"ones // 2": "np.full(len(ones), 5)"},
        ),
        Mistake(
            "one model for both criteria",
            "Equal false alarm rates give unequal precisions here. For model B, keep the false "
            "positives in proportion to the true positives.",
            {"ones // 10": "fp_a"},
        ),
        Mistake(
            "false alarms as a share of the ones",
            "The false alarm rate is a share of a group's zeros, so `fp_a` must follow `zeros`.",
            {"zeros // 10": "ones // 10"},
        ),
    ],
    alternatives=["return [0.9 * ones, 0.3 * zeros, 0.7 * ones]"],
    builds_example=True,
)
