"""Lab 02: from numeric questions to a whole tree."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_02_growing_trees import (
    predicting,
    questions,
    splits,
    stopping,
    trees,
)

LAB = Declaration(
    version=1,
    exercises=[
        questions.ONE_HOT,
        questions.CANDIDATE_THRESHOLDS,
        splits.BEST_THRESHOLD,
        splits.BEST_NUMERIC_SPLIT,
        stopping.SHOULD_STOP,
        trees.BUILD_TREE,
        predicting.PREDICT,
    ],
)
