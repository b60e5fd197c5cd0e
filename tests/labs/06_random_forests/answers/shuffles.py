"""Draws by `rng.permutation` and `rng.shuffle`, with a generator spawned for each tree."""

from collections import Counter


def bootstrap_sample(n, rng):
    return [rng.permutation(n)[-1] for _ in range(n)]


def out_of_bag_rows(sample, n):
    return np.array(list(set(range(n)) - set(sample)))


def combine_predictions(predictions, task):
    combined = np.zeros(predictions.shape[1])
    for row, said in enumerate(predictions.T):
        if task == "classification":
            combined[row] = Counter(sorted(said)).most_common(1)[0][0]
        else:
            combined[row] = said.mean()
    return combined


def fit_bagging(X, y, task, n_trees, rng):
    samples = [bootstrap_sample(len(y), own) for own in rng.spawn(n_trees)]
    trees = [grow_tree(X[rows[::-1]], y[rows[::-1]], task, best_split) for rows in samples]
    return Ensemble(trees=trees), samples


def best_random_split(X, y, task, rng, max_features=None):
    """Shuffles all the columns, and passes over the constant ones afterwards."""
    if max_features is None:
        max_features = int(np.floor(np.sqrt(X.shape[1])))
    order = rng.permutation(X.shape[1])
    drawn = [feature for feature in order if X[:, feature].min() < X[:, feature].max()]
    if not drawn:
        return None
    drawn = drawn[-max_features:]
    position, threshold = best_split(X[:, drawn], y, task)
    return drawn[position], threshold


def fit_forest(X, y, task, n_trees, rng, max_features=None):
    def one_tree(own):
        rows = bootstrap_sample(len(y), own)
        tree = grow_tree(
            X[rows], y[rows], task, lambda *node: best_random_split(*node, own, max_features)
        )
        return tree, rows

    trees, samples = zip(*map(one_tree, rng.spawn(n_trees)), strict=True)
    return Ensemble(list(trees)), samples


def out_of_bag_score(forest, samples, X, y, task):
    pairs = list(zip(forest.trees, samples, strict=True))
    judged = {}
    for row in reversed(range(len(y))):
        if judges := [tree for tree, sample in pairs if row not in sample]:
            [judged[row]] = predict_ensemble(Ensemble(judges), X[[row]], task)
    return score(y[list(judged)], list(judged.values()), task)


def permutation_importance(model, X, y, task, n_repeats, rng):
    """Shuffles X itself, last column first, and puts each column back."""
    baseline = score(y, model(X), task)
    importances = np.zeros(X.shape[1])
    for _ in range(n_repeats):
        for feature in reversed(range(X.shape[1])):
            kept = X[:, feature].copy()
            rng.shuffle(X[:, feature])
            importances[feature] += (baseline - score(y, model(X), task)) / n_repeats
            X[:, feature] = kept
    return importances
