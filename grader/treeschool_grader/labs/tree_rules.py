"""Rules that judge a tree split by split, so that any of several equally good splits passes.

The judge sends the training rows down the student's own tree. At each node it asks whether the
node describes its rows, whether it was right to stop or to go on, and whether its question is
a best one for those rows. It never compares the tree with the reference's.

    def is_a_greedy_tree(got, X, y, max_depth):
        return judge_tree(
            got, X, y,
            gain=lambda left, right: ...,
            stop=lambda y, depth, gain: depth >= max_depth or gain < 1e-9,
            value=np.mean,
        )

`y` is only ever indexed by row and handed to those functions, so it may have several columns:
a label and a weight, say.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from treeschool.model.compare import Equal
from treeschool.model.complaint import Complaint
from treeschool.tree import Node

Gain = Callable[..., float]
Stop = Callable[[np.ndarray, int, float], bool]
Summary = Callable[[np.ndarray], Any]


@dataclass(frozen=True)
class Split:
    """A candidate split of a node's rows. `sides` holds one mask for each child."""

    feature: int
    threshold: float | None
    sides: list[np.ndarray]


def numeric_splits(X: np.ndarray) -> Iterable[Split]:
    """Yield every two-way split at a midpoint between values of these rows."""
    for feature, x in enumerate(X.T):
        values = np.unique(x)
        for threshold in (values[:-1] + values[1:]) / 2:
            left = x <= threshold
            yield Split(feature, float(threshold), [left, ~left])


def many_way_splits(X: np.ndarray) -> Iterable[Split]:
    """Yield a split with one branch for each category, for each column that varies."""
    for feature, x in enumerate(X.T):
        categories = np.unique(x)
        if len(categories) > 1:
            yield Split(feature, None, [x == category for category in categories])


def majority_classes(y: np.ndarray) -> set[int]:
    """Return all the most frequent classes. As a `value`, this lets a tied vote go either way."""
    counts = np.bincount(y)
    return set(np.flatnonzero(counts == counts.max()).tolist())


def judge_tree(
    got: Any,
    X: np.ndarray,
    y: np.ndarray,
    *,
    gain: Gain,
    stop: Stop,
    value: Summary,
    fields: Mapping[str, Summary] | None = None,
    records_gain: bool = False,
    many_way: bool = False,
    any_feature: bool = False,
    tolerance: float | Callable[[np.ndarray], float] = 1e-10,
    equal: Equal | None = None,
) -> Complaint | None:
    """Return a complaint about the first faulty node of `got`, or None for a right tree.

    gain          `gain(*labels_of_each_child)`: higher is better, and -inf forbids the split
    stop          `stop(y, depth, best_gain)`: whether a node must be a leaf. A node that has
                  no allowed split is a leaf whatever this says
    value         `value(y)`: what every node predicts. A set lists several right values
    fields        the other fields that every node must fill, by default {"n_rows": len}
    records_gain  whether a node with a question must hold its gain
    many_way      one branch for each category, in place of a threshold
    any_feature   for random trees: a split need only be the best of its own feature, and a node
                  may be a leaf if any one feature would have stopped it
    tolerance     gains this close are tied, and a gain this close to a limit may go either
                  way. A function of the node's y, where the scale of the gains depends on it
    equal         how values, fields and recorded gains are compared
    """
    if not isinstance(got, Node):
        return Complaint("not a Node", "The result is not a Node.")
    judge = _Judge(
        gain=gain,
        stop=stop,
        fields={"value": value, **({"n_rows": len} if fields is None else fields)},
        records_gain=records_gain,
        many_way=many_way,
        any_feature=any_feature,
        tolerance=tolerance,
        equal=equal or Equal(),
    )
    return judge.subtree(got, np.asarray(X), np.asarray(y), ())


class _Fault(Exception):
    """A fault in one node: the complaint's id, and the words that follow the node's name."""

    def __init__(self, id: str, words: str) -> None:
        super().__init__(words)
        self.id = id


