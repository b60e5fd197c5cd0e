"""Scores the models on the capstones' own cases, with the libraries that this Python has.

Run as a module, it prints the scores as JSON. It needs no dependency of the grader's but NumPy,
pandas, scikit-learn and XGBoost.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from treeschool.data.lab_14_your_own_library import skill, split_flights
from treeschool.probes.lab_10_choosing_a_model.capstone import SHARE_ALLOWED
from treeschool.probes.lab_14_your_own_library.project import forecast
from treeschool_grader.labs.lab_10_choosing_a_model.capstone import FIT_PREDICT
from treeschool_grader.labs.lab_14_your_own_library.project import PREDICT_DELAYS

from .models import Model, flight_models, sensor_models

N_HIDDEN_TABLES = 5


class Score(NamedTuple):
    """One model's score on one case of a tier. It passes if `value` is at least `bar`."""

    lab: int
    family: str
    model: str
    promised: int
    tier: int
    case: str
    bar: float
    value: float


def sensor_scores(models: Iterable[Model], n_hidden: int = N_HIDDEN_TABLES) -> Iterator[Score]:
    """Yield the share of each baseline's RMSE that each model saves."""
    cases = []
    for tier, check in enumerate(FIT_PREDICT.checks, start=1):
        assert callable(check.hidden)
        cases.append((tier, "public", check.public[0]))
        for seed in range(1, n_hidden + 1):
            cases.append((tier, f"hidden {seed}", check.hidden(np.random.default_rng(seed))))
    for model in models:
        for tier, name, case in cases:
            errors = model.answer(*case.args) - case.withheld["y_test"]
            saved = 1 - float(np.sqrt(np.mean(errors**2))) / case.withheld["baseline_rmse"]
            bar = 1 - SHARE_ALLOWED
            yield Score(10, model.family, model.name, model.promised, tier, name, bar, saved)


def flight_scores(models: Iterable[Model]) -> Iterator[Score]:
    """Yield each model's skill in the public and the hidden months, once for each tier."""
    rng = np.random.default_rng(0)
    public = [check.public[0] for check in PREDICT_DELAYS.checks]
    hidden = [check.hidden(rng) for check in PREDICT_DELAYS.checks if callable(check.hidden)]
    history, _, labels = split_flights(*public[0].args)
    periods = [
        ("public", public, (labels, history["delayed"].mean())),
        ("hidden", hidden, hidden[0].withheld["truth"]),
    ]
    for model in models:
        for name, cases, (outcomes, rate) in periods:
            # The tiers of one period differ only in their bars.
            value = skill(outcomes, forecast(model.answer, *cases[0].args), rate)
            for tier, case in enumerate(cases, start=1):
                bar = case.withheld["bar"]
                yield Score(14, model.family, model.name, model.promised, tier, name, bar, value)


if __name__ == "__main__":
    print(json.dumps([*sensor_scores(sensor_models()), *flight_scores(flight_models())]))
