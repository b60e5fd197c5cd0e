"""Exercises 2 to 4: the counts at every threshold, and the two curves that they give."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from treeschool_grader.declare import Call, Check, Exercise, Mistake, call
from treeschool_grader.labs.arrays import integers, numbers
from treeschool_grader.labs.lab_11_probabilities import cases, score_inputs
from treeschool_grader.labs.lab_11_probabilities.cases import CLOSE, EIGHT, MARGINS, TIED
from treeschool_reference import lab_11_probabilities as reference

DISTINCT_SCORES = Check(
    "Distinct scores",
    [call(integers(1, 0, 1), numbers(0.3, 0.6, 0.8)), call(*MARGINS), call(*CLOSE)],
    cases.without_ties,
    repeat=3,
)
EQUAL_SCORES = Check(
    "Equal scores are flagged together",
    [call(integers(1, 0, 0), numbers(0.5, 0.5, 0.5)), call(*EIGHT), call(*TIED)],
    cases.with_ties,
    repeat=4,
)


def one_class(rng: Generator) -> Call:
    _, scores = cases.distinct_rows(rng)
    return call(np.full(len(scores), rng.integers(2)), scores)


def in_either_order(name: str, hint: str, edits: dict[str, str]) -> list[Mistake]:
    """Spell a mistake with a stable sort too. The order of ties differs between processors."""
    stable = {"np.argsort(-scores)": 'np.argsort(-scores, kind="stable")'}
    return [Mistake(name, hint, edits), Mistake(name, hint, edits | stable)]


THRESHOLD_COUNTS = Exercise(
    reference.threshold_counts,
    inputs=score_inputs.THRESHOLD_COUNTS,
    checks=[
        DISTINCT_SCORES,
        EQUAL_SCORES,
        Check(
            "One class alone",
            [
                call(integers(1), numbers(0.4)),
                call(integers(0, 0), numbers(0.2, 0.7)),
                call(integers(1, 1), numbers(0.2, 0.7)),
            ],
            one_class,
            repeat=2,
            edge=True,
        ),
    ],
    mistakes=[
        *in_either_order(
            "a threshold for each row",
            "Equal scores make one threshold. Keep the counts after the last row of each score.",
            {"scores[:-1] != scores[1:]": "np.full(len(y) - 1, True)"},
        ),
        *in_either_order(
            "the first of equal scores",
            "You count only the first of the rows with equal scores. A threshold flags them all.",
            {"scores[:-1] != scores[1:], True": "True, scores[:-1] != scores[1:]"},
        ),
        Mistake(
            "from the lowest score",
            "Your thresholds rise. Begin with the highest score, which flags the fewest rows.",
            {"np.argsort(-scores)": "np.argsort(scores)"},
        ),
        Mistake(
            "labels left unsorted",
            "The scores were sorted, but not the labels. Put both in the same order.",
            {"y[order], ": "y, "},
        ),
        Mistake(
            "no infinite threshold",
            "The first entry is missing: the threshold `np.inf`, at which both counts are 0.",
            {
                "np.append(np.inf, scores[last])": "scores[last]",
                "np.append(0, tp)": "tp",
                "np.append(0, fp)": "fp",
            },
        ),
    ],
    alternatives=[
        "thresholds = np.array([np.inf, *sorted(set(scores), reverse=True)])\n"
        "flagged = scores >= thresholds[:, None]\n"
        "return thresholds, flagged @ y, flagged @ (1.0 - y)"
    ],
)


def worse_than_chance(rng: Generator) -> Call:
    while True:
        y, scores = cases.distinct_rows(rng)
        if reference.roc_and_area(y, -scores)[2] < 0.5:
            return call(y, -scores)


ROC_AND_AREA = Exercise(
    reference.roc_and_area,
    inputs=score_inputs.ROC_AND_AREA,
    checks=[
        DISTINCT_SCORES,
        EQUAL_SCORES,
        Check(
            "An area below one half",
            [call(integers(1, 0), numbers(0.2, 0.7)), call(1 - MARGINS[0], MARGINS[1])],
            worse_than_chance,
            repeat=2,
            edge=True,
        ),
    ],
    mistakes=[
        Mistake(
            "shares of all the rows",
            "Each rate is a share of one class. Divide by that class's rows, not by all the rows.",
            {"fp / fp[-1], tp / tp[-1]": "fp / len(y), tp / len(y)"},
        ),
        Mistake(
            "the rates swapped",
            "The false positive rate comes first: it is the horizontal axis.",
            {"return fpr, tpr,": "return tpr, fpr,"},
        ),
        Mistake(
            "ties counted as wins",
            "A sloping piece has a trapezoid under it. You used its right height, not the mean.",
            {"(tpr[:-1] + tpr[1:]) / 2": "tpr[1:]"},
        ),
        Mistake(
            "ties counted as losses",
            "A sloping piece has a trapezoid under it. You used its left height, not the mean.",
            {"(tpr[:-1] + tpr[1:]) / 2": "tpr[:-1]"},
        ),
        Mistake(
            "the area beside the curve",
            "This is 1 minus the area. Widths come from `fpr`, and heights from `tpr`.",
            {"np.diff(fpr)": "np.diff(tpr)", "tpr[:-1] + tpr[1:]": "fpr[:-1] + fpr[1:]"},
        ),
    ],
    alternatives=[
        "_, tp, fp = threshold_counts(y, scores)\n"
        "wins = np.sign(scores[y == 1][:, None] - scores[y == 0])\n"
        "return fp / np.sum(y == 0), tp / y.sum(), (1 + wins.mean()) / 2",
        "_, tp, fp = threshold_counts(y, scores)\n"
        "return fp / fp.max(), tp / tp.max(), np.trapezoid(tp, fp) / (tp.max() * fp.max())",
    ],
)

AVERAGE_PRECISION = Exercise(
    reference.average_precision,
    inputs=score_inputs.AVERAGE_PRECISION,
    checks=[DISTINCT_SCORES, EQUAL_SCORES],
    mistakes=[
        Mistake(
            "a plain mean",
            "This is the plain mean over the thresholds. Weight each by the recall that it adds.",
            {"np.sum(added_recall * precision)": "np.mean(precision)"},
        ),
        Mistake(
            "trapezoids",
            "You joined the points by sloping lines. Use each threshold's own precision alone.",
            {"* precision)": "* (precision + np.append(1, precision[:-1])) / 2)"},
        ),
        Mistake(
            "the precision one threshold earlier",
            "Each rise in recall goes with the precision after that rise, not the one before it.",
            {"* precision)": "* np.append(1, precision[:-1]))"},
        ),
        Mistake(
            "the recall in place of its rise",
            "The weight is the recall that a threshold adds, not the recall so far.",
            {"np.diff(tp)": "tp[1:]"},
        ),
        Mistake(
            "ties broken by position",
            "You take equal scores one row at a time. They are flagged together, as in exercise 2.",
            {"(y, scores)": "(y, scores - 1e-12 * np.arange(len(y)))"},
        ),
    ],
    alternatives=[
        "return np.mean([precision_and_recall(y, scores, t)[0] for t in scores[y == 1]])"
    ],
)
