"""A few of the notebooks of `python -m benchmarks.habits`, with a real kernel as the judge."""

import pytest
from benchmarks.habits.comparison import Tally, compare
from benchmarks.habits.making import make_student

FULL = {"status": "passed", "points": 2.5, "max_points": 2.5, "carried_forward": False}
PART = FULL | {"status": "failed", "points": 1}
NOTHING = PART | {"points": 0}


@pytest.mark.slow
@pytest.mark.parametrize(("part", "number"), [(1, 10), (1, 22), (1, 24), (1, 27), (1, 31), (2, 3)])
def test_the_grader_and_check_saved_agree_with_the_kernel(part, number):
    tally = compare([make_student(number, part=part)])
    assert tally.counts["ticked"] and not tally.unexplained, str(tally)
    assert tally.agrees, str(tally)


@pytest.mark.slow
def test_a_number_always_makes_the_same_notebook():
    assert make_student(24).notebook == make_student(24).notebook
    assert make_student(24).notebook != make_student(24, seed=1).notebook


@pytest.mark.parametrize(
    ("wrong", "ticked", "saved", "mark", "plain", "kinds"),
    [
        (False, True, True, FULL, None, ""),
        (False, False, False, NOTHING, None, ""),
        (False, False, False, FULL | {"carried_forward": True}, None, ""),
        (False, True, False, PART, None, "a"),
        (False, True, True, {}, None, "ac"),
        (False, True, False, FULL, None, "c"),
        (True, False, False, PART, PART, ""),
        (True, False, False, PART, NOTHING, "b"),
        (True, True, True, FULL, FULL, "b"),
    ],
)
def test_each_kind_of_disagreement_is_noticed(wrong, ticked, saved, mark, plain, kinds):
    student = make_student(0)
    student.exercises, student.wrong = ["f"], {"f": "a slip"} if wrong else {}
    tally = Tally()
    tally.add(
        student, {"f"} if ticked else set(), {"f"} if saved else set(), {"f": mark}, {"f": plain}
    )
    assert "".join(kind for kind, cases in tally.disagreements.items() if cases) == kinds


def test_other_points_from_new_interpreters_are_noticed():
    student, tally = make_student(0), Tally()
    student.exercises = ["f"]
    tally.add_unforked(student, {"f": FULL}, {"f": FULL})
    assert tally.agrees
    tally.add_unforked(student, {"f": FULL}, {"f": PART})
    assert len(tally.disagreements["d"]) == 1
