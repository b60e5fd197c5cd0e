"""The exact booster, behind scikit-learn's interface."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from treeschool_reference.booster_inputs import LOGISTIC, SQUARED
from treeschool_reference.lab_08_xgboost import fit_xgboost
from treeschool_reference.margins import predict_margin


class _Booster(BaseEstimator):
    def __init__(
        self,
        n_estimators: int = 10,
        learning_rate: float = 0.3,
        max_depth: int = 3,
        reg_lambda: float = 1.0,
        gamma: float = 0.0,
        min_child_weight: float = 1.0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.reg_lambda = reg_lambda
        self.gamma = gamma
        self.min_child_weight = min_child_weight

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _validated(self, *arrays: Any, **options: Any) -> Any:
        return validate_data(self, *arrays, ensure_all_finite="allow-nan", **options)

    def _boost(self, X: ArrayLike, y: ArrayLike, objective: str) -> Self:
        self.model_ = fit_xgboost(X, y, objective=objective, **self.get_params())
        return self

    def _margins(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self, "model_")
        return predict_margin(self.model_, self._validated(X, reset=False)).astype(float)


class BoostedRegressor(RegressorMixin, _Booster):
    """Boosted trees for a target, as `XGBRegressor(tree_method="exact")` fits them."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, targets = self._validated(X, y, y_numeric=True)
        return self._boost(table, targets, SQUARED)

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        return self._margins(X)


class BoostedClassifier(ClassifierMixin, _Booster):
    """Boosted trees for two classes, with labels of any kind."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, labels = self._validated(X, y)
        check_classification_targets(labels)
        if (count := len(classes := np.unique(labels))) != 2:
            raise ValueError(f"Only binary classification is supported. y has {count} class(es).")
        self.classes_ = classes
        return self._boost(table, labels == classes[1], LOGISTIC)

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        # The sigmoid of minus and plus the margin, in a form that cannot overflow.
        return 0.5 + np.outer(np.tanh(self._margins(X) / 2), [-0.5, 0.5])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        is_second = self._margins(X) > 0
        return self.classes_[is_second.astype(int)]
