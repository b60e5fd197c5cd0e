"""Lab 14's project: each careless choice costs a tier, and the later months stay hidden."""

import io
import pickle

import pandas as pd
import pytest
from benchmarks.capstones.models import flight_models
from benchmarks.capstones.scores import flight_scores

from support import hidden_cases, judged, lab_of
from treeschool import data
from treeschool.data.lab_14_your_own_library import split_flights
from treeschool_grader.declare import Mistake
from treeschool_grader.release.package_files import students_toolkit

LAB, NAME = "14_your_own_library", "predict_delays"
MODEL = "XGBClassifier(n_estimators=40, learning_rate=0.2, max_depth=3, n_jobs=1)"
slow = pytest.mark.slow


def tiers(edits):
    cell = lab_of(LAB).with_mistake(NAME, Mistake("", "", edits))
    return sum(judged(LAB, NAME, cell).feedback.checks.values())


@slow
@pytest.mark.parametrize(
    ("edits", "reached"),
    [
        ({"[own, ": "[own, table['arrival_delay'], "}, 0),
        ({"[own, ": "[own, table['actual_departure'], "}, 0),
        ({"[own, ": "[own, table['date'].str.replace('-', '').astype(int), "}, 1),
        ({MODEL: "XGBClassifier(n_jobs=1)"}, 1),
        ({'whole_day, table["carrier"].map(airline_rates)': ""}, 2),
        ({MODEL: "BoostedClassifier(n_estimators=20, max_depth=2)"}, 3),
    ],
    ids=["arrival", "departure", "date", "deep trees", "few features", "the student's own class"],
)
def test_the_tiers_that_a_change_reaches(edits, reached):
    assert tiers(edits) == reached


@pytest.mark.parametrize("family", ["hint 1", "every hint"])
@pytest.mark.slow
def test_the_hints_clear_their_bars_by_more_than_a_point(family):
    """With these libraries. `python -m benchmarks.capstones` tries more models and versions."""
    models = [model for model in flight_models() if model.family == family]
    scores = [score for score in flight_scores(models[1:9:3]) if score.tier <= score.promised]
    assert min(score.value - score.bar for score in scores) > 0.01


def test_no_constant_reaches_the_first_tier():
    _, _, labels = split_flights("2013-07-01")
    assert tiers(f"return np.full(len(upcoming), {labels.mean()})") == 0


def test_looking_up_the_toolkits_labels_earns_nothing():
    looked_up = "return data.flights()['delayed'].to_numpy()[-len(upcoming):] * 0.98 + 0.01"
    assert tiers(looked_up) == 0


def test_an_answer_is_sent_the_later_flights_without_their_outcomes():
    for case in hidden_cases(LAB, NAME):
        _, (_, text), keywords = pickle.loads(case.packed)
        upcoming = pd.read_csv(io.StringIO(text))
        assert (len(upcoming), keywords) == (15_000, {})
        assert [*upcoming.columns, "delayed"] == list(data.flights().columns)
        assert upcoming[["actual_departure", "arrival_delay"]].isna().all(axis=None)
        assert upcoming["date"].min() > data.flights()["date"].max()


def test_the_toolkit_lacks_the_later_flights():
    files = students_toolkit()
    assert [name.rpartition("/")[2] for name in files if "flights" in name] == ["flights.csv.gz"]
    assert not [name for name, content in files.items() if b"2013-10-02," in content]
