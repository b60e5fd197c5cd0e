"""Lab 04: squared error, the sorted sweep, regression trees, their scores and folds."""

import numpy as np

from treeschool.probes.randomness import many_times
from treeschool.probes.regression import bad_folds, badly_shuffled_folds, on_a_long_column
from treeschool_grader.declare import Check, Exercise, Lab, call
from treeschool_grader.labs.lab_04_regression_trees import cases, mistakes
from treeschool_grader.labs.lab_04_regression_trees.cases import (
    CLOSE,
    LARGE,
    columns,
    is_a_best_cut,
    is_a_regression_tree,
    numbers,
    sides,
)
from treeschool_reference import regression as reference

LONG = 150_000
LARGE_TARGETS = "Large targets with a small spread"
SUBTRACT_FIRST = "Subtract the mean before you square: huge squares round small differences away."
X4, Y4 = numbers(1, 2, 3, 4), numbers(2, 4, 10, 16)
X6, Y6 = columns([1, 2, 3, 4, 5, 6]), numbers(1, 2, 6, 20, 21, 25)

VARIANCE_REDUCTION = Exercise(
    reference.variance_reduction,
    checks=[
        Check(
            "Two sides of the same size",
            [call(numbers(1, 3, 5, 7), sides("LLRR")), call(Y4, sides("RLRL"))],
            cases.halves,
        ),
        Check(
            "Sides of different sizes",
            [call(numbers(0, 4, 11), sides("LLR")), call(numbers(9, 1, 2, 6), sides("LRRR"))],
            cases.unequal_sides,
        ),
        Check(
            "An empty side",
            [call(numbers(1, 5), sides("LL")), call(numbers(1, 5), sides("RR"))],
            cases.one_side,
            edge=True,
            advice="A split that sends every row the same way reduces nothing.",
        ),
        Check(
            LARGE_TARGETS,
            [call(LARGE + numbers(0, 0.5, 2, 3.5), sides("LLRR"))],
            lambda rng: cases.unequal_sides(rng, LARGE),
            edge=True,
            advice=SUBTRACT_FIRST,
        ),
    ],
    mistakes=mistakes.VARIANCE_REDUCTION,
    equal=CLOSE,
)

SPLIT_SSE = Exercise(
    reference.split_sse,
    checks=[
        Check(
            "A threshold between two values",
            [call(X4, Y4, 2.5), call(numbers(3, 1, 4, 2), numbers(8, 0, 2, 1), 3.5)],
            cases.between_values,
        ),
        Check(
            "A threshold equal to a value",
            [call(X4, Y4, 2.0)],
            cases.on_a_value,
            edge=True,
        ),
        Check(
            "An empty side",
            [call(numbers(1, 2), numbers(1, 5), 9.0), call(numbers(1, 2), numbers(1, 7), 0.0)],
            cases.beyond_the_values,
            edge=True,
            advice="An empty side adds nothing, but the other side still has its errors.",
        ),
        Check(
            LARGE_TARGETS,
            [call(X4, LARGE + numbers(0, 0.5, 2, 3.5), 2.5)],
            lambda rng: cases.between_values(rng, LARGE),
            edge=True,
            advice=SUBTRACT_FIRST,
        ),
    ],
    mistakes=mistakes.SPLIT_SSE,
    equal=CLOSE,
)

