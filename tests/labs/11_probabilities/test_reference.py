"""Lab 11's reference against scikit-learn and XGBoost. With -s, the booster prints its distance."""

import numpy as np
import pytest
import sklearn
import xgboost
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression
from sklearn.model_selection import GroupKFold, StratifiedKFold, TimeSeriesSplit

from treeschool import Ensemble, data
from treeschool.data.lab_11_probabilities import long_delays
from treeschool_reference import lab_11_probabilities as reference
from treeschool_reference import predict_margin
from treeschool_reference.lab_08_xgboost import grow_boosted_tree

SEEDS = range(20)
SORTS_GROUPS_STABLY = [int(part) for part in sklearn.__version__.split(".")[:2]] >= [1, 9]


def close(expected):
    return pytest.approx(expected, rel=0, abs=1e-12)


def scored_rows(seed):
    """Labels of both classes, and probabilities: all equal, on a grid with 0 and 1, or distinct."""
    rng = np.random.default_rng(seed)
    n = rng.choice([2, 9, 60, 300])
    steps = [0, 2, 10, 50, 10**9][seed % 5]
    scores = rng.integers(0, steps + 1, n) / max(steps, 1)
    y = (rng.random(n) < 0.1 + 0.5 * scores).astype(int)
    y[:2] = rng.permutation(2)
    return y, scores


def fold_numbers(splitter, y, groups=None):
    folds = np.full(len(y), -1)
    for fold, (_, validation) in enumerate(splitter.split(y, y, groups)):
        folds[validation] = fold
    return folds


@pytest.mark.parametrize("seed", SEEDS)
def test_precision_and_recall_are_scikit_learns(seed):
    y, scores = scored_rows(seed)
    for labels, threshold in [(y, scores[0]), (y, 0.37), (y, np.inf), (0 * y, scores[0])]:
        expected = metrics.precision_recall_fscore_support(
            labels, scores >= threshold, average="binary", zero_division=0
        )
        assert reference.precision_and_recall(labels, scores, threshold) == close(expected[:2])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_curves_and_their_areas_are_scikit_learns(seed):
    y, probabilities = scored_rows(seed)
    scores = 4 * probabilities - 2
    fpr, tpr, thresholds = metrics.roc_curve(y, scores, drop_intermediate=False)
    assert reference.threshold_counts(y, scores)[0].tolist() == thresholds.tolist()
    area = metrics.roc_auc_score(y, scores)
    assert reference.roc_and_area(y, scores) == (close(fpr), close(tpr), close(area))
    expected = metrics.average_precision_score(y, scores)
    assert reference.average_precision(y, scores) == close(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cheapest_thresholds_are_those_of_a_search(seed):
    y, scores = scored_rows(seed)
    alarm_cost, miss_cost = np.random.default_rng(seed).integers(1, 4, 2)
    costs = {
        threshold: np.where(scores >= threshold, alarm_cost * (1 - y), miss_cost * y).sum()
        for threshold in [np.inf, *sorted(scores, reverse=True)]
    }
    expected = [pair for pair in costs.items() if pair[1] == min(costs.values())]
    assert reference.cheapest_thresholds(y, scores, alarm_cost, miss_cost) == expected
    assert reference.cheapest_threshold(y, scores, alarm_cost, miss_cost) == expected[0]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
def test_the_reliability_curve_is_scikit_learns(seed, strategy):
    y, probabilities = scored_rows(seed)
    edges = np.linspace(0, 1, 11)
    if strategy == "quantile":
        edges = np.percentile(probabilities, 100 * edges)
    observed, predicted = calibration_curve(y, probabilities, n_bins=10, strategy=strategy)
    got = reference.reliability_curve(y, probabilities, edges)
    assert got == (close(observed), close(predicted))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_isotonic_fit_is_scikit_learns_at_between_and_beyond_the_scores(seed):
    y, scores = scored_rows(seed)
    asked = np.append(scores, np.linspace(-0.5, 1.5, 41))
    expected = IsotonicRegression(out_of_bounds="clip").fit(scores, y).predict(asked)
    assert np.interp(asked, *reference.fit_isotonic(y, scores)) == close(expected)


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("seed", SEEDS)
def test_folds_by_class_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    k = int(rng.integers(2, 7))
    sizes = [rng.integers(k, 30), *rng.integers(1, 12, rng.integers(1, 4))]
    y = rng.permutation(np.repeat(rng.choice(9, len(sizes), replace=False), sizes))
    assert reference.stratified_folds(y, k).tolist() == fold_numbers(StratifiedKFold(k), y).tolist()


def both_group_folds(seed, *, ties):
    """Each row's fold by the reference, and by scikit-learn."""
    rng = np.random.default_rng(seed)
    n_groups, k = rng.integers(6, 40), int(rng.integers(2, 7))
    sizes = rng.integers(1, 4, n_groups) if ties else 1 + rng.permutation(n_groups)
    groups = rng.permutation(np.repeat(rng.choice(200, n_groups, replace=False) - 50, sizes))
    theirs = fold_numbers(GroupKFold(k), groups, groups)
    return reference.group_folds(groups, k).tolist(), theirs.tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_folds_of_unequal_groups_are_scikit_learns(seed):
    ours, theirs = both_group_folds(seed, ties=False)
    assert ours == theirs


@pytest.mark.parametrize("seed", SEEDS)
def test_folds_of_tied_groups_have_scikit_learns_sizes_and_from_1_9_its_rows(seed):
    ours, theirs = both_group_folds(seed, ties=True)
    assert np.bincount(ours).tolist() == np.bincount(theirs).tolist()
    if SORTS_GROUPS_STABLY:
        assert ours == theirs


def test_folds_by_time_are_scikit_learns():
    def as_lists(pairs):
        return [(training.tolist(), validation.tolist()) for training, validation in pairs]

    for n_rows in range(3, 20):
        for k in range(2, n_rows):
            for gap in range(n_rows - k * (n_rows // (k + 1))):
                theirs = TimeSeriesSplit(k, gap=gap).split(np.arange(n_rows))
                assert as_lists(reference.time_folds(n_rows, k, gap)) == as_lists(theirs)


@pytest.fixture(scope="module")
def flights():
    return long_delays()


def test_the_lessons_periods_have_no_ties_and_its_gap_is_longer_than_any_day(flights):
    sizes = np.bincount(flights.day // 30)
    assert len(set(sizes)) == len(sizes)
    assert (np.diff(flights.day) >= 0).all()
    assert np.bincount(flights.day).max() < 150


@pytest.mark.parametrize(("seed", "weight"), [(1, 0.5), (2, 4), (3, 26.8)])
def test_weighted_gradients_give_xgboosts_scale_pos_weight(flights, seed, weight):
    training, _, test = data.split_rows(len(flights.y), validation=0.6, test=0.2, seed=seed)
    X, y = flights.X[training], flights.y[training]
    settings = {"learning_rate": 0.3, "max_depth": 3, "reg_lambda": 1, "min_child_weight": 20}
    ours = Ensemble(base=0.0)
    for _ in range(10):
        g, h = reference.weighted_gradients(y, predict_margin(ours, X), weight)
        ours.trees.append(grow_boosted_tree(X, g, h, **settings))
    library = xgboost.XGBClassifier(
        n_estimators=10, tree_method="exact", base_score=0.5, n_jobs=1, **settings
    )
    library.set_params(scale_pos_weight=weight).fit(X, y)
    rows = np.vstack([X, flights.X[test]])
    distance = np.abs(predict_margin(ours, rows) - library.predict(rows, output_margin=True)).max()
    print(f"weight {weight}: {distance:.1e}")
    assert distance < 1e-5
