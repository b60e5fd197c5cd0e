"""Ordinary answers to the capstones of labs 10 and 14, and the tiers that the lessons promise."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from xgboost import XGBClassifier, XGBRegressor

from treeschool_reference.lab_10_choosing_a_model import fit_predict
from treeschool_reference.lab_14_your_own_library import BoostedClassifier, predict_delays

WEATHER = ["temperature_f", "humidity", "wind_mph", "rain_inches", "visibility_miles"]
SIMPLE = ["scheduled_departure", "distance_miles", "temperature_f", "humidity", "wind_mph"]


@dataclass(frozen=True)
class Model:
    """One answer. `promised` is how many tiers the lesson says that its family reaches."""

    family: str
    name: str
    answer: Callable[..., Any]
    promised: int = 0


def sensor_models() -> list[Model]:
    """Return answers to lab 10's `fit_predict`."""
    ensembles = {
        "bagging, 10 trees": ensemble.BaggingRegressor(random_state=0),
        "forest, 20 trees": ensemble.RandomForestRegressor(20, max_features=0.3, random_state=0),
        "forest, 50 trees": ensemble.RandomForestRegressor(50, random_state=0),
        "extra trees": ensemble.ExtraTreesRegressor(30, random_state=0),
        "gradient boosting": ensemble.GradientBoostingRegressor(random_state=0),
        "histogram boosting": ensemble.HistGradientBoostingRegressor(),
        "XGBoost": XGBRegressor(n_jobs=1),
        "XGBoost, 30 trees of depth 2": XGBRegressor(n_estimators=30, max_depth=2, n_jobs=1),
    }
    family = "a forest or a booster"
    return [
        Model(family, "the reference", fit_predict, 3),
        *(Model(family, name, partial(_regress, each), 3) for name, each in ensembles.items()),
        Model("a line", "least squares", partial(_regress, LinearRegression()), 1),
    ]


def flight_models() -> list[Model]:
    """Return answers to lab 14's `predict_delays`."""
    as_hinted = [_xgboost(*settings) for settings in product([30, 60], [2, 3], [0.1, 0.2])]
    faster = [_xgboost(*settings) for settings in product([30, 60], [2, 3], [0.3])]
    histograms = ensemble.HistGradientBoostingClassifier(max_iter=50, max_depth=3, random_state=0)
    others = [("scikit-learn's", histograms), ("the student's", BoostedClassifier(30, 0.2, 2))]
    columns = ["scheduled_departure", *WEATHER]
    with_hints: dict[str, dict[str, Any]] = {
        "airline's rate": {"columns": columns, "airline": "rate", "daily": WEATHER[1:]},
        "one-hot airline": {"columns": columns, "airline": "one-hot", "daily": WEATHER},
        "with distance": {
            "columns": [*columns, "distance_miles"],
            "airline": "rate",
            "daily": WEATHER,
        },
    }

    def family(
        name: str, promised: int, boosters: list[Any], about: str = "", **features: Any
    ) -> list[Model]:
        return [
            Model(
                name,
                f"{title}, {about}".strip(", "),
                partial(_forecast, each, **features),
                promised,
            )
            for title, each in boosters
        ]

    models = [Model("every hint", "the reference", predict_delays, 3)]
    for about, features in with_hints.items():
        models += family("every hint", 3, as_hinted + others, about=about, **features)
        models += family("every hint, but a rate of 0.3", 2, faster, about=about, **features)
    return [
        *models,
        *family("hints 1 and 2", 2, as_hinted + faster, columns=columns, airline="rate"),
        *family("hint 1", 2, as_hinted + faster + others, columns=columns),
        *family("the lesson's simple model", 2, [_xgboost(30, 2, 0.3)], columns=SIMPLE),
        *family("deep trees", 0, [_xgboost(100, 6, 0.3)], columns=SIMPLE, about="simple"),
        *family("deep trees", 0, [_xgboost(100, 6, 0.3)], **with_hints["airline's rate"]),
    ]


def _regress(model: Any, X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray) -> Any:
    return clone(model).fit(X_train, y_train).predict(X_test)


def _xgboost(n_trees: int, depth: int, rate: float) -> tuple[str, Any]:
    model = XGBClassifier(n_estimators=n_trees, max_depth=depth, learning_rate=rate, n_jobs=1)
    return f"{n_trees} trees of depth {depth} at {rate}", model


def _forecast(
    model: Any,
    history: pd.DataFrame,
    upcoming: pd.DataFrame,
    *,
    columns: list[str],
    airline: str | None = None,
    daily: list[str] | None = None,
) -> Any:
    rates = history.groupby("carrier")["delayed"].mean()

    def features(table: pd.DataFrame) -> np.ndarray:
        parts = [table[columns]]
        if airline == "rate":
            parts.append(table["carrier"].map(rates))
        if airline == "one-hot":
            parts.append(table["carrier"].to_numpy()[:, None] == rates.index.to_numpy())
        if daily:
            parts.append(table.groupby("date")[daily].transform("mean"))
        return np.column_stack(parts).astype(float)

    fitted = clone(model).fit(features(history), history["delayed"])
    return fitted.predict_proba(features(upcoming))[:, 1]
