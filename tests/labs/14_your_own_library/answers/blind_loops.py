"""Answers in plain loops, written from the student's lab alone."""

import json
import math

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from xgboost import XGBClassifier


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
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.reg_lambda = reg_lambda
        self.gamma = gamma
        self.min_child_weight = min_child_weight

    def fit(self, X, y):
        X, y = validate_data(self, X, y, ensure_all_finite="allow-nan")
        self.model_ = fit_xgboost(
            X,
            y,
            objective="reg:squarederror",
            n_estimators=self.n_estimators,
            learning_rate=self.learning_rate,
            max_depth=self.max_depth,
            reg_lambda=self.reg_lambda,
            gamma=self.gamma,
            min_child_weight=self.min_child_weight,
        )
        return self

    def predict(self, X):
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
        return predict_margin(self.model_, X)


def sigmoid(margin):
    return 1 / (1 + math.exp(-margin))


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
        X, y = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        classes = []
        for label in y:
            if label not in classes:
                classes.append(label)
        classes.sort()
        if len(classes) != 2:
            raise ValueError(
                f"Only binary classification is supported. y has {len(classes)} class(es)."
            )
        self.classes_ = np.array(classes)
        positions = []
        for label in y:
            positions.append(classes.index(label))
        self.model_ = fit_xgboost(
            X,
            np.array(positions),
            objective="binary:logistic",
            n_estimators=self.n_estimators,
            learning_rate=self.learning_rate,
            max_depth=self.max_depth,
            reg_lambda=self.reg_lambda,
            gamma=self.gamma,
            min_child_weight=self.min_child_weight,
        )
        return self

    def predict_proba(self, X):
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
        rows = []
        for margin in predict_margin(self.model_, X):
            p = sigmoid(margin)
            rows.append([1 - p, p])
        return np.array(rows)

    def predict(self, X):
        labels = []
        for first, second in self.predict_proba(X):
            if second > first:
                labels.append(self.classes_[1])
            else:
                labels.append(self.classes_[0])
        return np.array(labels)


def flatten_tree(tree):
    nodes = [tree]
    parents = [-1]
    lefts, rights, features, conditions, defaults = [], [], [], [], []
    i = 0
    while i < len(nodes):
        node = nodes[i]
        if node.is_leaf:
            lefts.append(-1)
            rights.append(-1)
            features.append(0)
            conditions.append(float(node.value))
            defaults.append(0)
        else:
            lefts.append(len(nodes))
            rights.append(len(nodes) + 1)
            for child in node.children:
                nodes.append(child)
                parents.append(i)
            features.append(int(node.feature))
            threshold = float(node.threshold)
            if threshold == math.inf:
                threshold = 3.4e38
            elif threshold == -math.inf:
                threshold = -3.4e38
            conditions.append(threshold)
            defaults.append(1 if node.missing_left else 0)
        i += 1
    return {
        "left_children": lefts,
        "right_children": rights,
        "parents": parents,
        "split_indices": features,
        "split_conditions": conditions,
        "default_left": defaults,
    }


def to_xgboost_json(model, n_features, objective):
    trees = []
    for i in range(len(model.trees)):
        tree = flatten_tree(model.trees[i])
        n_nodes = len(tree["parents"])
        tree["id"] = i
        tree["tree_param"] = {
            "num_nodes": str(n_nodes),
            "num_feature": str(n_features),
            "size_leaf_vector": "1",
        }
        for key in ["base_weights", "loss_changes", "sum_hessian"]:
            tree[key] = [0.0] * n_nodes
        trees.append(tree)
    base = float(model.base)
    if objective == "binary:logistic":
        base = sigmoid(base)
    inner = {
        "gbtree_model_param": {"num_trees": str(len(trees))},
        "tree_info": [0] * len(trees),
        "trees": trees,
    }
    learner = {
        "attributes": {},
        "objective": {"name": objective},
        "learner_model_param": {
            "base_score": str(base),
            "num_feature": str(n_features),
            "num_class": "0",
        },
        "gradient_booster": {"name": "gbtree", "model": inner},
    }
    return json.dumps({"learner": learner})


def conformal_interval(y_held_out, predicted_held_out, predicted_new, alpha):
    n = len(y_held_out)
    errors = []
    for i in range(n):
        errors.append(abs(y_held_out[i] - predicted_held_out[i]))
    errors.sort()
    k = math.ceil((n + 1) * (1 - alpha))
    if k > n:
        radius = np.inf
    else:
        radius = errors[k - 1]
    low, high = [], []
    for prediction in predicted_new:
        low.append(prediction - radius)
        high.append(prediction + radius)
    return np.array(low), np.array(high)


def predict_delays(history, upcoming):
    weather = ["temperature_f", "humidity", "wind_mph", "rain_inches", "visibility_miles"]
    columns = ["scheduled_departure", "distance_miles"] + weather
    carriers = sorted(set(history["carrier"]))
    tables = []
    for table in [history, upcoming]:
        day_means = table.groupby("date")[weather].mean().to_dict("index")
        rows = []
        for flight in table.to_dict("records"):
            row = []
            for name in columns:
                row.append(flight[name])
            for name in weather:
                row.append(day_means[flight["date"]][name])
            for carrier in carriers:
                row.append(1 if flight["carrier"] == carrier else 0)
            for origin in ["EWR", "JFK", "LGA"]:
                row.append(1 if flight["origin"] == origin else 0)
            rows.append(row)
        tables.append(np.array(rows))
    model = XGBClassifier(n_estimators=50, max_depth=2, n_jobs=1, random_state=0)
    model.fit(tables[0], history["delayed"])
    return model.predict_proba(tables[1])[:, 1]
