"""Lab 10: out-of-fold predictions, stacking, grid search and the capstone."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_10_choosing_a_model import capstone, search, stacking

LAB = Declaration(
    version=1,
    exercises=[
        stacking.OUT_OF_FOLD_PREDICTIONS,
        stacking.STACK_PREDICTIONS,
        search.CROSS_VALIDATED_SEARCH,
        capstone.FIT_PREDICT,
    ],
)
