"""Lab 11: metrics for a rare class, class weights, calibration and folds."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_11_probabilities import calibration, decisions, folds, ranking

LAB = Declaration(
    version=1,
    exercises=[
        decisions.PRECISION_AND_RECALL,
        ranking.THRESHOLD_COUNTS,
        ranking.ROC_AND_AREA,
        ranking.AVERAGE_PRECISION,
        decisions.CHEAPEST_THRESHOLD,
        calibration.WEIGHTED_GRADIENTS,
        calibration.RELIABILITY_CURVE,
        calibration.FIT_ISOTONIC,
        folds.STRATIFIED_FOLDS,
        folds.GROUP_FOLDS,
        folds.TIME_FOLDS,
    ],
)
