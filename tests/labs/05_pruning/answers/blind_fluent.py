"""Written from the student's lab alone, in vectorised NumPy."""

import numpy as np


def rebuild(tree, is_cut):
    if tree.is_leaf or is_cut(tree):
        return tree.as_leaf()
    return with_children(tree, (rebuild(child, is_cut) for child in tree.children))


def g_statistic(node):
    observed = np.array([child.counts for child in node.children])
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    seen = observed > 0
    return 2 * observed[seen] @ np.log(observed[seen] / expected[seen])


def build_pre_pruned_tree(X, y, X_val, y_val, min_saved=1):
    node = leaf_of(y)
    if np.count_nonzero(y_val != node.value) < min_saved:
        return node
    feature, threshold, _ = best_numeric_split(X, y)
    if feature is None:
        return node
    left, left_val = X[:, feature] <= threshold, X_val[:, feature] <= threshold
    guesses = np.where(left_val, leaf_of(y[left]).value, leaf_of(y[~left]).value)
    if np.sum(guesses == y_val) - np.sum(node.value == y_val) >= min_saved:
        node.feature, node.threshold = feature, threshold
        node.children = [
            build_pre_pruned_tree(X[rows], y[rows], X_val[held], y_val[held], min_saved)
            for rows, held in ((left, left_val), (~left, ~left_val))
        ]
    return node


def prune_reduced_error(tree, X_val, y_val):
    def prune(node, reached):
        as_leaf = np.count_nonzero(reached & (y_val != node.value))
        if node.is_leaf:
            return node, as_leaf
        left = X_val[:, node.feature] <= node.threshold
        sides = (reached & left, reached & ~left)
        children, errors = zip(*map(prune, node.children, sides), strict=True)
        if as_leaf <= sum(errors):
            return node.as_leaf(), as_leaf
        return with_children(node, children), sum(errors)

    return prune(tree, np.ones(len(y_val), dtype=bool))[0]


def prune_pessimistic(tree):
    def is_cut(node):
        rate = (training_errors(node) + node.n_leaves / 2) / node.n_rows
        bound = node.n_rows * rate + np.sqrt(node.n_rows * rate * (1 - rate))
        return errors_as_leaf(node) + 0.5 <= bound

    return rebuild(tree, is_cut)


def prune_minimum_error(tree, m, priors):
    imaginary = m * np.asarray(priors)

    def prune(node):
        static = 1 - np.max(node.counts + imaginary) / (node.n_rows + m)
        if node.is_leaf:
            return node, static
        children, errors = zip(*map(prune, node.children), strict=True)
        backed_up = np.average(errors, weights=[child.n_rows for child in children])
        if static <= backed_up + 1e-12:
            return node.as_leaf(), static
        return with_children(node, children), backed_up

    return prune(tree)[0]


def prune_critical_value(tree, critical_value):
    def is_cut(node):
        questions = (below for below in node.nodes() if not below.is_leaf)
        return max(map(g_statistic, questions)) < critical_value

    return rebuild(tree, is_cut)


def weakest_link(tree):
    def price(node):
        return (errors_as_leaf(node) - training_errors(node)) / (node.n_leaves - 1) / tree.n_rows

    alpha = np.min([price(node) for node in tree.nodes() if not node.is_leaf])
    return alpha, rebuild(tree, lambda node: np.isclose(price(node), alpha, rtol=0, atol=1e-12))


def prune_cost_complexity(tree, X_val, y_val):
    path = [(0, tree)]
    while not path[-1][1].is_leaf:
        path.append(weakest_link(path[-1][1]))
    alphas, trees = map(list, zip(*path, strict=True))
    errors = [count_errors(pruned, X_val, y_val) for pruned in trees]
    return alphas, trees, np.lexsort(([pruned.n_leaves for pruned in trees], errors))[0]


def prune_optimal(tree):
    if tree.is_leaf:
        return {1: tree}
    sizes, errors, forests = np.zeros(1, dtype=int), np.zeros(1, dtype=int), [()]
    for child in tree.children:
        table = prune_optimal(child)
        options = list(table.values())
        all_sizes = np.add.outer(sizes, list(table)).ravel()
        all_errors = np.add.outer(errors, [training_errors(option) for option in options]).ravel()
        order = np.lexsort((-np.arange(all_sizes.size), all_errors, all_sizes))
        sizes, first = np.unique(all_sizes[order], return_index=True)
        errors = all_errors[order[first]]
        pairs = zip(*np.divmod(order[first], len(options)), strict=True)
        forests = [(*forests[i], options[j]) for i, j in pairs]
    kept = {size: with_children(tree, forest) for size, forest in zip(sizes, forests, strict=True)}
    return kept | {1: tree.as_leaf()}
