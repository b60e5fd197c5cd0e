"""Ordinary uses of scikit-learn and SciPy work for the grader, as they do in a notebook."""

import sys

import pytest

from treeschool.model.cases import Case
from treeschool.model.compare import Equal
from treeschool.model.program import Program, Step
from treeschool.model.suite import NamedCheck, Suite
from treeschool.run.here import run_here
from treeschool.run.runner import Runner
from treeschool.run.steps import load_answer
from treeschool_grader.sandbox.client import Sandbox

DATA = """
import numpy as np
X = np.random.default_rng(0).uniform(1, 2, (40, 4))
y = (X[:, 0] > 1.5).astype(int)
"""
ESTIMATOR = """
def answer(name, is_parallel):
    import inspect
    from sklearn import ensemble, linear_model, utils
    from sklearn.experimental import enable_halving_search_cv, enable_iterative_imputer
    if not KINDS:
        KINDS.update(utils.all_estimators())
    if name is None:
        return list(KINDS)
    np.random.seed(0)
    is_regressor = "Regress" in name
    inner = linear_model.Ridge() if is_regressor else linear_model.LogisticRegression()
    scaler = [("scale", KINDS["StandardScaler"]())]
    needed = {
        "estimator": inner, "base_estimator": inner, "estimators": [("a", inner)], "steps": scaler,
        "transformer_list": scaler, "transformers": [(*scaler[0], [0])], "dictionary": X[:3],
        "param_grid": {"C": [1, 2]}, "param_distributions": {"C": [1, 2]},
    }
    parameters = inspect.signature(KINDS[name]).parameters
    arguments = {key: needed[key] for key in needed.keys() & parameters.keys()}
    cheap = {"n_estimators": 3, "max_iter": 250 if name == "TSNE" else 5, "n_components": 2}
    cheap |= {"n_jobs": -1} if is_parallel else {}
    arguments |= {key: cheap[key] for key in cheap.keys() & parameters.keys()}
    arguments |= {
        "FrozenEstimator": {"estimator": linear_model.Ridge().fit(X, y)},
        "IterativeImputer": {"estimator": None},
        "LinearDiscriminantAnalysis": {"n_components": 1},
        "OrthogonalMatchingPursuitCV": {"max_iter": 2},
        "PatchExtractor": {"patch_size": (2, 2)},
        "RANSACRegressor": {"estimator": None},
        "SpectralBiclustering": {"n_best": 2},
    }.get(name, {})
    model = KINDS[name](**arguments)
    tags = utils.get_tags(model)
    rows = X[:, 0] if name == "IsotonicRegression" else X @ X.T if tags.input_tags.pairwise else X
    rows = ["some words"] if "Vectorizer" in name else rows
    rows = [{"a": 1}] if tags.input_tags.dict else rows
    rows = X.reshape(2, 10, 8) if tags.input_tags.three_d_array else rows
    is_multi = tags.target_tags.multi_output and not tags.target_tags.single_output
    target = np.column_stack([y, 1 - y]) if is_multi or "Chain" in name else y
    target = np.column_stack([y, X[:, 1]]) if name.startswith(("PLS", "CCA")) else target
    if "Label" in name and hasattr(model, "inverse_transform"):
        return bool(model.fit([[1], [2]] if name.startswith("Multi") else y))
    model.fit(rows, target + 1 if name == "GammaRegressor" else target)
    for method in ("predict", "transform"):
        if hasattr(model, method):
            getattr(model, method)(rows)
    return True
"""
SCIPY = [
    "scipy.cluster.vq.kmeans2(X, 2, seed=0)",
    "scipy.cluster.hierarchy.linkage(X)",
    "scipy.fft.fft(X, workers=-1)",
    "scipy.integrate.quad(np.sin, 0, 1)",
    "scipy.interpolate.CubicSpline(range(40), y)(0.5)",
    "scipy.linalg.svd(X)",
    "scipy.ndimage.gaussian_filter(X, 1)",
    "scipy.optimize.minimize(np.linalg.norm, X[0])",
    "scipy.optimize.linprog([1, 1])",
    "scipy.signal.savgol_filter(X[:, 0], 5, 2)",
    "scipy.sparse.linalg.svds(scipy.sparse.csr_array(X), 2)",
    "scipy.spatial.KDTree(X).query(X, workers=-1)",
    "scipy.spatial.ConvexHull(X[:, :2])",
    "scipy.spatial.Delaunay(X[:, :2])",
    "scipy.special.expit(X)",
    "scipy.stats.bootstrap([X[:, 0]], np.mean, n_resamples=9)",
    "scipy.stats.qmc.Sobol(2).random(4)",
]
BOTH_WAYS = pytest.mark.parametrize("forking", [sys.platform == "linux", False])


def program_of(code):
    return Program("answer", (Step(DATA + "KINDS = {}"), Step(code)))


def failures(forking, code, calls):
    """Return the error of each call that fails in the sandbox."""
    cases = [Case(str(call), call, {}, Equal()) for call in calls]
    suite = Suite("answer", [], 30, {case.check: NamedCheck("") for case in cases}, cases, {})
    with Runner(Sandbox(forking=forking)) as runner:
        outcomes = runner.run(program_of(code), suite).outcomes
    pairs = zip(calls, outcomes, strict=True)
    return {call: f"{o.cause}: {o.detail}" for call, o in pairs if o.kind != "value"}


def test_estimators_that_count_their_threads_run():
    code = """def answer():
        from sklearn import cluster, neighbors
        cluster.KMeans(2).fit(X)
        neighbors.KNeighborsRegressor(algorithm="brute", n_jobs=-1).fit(X, y).predict(X)
    """
    assert failures(sys.platform == "linux", code, [()]) == {}


@pytest.mark.slow
@BOTH_WAYS
def test_every_estimator_of_scikit_learn_runs(forking):
    listing = Case("", (None, False), {}, Equal())
    names = run_here(load_answer(program_of(ESTIMATOR)), [listing], 60)[0].value
    calls = [(name, is_parallel) for name in names for is_parallel in (False, True)]
    assert len(names) > 200 and failures(forking, ESTIMATOR, calls) == {}


@pytest.mark.slow
@BOTH_WAYS
def test_each_part_of_scipy_runs(forking):
    code = "def answer(call):\n    import scipy\n    eval(call)"
    assert failures(forking, code, [(call,) for call in SCIPY]) == {}
