"""Lab 14: estimators, XGBoost's file, a conformal interval and the flights project."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_14_your_own_library import (
    classifier,
    intervals,
    model_files,
    project,
    regressor,
)

LAB = Declaration(
    version=1,
    exercises=[
        regressor.BOOSTED_REGRESSOR,
        classifier.BOOSTED_CLASSIFIER,
        model_files.FLATTEN_TREE,
        model_files.TO_XGBOOST_JSON,
        intervals.CONFORMAL_INTERVAL,
        project.PREDICT_DELAYS,
    ],
)
