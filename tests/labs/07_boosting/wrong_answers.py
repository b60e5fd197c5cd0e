"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "fit_weighted_stump": [{"def cost(side):": "weights = np.ones(len(y))\n    def cost(side):"}],
    "learner_weight": [{"weights[wrong].sum() / weights.sum()": "wrong.mean()"}],
    "reweight": ["return weights / weights.sum()"],
    "draw_by_weight": ["return rng.integers(len(weights), size=n_draws)"],
    "fit_adaboost": [{"reweight(weights, wrong, alpha)": "weights"}],
    "staged_predictions": ["return np.array([predict(tree, X) for tree in model.trees])"],
    "negative_gradient": ["return np.sign(y)"],
    "fit_gradient_boosting": [{"scores + learning_rate * predict(tree, X)": "scores"}],
}

# Right on most small, tidy cases. Each must still fail a public case.
SLIPS = {
    "learner_weight: half the say": {"return np.log": "return 0.5 * np.log"},
    "learner_weight: a higher floor": {"1e-10)": "1e-8)"},
    "fit_adaboost: stops once the vote is right": {
        "if not wrong.any():": "votes = [predict(tree, X) for tree in model.trees]\n"
        "        if not wrong.any() or (np.dot(model.weights, votes) * y > 0).all():"
    },
    "fit_gradient_boosting: always adds the first tree": {
        "predict(tree, X)": "predict(trees[0], X)"
    },
}
