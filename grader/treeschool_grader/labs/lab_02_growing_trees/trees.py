"""Exercises 5 to 7: stopping, growing and predicting."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from treeschool.tree import Node
from treeschool_grader.declare import Call, Check, Exercise, Mistake, call
from treeschool_grader.labs.lab_02_growing_trees import tables
from treeschool_grader.labs.tree_rules import judge_tree, majority_classes
from treeschool_reference import growing as reference
from treeschool_reference.criteria import class_entropy


def node(y: Any = (0, 1, 1), **changes: Any) -> Call:
    """A node that no rule stops, but for the changes."""
    usual = {"depth": 1, "gain": 0.5, "max_depth": 5, "min_gain": 0.1, "min_rows": 2}
    return call(np.array(y), **usual | changes)


def random_node(rng: Generator, rule: str) -> Call:
    """A node just under, on or just over the limit of one rule, and clear of the others."""
    y = tables.mixed_labels(rng, rng.integers(5, 12))
    depth, gain, step = int(rng.integers(2, 9)), int(rng.integers(2, 15)) / 16, rng.integers(-1, 2)
    near_the_limit = {
        "pure": {"y": np.where(np.arange(len(y)) < abs(step), 1 - y[0], y[0])},
        "depth": {"max_depth": depth + int(step)},
        "gain": {"min_gain": gain + int(step) / 1024},
        "rows": {"min_rows": len(y) + int(step)},
    }
    return node(**{"y": y, "depth": depth, "gain": gain, "max_depth": 20} | near_the_limit[rule])


SHOULD_STOP = Exercise(
    reference.should_stop,
    checks=[
        Check(
            "A pure node",
            [node(), node([1, 1, 1]), node([0, 0, 0])],
            partial(random_node, rule="pure"),
            repeat=10,
        ),
        Check(
            "The depth limit",
            [node(depth=4), node(depth=5), node(depth=6)],
            partial(random_node, rule="depth"),
            repeat=10,
        ),
        Check(
            "The least gain",
            [node(gain=0.05), node(gain=0.1), node(gain=1e-16, min_gain=1e-9)],
            partial(random_node, rule="gain"),
            repeat=10,
        ),
        Check(
            "The fewest rows",
            [node(min_rows=4), node(min_rows=3)],
            partial(random_node, rule="rows"),
            repeat=10,
        ),
        Check(
            "No depth limit, and a limit of 0",
            [node(depth=50, max_depth=None), node(depth=0, max_depth=0)],
            edge=True,
            advice="None means no limit. A limit of 0 stops even the root.",
        ),
    ],
    mistakes=[
        Mistake(
            "one level too deep",
            "A node at max_depth must stop too: its children would be deeper than the limit.",
            {"depth >= max_depth": "depth > max_depth"},
        ),
        Mistake(
            "a limit of 0 taken for None",
            "Python treats 0 as false, so a max_depth of 0 is no limit to you. Test for None "
            "with `is`.",
            {"max_depth is not None and": "max_depth and"},
        ),
        Mistake(
            "only all ones is pure",
            "A node whose labels are all 0 is pure too.",
            {"y.min() == y.max()": "y.all()"},
        ),
        Mistake(
            "gain compared with zero",
            "Compare the gain with min_gain, not with 0. Rounding can turn no gain into 1e-16.",
            {"gain < min_gain": "gain <= 0"},
        ),
        Mistake(
            "exactly min_gain refused",
            "A gain of exactly min_gain is enough for a split.",
            {"gain < min_gain": "gain <= min_gain"},
        ),
        Mistake(
            "exactly min_rows refused",
            "A node with exactly min_rows rows may be split.",
            {"len(y) < min_rows": "len(y) <= min_rows"},
        ),
        Mistake(
            "all rules at once",
            "You stop only when all four rules agree. Any one of them is enough.",
            {
                "pure or deep_enough or gains_too_little or too_few_rows": (
                    "pure and deep_enough and gains_too_little and too_few_rows"
                )
            },
        ),
    ],
)


def split_gain(left: np.ndarray, right: np.ndarray) -> float:
    counts = np.array([np.bincount(side, minlength=2) for side in (left, right)])
    after = counts.sum(axis=1) @ reference.entropy_of_counts(counts) / counts.sum()
    return class_entropy(np.concatenate([left, right])) - after


def is_greedy(
    got: Any,
    X: np.ndarray,
    y: np.ndarray,
    max_depth: int | None = None,
    min_gain: float = reference.LEAST_GAIN,
    min_rows: int = 2,
) -> str | None:
    """Either class passes in a tied vote: that rule has a check of its own, and costs only that."""
    return judge_tree(
        got,
        X,
        y,
        gain=split_gain,
        stop=partial(_stops, limits=(max_depth, min_gain, min_rows)),
        value=majority_classes,
        fields={"n_rows": len, "counts": partial(np.bincount, minlength=2)},
        records_gain=True,
    )


def _stops(y: np.ndarray, depth: int, gain: float, limits: tuple[Any, float, int]) -> bool:
    return reference.should_stop(y, depth, gain, *limits)


def column(*labels: int) -> tuple[np.ndarray, np.ndarray]:
    """One feature that counts 1, 2, 3, ..., and the labels."""
    return np.arange(1.0, len(labels) + 1)[:, None], np.array(labels)


def equal_rows(rng: Generator) -> Call:
    X, y = tables.table(rng, 5)
    return call(np.tile(X, (3, 1)), np.concatenate([y, 1 - y, y]), min_gain=-1.0)


def exclusive_or(rng: Generator) -> Call:
    corners = rng.permutation(np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (2, 1)))
    X = corners * rng.integers(1, 9, size=2) + tables.distinct_values(rng, 2)
    return call(X, corners.sum(axis=1) % 2, min_gain=float(rng.choice([-1, 1e-9])))


BOTH_LARGE = (
    np.array([[1.0, 10], [1, 20], [1, 20], [2, 10], [2, 20], [2, 20], [2, 20]]),
    np.array([0, 0, 0, 0, 1, 1, 1]),
)
A_BAND = column(0, 0, 0, 0, 1, 1, 0)

BUILD_TREE = Exercise(
    reference.build_tree,
    checks=[
        Check(
            "Growing until the leaves are pure",
            [call(*column(0, 1, 1)), call(*BOTH_LARGE), call(*A_BAND)],
            lambda rng: call(*tables.table(rng, 14)),
            repeat=5,
            rule=is_greedy,
        ),
        Check(
            "A depth limit",
            [call(*A_BAND, max_depth=0), call(*A_BAND, max_depth=1)],
            lambda rng: call(*tables.table(rng, 18), max_depth=int(rng.integers(1, 4))),
            repeat=5,
            rule=is_greedy,
        ),
        Check(
            "The least gain and the fewest rows, at every depth",
            [
                call(*A_BAND, min_rows=4),
                call(*A_BAND, min_rows=3),
                call(*column(0, 0, 0, 0, 1, 1, 1, 0, 1), min_gain=0.5),
            ],
            lambda rng: call(
                *tables.table(rng, 16),
                min_gain=round(rng.uniform(0.05, 0.25), 3),
                min_rows=int(rng.integers(3, 9)),
            ),
            repeat=6,
            rule=is_greedy,
        ),
        Check(
            "Equal rows with different labels, and one row",
            [call(np.ones((3, 1)), np.array([1, 0, 1]), min_gain=-1.0), call(*column(0))],
            equal_rows,
            repeat=2,
            edge=True,
            rule=is_greedy,
            advice="Where best_numeric_split finds no feature, the node is a leaf, whatever the "
            "limits are.",
        ),
        Check(
            "A split that gains nothing is made only if min_gain allows it",
            [
                call(np.repeat([[1.0], [2.0]], 3, axis=0), np.tile([0, 1, 1], 2), min_gain=limit)
                for limit in (1e-9, -1.0)
            ],
            exclusive_or,
            repeat=4,
            edge=True,
            rule=is_greedy,
        ),
        Check(
            "A tied vote goes to class 0",
            [call(*column(1, 0), max_depth=0), call(*column(0, 1), max_depth=0)],
            edge=True,
        ),
    ],
    mistakes=[
        Mistake(
            "depth not counted",
            "Your tree grows past max_depth. A child is one level deeper than its parent: tell "
            "it so.",
            {"depth + 1": "depth"},
        ),
        Mistake(
            "limits not passed down",
            "The root obeys min_gain and min_rows, but its children fall back on the defaults. "
            "Pass every limit down.",
            {"max_depth, min_gain, min_rows, depth + 1": "max_depth, depth=depth + 1"},
        ),
        Mistake(
            "children swapped",
            "The children are the wrong way round: the first takes the rows with x <= threshold.",
            {"(goes_left, ~goes_left)": "(~goes_left, goes_left)"},
        ),
        Mistake(
            "one count in a pure node",
            "`counts` always has two entries, even where no row is of class 1.",
            {", minlength=2": ""},
        ),
        Mistake(
            "no value above the leaves",
            "Every node needs a `value`, not just the leaves: pruning may make it a leaf later.",
            {"    goes_left = X": "    node.value = None\n    goes_left = X"},
        ),
        Mistake(
            "a tie goes to 1",
            "Where the two classes are level, the node's value is 0.",
            {"int(counts.argmax())": "int(y.mean() >= 0.5)"},
        ),
    ],
)


def ask(feature: int, threshold: float, left: Any, right: Any) -> Node:
    children = [side if isinstance(side, Node) else Node(side) for side in (left, right)]
    return Node(feature=feature, threshold=threshold, children=children)


def random_tree(rng: Generator, values: np.ndarray, depth: int = 0) -> Node:
    """A lopsided tree over three features, whose thresholds are whole numbers."""
    if depth >= 5 or (depth >= 2 and rng.random() < 0.4):
        return Node(rng.choice(values).item())
    left, right = (random_tree(rng, values, depth + 1) for _ in range(2))
    return ask(int(rng.integers(3)), float(rng.integers(-2, 3)), left, right)


def tree_and_rows(rng: Generator, values: np.ndarray, off_threshold: float = 0.5) -> Call:
    return call(random_tree(rng, values), rng.integers(-4, 4, size=(25, 3)) + off_threshold)


PREDICT = Exercise(
    reference.predict,
    checks=[
        Check(
            "Classes at the leaves",
            [
                call(ask(0, 9.0, 1, 0), np.array([[7.0], [15.0], [8.0]])),
                call(ask(0, 9.0, 1, ask(1, 0.5, 0, 1)), np.array([[12.0, 0], [7, 0], [10, 1]])),
            ],
            lambda rng: tree_and_rows(rng, np.arange(3)),
        ),
        Check(
            "Numbers at the leaves",
            [call(ask(1, 3.0, 2.5, -0.75), np.array([[0.0, 4.0], [9.0, 1.0]]))],
            lambda rng: tree_and_rows(rng, rng.normal(size=20).round(3)),
        ),
        Check(
            "A value equal to the threshold",
            [call(ask(0, 9.0, 1, 0), np.array([[9.0], [9.5]]))],
            lambda rng: tree_and_rows(rng, np.arange(3), off_threshold=0.0),
            repeat=4,
            edge=True,
        ),
        Check(
            "A tree that is one leaf, and a single row",
            [call(Node(1), np.array([[7.0], [15.0]])), call(ask(0, 9.0, 1, 0), np.array([[15.0]]))],
            lambda rng: call(Node(int(rng.integers(9))), rng.normal(size=(rng.integers(1, 6), 2))),
            repeat=3,
            edge=True,
            advice="The result has one entry for each row of X, even if the root is a leaf.",
        ),
    ],
    mistakes=[
        Mistake(
            "equal goes right",
            "A value that equals the threshold goes left.",
            {"<= node.threshold": "< node.threshold"},
        ),
        Mistake(
            "sides swapped",
            "Your rows go the wrong way: children[0] takes those with x <= threshold.",
            {"left, right = node.children": "right, left = node.children"},
        ),
        Mistake(
            "the root's feature throughout",
            "Every node reads the root's column. Use the feature of the node that the row is at.",
            {"node.feature": "tree.feature"},
        ),
        Mistake(
            "values cut to whole numbers",
            "A leaf's 2.5 came out as 2. An array of integers drops the fraction of whatever is "
            "put into it.",
            {"dtype=object": "dtype=int"},
        ),
    ],
)