BEST_SWEEP_SPLIT = Exercise(
    reference.best_sweep_split,
    checks=[
        Check(
            "Rows in any order",
            [call(X4, Y4), call(numbers(7, 1, 9, 2, 4), numbers(10, 1, 12, 3, 2))],
            cases.any_order,
            rule=is_a_best_cut,
            advice="Print the SSE of every gap, and compare each with what split_sse says.",
        ),
        Check(
            "Repeated values of x",
            [call(numbers(1, 2, 2, 3), numbers(0, 1, 9, 12))],
            lambda rng: call(cases.repeated_values(rng, 20), cases.targets(rng, 20)),
            repeat=6,
            rule=is_a_best_cut,
            advice="Rows with the same x cross to the left together.",
        ),
        Check(
            f"Speed: a column of {LONG:,} rows",
            [call(LONG, 0)],
            lambda rng: call(LONG, int(rng.integers(1, 2**31))),
            repeat=1,
            probe=on_a_long_column,
        ),
        Check(
            "The best gap is the first or the last",
            [
                call(numbers(1, 2), numbers(3, 8)),
                call(X4, numbers(9, 1, 2, 0)),
                call(X4, numbers(1, 2, 0, 9)),
            ],
            cases.outlier_at_an_end,
            edge=True,
            rule=is_a_best_cut,
            advice="One row is enough for a side. Do you score the gaps at both ends?",
        ),
        Check(
            "x has only one value",
            [call(numbers(5), numbers(3)), call(numbers(5, 5, 5), numbers(1, 2, 6))],
            lambda rng: call(np.full(6, rng.normal()), cases.targets(rng, 6)),
            repeat=3,
            edge=True,
            advice="With no gap to cut, return None and the SSE of all the targets.",
        ),
        Check(
            LARGE_TARGETS,
            [call(X4, LARGE + numbers(0, 0.5, 2, 3.5))],
            lambda rng: cases.any_order(rng, LARGE),
            repeat=4,
            edge=True,
            rule=is_a_best_cut,
            advice=SUBTRACT_FIRST,
        ),
    ],
    mistakes=mistakes.BEST_SWEEP_SPLIT,
    equal=CLOSE,
    seconds=3,
    slow_hint="Each threshold must cost a few operations, however many rows there are. Sort once, "
    "and keep running sums: no split_sse, slice, mask or sum over the rows inside a loop.",
)

BUILD_REGRESSION_TREE = Exercise(
    reference.build_regression_tree,
    checks=[
        Check(
            "One question",
            [call(X6, Y6, 1), call(columns([1, 3, 2, 4], [5, 6, 7, 8], [0, 1, 1, 0]), Y4, 1)],
            lambda rng: call(*cases.table(rng, 12), 1),
            repeat=4,
            rule=is_a_regression_tree,
            advice="Every node needs value and n_rows, and the root asks the best of all features.",
        ),
        Check(
            "A deeper tree",
            [call(X6, Y6, 2), call(X6, Y6, 5)],
            lambda rng: call(*cases.table(rng, 12), int(rng.integers(2, 5))),
            repeat=3,
            rule=is_a_regression_tree,
            advice="Each child is grown from its own side's rows of both X and y.",
        ),
        Check(
            "A node with few rows",
            [call(X6, Y6, 5, 3), call(X6, Y6, 5, 4), call(X6, Y6, 5, 7)],
            lambda rng: call(*cases.table(rng, 12), 9, int(rng.integers(4, 7))),
            repeat=2,
            edge=True,
            rule=is_a_regression_tree,
        ),
        Check(
            "A depth of 0, or one row",
            [call(X6, Y6, 0), call(columns([4]), numbers(7), 3)],
            lambda rng: call(*cases.table(rng, 8), 0),
            repeat=2,
            edge=True,
            advice="A tree that may ask no question is one leaf.",
        ),
        Check(
            "Equal targets",
            [call(columns([1, 2, 3, 4]), numbers(5, 5, 5, 8), 3)],
            cases.plateaus,
            repeat=2,
            edge=True,
            rule=is_a_regression_tree,
        ),
        Check(
            "Constant columns, and equal rows with different targets",
            [
                call(columns([1, 1, 1]), numbers(1, 2, 6), 3),
                call(columns([1, 1, 1, 2], [7, 7, 7, 7]), numbers(1, 2, 6, 9), 3),
                call(columns([7, 7, 7, 7], [1, 1, 2, 2]), Y4, 3),
            ],
            cases.few_distinct_rows,
            repeat=2,
            edge=True,
            rule=is_a_regression_tree,
            advice="Pass over a feature with no threshold. If none has one, the node is a leaf.",
        ),
        Check(
            "A split that gains little or nothing",
            [
                call(columns([1, 1, 2, 2]), numbers(0, 2, 0, 2), 1),
                call(columns([1, 2]), numbers(0, 1e-5), 1, 1),
            ],
            cases.exclusive_or,
            repeat=2,
            edge=True,
            rule=is_a_regression_tree,
            advice="This tree has no least gain: it makes the best split even if that gains 0.",
        ),
        Check(
            LARGE_TARGETS,
            [call(X6, LARGE + Y6, 2)],
            lambda rng: call(*cases.table(rng, 10, LARGE), 2, 1),
            repeat=1,
            edge=True,
            rule=is_a_regression_tree,
            advice="Targets that are close are not equal. " + SUBTRACT_FIRST,
        ),
    ],
    mistakes=mistakes.BUILD_REGRESSION_TREE,
)

