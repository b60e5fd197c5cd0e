"""Lab 09's reference, against sums by hand, brute force, the exact search and XGBoost."""

import itertools

import numpy as np
import pytest
import xgboost
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss, mean_squared_error

from treeschool import data
from treeschool_reference import fit_histogram_booster, fit_xgboost, predict_margin
from treeschool_reference.booster_inputs import LOGISTIC, SQUARED
from treeschool_reference.histogram_sums import BLOCK_ENTRIES
from treeschool_reference.lab_09_fast_boosting import (
    best_histogram_split,
    early_stopping,
    gradient_histograms,
    quantile_bins,
    sibling_histograms,
)
from treeschool_reference.margins import goes_left


def binned_rows(rng, n, max_bin):
    return rng.integers(max_bin + 1, size=(n, 3)), rng.normal(size=n), rng.integers(1, 9, n) / 8


def few_values(objective, gaps):
    """So few distinct values that binning loses nothing."""
    rng = np.random.default_rng(0)
    X = rng.integers(12, size=(1500, 4)).astype(float)
    signal = np.sin(X[:, 0]) + X[:, 1] * X[:, 2] / 40 + rng.normal(size=len(X))
    X[rng.random(X.shape) < gaps] = nan
    return X, signal if objective == SQUARED else (signal > 1).astype(int)


def test_the_lessons_nine_stones():
    cuts, bins = quantile_bins(np.array([0.3, 0.3, 0.4, 0.5, 0.7, 0.9, 1.2, 3.0, nan]), 4)
    assert (cuts.tolist(), bins.tolist()) == ([0.4, 0.7, 1.2], [0, 0, 1, 1, 2, 2, 3, 3, 4])
    table = np.column_stack([bins, np.arange(9) % 3])
    g, h = 4.0 - np.array([1, 1, 1, 2, 4, 5, 7, 13, 2]), np.ones(9)
    G, H = gradient_histograms(table, g, h, np.arange(9), 4)
    assert G.tolist() == [[6, 5, -1, -12, 2], [2, -6, 4, 0, 0]]
    assert best_histogram_split(G, H, 1.0, 1.0) == (0, 2, True, 66)
    left, right = sibling_histograms(table, g, h, np.r_[:6, 8], np.r_[6, 7], G, H)
    assert (left[0][1, :3].tolist(), right[0][1, :3].tolist()) == ([5, 3, 4], [-3, -9, 0])


@pytest.mark.parametrize("max_bin", [2, 7, 256])
def test_bins_of_distinct_values_differ_by_one_row_at_most(max_bin):
    cuts, bins = quantile_bins(np.random.default_rng(0).lognormal(size=1000), max_bin)
    assert len(cuts) == max_bin - 1
    assert np.ptp(np.bincount(bins)) <= 1


@pytest.mark.parametrize(
    ("x", "cuts", "bins"),
    [
        ([1, 1, 1, 1, 2, 3], [2, 3], [0, 0, 0, 0, 1, 2]),
        ([1, 2, 2, 2, 2, 2, 3, 4], [2], [0, 1, 1, 1, 1, 1, 1, 1]),
        ([5, nan, 5], [], [0, 3, 0]),
        ([nan], [], [3]),
    ],
)
def test_bins_of_repeated_and_missing_values(x, cuts, bins):
    assert [part.tolist() for part in quantile_bins(np.array(x, dtype=float), 3)] == [cuts, bins]


