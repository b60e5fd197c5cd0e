"""Lab 10's figures."""

from treeschool.plots.lab_10_choosing_a_model.diagrams import network, out_of_fold, stack
from treeschool.plots.lab_10_choosing_a_model.results import (
    bars,
    contest,
    features_against_target,
    fit_and_errors,
    fits,
    images,
    predicted_against_true,
    ranking,
    search_grid,
)

__all__ = [
    "bars",
    "contest",
    "features_against_target",
    "fit_and_errors",
    "fits",
    "images",
    "network",
    "out_of_fold",
    "predicted_against_true",
    "ranking",
    "search_grid",
    "stack",
]
