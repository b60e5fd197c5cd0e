"""A beginner's plain loops: a row at a time, the folds backwards, and bagging for the capstone."""


def out_of_fold_predictions(learner, X, y, folds):
    predictions = [None] * len(y)
    for training, validation in reversed(folds):
        for row in validation:
            predictions[row] = learner(X[training], y[training], X[[row]])[0]
    return predictions


def stack_predictions(learners, meta_learner, X_train, y_train, X_test, folds):
    test_table = np.zeros((len(X_test), len(learners)))
    for column in range(len(learners)):
        predicted = learners[column](X_train, y_train, X_test)
        for row in range(len(X_test)):
            test_table[row, column] = predicted[row]
    training_table = np.zeros((len(X_train), len(learners)))
    for column in range(len(learners)):
        predicted = out_of_fold_predictions(learners[column], X_train, y_train, folds)
        for row in range(len(X_train)):
            training_table[row, column] = predicted[row]
    return list(meta_learner(training_table, y_train, test_table))


def cross_validated_search(learner, grid, X, y, folds, error):
    combinations = [{}]
    for name in grid:
        longer = []
        for value in grid[name]:
            for settings in combinations:
                copy = dict(settings)
                copy[name] = value
                longer.append(copy)
        combinations = longer
    results = []
    for settings in combinations:
        predictions = np.zeros(len(y))
        for training, validation in folds:
            predictions[validation] = learner(X[training], y[training], X[validation], **settings)
        score = error(y, predictions)
        place = 0
        while place < len(results) and results[place][1] < score:
            place += 1
        results.insert(place, [settings, score])
    return results


def fit_predict(X_train, y_train, X_test):
    rng = np.random.default_rng(0)
    totals = [0.0] * len(X_test)
    for _ in range(10):
        sample = [rng.integers(len(y_train)) for _ in y_train]
        predicted = single_tree(X_train[sample], y_train[sample], X_test, min_rows=10)
        for row in range(len(X_test)):
            totals[row] += predicted[row]
    return [total / 10 for total in totals]
