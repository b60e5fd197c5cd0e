"""Lab 05: pre-pruning, and six ways to prune a grown tree.

A node has n rows and makes e errors as a leaf; its subtree makes E errors with L leaves. No
function changes the tree that it is given. Those that take rows need two-way numeric splits; the
others read only `counts` and `children`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from treeschool.tree import Node
from treeschool_reference.lab_02_growing_trees import best_numeric_split, entropy_of_counts, predict

ROUNDING = 1e-12


def errors_as_leaf(node: Node) -> int:
    return int(sum(node.counts) - max(node.counts))


def training_errors(tree: Node) -> int:
    return sum(map(errors_as_leaf, tree.leaves()))


def sides_of(node: Node, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return masks of the rows that go left and right at a numeric split."""
    left = X[:, node.feature] <= node.threshold
    return left, ~left


def errors_on(tree: Node, X: np.ndarray, y: np.ndarray) -> int:
    return int(np.count_nonzero(predict(tree, X) != y))


def build_pre_pruned_tree(
    X: np.ndarray, y: np.ndarray, X_val: np.ndarray, y_val: np.ndarray, min_saved: int = 1
) -> Node:
    """Grow a tree, making only splits that each save at least `min_saved` validation errors."""
    leaf = _leaf_of(y)
    feature, threshold, _ = best_numeric_split(X, y)
    if feature is None:
        return leaf
    stump = replace(leaf, feature=feature, threshold=threshold)
    sides = sides_of(stump, X)
    stump.children = [_leaf_of(y[side]) for side in sides]
    if errors_on(leaf, X_val, y_val) - errors_on(stump, X_val, y_val) < min_saved:
        return leaf
    children = [
        build_pre_pruned_tree(X[side], y[side], X_val[held], y_val[held], min_saved)
        for side, held in zip(sides, sides_of(stump, X_val), strict=True)
    ]
    return replace(stump, children=children)


def _leaf_of(y: np.ndarray) -> Node:
    ones = int(y.sum())
    return Node(int(2 * ones > len(y)), len(y), [len(y) - ones, ones])


def prune_reduced_error(tree: Node, X_val: np.ndarray, y_val: np.ndarray) -> Node:
    """Return the smallest pruning with the fewest validation errors (reduced error pruning)."""

    def prune(node: Node, rows: np.ndarray) -> tuple[Node, int]:
        as_leaf = node.as_leaf(), int(np.count_nonzero(y_val[rows] != node.value))
        if node.is_leaf:
            return as_leaf
        parts = (rows[side] for side in sides_of(node, X_val[rows]))
        children, errors = zip(*map(prune, node.children, parts), strict=True)
        kept = replace(node, children=list(children)), sum(errors)
        return min(as_leaf, kept, key=lambda option: option[1])

    return prune(tree, np.arange(len(y_val)))[0]


def _cut_where(tree: Node, should_cut: Callable[[Node], bool]) -> Node:
    """Return a copy in which the topmost nodes that meet the condition are leaves."""
    if tree.is_leaf or should_cut(tree):
        return tree.as_leaf()
    return replace(tree, children=[_cut_where(child, should_cut) for child in tree.children])


def pessimistic_margin(node: Node) -> float:
    """Return E′ + its standard error − (e + ½), where E′ = E + L / 2.

    Pessimistic pruning cuts a node where this is not negative.
    """
    n = sum(node.counts)
    corrected = training_errors(node) + node.n_leaves / 2
    return corrected + math.sqrt(corrected * (n - corrected) / n) - errors_as_leaf(node) - 0.5


def prune_pessimistic(tree: Node) -> Node:
    """Apply pessimistic error pruning (PEP; Quinlan, 1987), from the top down."""
    return _cut_where(tree, lambda node: pessimistic_margin(node) >= 0)


def static_error(node: Node, m: float, priors: Sequence[float]) -> float:
    """Return the m-estimate of the node's error rate as a leaf."""
    smoothed = np.add(node.counts, np.multiply(m, priors))
    return float(1 - smoothed.max() / (sum(node.counts) + m))


