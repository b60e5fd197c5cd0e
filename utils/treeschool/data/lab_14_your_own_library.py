"""Lab 14's project: flights split at a date, and the score of a forecast."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from treeschool.data.real import flights

if TYPE_CHECKING:
    from pandas import DataFrame

UNKNOWN_BEFORE_DEPARTURE = ["actual_departure", "arrival_delay"]
# Without it, one wrong answer of exactly 0 or 1 would make the loss infinite.
_LEAST_PROBABILITY = 1e-6


def split_flights(first_day: str) -> tuple[DataFrame, DataFrame, np.ndarray]:
    """Return (history, upcoming, labels): the flights before a day, those from it on, and theirs.

    `first_day` is text, such as "2013-07-01". `upcoming` lacks the column `delayed`, and what is
    not known before departure is missing in it.
    """
    table = flights()
    is_past = table["date"] < first_day
    if not 0 < is_past.sum() < len(table):
        raise ValueError(f"first_day must be from '2013-01-02' to '2013-09-30', not {first_day!r}")
    later = table[~is_past].reset_index(drop=True)
    upcoming = later.drop(columns="delayed").assign(
        **dict.fromkeys(UNKNOWN_BEFORE_DEPARTURE, np.nan)
    )
    return table[is_past].copy(), upcoming, later["delayed"].to_numpy()


def skill(labels: ArrayLike, probabilities: ArrayLike, usual_rate: float) -> float:
    """Return the share of the log loss that is saved, against always answering `usual_rate`."""
    is_late = np.asarray(labels) == 1
    if np.shape(probabilities) != is_late.shape:
        shapes = f"{np.shape(probabilities)} for labels of shape {is_late.shape}"
        raise ValueError(f"skill needs one probability for each label, but got shape {shapes}")

    def log_loss(answers: ArrayLike) -> float:
        p = np.clip(np.asarray(answers, dtype=float), _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
        return float(-np.log(np.where(is_late, p, 1 - p)).mean())

    return 1 - log_loss(probabilities) / log_loss(usual_rate)
