"""`fit_xgboost` against the library's exact method. With -s, each test prints what it measured."""

import numpy as np
import pytest
import xgboost

from treeschool import data
from treeschool_reference import fit_xgboost, predict_margin

SQUARED, LOGISTIC = "reg:squarederror", "binary:logistic"
TOLERANCE = 1e-5


def disagreement(X, y, unseen, **settings):
    """The largest gap in margin over seen and unseen rows, relative to the largest above 1."""
    rows = np.vstack([X, unseen])
    ours = predict_margin(fit_xgboost(X, y, **settings), rows)
    library = xgboost.XGBRegressor(tree_method="exact", n_jobs=1, **settings).fit(X, y)
    theirs = library.predict(rows, output_margin=True)
    return float(np.abs(ours - theirs).max() / max(1.0, np.abs(theirs).max()))


def real_rows(name, n_rows=None):
    table = data.to_numbers(getattr(data, name.removesuffix(" with gaps"))())
    X, y = table[:, :-1], table[:, -1]
    if name.endswith(" with gaps"):
        X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    train, _, test = data.split_rows(len(y), validation=0)
    return X[train[:n_rows]], y[train[:n_rows]], X[test[:n_rows]]


def awkward_problem(seed):
    """Full of ties and gaps, with random settings. Unseen rows reach further and have new gaps."""
    rng = np.random.default_rng(seed)
    n = rng.choice([3, 20, 100, 300])
    X = rng.normal(size=(2 * n, 6))
    X[:, 1], X[:, 2], X[:, 3], X[:, 5] = X[:, 1].round(), X[:, 2] > 0, 1.0, -X[:, 0]
    gaps = rng.random(X.shape) < rng.choice([0, 0, 0.1, 0.5, 1], size=6)
    y = (X[:, 0] + X[:, 1] * X[:, 2] + gaps[:, 3] + rng.normal(size=2 * n))[:n]
    X[gaps] = np.nan
    unseen = np.where(rng.random((n, 6)) < 0.1, np.nan, 2 * X[n:])
    if seed % 2:
        objective, y = LOGISTIC, np.append([0, 1], y[2:] > 0)
    else:
        objective, y = SQUARED, y * rng.choice([1, 1000]) + rng.choice([0, 10_000])
    settings = {
        "objective": objective,
        "n_estimators": 10,
        "learning_rate": rng.choice([0.1, 0.3, 1]),
        "max_depth": int(rng.integers(1, 7)),
        "reg_lambda": rng.choice([0, 0.3, 1, 10]),
        "gamma": rng.choice([0, 0.5, 3]),
        "min_child_weight": rng.choice([0, 0.1, 1, 5]),
    }
    return (X[:n], y, unseen), settings


DEFAULTS = {}
REAL = [
    ("adult", LOGISTIC, DEFAULTS),
    ("adult", LOGISTIC, {"reg_lambda": 10, "gamma": 2, "min_child_weight": 5}),
    ("adult", SQUARED, {"reg_lambda": 0, "gamma": 0.5, "learning_rate": 0.1}),
    ("diamonds", SQUARED, DEFAULTS),
    ("diamonds with gaps", SQUARED, {"reg_lambda": 5, "gamma": 1e6, "min_child_weight": 20}),
]


@pytest.mark.parametrize(("name", "objective", "settings"), REAL)
def test_a_sample_of_real_rows(name, objective, settings):
    rows = real_rows(name, 1500)
    assert disagreement(*rows, objective=objective, n_estimators=6, **settings) <= TOLERANCE


@pytest.mark.slow
@pytest.mark.parametrize(("name", "objective", "settings"), REAL)
def test_all_the_real_rows(name, objective, settings):
    gap = disagreement(*real_rows(name), objective=objective, **settings)
    print(f"\n{name}, {objective}, {settings or 'defaults'}: {gap:.1e}")
    assert gap <= TOLERANCE


@pytest.mark.parametrize("count", [30, pytest.param(1000, marks=pytest.mark.slow)])
def test_awkward_synthetic_problems(count):
    problems = map(awkward_problem, range(count))
    gaps = np.array([disagreement(*rows, **settings) for rows, settings in problems])
    print(f"\n{count} synthetic problems: {gaps.max():.1e}, and {np.sum(gaps == 0)} with no gap")
    assert np.flatnonzero(gaps > TOLERANCE).tolist() == []


@pytest.mark.slow
def test_every_default_is_the_librarys():
    X, y, unseen = real_rows("diamonds", 60)
    assert disagreement(X, y, unseen) <= TOLERANCE


def test_values_that_float32_can_barely_tell_apart():
    rng = np.random.default_rng(0)
    X = 1 + rng.integers(0, 12, size=(400, 2)) * 2.0**-24
    X[rng.random(400) < 0.2, 1] = np.nan
    y = rng.normal(size=200)
    assert disagreement(X[:200], y, X[200:], n_estimators=5, max_depth=3) <= TOLERANCE
