"""Answers in fluent NumPy and pandas, written from the student's lab alone."""

import json

import numpy as np
import pandas as pd
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from xgboost import XGBClassifier


def fitted_margins(estimator, X):
    check_is_fitted(estimator)
    X = validate_data(estimator, X, reset=False, dtype=float, ensure_all_finite="allow-nan")
    return predict_margin(estimator.model_, X)


class BoostedRegressor(RegressorMixin, BaseEstimator):
    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __init__(
        self,
        n_estimators=10,
        learning_rate=0.3,
        max_depth=3,
        reg_lambda=1.0,
        gamma=0.0,
        min_child_weight=1.0,
    ):
        self.n_estimators, self.learning_rate = n_estimators, learning_rate
        self.max_depth, self.min_child_weight = max_depth, min_child_weight
        self.reg_lambda, self.gamma = reg_lambda, gamma

    def fit(self, X, y):
        X, y = validate_data(self, X, y, dtype=float, ensure_all_finite="allow-nan")
        self.model_ = fit_xgboost(X, y, objective="reg:squarederror", **self.get_params())
        return self

    def predict(self, X):
        return fitted_margins(self, X)


class BoostedClassifier(ClassifierMixin, BaseEstimator):
    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        return tags

    def __init__(
        self,
        n_estimators=10,
        learning_rate=0.3,
        max_depth=3,
        reg_lambda=1.0,
        gamma=0.0,
        min_child_weight=1.0,
    ):
        self.n_estimators, self.learning_rate = n_estimators, learning_rate
        self.max_depth, self.min_child_weight = max_depth, min_child_weight
        self.reg_lambda, self.gamma = reg_lambda, gamma

    def fit(self, X, y):
        X, y = validate_data(self, X, y, dtype=float, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if classes.size != 2:
            raise ValueError(
                f"Only binary classification is supported. y has {classes.size} class(es)."
            )
        self.classes_ = classes
        self.model_ = fit_xgboost(X, codes, objective="binary:logistic", **self.get_params())
        return self

    def predict_proba(self, X):
        return special.expit(np.outer(fitted_margins(self, X), [-1, 1]))

    def predict(self, X):
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def flatten_tree(tree):
    nodes = [tree]
    for node in nodes:
        nodes.extend(node.children)
    inner = np.array([not node.is_leaf for node in nodes])
    left = np.where(inner, 2 * inner.cumsum() - 1, -1)
    features, conditions, defaults = zip(
        *[
            (0, n.value, 0) if n.is_leaf else (n.feature, n.threshold, n.missing_left)
            for n in nodes
        ],
        strict=False,
    )
    columns = {
        "left_children": left,
        "right_children": left + inner,
        "parents": np.r_[-1, np.flatnonzero(inner).repeat(2)],
        "split_indices": np.array(features, dtype=int),
        "split_conditions": np.array(conditions, dtype=float).clip(-3.4e38, 3.4e38),
        "default_left": np.array(defaults, dtype=int),
    }
    return {key: column.tolist() for key, column in columns.items()}


def to_xgboost_json(model, n_features, objective):
    def as_text(**params):
        return {key: str(value) for key, value in params.items()}

    def describe(number, lists):
        size = len(lists["parents"])
        zeros = dict.fromkeys(["base_weights", "loss_changes", "sum_hessian"], [0.0] * size)
        param = as_text(num_nodes=size, num_feature=n_features, size_leaf_vector=1)
        return {"id": number, "tree_param": param} | lists | zeros

    trees = [describe(*pair) for pair in enumerate(map(flatten_tree, model.trees))]
    base = float(model.base)
    score = float(special.expit(base)) if objective == "binary:logistic" else base
    booster = {
        "gbtree_model_param": as_text(num_trees=len(trees)),
        "tree_info": [0] * len(trees),
        "trees": trees,
    }
    learner = {
        "attributes": {},
        "objective": {"name": objective},
        "learner_model_param": as_text(base_score=score, num_feature=n_features, num_class=0),
        "gradient_booster": {"name": "gbtree", "model": booster},
    }
    return json.dumps({"learner": learner}, allow_nan=False)


def conformal_interval(y_held_out, predicted_held_out, predicted_new, alpha):
    errors = np.r_[np.abs(y_held_out - predicted_held_out), np.inf]
    k = int(np.ceil(errors.size * (1 - alpha)))
    radius = np.partition(errors, k - 1)[k - 1]
    return predicted_new - radius, predicted_new + radius


def predict_delays(history, upcoming):
    weather = ["humidity", "wind_mph", "rain_inches", "visibility_miles"]
    rate = history["delayed"].mean()
    airlines = history.groupby("carrier")["delayed"].agg(["sum", "size"])
    airline_rate = (airlines["sum"] + 50 * rate) / (airlines["size"] + 50)

    def features(table):
        daily = table.groupby("date")[weather].transform("mean").add_prefix("day_")
        own = table[["scheduled_departure", "distance_miles", "temperature_f", *weather]]
        return pd.concat([own, daily], axis=1).assign(
            airline=table["carrier"].map(airline_rate).fillna(rate)
        )

    model = XGBClassifier(
        n_estimators=150,
        learning_rate=0.05,
        max_depth=3,
        min_child_weight=20,
        n_jobs=1,
        random_state=0,
    )
    model.fit(features(history), history["delayed"])
    return model.predict_proba(features(upcoming))[:, 1]
