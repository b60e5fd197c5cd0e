"""Lab 06: bagging and random forests."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_06_random_forests import growing, random_split, sampling, scoring

LAB = Declaration(
    version=1,
    exercises=[
        sampling.BOOTSTRAP_SAMPLE,
        sampling.OUT_OF_BAG_ROWS,
        sampling.COMBINE_PREDICTIONS,
        growing.FIT_BAGGING,
        random_split.BEST_RANDOM_SPLIT,
        growing.FIT_FOREST,
        scoring.OUT_OF_BAG_SCORE,
        scoring.PERMUTATION_IMPORTANCE,
    ],
)
