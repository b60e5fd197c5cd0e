"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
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
}
