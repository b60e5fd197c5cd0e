"""Lab 08's figures. Any formula that they show is computed by the lesson or the student."""

from treeschool.plots.lab_08_xgboost.boosters import agreement, distances, fits, no_resampling
from treeschool.plots.lab_08_xgboost.one_round import (
    gaps_at_either_end,
    leaf_objectives,
    parabolas,
    seedlings,
    shrinkage,
    split_objectives,
    threshold_gains,
)

__all__ = [
    "agreement",
    "distances",
    "fits",
    "gaps_at_either_end",
    "leaf_objectives",
    "no_resampling",
    "parabolas",
    "seedlings",
    "shrinkage",
    "split_objectives",
    "threshold_gains",
]
