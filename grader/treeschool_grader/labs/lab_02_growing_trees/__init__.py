"""Lab 02: from numeric questions to a whole tree."""

from treeschool_grader.declare import Lab
from treeschool_grader.labs.lab_02_growing_trees import splits, trees

LAB = Lab(
    version=1,
    exercises=[
        splits.ONE_HOT,
        splits.CANDIDATE_THRESHOLDS,
        splits.BEST_THRESHOLD,
        splits.BEST_NUMERIC_SPLIT,
        trees.SHOULD_STOP,
        trees.BUILD_TREE,
        trees.PREDICT,
    ],
)
