"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "class_entropy": [
        "p = y.mean()\nreturn -p * np.log2(p) - (1 - p) * np.log2(1 - p) if 0 < p < 1 else 0"
    ],
    "conditional_entropy": ["return class_entropy(y) / len(set(x))"],
    "gain_ratio": ["return class_entropy(y) - conditional_entropy(x, y)"],
    "gini": ["return 1 - np.bincount(y).max() / len(y) if len(y) else 0"],
    "best_cart_split": [{"impurity < least": "best is None"}],
    "build_many_way_tree": [
        {"(X[rows], y[rows], criterion)": "(X[rows], y[rows], criterion).as_leaf()"}
    ],
    "predict_many_way": ["return np.full(len(X), tree.value)"],
}

# Right on most small, tidy cases. Each must still fail a public case.
SLIPS = {
    "class_entropy: ten classes at most": {"np.bincount(y)": "np.bincount(y)[:10]"},
}
