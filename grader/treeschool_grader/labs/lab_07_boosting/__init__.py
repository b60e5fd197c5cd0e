"""Lab 07: AdaBoost and gradient boosting."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_07_boosting import adaboost, gradients, weights

LAB = Declaration(
    version=1,
    exercises=[
        adaboost.FIT_WEIGHTED_STUMP,
        weights.LEARNER_WEIGHT,
        weights.REWEIGHT,
        weights.DRAW_BY_WEIGHT,
        adaboost.FIT_ADABOOST,
        gradients.STAGED_PREDICTIONS,
        gradients.NEGATIVE_GRADIENT,
        gradients.FIT_GRADIENT_BOOSTING,
    ],
)