@pytest.mark.parametrize("max_bin", [2, 255, 256])
def test_histograms_of_several_blocks_are_plain_sums(max_bin):
    rng = np.random.default_rng(max_bin)
    bins, g, h = binned_rows(rng, 2 * BLOCK_ENTRIES, max_bin)
    small, large = np.split(rng.permutation(len(g))[100:], [BLOCK_ENTRIES // 2])

    def plain(rows):
        return [[np.bincount(x, w[rows], max_bin + 1) for x in bins[rows].T] for w in (g, h)]

    parent = gradient_histograms(bins, g, h, np.append(small, large), max_bin)
    for sides in [(small, large), (large, small)]:
        children = sibling_histograms(bins, g, h, *sides, *parent)
        assert_allclose(children, [plain(rows) for rows in sides], atol=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_the_best_split_is_that_of_brute_force_on_the_rows(seed):
    rng = np.random.default_rng(seed)
    bins, g, h = binned_rows(rng, rng.integers(1, 25), 5)
    reg_lambda, least = rng.choice([0.0, 2.0]), rng.integers(1, 20) / 8

    def score(rows):
        return g[rows].sum() ** 2 / (h[rows].sum() + reg_lambda)

    gains = {}
    for feature, last_bin, side in itertools.product(range(3), range(5), (False, True)):
        left = np.where(bins[:, feature] == 5, side, bins[:, feature] <= last_bin)
        if min(h[left].sum(), h[~left].sum()) >= least:
            gains[feature, last_bin, side] = score(left) + score(~left) - score(slice(None))
    top = max(gains.values(), default=0)
    sums = gradient_histograms(bins, g, h, np.arange(len(g)), 5)
    split = best_histogram_split(*sums, reg_lambda, least)
    if top <= 1e-6:
        assert split is None
    else:
        assert (gains[split[:3]], split[3]) == pytest.approx((top, top))


@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize("objective", [SQUARED, LOGISTIC])
def test_with_a_bin_for_each_value_it_is_the_exact_booster(objective, gaps):
    X, y = few_values(objective, gaps)
    settings = {"objective": objective, "n_estimators": 6, "max_depth": 4, "reg_lambda": 2.0}
    margins = predict_margin(fit_histogram_booster(X, y, **settings), X)
    assert_allclose(margins, predict_margin(fit_xgboost(X, y, **settings), X), atol=1e-5)


@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize("objective", [SQUARED, LOGISTIC])
def test_with_a_bin_for_each_value_it_is_xgboosts_hist(objective, gaps):
    X, y = few_values(objective, gaps)
    settings = {"objective": objective, "n_estimators": 8, "gamma": 4.0, "min_child_weight": 5.0}
    library = xgboost.XGBRegressor(tree_method="hist", n_jobs=1, **settings).fit(X, y)
    margins = predict_margin(fit_histogram_booster(X, y, **settings), X)
    assert_allclose(margins, library.predict(X, output_margin=True), atol=1e-5)


def test_stored_thresholds_send_rows_where_their_bins_went():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 3)).astype(np.float32)
    X[rng.random(X.shape) < 0.2] = nan
    y = np.nansum(X, axis=1) + 4 * np.isnan(X[:, 0])
    waiting = [(tree, X) for tree in fit_histogram_booster(X, y, n_estimators=3).trees]
    assert any(node.threshold == np.inf for node in waiting[0][0].nodes())
    while waiting:
        node, rows = waiting.pop()
        assert node.n_rows == len(rows) > 0
        if node.children:
            left = goes_left(node, rows[:, node.feature])
            waiting += zip(node.children, (rows[left], rows[~left]), strict=True)


@pytest.mark.slow
@pytest.mark.parametrize(("load", "objective"), [(data.diamonds, SQUARED), (data.adult, LOGISTIC)])
def test_held_out_loss_on_real_data_is_within_one_percent_of_xgboosts(load, objective):
    table = data.to_numbers(load())
    X, y = table[:, :-1], table[:, -1]
    if objective == SQUARED:
        y = np.log(y)

    def loss(rows, margins):
        if objective == SQUARED:
            return mean_squared_error(y[rows], margins)
        return log_loss(y[rows], 1 / (1 + np.exp(-margins.astype(float))))

    ours, theirs = [], []
    for seed in range(5):
        seen, _, unseen = data.split_rows(len(y), validation=0, test=0.4, seed=seed)
        model = fit_histogram_booster(X[seen], y[seen], objective=objective)
        library = xgboost.XGBRegressor(objective=objective, n_jobs=1).fit(X[seen], y[seen])
        ours.append(loss(unseen, predict_margin(model, X[unseen])))
        theirs.append(loss(unseen, library.predict(X[unseen], output_margin=True)))
    assert np.mean(ours) == pytest.approx(np.mean(theirs), rel=0.01)


@pytest.mark.parametrize("X", [[[1.0], [1.0]], [[nan], [nan]]])
def test_rows_that_cannot_be_parted_get_their_mean(X):
    model = fit_histogram_booster(X, [2, 4], n_estimators=2, min_child_weight=0)
    assert [tree.is_leaf for tree in model.trees] == [True, True]
    assert_array_equal(predict_margin(model, X), [3, 3])


@pytest.mark.filterwarnings("error")
def test_separable_labels_without_penalties_stay_finite():
    X, y = np.arange(8.0)[:, None], np.arange(8) // 4
    settings = {"objective": LOGISTIC, "learning_rate": 30, "reg_lambda": 0, "min_child_weight": 0}
    margins = predict_margin(fit_histogram_booster(X, y, **settings), X)
    assert np.isfinite(margins).all()
    assert_array_equal(margins > 0, y)


@pytest.mark.parametrize(
    "setting",
    [{"max_bin": 1}, {"max_bin": 2.5}, {"max_depth": 0}, {"gamma": -1}, {"objective": "rank"}],
    ids=str,
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        fit_histogram_booster([[1], [2]], [0, 1], **setting)


@pytest.mark.parametrize(
    ("losses", "patience", "expected"),
    [
        ([9, 6, 7, 4, 6, 5, 1, 0], 2, (4, 6)),
        ([5, 5, 1], 1, (1, 2)),
        ([3, 2, 4], 5, (2, 3)),
        ([], 1, (0, 0)),
    ],
)
def test_early_stopping_takes_only_the_losses_that_it_needs(losses, patience, expected):
    waiting = iter(losses)
    assert early_stopping(waiting, patience) == expected
    assert list(waiting) == losses[expected[1] :]
