"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "one_hot": ["return np.eye(len(x), len(categories))"],
    "candidate_thresholds": ["return np.unique(x)[:-1]"],
    "best_threshold": [{"best is None or gain > best_gain": "best is None"}],
    "best_numeric_split": [{"best_feature is None or gain > best_gain": "best_feature is None"}],
    "should_stop": ["return y.min() == y.max()"],
    "build_tree": [{"feature is None or": "depth or feature is None or"}],
    "predict": ["return np.full(len(X), tree.leaves()[0].value)"],
}

# Right on most small, tidy cases. Each must still fail a public case.
SLIPS = {
    "candidate_thresholds: in the order of a set": {
        "(values[:-1] + values[1:]) / 2": "list(set((values[:-1] + values[1:]) / 2))"
    },
    "best_threshold: the gain in nats": {
        "return best, best_gain": "return best, best_gain * 0.693"
    },
    "best_numeric_split: four columns at most": {"range(X.shape[1])": "range(X.shape[1])[:4]"},
    "best_numeric_split: the first column that varies": {
        "best_feature is None or gain > best_gain": "best_feature is None"
    },
    "build_tree: a level too many": {"(y, depth, gain,": "(y, depth - 1, gain,"},
    "build_tree: only the right side gets deeper": {"depth + 1": "depth + (side is not goes_left)"},
    "predict: stops at the first node with a value": {"node.is_leaf": "node.value is not None"},
}
