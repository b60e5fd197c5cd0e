"""Every rule returns a Complaint, so that rewording its sentence changes no symptom."""

import re
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest

from support import LABS
from treeschool.model.complaint import Complaint
from treeschool.tree import Node
from treeschool_grader.course.course_lab import declaration_of
from treeschool_grader.labs.hidden_cases import make_case

RULED_CHECKS = [
    pytest.param(exercise, check, id=f"{lab}-{exercise.name}-{number}")
    for lab in LABS
    for exercise in declaration_of(lab).exercises
    for number, check in enumerate(exercise.checks)
    if check.rule
]
WRONG_VALUES = [None, 0, "text", [], [None, None], {}, Node(0)]


def perturbed(value):
    """Yield copies of the value, each with one part changed."""
    yield None
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int | float):
        yield from (value + 1, -value - 1000)
    elif isinstance(value, list) and value:
        yield from (value[1:], value[::-1], value[:1] * len(value))
        for first in perturbed(value[0]):
            yield [first, *value[1:]]
        if len(value) == 2:
            for second in perturbed(value[1]):
                yield [value[0], second]
    elif isinstance(value, dict):
        for key, item in value.items():
            for changed in perturbed(item):
                yield value | {key: changed}
    elif is_dataclass(value):
        for field in fields(value):
            for changed in perturbed(getattr(value, field.name)):
                yield replace(value, **{field.name: changed})


@pytest.mark.parametrize(("exercise", "check"), RULED_CHECKS)
def test_a_rule_returns_a_complaint_with_an_id(exercise, check):
    given = check.public[0] if check.public else check.hidden(np.random.default_rng(0))
    case = make_case(exercise, check, given)
    results = []
    for value in [*WRONG_VALUES, *perturbed(case.accepted[0])]:
        # A rule may raise on a malformed value.
        with suppress(TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            results.append(check.rule(value, *case.args, **case.kwargs, **case.withheld))
    complaints = [result for result in results if result is not None]
    assert complaints
    for complaint in complaints:
        assert isinstance(complaint, Complaint), complaint
        assert re.fullmatch(r"\D{1,45}", complaint.id), "an id is short, and holds no number"
