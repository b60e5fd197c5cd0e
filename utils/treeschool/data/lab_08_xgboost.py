"""Lab 08's real rows, on which any right answer agrees with the library.

Every feature is a whole number, so that a midpoint is the same in float32 and in float64.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from treeschool.data.prepare import split_rows, to_numbers
from treeschool.data.real import adult, diamonds

if TYPE_CHECKING:
    from pandas import DataFrame

_TRAINING_ROWS = 3000


class Sample(NamedTuple):
    feature_names: list[str]
    X_train: np.ndarray
    y_train: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray


def adult_sample() -> Sample:
    """Return seven of Adult's columns, two with missing values, and the label `high_income`."""
    features = ["age", "work_class", "education_level", "occupation"]
    features += ["capital_gain", "capital_loss", "hours_per_week"]
    return _sample(adult()[[*features, "high_income"]])


def diamond_sample() -> Sample:
    """Return diamonds' weight in points (hundredths of a carat), three grades, and price."""
    table = diamonds()
    table["points"] = (100 * table["carat"]).round()
    return _sample(table[["points", "cut", "colour", "clarity", "price"]])


def _sample(table: DataFrame) -> Sample:
    numbers = to_numbers(table)
    X, y = numbers[:, :-1], numbers[:, -1]
    training, _, test = split_rows(len(y), validation=0)
    training = training[:_TRAINING_ROWS]
    return Sample(list(table.columns[:-1]), X[training], y[training], X[test], y[test])
