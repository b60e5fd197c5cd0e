"""Lab 06's probes and rules.

Chance enters a verdict only through `is_implausible`, or where a comment bounds it. Grading the
lab makes fewer than 10,000 such tests, so a right answer fails less than once in 10⁸ gradings.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from treeschool.checking.compare import Equal
from treeschool.probes.randomness import (
    ignores_generator,
    is_implausible,
    many_times,
    not_repeatable,
    not_row_numbers,
    off_their_chances,
    once,
)
from treeschool.tree import Ensemble, Node


def bootstrap_rule(got: dict[str, Any], n: int, **_: Any) -> str | None:
    return _not_bootstrap(got["results"], n) or (ignores_generator(got) if n > 1 else None)


def _not_bootstrap(samples: list[Any], n: int) -> str | None:
    for sample in samples:
        if complaint := not_row_numbers(sample, n, size=n):
            return complaint
    if n > 1 and len(samples) > 1 and all(sample == samples[0] for sample in samples):
        if set(samples[0]) != set(range(n)):
            return "Every sample is the same."
    distinct = [len(set(sample)) for sample in samples]
    if off_their_chances(distinct, _chances_of_distinct_rows(n)):
        if min(distinct) == n:
            return "No sample holds a row twice."
        uneven = "Rows repeat too often or too seldom for independent draws."
    else:
        uneven = None
    drawn = [row for sample in samples for row in sample]
    if off_their_chances(drawn, [1 / n] * n):
        missed = len(set(drawn)) < n
        return "Some row is never drawn." if missed else "The rows are not equally likely."
    return uneven


def _chances_of_distinct_rows(n: int) -> list[float]:
    """The chance that n draws from n rows hit 0, 1, ..., n different ones."""
    hit = np.arange(n + 1) / n
    chances = np.eye(n + 1)[0]
    for _ in range(n):
        chances = chances * hit + np.roll(chances * (1 - hit), 1)
    return chances.tolist()


def ensemble_rule(
    got: dict[str, Any], X: np.ndarray, y: np.ndarray, task: str, n_trees: int, **_: Any
) -> str | None:
    """Each call gave full trees, each of which fits a bootstrap sample of its own."""
    for result in got["results"]:
        if complaint := not_trees_and_samples(result, len(y), n_trees):
            return complaint
    # With 6 rows or more, two samples are alike with chance below 0.01, even if sorted. The cases
    # have 12 or more samples, so this complaint, or one of their being all the same, is false
    # with chance below 1e-18.
    for_each_call = [samples for _, samples in got["results"]]
    if n_trees > 1 and all(len(set(map(tuple, samples))) == 1 for samples in for_each_call):
        return "All the trees have the same sample."
    if complaint := ignores_generator(got):
        return complaint
    if complaint := _not_bootstrap([one for samples in for_each_call for one in samples], len(y)):
        return complaint
    pairs = [pair for e, samples in got["results"] for pair in zip(e.trees, samples, strict=True)]
    if task == "classification" and any(tree.value not in y for tree, _ in pairs):
        return "A tree's root predicts a number that is not a class."
    if not all(_fits(tree, X[sample], y[sample]) for tree, sample in pairs):
        if all(_fits(tree, X, y) for tree, _ in pairs):
            return "Every tree was grown on the whole table."
        if all(_fits(tree, X[np.unique(rows)], y[np.unique(rows)]) for tree, rows in pairs):
            return "A row that was drawn several times reached its tree only once."
        return "A tree is not a fully grown tree of the rows in its sample."
    return None


def not_trees_and_samples(got: Any, n: int, n_trees: int) -> str | None:
    if not (isinstance(got, list) and len(got) == 2 and isinstance(got[0], Ensemble)):
        return "The result should be a pair: an Ensemble, then the samples."
    ensemble, samples = got
    if len(ensemble.trees) != n_trees or len(samples) != n_trees:
        return f"There should be {n_trees} trees and {n_trees} samples."
    return next(filter(None, (not_row_numbers(sample, n, size=n) for sample in samples)), None)


def _fits(tree: Node, X: np.ndarray, y: np.ndarray) -> bool:
    """Whether each leaf counts the rows in its box, and has no reason to be split again."""
    everywhere = np.full(X.shape[1], np.inf)
    for leaf, low, high in _boxes(tree, -everywhere, everywhere):
        inside = ((low < X) & (X <= high)).all(axis=1)
        if leaf.n_rows != inside.sum() or not inside.any():
            return False
        if np.ptp(y[inside]) == 0:
            if not Equal(rtol=1e-12)(leaf.value, float(y[inside][0])):
                return False
        elif np.ptp(X[inside], axis=0).any():
            return False
    return True


def _boxes(
    node: Node, low: np.ndarray, high: np.ndarray
) -> Iterator[tuple[Node, np.ndarray, np.ndarray]]:
    if node.is_leaf:
        yield node, low, high
        return
    asked, wall = np.arange(len(low)) == node.feature, np.full(len(low), node.threshold)
    yield from _boxes(node.children[0], low, np.where(asked, wall, high))
    yield from _boxes(node.children[1], np.where(asked, wall, low), high)


def features_vary_rule(got: Any, X: np.ndarray, y: np.ndarray, *_: Any, **__: Any) -> str | None:
    """For max_features=1, and 12 trees on 8 or more rows that differ in each of 4 columns."""
    # A sample has 4 or more distinct rows with chance above 0.98, and so 3 or more questions,
    # which name one feature with chance 1/16. All 12 trees do so with chance below 1e-12.
    used = [{node.feature for node in tree.nodes() if node.children} for tree in got[0].trees]
    if all(len(features) <= 1 for features in used):
        return "No tree asks about more than one feature."
    return None


def root_features(
    function: Callable[..., Any], *, n_features: int, n_trees: int, seed: int, **kwargs: Any
) -> list[Any]:
    """A forest was grown on 48 rows whose label is feature 0. The other features are useless."""
    # Each other column agrees with the label on exactly half of the rows. It ties with feature 0
    # in a sample, or is constant there, with chance 2 ** -46.
    rng = np.random.default_rng(seed)
    half = rng.permuted(np.tile(np.arange(24) % 2, (n_features - 1, 1)), axis=1).T
    y = np.repeat([0, 1], 24)
    X = np.column_stack([y, np.vstack([half, half])]).astype(float)
    forest, _ = once(function, X, y, "classification", n_trees, seed=seed + 1, **kwargs)
    return [tree.feature for tree in forest.trees]


def root_rule(got: list[Any], *, n_trees: int, chance: float, **_: Any) -> str | None:
    """Feature 0 wins at a root exactly when it is drawn there."""
    if len(got) != n_trees or None in got:
        return f"There should be {n_trees} trees, each with a question at its root."
    wins = got.count(0)
    if not is_implausible(wins, n_trees, chance):
        return None
    if wins > chance * n_trees:
        return "Too many roots found feature 0: they look at more features than they should."
    return "Too few roots found feature 0: they look at fewer features than they should."


def random_split_rule(
    got: dict[str, Any], *_: Any, ranked: list[list[float]], chances: list[float], **__: Any
) -> str | None:
    """`ranked` holds each varying feature's best split, the best first, and `chances` its due."""
    results = got["results"]
    if not ranked:
        wrong = any(result is not None for result in results)
        return "No column varies, so the result should be None." if wrong else None
    if None in results:
        return "A call returned None, although some column varies."
    if not all(isinstance(r, list) and len(r) == 2 and type(r[0]) is int for r in results):
        return "The result should be a pair: a column number, then a threshold."
    rank_of = {int(feature): rank for rank, (feature, _) in enumerate(ranked)}
    if not all(r[0] in rank_of and Equal()(r[1], ranked[rank_of[r[0]]][1]) for r in results):
        return "A threshold is not the best one for the feature that came with it."
    ranks = [rank_of[feature] for feature, _ in results]
    if any(chances[rank] == 0 for rank in ranks):
        return "A feature won that is too weak to be the best of that many different features."
    if off_their_chances(ranks, chances):
        if len(set(ranks)) == 1:
            return (
                "The best feature won every time." if ranks[0] == 0 else "One feature always won."
            )
        too_often = np.mean(ranks) < np.dot(chances, range(len(chances)))
        return f"Strong features win too {'often' if too_often else 'seldom'}."
    return not_repeatable(got)


