"""The project: three tiers, each with a bar on the toolkit's months and one on the later months.

Every course is judged on all the later flights, so no verdict depends on a secret. Each public bar
is the harder of the two, so that what passes `check()` passes here, but for bad luck.

A model's skill differs between versions of XGBoost. Before you move a bar or change a hint, run
`python -m benchmarks.capstones`.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

from treeschool import data
from treeschool.data.lab_14_your_own_library import UNKNOWN_BEFORE_DEPARTURE
from treeschool.probes.lab_14_your_own_library.project import forecast, misses_the_bar
from treeschool_grader.declare import Check, Exercise, Mistake, call
from treeschool_reference import lab_14_your_own_library as reference

LATER_FLIGHTS = Path(__file__).with_name("later_flights.csv.gz")
PUBLIC_DAY, HIDDEN_DAY = "2013-07-01", "2013-10-01"


@cache
def _later() -> tuple[str, tuple[np.ndarray, float]]:
    """Return the later flights as an answer may see them, and what only the rule may."""
    import pandas as pd

    table = pd.read_csv(LATER_FLIGHTS)
    labels = table.pop("delayed").to_numpy()
    table[UNKNOWN_BEFORE_DEPARTURE] = np.nan
    rate = float(data.flights()["delayed"].mean())
    return table.to_csv(index=False, lineterminator="\n"), (labels, rate)


def _tier(name: str, public_bar: float, hidden_bar: float, advice: str) -> Check:
    return Check(
        name,
        [call(PUBLIC_DAY).withholding(bar=public_bar)],
        lambda _: call(HIDDEN_DAY, _later()[0]).withholding(bar=hidden_bar, truth=_later()[1]),
        repeat=1,
        probe=forecast,
        rule=misses_the_bar,
        advice=advice,
    )


PREDICT_DELAYS = Exercise(
    reference.predict_delays,
    checks=[
        _tier("Better than a constant", 0.002, 0.002, "Return probabilities, and avoid leaks."),
        _tier("A sound model", 0.06, 0.03, "Use small trees, on features that last through time."),
        _tier("A good model", 0.109, 0.06, "Use the airline, and the weather of the whole day."),
    ],
    mistakes=[
        Mistake(
            "labels in place of probabilities",
            "The log loss needs probabilities, and punishes a wrong 0 or 1 very hard. "
            "Use `predict_proba`, not `predict`.",
            {"predict_proba(features(upcoming))[:, 1]": "predict(features(upcoming))"},
        ),
        Mistake(
            "both columns",
            "`predict_proba` has a column for each class. Return the second, `[:, 1]`.",
            {"[:, 1]": ""},
        ),
        Mistake(
            "most flights called late",
            "Most flights are called late. Did you return the probability of being on time? Or "
            "did you train on `actual_departure` or `arrival_delay`, which `upcoming` lacks?",
            {"[:, 1]": "[:, 0]"},
        ),
        Mistake(
            "probabilities far too high",
            "The probabilities are far too high. Class weights and resampling do that: they "
            "change what the model takes to be the usual rate. So can a column that leaks.",
            {"n_jobs=1": "n_jobs=1, scale_pos_weight=10"},
        ),
        Mistake(
            "learned what does not last",
            "The model is worse than a constant, so it trusts something that does not hold later. "
            "Look for a column that leaks, the date as a number, a rate of delays for each "
            "aircraft or flight number, or trees that are too deep.",
            {
                "[own, ": "[own, table['aircraft'].map(rates), ",
                "def features": "rates = history.groupby('aircraft')['delayed'].mean()\n"
                "    def features",
            },
        ),
    ],
    seconds=20,
    from_scratch=False,
)
