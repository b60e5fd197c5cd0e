"""Plain loops and lists. Of tied splits, these answers keep the last."""

from treeschool import Node


def one_hot(x, categories):
    return [[bool(value == category) for category in categories] for value in x]


def candidate_thresholds(x):
    values = sorted(set(x))
    return [values[i] + (values[i + 1] - values[i]) / 2 for i in range(len(values) - 1)]


def best_threshold(x, y):
    scored = []
    for threshold in candidate_thresholds(x):
        gain = compute_entropy(y)
        for side in (True, False):
            rows = [i for i in range(len(x)) if (x[i] < threshold) == side]
            gain -= len(rows) / len(x) * compute_entropy(y[rows])
        scored.append((round(gain, 12), threshold))
    if not scored:
        return [None, 0]
    gain, threshold = max(scored)
    return [threshold, gain]


def best_numeric_split(X, y):
    best = [None, None, 0]
    for feature in range(len(X[0])):
        threshold, gain = best_threshold(X[:, feature], y)
        if threshold is not None and gain >= best[2] - 1e-12:
            best = [feature, threshold, gain]
    return best


def should_stop(y, depth, gain, max_depth, min_gain, min_rows):
    if len(set(y)) == 1 or len(y) < min_rows:
        return True
    if max_depth is not None and depth + 1 > max_depth:
        return True
    return min_gain > gain


def build_tree(X, y, max_depth=None, min_gain=1e-9, min_rows=2, depth=0):
    root = Node()
    waiting = [(root, list(range(len(y))), depth)]
    for node, rows, level in waiting:
        ones = sum(y[row] for row in rows)
        node.n_rows, node.counts = len(rows), (len(rows) - ones, ones)
        node.value = 1 if ones > len(rows) / 2 else 0
        feature, threshold, gain = best_numeric_split(X[rows], y[rows])
        if threshold is None or should_stop(y[rows], level, gain, max_depth, min_gain, min_rows):
            continue
        node.feature, node.threshold, node.gain = feature, threshold, gain
        node.children = [Node(), Node()]
        left = [row for row in rows if X[row][feature] <= threshold]
        waiting.append((node.children[0], left, level + 1))
        waiting.append((node.children[1], [row for row in rows if row not in left], level + 1))
    return root


def predict(tree, X):
    def follow(node, row):
        if not node.children:
            return float(node.value)
        return follow(node.children[1 if row[node.feature] > node.threshold else 0], row)

    return [follow(tree, row) for row in X]
