"""Lab 13's rows: flights with their categories numbered, and penguins of three species."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from treeschool.data.prepare import to_numbers
from treeschool.data.real import flights, penguins

# Each has fewer than 256 distinct values, so XGBoost's histograms lose no threshold.
_NUMBERS = ["hour", "distance_miles", "temperature_f", "humidity", "wind_mph", "visibility_miles"]
_CATEGORIES = ["carrier", "origin", "destination", "aircraft"]
_BILL = ["bill_length_mm", "bill_depth_mm"]


class Flights(NamedTuple):
    """Some flights, in the order of time.

    X      the numeric features, with none missing
    codes  for each categorical feature, each row's category as a number from 0
    names  for each categorical feature, the category that each number stands for
    y      1 for a flight that left more than an hour late
    """

    feature_names: list[str]
    X: np.ndarray
    codes: dict[str, np.ndarray]
    names: dict[str, np.ndarray]
    y: np.ndarray


def earlier_and_later_flights() -> tuple[Flights, Flights]:
    """Return the flights of January to June, and those of July to September."""
    table = flights()
    table["hour"] = table["scheduled_departure"] // 100
    table = table.dropna(subset=_NUMBERS)
    X, y = to_numbers(table[_NUMBERS]), table["delayed"].to_numpy()
    names, codes = {}, {}
    for column in _CATEGORIES:
        names[column], codes[column] = np.unique(table[column].tolist(), return_inverse=True)

    def part(rows: np.ndarray) -> Flights:
        own_codes = {column: values[rows] for column, values in codes.items()}
        return Flights(list(_NUMBERS), X[rows], own_codes, names, y[rows])

    is_early = (table["date"] < "2013-07").to_numpy()
    return part(is_early), part(~is_early)


def penguin_bills() -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Return each bill's length and depth in mm, the species as 0, 1 or 2, and their names."""
    table = penguins().dropna(subset=_BILL)
    species, y = np.unique(table["species"].tolist(), return_inverse=True)
    return to_numbers(table[_BILL]), y, species.tolist()
