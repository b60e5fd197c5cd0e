"""The project's probe, which makes the two tables, and its rule, which scores the forecast."""

from __future__ import annotations

import io
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from treeschool.data.lab_14_your_own_library import skill, split_flights
from treeschool.data.real import flights
from treeschool.model.complaint import Complaint

# A forecast's mean may be this many times the true rate, or this many times less, by the season.
_SEASONAL = 2.5


def forecast(function: Callable[..., Any], first_day: str, later: str | None = None) -> Any:
    """Called with the flights before `first_day` as history, and the later ones as upcoming.

    `later` is a CSV table of upcoming flights. Without it, they are the toolkit's own.
    """
    if later is None:
        return function(*split_flights(first_day)[:2])
    import pandas as pd

    return function(flights(), pd.read_csv(io.StringIO(later)))


def misses_the_bar(
    got: Any, first_day: str, *_: Any, bar: float, truth: tuple[Any, float] | None = None
) -> Complaint | None:
    """Return a complaint unless `got` holds probabilities whose skill reaches `bar`.

    `truth` is the labels and the history's rate of delays, for flights that the toolkit lacks.
    """
    labels, usual_rate = truth or _truth_from(first_day)
    if fault := _fault_of_form(got, len(labels)):
        return fault
    answers = np.array(got, dtype=float)
    score = skill(labels, answers, usual_rate)
    if score >= bar:
        return None
    told = f"Your skill is {score:.2%}, and this tier needs {100 * bar:g}%."
    mean, rate = answers.mean(), np.mean(labels)
    means = f"{told} Your mean probability is {mean:.1%}, and {rate:.1%} of the flights were late."
    if np.isin(answers, (0, 1)).all():
        return Complaint("only labels", f"{told} Every answer is exactly 0 or 1.")
    if mean > 0.5:
        return Complaint("most flights late", means)
    if not 1 / _SEASONAL < mean / rate < _SEASONAL:
        return Complaint("far too high" if mean > rate else "far too low", means)
    return Complaint("worse than a constant" if score < 0 else "below the bar", told)


@cache
def _truth_from(first_day: str) -> tuple[np.ndarray, float]:
    history, _, labels = split_flights(first_day)
    return labels, float(history["delayed"].mean())


def _fault_of_form(got: Any, n_flights: int) -> Complaint | None:
    if not isinstance(got, list):
        return Complaint("not an array", "The result should be an array. Is a `return` missing?")
    if len(got) != n_flights:
        return Complaint("wrong length", f"There are {len(got)} answers for {n_flights} flights.")
    if any(isinstance(value, list) for value in got):
        return Complaint("not flat", "The result should be flat, with one number for each flight.")
    if not all(isinstance(value, int | float) and 0 <= value <= 1 for value in got):
        return Complaint("not probabilities", "Every answer should be a number from 0 to 1.")
    return None
