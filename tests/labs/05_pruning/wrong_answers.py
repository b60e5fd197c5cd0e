"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "build_pre_pruned_tree": [{"saved < min_saved": "y.min() == y.max()"}],
    "prune_reduced_error": ["return with_children(tree, [c.as_leaf() for c in tree.children])"],
    "prune_pessimistic": ["return with_children(tree, [c.as_leaf() for c in tree.children])"],
    "prune_minimum_error": [{"m * np.array(priors)": "0", "n_rows + m": "n_rows"}],
    "prune_critical_value": ["return with_children(tree, [c.as_leaf() for c in tree.children])"],
    "weakest_link": ["return 0.0, tree"],
    "prune_cost_complexity": ["return [0.0], [tree], 0"],
    "prune_optimal": ["return {1: tree.as_leaf(), tree.n_leaves: tree}"],
}

# Right on most small, tidy cases. Each must still fail a public case.
SLIPS = {
    "prune_reduced_error: cuts only just above the leaves": {
        "if count_errors(leaf": "if kept.depth == 1 and count_errors(leaf"
    },
}
