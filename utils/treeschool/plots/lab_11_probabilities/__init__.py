"""Lab 11's figures. The metrics and folds that they show come from the lesson or the student."""

from treeschool.plots.lab_08_xgboost import distances
from treeschool.plots.lab_11_probabilities.calibration import histograms, pooled, reliability
from treeschool.plots.lab_11_probabilities.folds import fold_layouts, fold_scores
from treeschool.plots.lab_11_probabilities.thresholds import (
    cost_curve,
    curves,
    flagged_rows,
    precision_steps,
    roc_steps,
)

__all__ = [
    "cost_curve",
    "curves",
    "distances",
    "flagged_rows",
    "fold_layouts",
    "fold_scores",
    "histograms",
    "pooled",
    "precision_steps",
    "reliability",
    "roc_steps",
]
