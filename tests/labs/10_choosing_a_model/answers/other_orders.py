"""Right answers whose calls differ: every row asked about, and rows kept in the folds' order."""


def out_of_fold_predictions(learner, X, y, folds):
    predictions = np.empty(len(y))
    for _, validation in folds:
        held_out = np.isin(np.arange(len(y)), validation)
        everything = learner(X[~held_out][::-1], y[~held_out][::-1], X)
        predictions = np.where(held_out, everything, predictions)
    return predictions


def stack_predictions(learners, meta_learner, X_train, y_train, X_test, folds):
    def table(training, X):
        return np.transpose([one(X_train[training], y_train[training], X) for one in learners])

    training_table = np.vstack([table(training, X_train[held]) for training, held in folds])
    targets = np.concatenate([y_train[held] for _, held in folds])
    test_table = table(slice(None), X_test)
    return np.array([meta_learner(training_table, targets, row[None])[0] for row in test_table])
