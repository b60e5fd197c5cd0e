"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "out_of_fold_predictions": ["return learner(X, y, X)"],
    "stack_predictions": [
        "return learners[0](X_train, y_train, X_test)",
        "return np.mean([each(X_train, y_train, X_test) for each in learners], axis=0)",
        {"out_of_fold_predictions(learner, ": "learner(", "y_train, folds)": "y_train, X_train)"},
    ],
    "cross_validated_search": [
        {"out_of_fold_predictions(candidate, X, y, folds)": "candidate(X, y, X)"}
    ],
    "fit_predict": ["return np.full(len(X_test), y_train.mean())"],
}
