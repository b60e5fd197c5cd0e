"""Whole terms give the grades that docs/grades.md says they do."""

import pytest

from term.machine import play

STATUSES = ["graded", "waiting", "unreadable", "not graded", "excused", "no submission"]
REASONS = ["unmarked", "rewritten", "reweighted", "needs a person", "older notebook", "displaced"]
REASONS += ["unknown lateness", "lab changed"]
MUST_BE_REACHED = [
    *(f"lab: {status}" for status in [*STATUSES, "with a penalty"]),
    *(f"lab waits: {reason}" for reason in REASONS),
    *(f"final: {status}" for status in ["graded", "waiting", "none"]),
    *(f"killed: {when} it took effect" for when in ["before", "after"]),
    "final waits: no due date",
    "command: undo",
]


def test_a_few_terms_agree_with_the_model():
    reached = play(25, 1)
    assert reached["lab: graded"] and reached["lab: waiting"] and reached["command: undo"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_terms_agree_with_the_model(seed):
    reached = play(100, seed)
    assert [each for each in MUST_BE_REACHED if not reached[each]] == []
