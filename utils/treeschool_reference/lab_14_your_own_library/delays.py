"""A careful forecast of delayed flights."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from pandas import DataFrame

_WEATHER = ["humidity", "wind_mph", "rain_inches", "visibility_miles"]
# An airline's rate of delays is shrunk as if it had this many more flights, at the usual rate.
_PRIOR_FLIGHTS = 50


def predict_delays(history: DataFrame, upcoming: DataFrame) -> NDArray[np.float64]:
    """Return each upcoming flight's probability of delay, from its hour, airline and weather."""
    from xgboost import XGBClassifier

    usual = history["delayed"].mean()
    by_airline = history.groupby("carrier")["delayed"]
    rates = (by_airline.sum() + _PRIOR_FLIGHTS * usual) / (by_airline.size() + _PRIOR_FLIGHTS)

    def features(table: DataFrame) -> NDArray[np.float64]:
        own = table[["scheduled_departure", "temperature_f", *_WEATHER]]
        whole_day = table.groupby("date")[_WEATHER].transform("mean")
        return np.column_stack([own, whole_day, table["carrier"].map(rates).fillna(usual)])

    model = XGBClassifier(
        n_estimators=60, learning_rate=0.15, max_depth=3, min_child_weight=20, n_jobs=1
    )
    model.fit(features(history), history["delayed"])
    return np.asarray(model.predict_proba(features(upcoming))[:, 1], dtype=float)
