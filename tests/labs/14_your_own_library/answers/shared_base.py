"""Estimators with a shared base class, a file filled in from a template, and one-hot airlines."""

import json
import math

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

CHECKS = {"ensure_all_finite": "allow-nan", "dtype": "float64"}


class Booster(BaseEstimator):
    def __init__(
        self,
        n_estimators=10,
        learning_rate=0.3,
        max_depth=3,
        reg_lambda=1.0,
        gamma=0.0,
        min_child_weight=1.0,
    ):
        given = dict(locals())
        for name in self._get_param_names():
            setattr(self, name, given[name])

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _margins(self, X):
        if not hasattr(self, "model_"):
            raise NotFittedError("Call fit first.")
        return predict_margin(self.model_, validate_data(self, X, reset=False, **CHECKS))


class BoostedRegressor(RegressorMixin, Booster):
    def fit(self, X, y):
        X, y = validate_data(self, X, y, y_numeric=True, **CHECKS)
        self.model_ = fit_xgboost(X, y, objective="reg:squarederror", **self.get_params())
        self.n_trees_ = len(self.model_.trees)
        return self

    def predict(self, X):
        return self._margins(X)


class BoostedClassifier(ClassifierMixin, Booster):
    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X, y):
        X, y = validate_data(self, X, y, **CHECKS)
        check_classification_targets(y)
        self.classes_ = np.array(sorted(set(y)))
        if (n := len(self.classes_)) != 2:
            raise ValueError(f"Only binary classification is supported. y has {n} class(es).")
        ones = (y == self.classes_[1]).astype(float)
        self.model_ = fit_xgboost(X, ones, objective="binary:logistic", **self.get_params())
        return self

    def predict_proba(self, X):
        odds = np.exp(self._margins(X))
        return np.array([1 / (1 + odds), odds / (1 + odds)]).T

    def predict(self, X):
        return np.where(self._margins(X) > 0, self.classes_[1], self.classes_[0])


def to_xgboost_json(model, n_features, objective):
    def entry(number):
        tree = dict(flatten_tree(model.trees[number]), id=number)
        size = len(list(model.trees[number].nodes()))
        tree["tree_param"] = dict(
            num_feature=f"{n_features}", num_nodes=f"{size}", size_leaf_vector="1"
        )
        tree["base_weights"] = tree["loss_changes"] = tree["sum_hessian"] = np.zeros(size).tolist()
        return tree

    count, odds = len(model.trees), math.exp(min(model.base, 700))
    score = model.base if objective == "reg:squarederror" else odds / (1 + odds)
    inner = dict(
        trees=[entry(number) for number in range(count)],
        tree_info=[0 for _ in model.trees],
        gbtree_model_param=dict(num_trees=f"{count}"),
    )
    learner = dict(
        gradient_booster=dict(model=inner, name="gbtree"),
        learner_model_param=dict(
            base_score=f"{score:.9E}", num_class="0", num_feature=f"{n_features}"
        ),
        objective=dict(name=objective),
        attributes={},
    )
    return json.dumps(dict(learner=learner), indent=2)


def predict_delays(history, upcoming):
    weather = ["temperature_f", "humidity", "wind_mph", "rain_inches", "visibility_miles"]
    both = pd.concat([history, upcoming], ignore_index=True)
    daily = both.groupby("date")[weather].transform("mean")
    parts = [both[["scheduled_departure", *weather]], daily, pd.get_dummies(both["carrier"])]
    X = pd.concat(parts, axis=1).to_numpy(dtype=float)
    model = HistGradientBoostingClassifier(max_iter=60, max_depth=3, early_stopping=False)
    model.fit(X[: len(history)], history["delayed"])
    return pd.Series(model.predict_proba(X[len(history) :])[:, 1])
