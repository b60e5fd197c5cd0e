"""The public cases alone find a wrong answer, and what they show as expected is right."""

import pytest

from labs.folders import wrong_answers
from support import LABS, lab_of
from treeschool.judge.tries import quick_try
from treeschool.model.compare import Equal
from treeschool.model.program import Program
from treeschool.notebook.lab import public_lab
from treeschool.run.here import run_here
from treeschool.run.steps import load_answer
from treeschool_grader.course.course_lab import declaration_of
from treeschool_grader.declare import Mistake

LAB_OF = {exercise.name: lab for lab in LABS for exercise in declaration_of(lab).exercises}
SLIPS = {slip: edits for lab in LABS for slip, edits in wrong_answers(lab, "SLIPS").items()}


def public_outcomes(name, cell):
    suite = public_lab(LAB_OF[name]).suite(name)
    answer = load_answer(
        Program(name, quick_try(lab_of(LAB_OF[name]).code_with({name: cell}), name))
    )
    return list(zip(suite.cases, run_here(answer, suite.cases, suite.seconds), strict=True))


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_fails_a_public_case(slip):
    name = slip.partition(":")[0]
    cell = lab_of(LAB_OF[name]).with_mistake(name, Mistake(slip, "", SLIPS[slip]))
    pairs = public_outcomes(name, cell)
    # A wrong value, since a slip that crashes would prove nothing about the cases.
    assert any(outcome.kind == "value" and case.complaint(outcome) for case, outcome in pairs)


@pytest.mark.parametrize("name", LAB_OF)
def test_what_is_shown_as_expected_is_what_the_model_answer_gives(name):
    # Every field is shown, even one that the check ignores.
    for case, outcome in public_outcomes(name, lab_of(LAB_OF[name]).exercises[name]):
        same = Equal(rtol=1e-9, atol=1e-12, unordered=case.equal.unordered)
        if case.rule is None:
            assert any(same(outcome.value, shown) for shown in case.accepted), case.check
