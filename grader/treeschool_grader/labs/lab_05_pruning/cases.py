"""Lab 05's trees and rows, and the checks that its exercises share.

A tree is written as its leaves' class counts: a tuple is a leaf, and a list holds children.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from treeschool.data.lab_05_pruning import bus_journeys, bus_tree, tree_from_counts
from treeschool.probes.lab_05_pruning import tree_afterwards
from treeschool.tree import Node
from treeschool_grader.declare import Call, Check, Mistake, call
from treeschool_reference.lab_02_growing_trees import predict
from treeschool_reference.lab_05_pruning import questions

Maker = Callable[[Generator], Call]

_JOURNEYS = np.array(list(bus_journeys().values())).T
BUS = bus_tree(), _JOURNEYS[:, :-1].astype(float), _JOURNEYS[:, -1]


def rows(x: Sequence[float], labels: str) -> tuple[np.ndarray, np.ndarray]:
    """Return (X, y) for rows of one feature."""
    return np.array(x, dtype=float).reshape(-1, 1), np.array(list(labels), dtype=int)


def on_a_line(nested: Any) -> Node:
    """Return a two-way tree on one feature, where x = 1, 2, 3, ... reach the leaves in order."""
    tree = tree_from_counts(nested)
    passed = 0
    for node in tree.nodes():
        if node.is_leaf:
            passed += 1
        else:
            node.feature, node.categories = 0, None
            node.threshold = passed + node.children[0].n_leaves + 0.5
    return tree


def _on_two_features() -> tuple[Node, np.ndarray, np.ndarray]:
    """Return a tree whose questions read different columns, and validation rows for it."""
    tree = on_a_line([[(0, 2), (5, 0)], [(0, 6), (1, 0)]])
    for node, question in zip(questions(tree), [(1, -0.5), (0, -1.5), (0, 0.5)], strict=True):
        node.feature, node.threshold = question
    X = np.array([[-2.0, -1], [0, -1], [0, -3], [0, 2], [1, 0], [-2, 1]])
    return tree, X, np.array([1, 0, 0, 1, 1, 1])


TWO_FEATURES = _on_two_features()


def random_tree(rng: Generator, leaves: int, widest: int = 2) -> Node:
    """Return a tree with `widest` classes, and up to that many children at a node."""
    shares = rng.dirichlet([0.8] * widest, leaves)
    parts: list[Any] = list(
        map(tuple, rng.multinomial(rng.integers(1, 20, leaves), shares).tolist())
    )
    width = widest
    while len(parts) > 1:
        start = int(rng.integers(max(1, len(parts) - width + 1)))
        parts[start : start + width] = [parts[start : start + width]]
        width = int(rng.integers(2, widest + 1))
    return tree_from_counts(parts[0])


def tree_and_rows(rng: Generator, leaves: int, n_rows: int) -> Call:
    """Return a two-way tree and validation rows that mostly agree with it, none on a threshold."""
    tree = random_tree(rng, leaves)
    # Two leaves of one class would tie with their parent on any rows.
    while any(_is_idle(node) for node in questions(tree)):
        tree = random_tree(rng, leaves)
    for node, feature in zip(questions(tree), rng.permutation(leaves - 1).tolist(), strict=True):
        node.feature, node.categories = feature, None
        node.threshold = float(rng.integers(-2, 2)) + 0.5
    X = rng.integers(-5, 6, (n_rows, leaves - 1)).astype(float)
    return call(tree, X, predict(tree, X) ^ (rng.random(n_rows) < 0.35))


def _is_idle(node: Node) -> bool:
    return all(child.is_leaf and child.value == node.value for child in node.children)


def such_that(make: Maker, wanted: Callable[..., bool]) -> Maker:
    """Return a case generator that calls `make` until the arguments satisfy `wanted`."""

    def draw(rng: Generator) -> Call:
        while not wanted(*(case := make(rng)).args):
            pass
        return case

    return draw


def partly_cut(pruned: Node, tree: Node) -> bool:
    return 1 < pruned.n_leaves < tree.n_leaves


def rearranged(rng: Generator, nested: Any) -> Node:
    """Return the tree with its classes and branches permuted, which does not affect pruning."""
    classes = rng.permutation(len(tree_from_counts(nested).counts))

    def shuffle(part: Any) -> Any:
        if isinstance(part, tuple):
            return tuple(part[label] for label in classes)
        return [shuffle(part[index]) for index in rng.permutation(len(part))]

    return tree_from_counts(shuffle(nested))


def edge_of_counts(name: str, trees: Sequence[Any], *settings: Any, advice: str) -> Check:
    """Return an edge check on these trees. Its hidden cases are the last tree, rearranged."""
    return Check(
        name,
        [call(tree_from_counts(nested), *settings) for nested in trees],
        lambda rng: call(rearranged(rng, trees[-1]), *settings),
        repeat=2,
        edge=True,
        advice=advice,
    )


def left_unchanged(tree: Node, **others: Any) -> Check:
    """Return the check that an answer does not change its tree. The arguments must cause a cut."""
    return Check(
        "The tree that is passed in stays as it was",
        [call(tree, **others)],
        edge=True,
        probe=tree_afterwards,
        advice="Never assign to a field of a node that you were given. Make new nodes, "
        "with `as_leaf` and `with_children`.",
    )


def in_place(edits: dict[str, str]) -> Mistake:
    return Mistake(
        "prunes the tree in place",
        "Your function changes the tree that it is given, so the next method would get a tree "
        "that is already cut. `with_children(node, children)` makes a new node instead.",
        edits,
    )
