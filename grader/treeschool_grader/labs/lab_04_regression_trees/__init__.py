"""Lab 04: squared error, the sorted sweep, regression trees, their scores and folds."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_04_regression_trees import splits, trees

LAB = Declaration(
    version=1,
    exercises=[
        splits.VARIANCE_REDUCTION,
        splits.SPLIT_SSE,
        splits.BEST_SWEEP_SPLIT,
        trees.BUILD_REGRESSION_TREE,
        trees.RMSE_AND_R2,
        trees.K_FOLD_INDICES,
    ],
)
