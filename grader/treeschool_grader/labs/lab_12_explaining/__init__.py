"""Lab 12: importance, partial dependence, TreeSHAP and monotone constraints."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_12_explaining import by_leaf, by_subset, monotone, whole_model

LAB = Declaration(
    version=1,
    exercises=[
        whole_model.GAIN_IMPORTANCE,
        whole_model.PARTIAL_DEPENDENCE,
        by_subset.EXPECTED_OUTPUT,
        by_subset.BRUTE_FORCE_SHAPLEY,
        by_leaf.LEAF_PATHS,
        by_leaf.LEAF_SHAPLEY,
        by_leaf.TREE_SHAP,
        monotone.MONOTONE_GAIN,
        monotone.GROW_MONOTONE_TREE,
    ],
)
