import copy

import numpy as np
import pytest

from treeschool import Ensemble, Node
from treeschool_reference import fit_xgboost, predict_margin
from treeschool_reference import lab_08_xgboost as reference

SQUARED, LOGISTIC = "reg:squarederror", "binary:logistic"
LOSSES = {
    SQUARED: lambda y, margins: (y - margins) ** 2 / 2,
    LOGISTIC: lambda y, margins: np.logaddexp(0, margins) - y * margins,
}


@pytest.mark.parametrize("objective", LOSSES)
def test_derivatives_match_finite_differences(objective):
    y, margins, step = np.array([0, 1, 1, 0]), np.array([-2.0, -0.5, 3.0, 0.0]), 1e-4
    below, at, above = (LOSSES[objective](y, margins + shift) for shift in (-step, 0, step))
    g, h = reference.gradients_and_hessians(y, margins, objective)
    assert g == pytest.approx((above - below) / (2 * step), abs=1e-6)
    assert h == pytest.approx((above - 2 * at + below) / step**2, abs=1e-6)


def lowest_point(g, h, reg_lambda):
    w = np.linspace(-10, 10, 20_001)
    objective = g.sum() * w + (h.sum() + reg_lambda) * w**2 / 2
    return w[objective.argmin()], objective.min()


def test_weight_and_gain_match_a_search_of_the_objective():
    g, h = np.array([3.0, 1.0, -2.5, -4.0]), np.array([0.5, 1.0, 0.2, 0.3])
    (weight, left), (_, right) = lowest_point(g[:2], h[:2], 2), lowest_point(g[2:], h[2:], 2)
    fall = lowest_point(g, h, 2)[1] - left - right
    assert reference.leaf_weight(4.0, 1.5, 2) == pytest.approx(weight, abs=1e-3)
    assert reference.split_gain(4.0, 1.5, -6.5, 0.5, 2) == pytest.approx(2 * fall, abs=1e-4)


def test_the_lessons_table():
    x, g, h = np.arange(1.0, 7), np.array([4.0, 3, 2, -2, -2, -5]), np.ones(6)
    thresholds, gains = reference.allowed_splits(x, g, h, 1, 1)
    assert thresholds.tolist() == [1.5, 2.5, 3.5, 4.5, 5.5]
    assert gains == pytest.approx([10.6667, 26.1333, 40.5, 26.1333, 16.6667], abs=1e-4)
    assert reference.best_exact_split(x, g, h, 1, 3) == (3.5, 40.5)
    assert reference.best_exact_split(x, g, h, 1, 3.5) == (None, -np.inf)


@pytest.mark.parametrize("seed", range(40))
def test_the_split_is_the_best_of_all_by_brute_force(seed):
    rng = np.random.default_rng(seed)
    x = np.where(rng.random(10) < 0.3, np.nan, rng.integers(0, 4, 10))
    g, h, least = rng.normal(size=10), rng.uniform(0.1, 1, 10), rng.choice([0, 1, 2.5])

    def gain_of(threshold, missing_left):
        left = np.where(np.isnan(x), missing_left, x < threshold)
        if left.all() or not left.any() or min(h[left].sum(), h[~left].sum()) < least:
            return -np.inf
        return reference.split_gain(g[left].sum(), h[left].sum(), g[~left].sum(), h[~left].sum(), 1)

    best = max(gain_of(t, side) for t in np.arange(-0.5, 4) for side in (False, True))
    threshold, missing_left, gain = reference.best_split_with_missing(x, g, h, 1, least)
    assert gain == pytest.approx(best)
    assert best == (
        -np.inf if threshold is None else pytest.approx(gain_of(threshold, missing_left))
    )


def chain(*gains):
    if not gains:
        return Node(1.0)
    return Node(0.0, feature=0, threshold=1, gain=gains[0], children=[chain(*gains[1:]), Node(2.0)])


@pytest.mark.parametrize(("gamma", "n_leaves"), [(2, 4), (2.1, 3), (9, 3), (9.1, 1)])
def test_a_weak_split_stays_while_a_strong_one_hangs_below_it(gamma, n_leaves):
    tree = chain(1.0, 9.0, 2.0)
    before = copy.deepcopy(tree)
    assert reference.prune_by_gamma(tree, gamma).n_leaves == n_leaves
    assert tree == before


def test_the_labs_tree_is_the_boosters_first_where_nothing_ties():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    y = X[:, 0] * X[:, 1] + X[:, 2]
    X[rng.random(X.shape) < 0.1] = np.nan
    tree = reference.grow_boosted_tree(X, y.mean() - y, np.ones(200), 0.3, 3, 1, 10)
    model = fit_xgboost(X, y, n_estimators=1, max_depth=3, min_child_weight=10)
    assert tree.depth == 3
    expected = predict_margin(model, X)
    assert predict_margin(Ensemble([tree], base=y.mean()), X) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("missing_left", "for_missing"), [(True, 9), (False, 12)])
def test_margins_at_the_threshold_and_for_missing_values(missing_left, for_missing):
    leaves = [Node(-1.0), Node(2.0)]
    tree = Node(feature=0, threshold=0.7, missing_left=missing_left, children=leaves)
    margins = predict_margin(Ensemble([tree], base=10), [[0.6], [0.7], [np.nan]])
    assert margins.tolist() == [9, 12, for_missing]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"objective": "multi:softmax"}, "objective must be"),
        ({"X": [1, 2]}, "rows and columns"),
        ({"X": [["a"], ["b"]]}, "table of numbers"),
        ({"X": [[1], [1e300]]}, "too large for float32"),
        ({"X": np.empty((0, 1)), "y": []}, "at least one row"),
        ({"y": [0, 1, 1]}, "2 rows, but y has shape"),
        ({"y": ["no", "yes"]}, "y must hold numbers"),
        ({"y": [0, np.nan]}, "y holds a value that is missing"),
        ({"y": [-1, 1], "objective": LOGISTIC}, "labels from 0 to 1"),
        ({"y": [1, 1], "objective": LOGISTIC}, "both labels"),
        ({"n_estimators": 2.5}, "n_estimators must be a whole number"),
        ({"max_depth": 0}, "max_depth must be 1 or more"),
        ({"reg_lambda": -1}, "reg_lambda must be"),
        ({"learning_rate": np.nan}, "learning_rate must be"),
        ({"gamma": "1"}, "gamma must be"),
    ],
)
def test_bad_input_names_its_cause(change, complaint):
    with pytest.raises(ValueError, match=complaint):
        fit_xgboost(**{"X": [[1], [2]], "y": [0, 1]} | change)


def test_prediction_refuses_too_few_columns_and_a_bare_tree():
    model = fit_xgboost([[0, 1], [0, 2]], [0, 1], n_estimators=1)
    with pytest.raises(ValueError, match="reads column 1"):
        predict_margin(model, [[0]])
    with pytest.raises(TypeError, match="must be an Ensemble"):
        predict_margin(model.trees[0], [[0, 1]])
