"""The pruning reference, against Mingers' tree and against trying every pruning."""

import copy
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from treeschool.data.lab_05_pruning import mingers_tree, noisy_field
from treeschool.tree import Node
from treeschool_grader.labs.lab_05_pruning import cases
from treeschool_reference import lab_02_growing_trees as growing
from treeschool_reference import lab_05_pruning as pruning

SEEDS = range(25)


def every_pruning(tree):
    yield tree.as_leaf()
    if not tree.is_leaf:
        for children in product(*map(every_pruning, tree.children)):
            yield replace(tree, children=list(children))


def errors_row_by_row(tree, X, y):
    def prediction(node, row):
        if node.is_leaf:
            return node.value
        return prediction(node.children[int(row[node.feature] > node.threshold)], row)

    return sum(prediction(tree, row) != label for row, label in zip(X, y, strict=True))


def any_tree(seed):
    return cases.random_tree(np.random.default_rng(seed), leaves=9, widest=2 + seed % 3)


def sample(seed):
    return cases.tree_and_rows(np.random.default_rng(seed), leaves=9, n_rows=40).args


def test_mingers_published_g_statistics():
    found = [pruning.g_statistic(node) for node in pruning.questions(mingers_tree())]
    assert found == pytest.approx([8.84, 12.19, 10.23, 7.99, 8.55, 2.30, 8.32], abs=0.005)


@pytest.mark.parametrize(("critical_value", "leaves"), [(8, 10), (10, 5), (12, 4)])
def test_mingers_published_critical_value_trees(critical_value, leaves):
    assert pruning.prune_critical_value(mingers_tree(), critical_value).n_leaves == leaves


def test_pep_cuts_mingers_tree_to_a_leaf():
    assert pruning.pessimistic_margin(mingers_tree()) == pytest.approx(34 + 4.866 - 36.5, abs=5e-4)
    assert pruning.prune_pessimistic(mingers_tree()) == mingers_tree().as_leaf()


def test_laplace_mep_leaves_four_of_mingers_leaves():
    assert pruning.prune_minimum_error(mingers_tree(), 4, [0.25] * 4).n_leaves == 4


def test_the_cost_complexity_path_of_mingers_tree():
    tree = mingers_tree()
    for expected in [(0, 9), (1 / 280, 4), (5 / 336, 1)]:
        alpha, tree = pruning.weakest_link(tree)
        assert (alpha, tree.n_leaves) == pytest.approx(expected)


def test_the_least_errors_of_mingers_tree():
    table = pruning.prune_optimal(mingers_tree())
    errors = {size: pruning.training_errors(tree) for size, tree in table.items()}
    assert errors == {1: 36, 3: 36, 4: 31, 5: 31, 7: 31, 8: 31, 9: 29, 10: 29}


