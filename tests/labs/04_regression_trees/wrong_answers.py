"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "variance_reduction": ["return np.var(y)"],
    "split_sse": ["return len(y) * np.var(y)"],
    "best_sweep_split": ["return np.median(x), split_sse(x, y, np.median(x))"],
    "build_regression_tree": [{"max_depth - 1": "0"}],
    "rmse_and_r2": ["return np.sqrt(np.mean((y - predictions) ** 2)), 0.0"],
    "k_fold_indices": ["return [(np.arange(1, n_rows), np.arange(1))] * k"],
}

# Right on most small, tidy cases. Each must still fail a public case.
SLIPS = {
    "split_sse: spread in place of variance": {
        "np.sum((side - side.mean()) ** 2)": "len(side) * np.std(side)"
    },
    "best_sweep_split: never a side of one row": {
        "x[:-1] < x[1:]": "(x[:-1] < x[1:]) & (np.arange(1, len(x)) % max(len(x) - 1, 1) > 1)"
    },
    "rmse_and_r2: whole-number division": {"model_sse / len(y)": "model_sse // len(y)"},
}
