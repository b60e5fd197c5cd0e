"""Lab 14: the booster as scikit-learn estimators, XGBoost's file, intervals and the project."""

from treeschool_reference.lab_14_your_own_library.conformal import conformal_interval
from treeschool_reference.lab_14_your_own_library.delays import predict_delays
from treeschool_reference.lab_14_your_own_library.estimators import (
    BoostedClassifier,
    BoostedRegressor,
)
from treeschool_reference.lab_14_your_own_library.xgboost_json import flatten_tree, to_xgboost_json

__all__ = [
    "BoostedClassifier",
    "BoostedRegressor",
    "conformal_interval",
    "flatten_tree",
    "predict_delays",
    "to_xgboost_json",
]