def test_the_bus_tree_as_the_lesson_works_it_by_hand():
    tree, X, y = cases.BUS
    without_wind = replace(tree, children=[tree.children[0], tree.children[1].as_leaf()])
    assert pruning.prune_reduced_error(tree, X, y) == without_wind
    assert pruning.prune_pessimistic(tree) == without_wind
    assert pruning.prune_critical_value(tree, 5) == without_wind
    assert pruning.weakest_link(tree) == (1 / 40, without_wind)
    margins = [pruning.pessimistic_margin(node) for node in pruning.questions(tree)]
    assert margins == pytest.approx([11.09 - 18.5, 6.41 - 6.5, 4.5 - 5.5, 5.73 - 4.5], abs=0.005)
    g_values = [pruning.g_statistic(node) for node in pruning.questions(tree)]
    assert g_values == pytest.approx([10.06, 3.81, 5.55, 4.56], abs=0.005)
    optimal = pruning.prune_optimal(tree).values()
    assert list(map(pruning.training_errors, optimal)) == [18, 10, 9, 7, 6]
    wind = tree.children[1]
    for m, static, backed_up in [(2, 0.278, 0.240), (20, 0.389, 0.394)]:
        assert pruning.static_error(wind, m, [0.5, 0.5]) == pytest.approx(static, abs=5e-4)
        assert pruning.backed_up_error(wind, m, [0.5, 0.5]) == pytest.approx(backed_up, abs=5e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_rep_finds_the_smallest_of_the_best_prunings(seed):
    tree, X, y = sample(seed)
    best = min(every_pruning(tree), key=lambda t: (errors_row_by_row(t, X, y), t.n_leaves))
    assert pruning.prune_reduced_error(tree, X, y) == best
    assert pruning.errors_on(tree, X, y) == errors_row_by_row(tree, X, y)


@pytest.mark.parametrize("seed", SEEDS)
def test_opp_finds_the_best_pruning_of_every_size(seed):
    prunings = list(every_pruning(any_tree(seed)))
    table = pruning.prune_optimal(prunings[-1])
    assert set(table) == {tree.n_leaves for tree in prunings}
    for size, found in table.items():
        rivals = [tree for tree in prunings if tree.n_leaves == size]
        assert found in rivals
        assert pruning.training_errors(found) == min(map(pruning.training_errors, rivals))


@pytest.mark.parametrize("seed", SEEDS)
def test_each_tree_of_the_path_costs_least_just_above_its_alpha(seed):
    tree, X, y = sample(seed)
    alphas, trees, best = pruning.prune_cost_complexity(tree, X, y)
    prunings = list(every_pruning(tree))
    for alpha, found in zip(alphas[1:], trees[1:], strict=True):
        price = (alpha + 1e-9) * tree.n_rows
        costs = [pruning.training_errors(rival) + price * rival.n_leaves for rival in prunings]
        assert found == prunings[np.argmin(costs)]
    assert trees[best] == min(trees, key=lambda t: (errors_row_by_row(t, X, y), t.n_leaves))


@pytest.mark.parametrize("seed", SEEDS)
def test_mep_finds_the_pruning_of_least_estimated_error(seed):
    tree = any_tree(seed)
    priors = np.random.default_rng(seed).dirichlet(np.ones(len(tree.counts)))

    def estimate(pruned):
        return sum(
            leaf.n_rows * (1 - max(leaf.counts + 3 * priors) / (leaf.n_rows + 3))
            for leaf in pruned.leaves()
        )

    assert pruning.prune_minimum_error(tree, 3, priors) == min(every_pruning(tree), key=estimate)


def test_g_is_twice_n_times_scikit_learns_mutual_information():
    for node in pruning.questions(any_tree(2)):
        table = np.array([child.counts for child in node.children])
        expected = 2 * node.n_rows * mutual_info_score(None, None, contingency=table)
        assert pruning.g_statistic(node) == pytest.approx(expected)


@pytest.mark.parametrize("min_saved", [1, 3])
@pytest.mark.parametrize("seed", range(5))
def test_pre_pruning_is_the_full_tree_cut_at_each_first_poor_split(seed, min_saved):
    X, y = noisy_field(80, seed)
    X_val, y_val = noisy_field(80, seed + 100)

    def cut(node, rows):
        stump = replace(node, children=[child.as_leaf() for child in node.children])
        before, after = (
            errors_row_by_row(t, X_val[rows], y_val[rows]) for t in (node.as_leaf(), stump)
        )
        if before - after < min_saved:
            return node.as_leaf()
        left = X_val[:, node.feature] <= node.threshold
        children = list(map(cut, node.children, (rows & left, rows & ~left)))
        return replace(node, children=children, gain=None)

    expected = cut(growing.build_tree(X, y), np.ones(80, dtype=bool))
    assert pruning.build_pre_pruned_tree(X, y, X_val, y_val, min_saved) == expected


def test_no_method_changes_the_tree():
    tree, X, y = sample(1)
    before = copy.deepcopy(tree)
    pruning.prune_reduced_error(tree, X, y)
    pruning.prune_pessimistic(tree)
    pruning.prune_minimum_error(tree, 50, np.array(tree.counts) / tree.n_rows)
    pruning.prune_critical_value(tree, 50)
    pruning.prune_cost_complexity(tree, X, y)
    pruning.prune_optimal(tree)
    assert tree == before


def test_a_leaf_has_no_weakest_link():
    with pytest.raises(ValueError, match="needs a question"):
        pruning.weakest_link(Node(0, 1, [1, 0]))
