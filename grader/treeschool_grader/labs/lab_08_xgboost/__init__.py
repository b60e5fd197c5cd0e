"""Lab 08: from gradients and Hessians to a booster that agrees with XGBoost."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_08_xgboost import booster, formulas, splits, trees

LAB = Declaration(
    version=1,
    exercises=[
        formulas.GRADIENTS_AND_HESSIANS,
        formulas.LEAF_WEIGHT,
        formulas.SPLIT_GAIN,
        splits.BEST_EXACT_SPLIT,
        splits.BEST_SPLIT_WITH_MISSING,
        trees.PRUNE_BY_GAMMA,
        trees.GROW_BOOSTED_TREE,
        booster.FIT_XGBOOST,
    ],
)
