"""The reference solutions, in plain NumPy, one module for each topic. See docs/reference.md."""

from treeschool_reference.lab_08_xgboost import fit_xgboost
from treeschool_reference.lab_09_fast_boosting import fit_histogram_booster
from treeschool_reference.margins import predict_margin

__all__ = ["fit_histogram_booster", "fit_xgboost", "predict_margin"]
