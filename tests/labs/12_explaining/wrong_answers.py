"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "gain_importance": [{"in tree.nodes()": "in [tree]"}],
    "partial_dependence": ["return np.full(len(grid), predict_margin(model, X).mean())"],
    "expected_output": [{"tree.feature in known": "False"}],
    "brute_force_shapley": [{"for size in range(M)": "for size in [0]"}],
    "leaf_paths": ["return [(leaf.value, {}, {}) for leaf in tree.leaves()]"],
    "leaf_shapley": ["return {j: value * (o[j] - z[j]) for j in z}"],
    "tree_shap": [{"phi[:, j] += share": "pass"}],
    "monotone_gain": [
        {
            "min(max(-G / (H + reg_lambda), low), high)": "-G / (H + reg_lambda)",
            "< 0:": "< -np.inf:",
        }
    ],
    "grow_monotone_tree": [
        {"max_depth - 1": "0"},
        {"to_beat = 1e-6": "to_beat, constraints = 1e-6, [0] * len(constraints)"},
    ],
}
