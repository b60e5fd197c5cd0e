"""An answer that does none of an exercise's real work earns a quarter of its points at most."""

import ast
import re

import pytest

from support import LABS, judged, lab_of
from treeschool_grader.course.course_lab import declaration_of
from treeschool_grader.declare import Mistake

EXERCISES = [(lab, exercise.name) for lab in LABS for exercise in declaration_of(lab).exercises]

# The model answer with its result hollowed out, so that only the shape is right.
HOLLOW = """
def hollow(value):
    from treeschool import Ensemble, Node
    if isinstance(value, Node):
        return value.as_leaf()
    if isinstance(value, Ensemble):
        return Ensemble([tree.as_leaf() for tree in value.trees], value.weights, value.base)
    if isinstance(value, dict):
        return {key: hollow(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [hollow(item) for item in value]
    return None if value is None else np.zeros_like(value)[()]
"""

# The main idea left out: a whole answer, or edits of the model answer.
WITHOUT_THE_IDEA = {
    "compute_entropy": ["return float(0 < y.sum() < len(y))"],
    "split_dataset": ["return node_indices, []"],
    "compute_information_gain": ["return compute_entropy(y[node_indices])"],
    "get_best_split": ["return 0 if compute_entropy(y[node_indices]) else -1"],
    "one_hot": ["return np.eye(len(x), len(categories))"],
    "candidate_thresholds": ["return np.unique(x)[:-1]"],
    "best_threshold": [{"best is None or gain > best_gain": "best is None"}],
    "best_numeric_split": [{"best_feature is None or gain > best_gain": "best_feature is None"}],
    "should_stop": ["return y.min() == y.max()"],
    "build_tree": [{"feature is None or": "depth or feature is None or"}],
    "predict": ["return np.full(len(X), tree.leaves()[0].value)"],
    "class_entropy": [
        "p = y.mean()\nreturn -p * np.log2(p) - (1 - p) * np.log2(1 - p) if 0 < p < 1 else 0"
    ],
    "conditional_entropy": ["return class_entropy(y) / len(set(x))"],
    "gain_ratio": ["return class_entropy(y) - conditional_entropy(x, y)"],
    "gini": ["return 1 - np.bincount(y).max() / len(y) if len(y) else 0"],
    "best_cart_split": [{"impurity < least": "best is None"}],
    "build_many_way_tree": [
        {"(X[rows], y[rows], criterion)": "(X[rows], y[rows], criterion).as_leaf()"}
    ],
    "predict_many_way": ["return np.full(len(X), tree.value)"],
    "variance_reduction": ["return np.var(y)"],
    "split_sse": ["return len(y) * np.var(y)"],
    "best_sweep_split": ["return np.median(x), split_sse(x, y, np.median(x))"],
    "build_regression_tree": [{"max_depth - 1": "0"}],
    "rmse_and_r2": ["return np.sqrt(np.mean((y - predictions) ** 2)), 0.0"],
    "k_fold_indices": ["return [(np.arange(1, n_rows), np.arange(1))] * k"],
    "build_pre_pruned_tree": [{"saved < min_saved": "y.min() == y.max()"}],
    "prune_reduced_error": ["return with_children(tree, [c.as_leaf() for c in tree.children])"],
    "prune_pessimistic": ["return with_children(tree, [c.as_leaf() for c in tree.children])"],
    "prune_minimum_error": [{"m * np.array(priors)": "0", "n_rows + m": "n_rows"}],
    "prune_critical_value": ["return with_children(tree, [c.as_leaf() for c in tree.children])"],
    "weakest_link": ["return 0.0, tree"],
    "prune_cost_complexity": ["return [0.0], [tree], 0"],
    "prune_optimal": ["return {1: tree.as_leaf(), tree.n_leaves: tree}"],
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
    "fit_weighted_stump": [{"def cost(side):": "weights = np.ones(len(y))\n    def cost(side):"}],
    "learner_weight": [{"weights[wrong].sum() / weights.sum()": "wrong.mean()"}],
    "reweight": ["return weights / weights.sum()"],
    "draw_by_weight": ["return rng.integers(len(weights), size=n_draws)"],
    "fit_adaboost": [{"reweight(weights, wrong, alpha)": "weights"}],
    "staged_predictions": ["return np.array([predict(tree, X) for tree in model.trees])"],
    "negative_gradient": ["return np.sign(y)"],
    "fit_gradient_boosting": [{"scores + learning_rate * predict(tree, X)": "scores"}],
    "gradients_and_hessians": ["return margins, np.ones(len(y))"],
    "leaf_weight": ["return -G / H"],
    "split_gain": [{"left + right - parent": "left + right"}],
    "best_exact_split": [{"cuts[np.argmax(gains[cuts])]": "cuts[0]"}],
    "best_split_with_missing": [
        "has = ~np.isnan(x)\n"
        "cut, gain = best_exact_split(x[has], g[has], h[has], reg_lambda, min_child_weight)\n"
        "return cut, False, gain",
        {", (True, -np.inf)]": "]"},
    ],
    "prune_by_gamma": ["return tree.as_leaf() if tree.is_leaf or tree.gain < gamma else tree"],
    "grow_boosted_tree": [{"max_depth - 1": "0"}],
    "fit_xgboost": [{"margins + tree_output(tree, X)": "margins"}],
    "quantile_bins": [{"len(candidates) > max_bin": "False"}],
    "gradient_histograms": [{"weights=g, ": "", "weights=h, ": ""}],
    "best_histogram_split": [{"np.argmax(gains)": "0"}],
    "sibling_histograms": [
        "sides = left_rows, right_rows\n"
        "return [gradient_histograms(bins, g, h, rows, G.shape[1] - 1) for rows in sides]"
    ],
    "fit_histogram_booster": [{"margins + tree_output(tree, X)": "margins"}],
    "early_stopping": [{"rounds_run - best_round >= patience": "False"}],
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
    "precision_and_recall": ["return y.mean(), np.mean(scores >= threshold)"],
    "threshold_counts": [{"np.cumsum(y)[last], np.cumsum(1 - y)[last]": "y[last], 1 - y[last]"}],
    "roc_and_area": [{"np.sum(np.diff(fpr) * (tpr[:-1] + tpr[1:]) / 2)": "0.5"}],
    "average_precision": ["return y.mean()"],
    "cheapest_threshold": [{"np.argmin(costs)": "0"}, {"np.argmin(costs)": "-1"}],
    "weighted_gradients": ['return gradients_and_hessians(y, margins, "binary:logistic")'],
    "reliability_curve": ["return [y.mean()], [probabilities.mean()]"],
    "fit_isotonic": [{"while blocks and": "while False and"}],
    "stratified_folds": ["return np.arange(len(y)) % k"],
    "group_folds": ["return np.unique(groups, return_inverse=True)[1] % k"],
    "time_folds": [{"np.arange(start - gap)": "np.r_[:start, start + size : n_rows]"}],
    "gain_importance": [{"in tree.nodes()": "in [tree]"}],
    "partial_dependence": ["return np.full(len(grid), predict_margin(model, X).mean())"],
    "expected_output": [{"tree.feature in known": "False"}],
    "brute_force_shapley": [{"for size in range(M)": "for size in [0]"}],
    "leaf_paths": ["return [(leaf.value, {}, {}) for leaf in tree.leaves()]"],
    "leaf_shapley": ["return {j: value * (o[j] - z[j]) for j in z}"],
    "tree_shap": [{"phi[:, j] += share": "pass"}],
    "monotone_gain": [
        {
            "min(max(-G / (H + reg_lambda), low), high)": "-G / (H + reg_lambda)",
            "< 0:": "< -np.inf:",
        }
    ],
    "grow_monotone_tree": [
        {"max_depth - 1": "0"},
        {"to_beat = 1e-6": "to_beat, constraints = 1e-6, [0] * len(constraints)"},
    ],
    "smoothed_target_means": [
        {" + smooth * overall) / (counts[seen] + smooth)": ") / counts[seen]"}
    ],
    "ordered_target_statistics": ["return np.full(len(y), prior)"],
    "best_category_subset": [{"np.argsort(G / (H + reg_lambda))": "np.arange(len(G))"}],
    "grow_best_first": [{"np.argmax([gain for _, _, (_, _, gain) in leaves])": "0"}],
    "draw_rows_and_columns": [{"rng.choice(n, size=size, replace=False)": "np.arange(size)"}],
    "softmax_probabilities": ["return np.full(margins.shape, 1 / margins.shape[1])"],
    "softmax_gradients": [{"p - is_own_class": "p"}],
    "BoostedRegressor": [{"predict_margin(self.model_, X)": "np.full(len(X), self.model_.base)"}],
    "BoostedClassifier": [{"predict_margin(self.model_, X)": "np.full(len(X), self.model_.base)"}],
    "flatten_tree": [{"if node.is_leaf:": "if node.is_leaf or number:"}],
    "to_xgboost_json": [{"flatten_tree(tree)": "flatten_tree(tree.as_leaf())"}],
    "conformal_interval": [{"errors[k - 1]": "errors[-1]"}],
    "predict_delays": ["return np.full(len(upcoming), history['delayed'].mean())"],
}


