"""The figures of lab 06."""

from treeschool.plots.lab_06_random_forests.diagrams import (
    ensemble_map,
    features_at_nodes,
    majority_of_voters,
    sample_counts,
    shuffled_column,
    variance_floor,
    vote_table,
)
from treeschool.plots.lab_06_random_forests.results import (
    beyond_the_data,
    error_by_depth,
    error_parts,
    fold_scores,
    importances,
    out_of_bag_share,
    regions,
    root_features,
    scores_by_size,
    trees_and_mean,
    variance_and_correlation,
)

__all__ = [
    "beyond_the_data",
    "ensemble_map",
    "error_by_depth",
    "error_parts",
    "features_at_nodes",
    "fold_scores",
    "importances",
    "majority_of_voters",
    "out_of_bag_share",
    "regions",
    "root_features",
    "sample_counts",
    "scores_by_size",
    "shuffled_column",
    "trees_and_mean",
    "variance_and_correlation",
    "variance_floor",
    "vote_table",
]
