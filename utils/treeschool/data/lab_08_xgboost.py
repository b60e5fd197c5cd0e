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
_QUESTIONS = {
    "work_class": ("self_employed", "Self-emp"),
    "occupation": ("manager", "Exec-managerial"),
}


class Sample(NamedTuple):
    feature_names: list[str]
    X_train: np.ndarray
    y_train: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray


def adult_sample(*, yes_or_no: bool = False) -> Sample:
    """Return seven of Adult's columns, two with missing values, and the label `high_income`.

    Those two are categories. They are numbered, or with `yes_or_no` become a question each.
    """
    features = ["age", "work_class", "education_level", "occupation"]
    features += ["capital_gain", "capital_loss", "hours_per_week"]
    table = adult()[[*features, "high_income"]]
    if yes_or_no:
        for column, (name, pattern) in _QUESTIONS.items():
            answers = table[column].astype("string").str.match(pattern).astype("Float64")
            table = table.assign(**{column: answers}).rename(columns={column: name})
    return _sample(table)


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
