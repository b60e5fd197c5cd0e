"""Lab 11: metrics for a rare class, class weights, calibration and folds.

Labels are 0 and 1, except in `stratified_folds`. A row is flagged when its score is at least the
threshold. Each rule for ties is scikit-learn's.
"""

from __future__ import annotations

import heapq

import numpy as np
from numpy.typing import NDArray

from treeschool_reference.booster_inputs import LOGISTIC
from treeschool_reference.lab_08_xgboost import gradients_and_hessians

Vector = NDArray[np.floating]
Integers = NDArray[np.integer]


def precision_and_recall(y: Integers, scores: Vector, threshold: float) -> tuple[float, float]:
    """Return the precision and recall of the flagged rows. A share of no rows is 0."""
    flagged, positive = scores >= threshold, y == 1
    return _share(positive[flagged]), _share(flagged[positive])


def _share(mask: NDArray[np.bool_]) -> float:
    return float(mask.mean()) if len(mask) else 0.0


def threshold_counts(y: Integers, scores: Vector) -> tuple[Vector, Integers, Integers]:
    """Return inf and the distinct scores, descending, and the true and false positives at each."""
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    return thresholds, _at_least(scores[y == 1], thresholds), _at_least(scores[y == 0], thresholds)


def _at_least(scores: Vector, thresholds: Vector) -> Integers:
    """Count the scores that reach each threshold."""
    return len(scores) - np.searchsorted(np.sort(scores), thresholds)


def roc_and_area(y: Integers, scores: Vector) -> tuple[Vector, Vector, float]:
    """Return the false and true positive rates at every threshold, and the area under them.

    The area is the share of pairs of a 1 and a 0 in which the 1 scores higher. A tie counts half.
    """
    _, tp, fp = threshold_counts(y, scores)
    zeros, ones = np.sort(scores[y == 0]), scores[y == 1]
    beaten = (np.searchsorted(zeros, ones, "left") + np.searchsorted(zeros, ones, "right")) / 2
    return fp / len(zeros), tp / len(ones), float(beaten.mean() / len(zeros))


def average_precision(y: Integers, scores: Vector) -> float:
    """Return the mean, over the rows labelled 1, of the precision at the row's own score."""
    ones = scores[y == 1]
    return float(np.mean(_at_least(ones, ones) / _at_least(scores, ones)))


def cheapest_thresholds(
    y: Integers, scores: Vector, alarm_cost: float, miss_cost: float
) -> list[tuple[float, float]]:
    """Return every (threshold, total cost) of least cost, up to rounding, the highest first."""
    thresholds, tp, fp = threshold_counts(y, scores)
    costs = np.dot([alarm_cost, miss_cost], [fp, np.count_nonzero(y) - tp])
    cheapest = np.flatnonzero(np.isclose(costs, costs.min(), rtol=1e-9, atol=0))
    return [(float(thresholds[index]), float(costs[index])) for index in cheapest]


def cheapest_threshold(
    y: Integers, scores: Vector, alarm_cost: float, miss_cost: float
) -> tuple[float, float]:
    """Return the highest threshold of least total cost, and that cost."""
    return cheapest_thresholds(y, scores, alarm_cost, miss_cost)[0]


def weighted_gradients(
    y: Integers, margins: Vector, scale_pos_weight: float
) -> tuple[Vector, Vector]:
    """Return g and h of the logistic loss, where a 1 weighs `scale_pos_weight` and a 0 weighs 1."""
    g, h = gradients_and_hessians(y, margins, LOGISTIC)
    weights = np.power(float(scale_pos_weight), y)
    return weights * g, weights * h


def reliability_curve(y: Integers, probabilities: Vector, edges: Vector) -> tuple[Vector, Vector]:
    """Return the share of ones and the mean probability in each bin that holds a row.

    A probability on an edge belongs to the lowest bin that touches it.
    """
    order = np.argsort(probabilities)
    ends = np.searchsorted(probabilities[order], edges[1:], side="right")
    bounds = np.unique(np.append(0, ends))
    ones, totals = np.add.reduceat([y[order], probabilities[order]], bounds[:-1], axis=1)
    return ones / np.diff(bounds), totals / np.diff(bounds)


def fit_isotonic(y: Integers, scores: Vector) -> tuple[Vector, Vector]:
    """Return the distinct scores, ascending, and the never-falling values that fit y best.

    The values are the slopes of the lower convex hull of the points (rows so far, ones so far).
    """
    distinct, position, counts = np.unique(scores, return_inverse=True, return_counts=True)
    rows = np.append(0, np.cumsum(counts))
    ones = np.append(0, np.cumsum(np.bincount(position, weights=y)))
    values, corner = np.empty(len(distinct)), 0
    while corner < len(distinct):
        slopes = (ones[corner + 1 :] - ones[corner]) / (rows[corner + 1 :] - rows[corner])
        # The farthest point of least slope, so that a long run of equal values takes one step.
        following = len(distinct) - int(slopes[::-1].argmin())
        values[corner:following], corner = slopes.min(), following
    return distinct, values


def stratified_folds(y: np.ndarray, k: int) -> Integers:
    """Return each row's fold, as `StratifiedKFold(k)` chooses it."""
    _, first_rows, classes = np.unique(y, return_index=True, return_inverse=True)
    appearance = first_rows[classes]
    queue = np.argsort(appearance, kind="stable")
    dealt = np.arange(len(y)) % k
    folds = np.empty(len(y), dtype=int)
    folds[queue] = dealt[np.lexsort((dealt, appearance[queue]))]
    return folds


def group_folds(groups: np.ndarray, k: int) -> Integers:
    """Return each row's fold, as `GroupKFold(k)` chooses it.

    Of two groups of one size, the greater is placed first. Before version 1.9, scikit-learn left
    that order to an unstable sort, which changes the folds' rows but never their sizes.
    """
    _, group_of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    fold_of_group = np.empty(len(sizes), dtype=int)
    lightest_first = [(0, fold) for fold in range(k)]
    for group in np.argsort(sizes, kind="stable")[::-1]:
        n_rows, fold = lightest_first[0]
        heapq.heapreplace(lightest_first, (n_rows + sizes[group], fold))
        fold_of_group[group] = fold
    return fold_of_group[group_of_row]


def time_folds(n_rows: int, k: int, gap: int) -> list[tuple[Integers, Integers]]:
    """Return the (training, validation) rows of `TimeSeriesSplit(k, gap=gap)`."""
    rows = np.arange(n_rows)
    blocks = rows[-k * (n_rows // (k + 1)) :].reshape(k, -1)
    return [(rows[rows < block[0] - gap], block) for block in blocks]
