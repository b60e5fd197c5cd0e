"""Lab 11's flights, with a rarer label than `delayed`: an arrival over two hours late.

Every feature is a whole number, so that a midpoint is the same in float32 and in float64.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from treeschool.data.prepare import to_numbers
from treeschool.data.real import flights

_LONG_DELAY_MINUTES = 120


class Flights(NamedTuple):
    """Some flights, in the order of time. `day` is each one's day of the year, from 1."""

    feature_names: list[str]
    X: np.ndarray
    y: np.ndarray
    day: np.ndarray


def long_delays() -> Flights:
    """Return the flights with no missing value, and their features of timetable and weather."""
    import pandas as pd

    table = flights().dropna()
    table["day"] = pd.to_datetime(table["date"]).dt.day_of_year
    table["visibility_miles"] = table["visibility_miles"].round()
    features = ["day", "scheduled_departure", "distance_miles"]
    features += ["temperature_f", "humidity", "wind_mph", "visibility_miles"]
    late = table["arrival_delay"].to_numpy() > _LONG_DELAY_MINUTES
    return Flights(features, to_numbers(table[features]), late.astype(int), table["day"].to_numpy())
