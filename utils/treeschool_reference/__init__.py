"""The reference solutions: plain NumPy, one module a topic."""

from treeschool_reference.exact_boosting import fit_xgboost
from treeschool_reference.margins import predict_margin

__all__ = ["fit_xgboost", "predict_margin"]
