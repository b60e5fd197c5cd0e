"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "gradients_and_hessians": ["return margins, np.ones(len(y))"],
    "leaf_weight": ["return -G / H"],
    "split_gain": [{"left + right - parent": "left + right"}],
    "best_exact_split": [{"cuts[np.argmax(gains[cuts])]": "cuts[0]"}],
    "best_split_with_missing": [
        "has = ~np.isnan(x)\n"
        "cut, gain = best_exact_split(x[has], g[has], h[has], reg_lambda, min_child_weight)\n"
        "return cut, False, gain",
        {", (True, -np.inf)]": "]"},
    ],
    "prune_by_gamma": ["return tree.as_leaf() if tree.is_leaf or tree.gain < gamma else tree"],
    "grow_boosted_tree": [{"max_depth - 1": "0"}],
    "fit_xgboost": [{"margins + tree_output(tree, X)": "margins"}],
}

# Right on most small, tidy cases. Each must still fail a public case.
SLIPS = {
    "fit_xgboost: the rate shrinks from the third round": {
        "h, learning_rate,": "h, learning_rate ** max(len(trees), 1),"
    },
}
