"""Lab 04's hidden cases, and the rules for answers that may break a tie either way."""

from __future__ import annotations

from typing import Any

import numpy as np

from treeschool.model.complaint import Complaint
from treeschool_grader.declare import Call, Equal, call
from treeschool_grader.labs.arrays import columns
from treeschool_grader.labs.tree_rules import judge_tree
from treeschool_reference import lab_04_regression_trees as reference

# When targets this large are squared, a spread of about 1 is lost to rounding.
LARGE = 1e8
# Wide enough for an SSE of 0 that was found by subtracting running sums.
CLOSE = Equal(atol=1e-6)
LARGE_TARGETS = "Large targets with a small spread"
SUBTRACT_FIRST = "Subtract the mean before you square: huge squares round small differences away."
X4, Y4 = np.array([1.0, 2, 3, 4]), np.array([2.0, 4, 10, 16])


def sides(letters: str) -> np.ndarray:
    """Return the mask of the rows that go left, from a string such as "LLR"."""
    return np.array([letter == "L" for letter in letters])


def targets(rng: np.random.Generator, n: int) -> np.ndarray:
    return rng.normal(rng.uniform(-5, 5), rng.uniform(1, 3), n)


def distinct_values(rng: np.random.Generator, n: int) -> np.ndarray:
    return (rng.choice(8 * n, n, replace=False) - 4 * n) / 4


def repeated_values(rng: np.random.Generator, n: int) -> np.ndarray:
    """Return a column in which each of four values occurs, the lowest well below 0."""
    return rng.permutation(np.arange(n) % 4) * 2.5 - 4


def parted(rng: np.random.Generator, n_left: int, n_right: int, offset: float = 0) -> Call:
    goes_left = rng.permutation(n_left + n_right) < n_left
    return call(offset + targets(rng, n_left + n_right) + 3 * goes_left, goes_left)


def halves(rng: np.random.Generator) -> Call:
    half = int(rng.integers(2, 12))
    return parted(rng, half, half)


def unequal_sides(rng: np.random.Generator, offset: float = 0) -> Call:
    n_left, n_right = rng.choice(np.arange(1, 12), 2, replace=False)
    return parted(rng, n_left, n_right, offset)


def one_side(rng: np.random.Generator) -> Call:
    return parted(rng, *rng.permutation([0, int(rng.integers(1, 9))]))


def between_values(rng: np.random.Generator, offset: float = 0) -> Call:
    n = int(rng.integers(5, 20))
    x = distinct_values(rng, n)
    return call(x, offset + targets(rng, n), float(rng.choice(np.sort(x)[:-1])) + 0.125)


def on_a_value(rng: np.random.Generator) -> Call:
    x = repeated_values(rng, 14)
    return call(x, targets(rng, 14), float(rng.choice(np.unique(x)[:-1])))


def beyond_the_values(rng: np.random.Generator) -> Call:
    return call(distinct_values(rng, 7), targets(rng, 7), float(rng.choice([-50, 50])))


def any_order(rng: np.random.Generator, offset: float = 0) -> Call:
    n = int(rng.integers(6, 30))
    return call(distinct_values(rng, n), offset + targets(rng, n))


def outlier_at_an_end(rng: np.random.Generator) -> Call:
    x, y = distinct_values(rng, 9), targets(rng, 9)
    y[rng.choice([x.argmin(), x.argmax()])] += 60
    return call(x, y)


def table(rng: np.random.Generator, n: int, offset: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return three features, one with repeated values, and a target that depends on all three."""
    features = [distinct_values(rng, n) / n, distinct_values(rng, n) / n, repeated_values(rng, n)]
    X = np.column_stack(features)[:, rng.permutation(3)]
    return X, offset + (X / X.std(axis=0)).sum(axis=1) + rng.normal(size=n)


def plateaus(rng: np.random.Generator) -> Call:
    """Return a case with whole-number targets, where one split makes both children constant."""
    X, _ = table(rng, 12)
    x = X[:, rng.integers(3)]
    left, right = rng.choice(20, 2, replace=False).astype(float)
    return call(X, np.where(x <= np.median(x), left, right), 4)


def few_distinct_rows(rng: np.random.Generator) -> Call:
    X = np.column_stack([np.full(12, 3.0), repeated_values(rng, 12), np.zeros(12)])
    return call(X[:, rng.permutation(3)], targets(rng, 12), 6)


def exclusive_or(rng: np.random.Generator) -> Call:
    """Return an XOR case, where the root's split gains nothing and its children's very little."""
    X = rng.permutation(columns([0, 0, 1, 1], [0, 1, 0, 1]))
    return call(X, (X[:, 0] != X[:, 1]) * rng.uniform(1e-5, 2e-5), 2, 1)


def predicted(rng: np.random.Generator, miss: float, offset: float = 0) -> Call:
    """Return targets, and predictions that are off by about `miss` standard deviations."""
    y = targets(rng, int(rng.integers(5, 20)))
    return call(offset + y, offset + y + miss * y.std() * rng.normal(1, 0.5, len(y)))


def fold_sizes(rng: np.random.Generator, even: bool) -> Call:
    k = int(rng.integers(3, 6))
    n_rows = k * int(rng.integers(2, 6)) + (0 if even else int(rng.integers(1, k)))
    return folds(rng, n_rows, k)


def folds(rng: np.random.Generator, n_rows: int, k: int, times: int = 1) -> Call:
    return call(n_rows, k, seed=int(rng.integers(2**31)), times=times)


def is_a_best_cut(got: Any, x: np.ndarray, y: np.ndarray) -> Complaint | None:
    if not isinstance(got, list) or len(got) != 2:
        return Complaint("not a pair", "The result is not a pair: (threshold, sse).")
    values = np.unique(x)
    midpoint = next((t for t in (values[:-1] + values[1:]) / 2 if CLOSE(got[0], float(t))), None)
    if midpoint is None:
        return Complaint(
            "threshold not a midpoint",
            "The threshold is not midway between two neighbouring values of x.",
        )
    sse = reference.split_sse(x, y, midpoint)
    if not CLOSE(sse, reference.best_sweep_split(x, y)[1]):
        return Complaint("not the best split", "Another threshold has a smaller SSE.")
    return (
        None
        if CLOSE(got[1], sse)
        else Complaint("wrong SSE", "The SSE is not that of the threshold.")
    )


def is_a_regression_tree(
    got: Any, X: np.ndarray, y: np.ndarray, max_depth: int, min_rows: int = 2
) -> Complaint | None:
    return judge_tree(
        got,
        X,
        y,
        gain=lambda *children: -sum(map(reference.sum_of_squares, children)),
        stop=lambda y, depth, _: depth >= max_depth or len(y) < min_rows or np.ptp(y) == 0,
        value=np.mean,
        tolerance=lambda y: 1e-6 * reference.sum_of_squares(y),
        equal=Equal(rtol=1e-12, atol=1e-6),
    )
