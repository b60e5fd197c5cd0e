"""Lab 05 in plain loops: trees are deep-copied and cut in place, and ties go another way."""

import copy
import itertools
import math


def wrong_rows(node, X, y, rows):
    wrong = 0
    for row in rows:
        here = node
        while here.children:
            here = here.children[0 if X[row][here.feature] <= here.threshold else 1]
        if here.value != y[row]:
            wrong += 1
    return wrong


def divide(node, X, rows):
    left, right = [], []
    for row in rows:
        if X[row][node.feature] <= node.threshold:
            left.append(row)
        else:
            right.append(row)
    return left, right


def build_pre_pruned_tree(X, y, X_val, y_val, min_saved=1):
    node = leaf_of(y)
    if len(set(y)) == 1 or len(y_val) == 0:
        return node
    node.feature, node.threshold, node.gain = best_numeric_split(X, y)
    if node.feature is None:
        return node
    held = range(len(y_val))
    before = wrong_rows(node, X_val, y_val, held)
    sides = divide(node, X, range(len(y)))
    node.children = [leaf_of(y[sides[0]]), leaf_of(y[sides[1]])]
    if wrong_rows(node, X_val, y_val, held) + min_saved > before:
        return leaf_of(y)
    held_sides = divide(node, X_val, held)
    for i in range(2):
        node.children[i] = build_pre_pruned_tree(
            X[sides[i]], y[sides[i]], X_val[held_sides[i]], y_val[held_sides[i]], min_saved
        )
    return node


def prune_reduced_error(tree, X_val, y_val):
    def visit(node, rows):
        if node.children:
            left, right = divide(node, X_val, rows)
            visit(node.children[0], left)
            visit(node.children[1], right)
            as_subtree = wrong_rows(node, X_val, y_val, rows)
            if wrong_rows(node.as_leaf(), X_val, y_val, rows) <= as_subtree:
                node.children = []

    tree = copy.deepcopy(tree)
    visit(tree, range(len(y_val)))
    return tree


def prune_pessimistic(tree):
    tree = copy.deepcopy(tree)
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        n = sum(node.counts)
        charged = 0
        for leaf in node.leaves():
            charged += errors_as_leaf(leaf) + 0.5
        rate = charged / n
        if errors_as_leaf(node) + 0.5 <= charged + math.sqrt(n * rate * (1 - rate)):
            node.children = []
        waiting += node.children
    return tree


def prune_minimum_error(tree, m, priors):
    def visit(node):
        static = 1
        for k in range(len(priors)):
            static = min(
                static, (node.n_rows - node.counts[k] + m * (1 - priors[k])) / (node.n_rows + m)
            )
        if not node.children:
            return static
        total = 0
        for child in node.children:
            total += child.n_rows * visit(child)
        if static - total / node.n_rows > 1e-12:
            return total / node.n_rows
        node.children = []
        return static

    tree = copy.deepcopy(tree)
    visit(tree)
    return tree


def g_from_table(node):
    g = 0
    for child in node.children:
        for k in range(len(node.counts)):
            if child.counts[k] > 0:
                by_chance = child.n_rows * node.counts[k] / node.n_rows
                g += 2 * child.counts[k] * math.log(child.counts[k] / by_chance)
    return g


def prune_critical_value(tree, critical_value):
    tree = copy.deepcopy(tree)
    for node in list(tree.nodes()):
        strong = False
        for below in node.nodes():
            if g_from_table(below) > critical_value:
                strong = True
        if not strong:
            node.children = []
    return tree


def weakest_link(tree):
    tree = copy.deepcopy(tree)
    nodes, alphas = [], []
    for node in tree.nodes():
        if node.children:
            rise = errors_as_leaf(node) / tree.n_rows - training_errors(node) / tree.n_rows
            nodes.append(node)
            alphas.append(rise / (node.n_leaves - 1))
    for i in range(len(nodes)):
        if abs(alphas[i] - min(alphas)) < 1e-12:
            nodes[i].children = []
    return min(alphas), tree


def prune_cost_complexity(tree, X_val, y_val):
    alphas, trees, best = [0], [tree], 0
    fewest = wrong_rows(tree, X_val, y_val, range(len(y_val)))
    while tree.children:
        alpha, tree = weakest_link(tree)
        alphas.append(alpha)
        trees.append(tree)
        errors = wrong_rows(tree, X_val, y_val, range(len(y_val)))
        if errors <= fewest:
            best, fewest = len(trees) - 1, errors
    return alphas, trees, best


def prune_optimal(tree):
    options = []
    for child in tree.children:
        options.append(list(prune_optimal(child).values()))
    table = {1: tree.as_leaf()}
    for children in itertools.product(*options):
        candidate = with_children(tree, list(children))
        size = candidate.n_leaves
        if size not in table or training_errors(candidate) <= training_errors(table[size]):
            table[size] = candidate
    return table
