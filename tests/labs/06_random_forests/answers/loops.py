"""A beginner's plain loops, which draw one number at a time with `rng.integers`."""


def bootstrap_sample(n, rng):
    sample = []
    for _ in range(n):
        sample.append(int(rng.integers(n)))
    return sample


def out_of_bag_rows(sample, n):
    rows = []
    for row in range(n):
        if row not in sample:
            rows.append(row)
    return rows


def combine_predictions(predictions, task):
    combined = []
    for row in range(len(predictions[0])):
        said = [line[row] for line in predictions]
        if task == "regression":
            combined.append(sum(said) / len(said))
            continue
        winner = min(said)
        for label in sorted(said):
            if said.count(label) > said.count(winner):
                winner = label
        combined.append(winner)
    return combined


def fit_bagging(X, y, task, n_trees, rng):
    ensemble, samples = Ensemble([]), []
    while len(samples) < n_trees:
        sample = bootstrap_sample(len(X), rng)
        X_sample = np.array([X[row] for row in sample])
        y_sample = np.array([y[row] for row in sample])
        ensemble.trees.append(grow_tree(X_sample, y_sample, task, best_split))
        samples.append(sample)
    return ensemble, samples


def best_random_split(X, y, task, rng, max_features=None):
    if max_features is None:
        max_features = int(len(X[0]) ** 0.5)
    waiting = []
    for feature in range(len(X[0])):
        if len(set(X[:, feature])) > 1:
            waiting.append(feature)
    drawn = []
    while waiting and len(drawn) < max_features:
        drawn.append(waiting.pop(rng.integers(len(waiting))))
    if not drawn:
        return None
    split = best_split(X[:, drawn], y, task)
    return [drawn[split[0]], split[1]]


def fit_forest(X, y, task, n_trees, rng, max_features=None):
    def choose(rows, labels, task):
        return best_random_split(rows, labels, task, rng, max_features)

    trees, samples = [], []
    for number in range(n_trees):
        samples.append(bootstrap_sample(len(X), rng))
        trees.append(grow_tree(X[samples[number]], y[samples[number]], task, choose))
    return Ensemble(trees), samples


def out_of_bag_score(forest, samples, X, y, task):
    labels, guesses = [], []
    for row in range(len(X)):
        said = []
        for number in range(len(samples)):
            if row not in samples[number]:
                said.append(predict(forest.trees[number], X[row : row + 1]))
        if len(said) > 0:
            labels.append(y[row])
            guesses.append(combine_predictions(np.array(said), task)[0])
    return score(labels, guesses, task)


def permutation_importance(model, X, y, task, n_repeats, rng):
    importances = []
    for feature in range(len(X[0])):
        total = 0
        for _ in range(n_repeats):
            shuffled = X.copy()
            values = list(X[:, feature])
            for row in range(len(X)):
                shuffled[row][feature] = values.pop(rng.integers(len(values)))
            total += score(y, model(X), task) - score(y, model(shuffled), task)
        importances.append(total / n_repeats)
    return importances