def linear_model(weights: Any, task: str) -> Callable[[Any], np.ndarray]:
    def model(X: Any) -> np.ndarray:
        total = np.asarray(X) @ np.asarray(weights)
        return (total > 0).astype(int) if task == "classification" else total

    return model


def with_linear_model(
    function: Callable[..., Any],
    weights: Any,
    X: np.ndarray,
    y: np.ndarray,
    task: str,
    n_repeats: int,
    *,
    seed: int,
    times: int,
) -> dict[str, Any]:
    """Called many times. The first argument stands for the model X @ weights (> 0, for classes)."""
    changed = False

    def watched(table: np.ndarray, *others: Any) -> Any:
        nonlocal changed
        result = function(linear_model(weights, task), table, *others)
        changed = changed or not np.array_equal(table, X)
        return result

    got = many_times(watched, X, y, task, n_repeats, seed=seed, times=times)
    return {**got, "changed_X": changed}


def importance_rule(
    got: dict[str, Any], *_: Any, values: list[list[float]], chances: list[list[float]], **__: Any
) -> str | None:
    """`values[j]` lists every importance that feature j can have, and `chances[j]` how often."""
    if got["changed_X"]:
        return "X was changed."
    if not all(isinstance(r, list) and np.shape(r) == (len(values),) for r in got["results"]):
        return "There should be one number for each feature."
    columns = list(zip(np.array(got["results"], dtype=float).T, values, chances, strict=True))
    for seen, possible, _chances in columns:
        if len(possible) == 1 and not np.allclose(seen, possible[0], atol=1e-7):
            return "A feature that the model ignores should have an importance of 0."
    for seen, possible, due in columns:
        gaps = np.abs(seen[:, None] - np.array(possible))
        if seen.min() < min(possible) - 1e-7:
            return "An importance is lower than any shuffles could make it."
        if seen.max() > max(possible) + 1e-7:
            return "An importance is higher than any shuffles could make it."
        if not (gaps.min(axis=1) <= 1e-7).all():
            return "An importance is one that no reordering of that column could give."
        if off_their_chances(gaps.argmin(axis=1).tolist(), due):
            if np.ptp(seen) == 0:
                return "An importance is the same in every call."
            return "The importances do not vary as a mean of n_repeats fresh shuffles would."
    return not_repeatable(got)
