"""Lab 09: bins, histograms, a booster made of them, and early stopping."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_09_fast_boosting import binning, booster, splits, stopping, sums

LAB = Declaration(
    version=1,
    exercises=[
        binning.QUANTILE_BINS,
        sums.GRADIENT_HISTOGRAMS,
        splits.BEST_HISTOGRAM_SPLIT,
        sums.SIBLING_HISTOGRAMS,
        booster.FIT_HISTOGRAM_BOOSTER,
        stopping.EARLY_STOPPING,
    ],
)
