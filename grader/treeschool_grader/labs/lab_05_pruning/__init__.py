"""Lab 05: pre-pruning, and six ways to prune a grown tree."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_05_pruning import by_counts, by_size, by_validation

LAB = Declaration(
    version=1,
    exercises=[
        by_validation.BUILD_PRE_PRUNED_TREE,
        by_validation.PRUNE_REDUCED_ERROR,
        by_size.WEAKEST_LINK,
        by_size.PRUNE_COST_COMPLEXITY,
        # The optional part.
        by_counts.PRUNE_PESSIMISTIC,
        by_counts.PRUNE_MINIMUM_ERROR,
        by_counts.PRUNE_CRITICAL_VALUE,
        by_size.PRUNE_OPTIMAL,
    ],
)