def backed_up_error(node: Node, m: float, priors: Sequence[float]) -> float:
    """Return the mean error of the node's pruned children, weighted by their rows."""
    errors = [
        min(static_error(child, m, priors), backed_up_error(child, m, priors))
        for child in node.children
    ]
    rows = [sum(child.counts) for child in node.children]
    return float(np.dot(errors, rows) / sum(rows)) if errors else math.inf


def prune_minimum_error(tree: Node, m: float, priors: Sequence[float]) -> Node:
    """Apply minimum error pruning (MEP; Niblett and Bratko, 1986).

    Errors are m-estimates (Cestnik and Bratko, 1991).
    """
    return _cut_where(
        tree,
        lambda node: static_error(node, m, priors) <= backed_up_error(node, m, priors) + ROUNDING,
    )


def g_statistic(node: Node) -> float:
    """Return the G statistic of the node's split: 2n times its information gain in nats."""
    table = np.array([child.counts for child in node.children])
    before = table.sum() * entropy_of_counts(table.sum(axis=0))
    return float(2 * math.log(2) * (before - table.sum(axis=1) @ entropy_of_counts(table)))


def prune_critical_value(tree: Node, critical_value: float) -> Node:
    """Apply critical value pruning (CVP; Mingers, 1987).

    A subtree is cut if no G statistic in it reaches the critical value.
    """
    return _cut_where(tree, lambda top: max(map(g_statistic, questions(top))) < critical_value)


def questions(tree: Node) -> list[Node]:
    """Return the nodes that have children, in pre-order."""
    return [node for node in tree.nodes() if not node.is_leaf]


def weakest_link(tree: Node) -> tuple[float, Node]:
    """Return the least α = (e − E) / (N(L − 1)), and the tree with every node of that α cut."""
    if tree.is_leaf:
        raise ValueError("A single leaf has no weakest link: the tree needs a question.")

    def saved_by_each_leaf(node: Node) -> Fraction:
        return Fraction(errors_as_leaf(node) - training_errors(node), node.n_leaves - 1)

    least = min(map(saved_by_each_leaf, questions(tree)))
    smaller = _cut_where(tree, lambda node: saved_by_each_leaf(node) == least)
    return float(least / int(sum(tree.counts))), smaller


def prune_cost_complexity(
    tree: Node, X_val: np.ndarray, y_val: np.ndarray
) -> tuple[list[float], list[Node], int]:
    """Apply cost-complexity pruning (CCP; Breiman and others, 1984).

    Return (alphas, trees, the position of the chosen tree).
    """
    path = [(0.0, tree)]
    while not path[-1][1].is_leaf:
        path.append(weakest_link(path[-1][1]))
    alphas, trees = zip(*path, strict=True)
    errors = np.array([errors_on(candidate, X_val, y_val) for candidate in trees])
    return list(alphas), list(trees), int(np.flatnonzero(errors == errors.min())[-1])


def prune_optimal(tree: Node) -> dict[int, Node]:
    """Return a pruning with the fewest training errors for each possible number of leaves.

    This is optimal pruning (OPP; Bohanec and Bratko, 1994).
    """
    return {size: pruned for size, (_, pruned) in sorted(_optimal_table(tree).items())}


def _optimal_table(node: Node) -> dict[int, tuple[int, Node]]:
    # least[k] is the fewest errors of the children so far with k leaves among them.
    least = np.zeros(1)
    choices: dict[int, list[Node]] = {0: []}
    for table in map(_optimal_table, node.children):
        sizes = list(table)
        totals = np.full((len(sizes), len(least) + max(sizes)), np.inf)
        for row, size in zip(totals, sizes, strict=True):
            row[size : size + len(least)] = least + table[size][0]
        least, taken = totals.min(axis=0), np.take(sizes, totals.argmin(axis=0)).tolist()
        choices = {
            k: [*choices[k - taken[k]], table[taken[k]][1]]
            for k in np.flatnonzero(np.isfinite(least)).tolist()
        }
    kept = {k: (int(least[k]), replace(node, children=kids)) for k, kids in choices.items() if k}
    return {1: (errors_as_leaf(node), node.as_leaf())} | kept
