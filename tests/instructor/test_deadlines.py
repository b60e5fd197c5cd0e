"""What lateness costs."""

from datetime import datetime

import pytest

from instructor.handing_in import LAB, NEXT_LAB, configure, new_course
from treeschool_grader.course.events import Attempt
from treeschool_grader.course.term import Term
from treeschool_grader.course.times import parse_timestamp
from treeschool_grader.grades.deadlines import Lateness, deadline_of, lateness

POLICY = """time_zone = "Europe/Berlin"
[due]
1 = 2026-03-27 12:00:00
2 = 2026-04-10
[late]
percent_per_day = 10
max_percent = 45
grace_minutes = 5
"""
ADA = '[[extensions]]\nstudent = "ada"\n'


@pytest.fixture
def cost(tmp_path):
    course = new_course(tmp_path)

    def cost(time, settings=POLICY, lab=LAB, late=None, taken_in="2027-06-01 00:00:00Z"):
        term, attempt = Term(), Attempt(lab, "ada", "folder", time=time, late=late)
        term.add([attempt], datetime.fromisoformat(taken_in))
        policy, facts = configure(course, settings), term.labs[lab]
        return lateness(policy, facts, deadline_of(policy, lab, facts, ["ada"]), attempt)

    return cost


@pytest.mark.parametrize(
    ("time", "fraction"),
    [
        ("2026-03-27 11:00:00Z", 0),
        ("2026-03-27 12:05:00+01:00", 0),
        ("2026-03-27 12:05:01+01:00", 0.1),
        ("2026-03-28 12:00:00+01:00", 0.1),
        ("2026-03-28 12:00:01+01:00", 0.2),
        # The clocks have gone forward, and a day still ends at noon.
        ("2026-03-29 12:00:00+02:00", 0.2),
        ("2026-03-29 12:00:01+02:00", 0.3),
        ("2027-01-01 00:00:00Z", 0.45),
    ],
)
def test_each_day_begun_costs_up_to_the_cap(cost, time, fraction):
    found = cost(time)
    assert (found.fraction, found.doubt, bool(found.note)) == (fraction, None, fraction > 0)


def test_a_date_alone_means_the_end_of_the_day(cost):
    strict = POLICY.replace("grace_minutes = 5", "")
    assert cost("2026-04-10 23:59:59+02:00", strict, NEXT_LAB).fraction == 0
    assert cost("2026-04-11 00:00:00+02:00", strict, NEXT_LAB).fraction == 0.1


@pytest.mark.parametrize(
    ("extensions", "fraction"),
    [
        (ADA + "days = 1", 0.3),
        (ADA + "lab = 1\nuntil = 2026-03-31", 0),
        (ADA + "lab = 2\ndays = 9", 0.4),
        (f"{ADA}days = 9\n{ADA}lab = 1\ndays = 2", 0.2),
        (ADA.replace("ada", "bo") + "days = 9", 0.4),
    ],
)
def test_an_extension_moves_one_students_deadline(cost, extensions, fraction):
    assert cost("2026-03-31 11:00:00+02:00", POLICY + extensions).fraction == fraction


def test_without_a_time_nothing_is_guessed(cost):
    for found in (cost(None, late=True), cost(None)):
        assert (found.fraction, bool(found.doubt)) == (0, True)
    assert cost(None, late=False) == cost(None, "") == Lateness()


def test_work_that_was_taken_in_before_its_deadline_needs_no_time(cost):
    assert cost(None, taken_in="2026-03-27 11:00:00Z") == Lateness()
    assert cost(None, taken_in="2026-03-27 11:06:00Z").doubt


def test_a_time_overrules_the_platforms_word(cost):
    assert cost("2026-03-27 13:00:00+01:00", late=True).fraction == 0.1


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-01 22:10:05.000000 UTC",
        "2026-03-01 23:10:05 +0100\r\n",
        "\ufeff2026-03-01T22:10:05",
    ],
)
def test_timestamp_files(text):
    assert parse_timestamp(text.encode()) == datetime.fromisoformat("2026-03-01 22:10:05Z")
