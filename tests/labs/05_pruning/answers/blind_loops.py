"""Written from the student's lab alone, in plain loops."""

import math


def divide(X, y, feature, threshold):
    left = []
    right = []
    for i in range(len(y)):
        if X[i][feature] <= threshold:
            left.append(i)
        else:
            right.append(i)
    return (X[left], y[left]), (X[right], y[right])


def wrong(guess, labels):
    total = 0
    for label in labels:
        if label != guess:
            total += 1
    return total


def build_pre_pruned_tree(X, y, X_val, y_val, min_saved=1):
    node = leaf_of(y)
    feature, threshold, _ = best_numeric_split(X, y)
    if feature is None:
        return node
    training = divide(X, y, feature, threshold)
    validation = divide(X_val, y_val, feature, threshold)
    saved = wrong(node.value, y_val)
    for side in range(2):
        saved -= wrong(leaf_of(training[side][1]).value, validation[side][1])
    if saved < min_saved:
        return node
    node.feature = feature
    node.threshold = threshold
    for side in range(2):
        node.children.append(build_pre_pruned_tree(*training[side], *validation[side], min_saved))
    return node


def prune_reduced_error(tree, X_val, y_val):
    if tree.is_leaf:
        return tree
    left, right = divide(X_val, y_val, tree.feature, tree.threshold)
    children = [
        prune_reduced_error(tree.children[0], left[0], left[1]),
        prune_reduced_error(tree.children[1], right[0], right[1]),
    ]
    kept = with_children(tree, children)
    if wrong(tree.value, y_val) <= count_errors(kept, X_val, y_val):
        return tree.as_leaf()
    return kept


def prune_pessimistic(tree):
    if tree.is_leaf:
        return tree
    corrected = training_errors(tree) + tree.n_leaves / 2
    standard_error = math.sqrt(corrected * (tree.n_rows - corrected) / tree.n_rows)
    if errors_as_leaf(tree) + 0.5 <= corrected + standard_error:
        return tree.as_leaf()
    children = []
    for child in tree.children:
        children.append(prune_pessimistic(child))
    return with_children(tree, children)


def expected_error(node, m, priors):
    if node.is_leaf:
        shares = []
        for k in range(len(priors)):
            shares.append((node.counts[k] + m * priors[k]) / (node.n_rows + m))
        return 1 - max(shares)
    total = 0
    for child in node.children:
        total += child.n_rows / node.n_rows * expected_error(child, m, priors)
    return total


def prune_minimum_error(tree, m, priors):
    if tree.is_leaf:
        return tree
    children = []
    for child in tree.children:
        children.append(prune_minimum_error(child, m, priors))
    kept = with_children(tree, children)
    leaf = tree.as_leaf()
    if expected_error(leaf, m, priors) <= expected_error(kept, m, priors) + 1e-12:
        return leaf
    return kept


def rows_times_entropy(node):
    total = 0
    for count in node.counts:
        if count > 0:
            total -= count * math.log(count / node.n_rows)
    return total


def greatest_g(node):
    if node.is_leaf:
        return 0
    g = 2 * rows_times_entropy(node)
    for child in node.children:
        g -= 2 * rows_times_entropy(child)
    for child in node.children:
        g = max(g, greatest_g(child))
    return g


def prune_critical_value(tree, critical_value):
    if greatest_g(tree) < critical_value:
        return tree.as_leaf()
    children = []
    for child in tree.children:
        children.append(prune_critical_value(child, critical_value))
    return with_children(tree, children)


def alpha_of(node, total_rows):
    return (errors_as_leaf(node) - training_errors(node)) / total_rows / (node.n_leaves - 1)


def cut_links(node, alpha, total_rows):
    if node.is_leaf or abs(alpha_of(node, total_rows) - alpha) <= 1e-12:
        return node.as_leaf()
    children = []
    for child in node.children:
        children.append(cut_links(child, alpha, total_rows))
    return with_children(node, children)


def weakest_link(tree):
    least = math.inf
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if not node.is_leaf:
            least = min(least, alpha_of(node, tree.n_rows))
            waiting += node.children
    return least, cut_links(tree, least, tree.n_rows)


def prune_cost_complexity(tree, X_val, y_val):
    alphas = [0]
    trees = [tree]
    while not trees[-1].is_leaf:
        alpha, smaller = weakest_link(trees[-1])
        alphas.append(alpha)
        trees.append(smaller)
    best = 0
    fewest = math.inf
    for i in range(len(trees)):
        errors = count_errors(trees[i], X_val, y_val)
        if errors <= fewest:
            best = i
            fewest = errors
    return alphas, trees, best


def prune_optimal(tree):
    if tree.is_leaf:
        return {1: tree}
    so_far = {0: (0, [])}
    for child in tree.children:
        combined = {}
        for leaves, pruning in prune_optimal(child).items():
            child_errors = training_errors(pruning)
            for size, (errors, children) in so_far.items():
                total = size + leaves
                if total not in combined or errors + child_errors <= combined[total][0]:
                    combined[total] = (errors + child_errors, [*children, pruning])
        so_far = combined
    table = {}
    for size in so_far:
        table[size] = with_children(tree, so_far[size][1])
    table[1] = tree.as_leaf()
    return table
