"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "bootstrap_sample": ["return rng.permutation(n)"],
    "out_of_bag_rows": ["return np.arange(n)"],
    "combine_predictions": ["return predictions[0]"],
    "fit_bagging": [{"bootstrap_sample(len(y), rng)": "np.arange(len(y))"}],
    "best_random_split": ["return best_split(X, y, task)"],
    "fit_forest": [
        "return fit_bagging(X, y, task, n_trees, rng)",
        {"bootstrap_sample(len(y), rng)": "np.arange(len(y))"},
    ],
    "out_of_bag_score": [{"out_of_bag_rows(sample, len(y))": "range(len(y))"}],
    "permutation_importance": ["return np.full(X.shape[1], score(y, model(X), task))"],
}

# Right on most small, tidy cases. Each must still fail a public case.
SLIPS = {
    "combine_predictions: a tie in the order of a set": {
        "np.bincount(votes).argmax()": "max(set(votes), key=list(votes).count)"
    },
    "fit_bagging: reads the first column alone": {
        "task, best_split)": "task, lambda X, y, task: best_split(X[:, :1], y, task))"
    },
}