@dataclass(frozen=True)
class _Judge:
    gain: Gain
    stop: Stop
    fields: Mapping[str, Summary]
    records_gain: bool
    many_way: bool
    any_feature: bool
    tolerance: float | Callable[[np.ndarray], float]
    equal: Equal

    def subtree(
        self, node: Any, X: np.ndarray, y: np.ndarray, path: tuple[int, ...]
    ) -> Complaint | None:
        try:
            self._check_fields(node, y)
            sides = self._check_question(node, X, y, depth=len(path))
        except _Fault as fault:
            name = "tree" + "".join(f".children[{index}]" for index in path)
            return Complaint(fault.id, f"{f'The node {name}' if path else 'The root'} {fault}.")
        for index, side in enumerate(sides):
            if complaint := self.subtree(node.children[index], X[side], y[side], (*path, index)):
                return complaint
        return None

    def _check_fields(self, node: Any, y: np.ndarray) -> None:
        if not isinstance(node, Node):
            raise _Fault("child not a Node", "is not a Node")
        for name, summary in self.fields.items():
            expected = summary(y)
            options = expected if isinstance(expected, set) else [expected]
            if not any(self.equal(getattr(node, name), np.asarray(o).tolist()) for o in options):
                raise _Fault(f"wrong {name}", f"has the wrong `{name}` for the rows that reach it")

    def _check_question(
        self, node: Node, X: np.ndarray, y: np.ndarray, depth: int
    ) -> list[np.ndarray]:
        """Check the node's split, or its choice not to split, and return each child's mask."""
        slack = self.tolerance(y) if callable(self.tolerance) else self.tolerance
        best = np.full(X.shape[1], -np.inf)

        for split in many_way_splits(X) if self.many_way else numeric_splits(X):
            best[split.feature] = max(best[split.feature], self._score(split.sides, y))

        def stops(gain: float) -> bool:
            return gain == -np.inf or self.stop(y, depth, gain)

        if node.is_leaf:
            if not stops((best.min() if self.any_feature else best.max()) - slack):
                raise _Fault("should be split", "is a leaf, but no stopping rule applies to it")
            return []
        if stops(best.max() + slack):
            raise _Fault("should be a leaf", "is split, but it should be a leaf")
        if type(node.feature) is not int or not 0 <= node.feature < X.shape[1]:
            raise _Fault("feature not a column", "has a `feature` that is not a column number")

        x = X[:, node.feature]
        sides = _category_sides(node, x) if self.many_way else _threshold_sides(node, x)
        gain = self._score(sides, y)
        to_match = best[node.feature] if self.any_feature else best.max()
        if gain < to_match - slack:
            raise _Fault("not the best split", "asks a question that is not the best for its rows")
        if stops(to_match + slack):
            raise _Fault("should be a leaf", "is split, but it should be a leaf")
        if self.records_gain and not self.equal(node.gain, gain):
            raise _Fault("wrong gain", "has a `gain` that is not the gain of its question")
        return sides

    def _score(self, sides: list[np.ndarray], y: np.ndarray) -> float:
        return float(self.gain(*(y[side] for side in sides)))


def _threshold_sides(node: Node, x: np.ndarray) -> list[np.ndarray]:
    if not isinstance(node.threshold, int | float) or len(node.children) != 2:
        raise _Fault("not a two-way split", "needs a `threshold` and two children")
    left = x <= node.threshold
    if left.all() or not left.any():
        raise _Fault("empty child", "sends all of its rows the same way")
    below, above = float(x[left].max()), float(x[~left].min())
    if not math.isclose(node.threshold, (below + above) / 2, abs_tol=1e-6 * (above - below)):
        raise _Fault(
            "threshold not a midpoint",
            "has a `threshold` that is not midway between two values of its rows",
        )
    return [left, ~left]


def _category_sides(node: Node, x: np.ndarray) -> list[np.ndarray]:
    present, categories = np.unique(x).tolist(), node.categories
    if not isinstance(categories, list) or not Equal(unordered=True)(categories, present):
        raise _Fault(
            "wrong categories", "needs `categories` that list each category of its rows once"
        )
    if len(node.children) != len(categories):
        raise _Fault("wrong number of children", "needs one child for each of its categories")
    if len(categories) == 1:
        raise _Fault("empty child", "sends all of its rows the same way")
    return [x == category for category in categories]