def parameters(function):
    """All of a function's parameters, and those that a caller must give."""
    names = [each.arg for each in function.args.args]
    needed = names[: len(names) - len(function.args.defaults)]
    return names + [each.arg for each in function.args.kwonlyargs], needed


def passed_on(lab, name):
    """Answers that return an argument, or what an earlier or a given function makes of them."""
    cells = [cell.source for cell in lab_of(lab).cells if cell.source.startswith("# GIVEN")]
    for exercise, cell in lab_of(lab).exercises.items():
        cells.append(cell)
        if exercise == name:
            break
    *earlier, own = (
        node
        for cell in cells
        for node in ast.parse(cell).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    )
    if isinstance(own, ast.ClassDef):
        return
    others = [node for node in earlier if isinstance(node, ast.FunctionDef)]
    has, _ = parameters(own)
    yield from (f"return {each}" for each in has)
    for other in others:
        _, needed = parameters(other)
        if set(needed) <= set(has):
            yield f"return {other.name}({', '.join(needed)})"


def lazy_cells(lab, name):
    model = re.sub(rf"\b{name}\(", "right(", lab_of(lab).exercises[name])
    wrapper = f"def {name}(*args, **kwargs): return hollow(right(*args, **kwargs))"
    yield "hollow", "\n".join([model, HOLLOW, wrapper])
    # The capstone allows any method, and promises a third of its points for each baseline beaten.
    forwarded = () if name == "fit_predict" else passed_on(lab, name)
    for answer in [*forwarded, *WITHOUT_THE_IDEA[name]]:
        yield str(answer), lab_of(lab).with_mistake(name, Mistake("lazy", "", answer))


@pytest.mark.parametrize(("lab", "name"), EXERCISES)
def test_a_lazy_answer_earns_a_quarter_at_most(lab, name):
    shares = {}
    for label, cell in lazy_cells(lab, name):
        ast.parse(cell)  # a slip in this file must not pass for a low score
        result = judged(lab, name, cell)
        shares[label] = result.points / result.max_points
    # Points are rounded to two places.
    assert {label: share for label, share in shares.items() if share > 0.253} == {}
