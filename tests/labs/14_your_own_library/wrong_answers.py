"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "BoostedRegressor": [{"predict_margin(self.model_, X)": "np.full(len(X), self.model_.base)"}],
    "BoostedClassifier": [{"predict_margin(self.model_, X)": "np.full(len(X), self.model_.base)"}],
    "flatten_tree": [{"if node.is_leaf:": "if node.is_leaf or number:"}],
    "to_xgboost_json": [{"flatten_tree(tree)": "flatten_tree(tree.as_leaf())"}],
    "conformal_interval": [{"errors[k - 1]": "errors[-1]"}],
    "predict_delays": ["return np.full(len(upcoming), history['delayed'].mean())"],
}
