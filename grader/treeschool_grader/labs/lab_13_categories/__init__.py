"""Lab 13: categories, best-first growth, subsampling, and more than two classes."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_13_categories import encoding, growth, sampling, softmax, subsets

LAB = Declaration(
    version=1,
    exercises=[
        encoding.SMOOTHED_TARGET_MEANS,
        encoding.ORDERED_TARGET_STATISTICS,
        subsets.BEST_CATEGORY_SUBSET,
        growth.GROW_BEST_FIRST,
        sampling.DRAW_ROWS_AND_COLUMNS,
        softmax.SOFTMAX_PROBABILITIES,
        softmax.SOFTMAX_GRADIENTS,
    ],
)