RMSE_AND_R2 = Exercise(
    reference.rmse_and_r2,
    checks=[
        Check(
            "Useful predictions",
            [call(Y4, numbers(3, 3, 13, 13)), call(numbers(0, 10), numbers(2, 12)), call(Y4, Y4)],
            lambda rng: cases.predicted(rng, miss=0.3),
        ),
        Check(
            "Predictions worse than the mean",
            [call(numbers(1, 3), numbers(5, 1))],
            lambda rng: cases.predicted(rng, miss=4),
            edge=True,
        ),
        Check(
            "Equal targets",
            [call(numbers(4), numbers(1)), call(numbers(4, 4), numbers(2, 6))],
            lambda rng: call(np.full(4, float(rng.integers(9))), cases.targets(rng, 4)),
            repeat=3,
            edge=True,
            advice="The RMSE is as usual, and R² is np.nan.",
        ),
        Check(
            LARGE_TARGETS,
            [call(LARGE + numbers(0, 10), LARGE + numbers(2, 12))],
            lambda rng: cases.predicted(rng, miss=0.3, offset=LARGE),
            repeat=3,
            edge=True,
            advice="Targets that are close are not equal. " + SUBTRACT_FIRST,
        ),
    ],
    mistakes=mistakes.RMSE_AND_R2,
    equal=CLOSE,
)

K_FOLD_INDICES = Exercise(
    reference.k_fold_indices,
    checks=[
        Check(
            "Folds of equal size",
            [call(6, 3, seed=0, times=1), call(4, 2, seed=0, times=1)],
            lambda rng: cases.fold_sizes(rng, even=True),
            repeat=2,
            probe=many_times,
            rule=bad_folds,
        ),
        Check(
            "Rows left over",
            [call(8, 3, seed=0, times=1)],
            lambda rng: cases.fold_sizes(rng, even=False),
            repeat=3,
            probe=many_times,
            rule=bad_folds,
        ),
        Check(
            "The generator decides the folds",
            [call(12, 3, seed=0, times=4)],
            lambda rng: cases.folds(rng, 20, 3, times=3),
            repeat=1,
            probe=many_times,
            rule=badly_shuffled_folds,
        ),
        Check(
            "As many folds as rows",
            [call(3, 3, seed=0, times=1)],
            lambda rng: cases.folds(rng, 7, 7),
            repeat=1,
            edge=True,
            probe=many_times,
            rule=bad_folds,
        ),
    ],
    mistakes=mistakes.K_FOLD_INDICES,
)

LAB = Lab(
    version=1,
    exercises=[
        VARIANCE_REDUCTION,
        SPLIT_SSE,
        BEST_SWEEP_SPLIT,
        BUILD_REGRESSION_TREE,
        RMSE_AND_R2,
        K_FOLD_INDICES,
    ],
)
