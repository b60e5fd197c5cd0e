"""Proof, from each declaration, that its tests are fair and that they bite."""

import ast
import pickle
from dataclasses import replace
from functools import cache

import pytest

from labs.folders import right_answers
from support import (
    CHECKOUT,
    LABS,
    code_of,
    hidden_cases,
    is_from_scratch,
    judge,
    judged,
    lab_of,
    notebook_of,
    sitting,
    slow_but,
    warm_judge,
)
from treeschool.feedback.rendering import as_text
from treeschool.model.outcome import Outcome
from treeschool_grader.course.course_lab import declaration_of
from treeschool_grader.errors import GraderError
from treeschool_grader.labs.hidden_cases import make_case

EXERCISES = [
    pytest.param(lab, exercise, id=f"{lab}-{exercise.name}", marks=marks)
    for lab in LABS
    for exercise in declaration_of(lab).exercises
    for marks in [() if exercise.from_scratch else pytest.mark.slow]
]
# The capstones fit whole models, and nbval runs their solutions' hidden tests too.
FROM_SCRATCH = [lab for lab in LABS if is_from_scratch(lab)]
ALTERNATIVES = [
    pytest.param(lab, path, id=f"{lab}-{path.stem}", marks=pytest.mark.slow if is_slow else ())
    for lab in LABS
    for path in right_answers(lab)
    for is_slow in [path.stem.startswith("blind_") or lab not in FROM_SCRATCH]
]


@cache
def with_mistakes(lab, name, secret="first"):
    """Return the result of each known mistake of an exercise, in the order of its declaration."""
    mistakes = lab_of(lab).declared[name].mistakes
    return [judged(lab, name, lab_of(lab).with_mistake(name, each), secret) for each in mistakes]


def failures(exercises):
    return "\n".join(
        "\n".join([as_text(exercise.feedback), *exercise.hidden_example])
        for exercise in exercises
        if exercise.status != "passed"
    )


@pytest.mark.parametrize("lab", slow_but(LABS, *FROM_SCRATCH))
def test_the_solution_earns_everything(lab):
    result = judge(lab).submission(CHECKOUT.solution(lab).read_bytes())
    assert failures(result.exercises) == ""
    assert result.points == result.max_points > 0
    assert result.notes == []


@pytest.mark.parametrize("lab", slow_but(LABS, *FROM_SCRATCH))
def test_the_untouched_lab_earns_nothing(lab):
    result = warm_judge(lab).submission(CHECKOUT.notebook(lab).read_bytes())
    assert {exercise.status for exercise in result.exercises} == {"not_attempted"}
    assert (result.points, result.written, result.notes) == (0, "", [])


@pytest.mark.parametrize(("lab", "path"), ALTERNATIVES)
def test_a_valid_alternative_earns_everything(lab, path):
    text = path.read_text(encoding="utf-8")
    definitions = ast.FunctionDef | ast.ClassDef
    defined = {node.name for node in ast.parse(text).body if isinstance(node, definitions)}
    # No model answer is left for a faulty alternative to fall back on.
    others = [cell for name, cell in lab_of(lab).exercises.items() if name not in defined]
    assert len(others) < len(lab_of(lab).exercises)
    assert failures(warm_judge(lab).submission(notebook_of(*others, text)).exercises) == ""


@pytest.mark.parametrize(("lab", "exercise"), EXERCISES)
def test_there_are_enough_mistakes_and_alternatives(lab, exercise):
    texts = [path.read_text(encoding="utf-8") for path in right_answers(lab)]
    others = sum(code_of(lab, text).answer(exercise.name) is not None for text in texts)
    # The four exercises that mirror a well-known lab meet the most kinds of answer.
    well_known = "# UNQ_C" in lab_of(lab).exercises[exercise.name]
    assert others + len(exercise.alternatives) >= (3 if well_known else 1)
    assert len({mistake.name for mistake in exercise.mistakes}) >= (5 if well_known else 3)


@pytest.mark.parametrize(
    ("lab", "exercise"), [each for each in EXERCISES if each.values[1].alternatives]
)
def test_a_declared_alternative_earns_everything(lab, exercise):
    cells = [sitting(lab).cell(exercise.name, answer) for answer in exercise.alternatives]
    assert failures(judged(lab, exercise.name, cell) for cell in cells) == ""


@pytest.mark.parametrize(("lab", "exercise"), EXERCISES)
def test_each_mistake_loses_points_and_gets_its_own_hint(lab, exercise):
    for mistake, result in zip(exercise.mistakes, with_mistakes(lab, exercise.name), strict=True):
        assert result.points < result.max_points, mistake.name
        assert (result.feedback.mistake_id, result.feedback.hint) == (mistake.name, mistake.hint)


@pytest.mark.parametrize(
    ("lab", "exercise"),
    [e for e in EXERCISES if any(c.rule and c.hidden for c in e.values[1].checks)],
)
def test_each_rule_accepts_the_reference_and_not_just_anything(lab, exercise):
    ruled = [case for case in hidden_cases(lab, exercise.name) if case.rule]
    assert ruled
    for case in ruled:
        by_rule_alone = replace(case, accepted=())
        assert by_rule_alone.complaint(Outcome("value", case.accepted[0])) is None
        assert by_rule_alone.complaint(Outcome("value", "nonsense")) is not None


@pytest.mark.parametrize(("lab", "exercise"), [e for e in EXERCISES if e.values[1].accepted])
def test_a_reference_that_is_not_among_the_accepted_results_is_refused(lab, exercise):
    broken = replace(exercise, reference=lambda *args, **kwargs: "nonsense")
    with pytest.raises(GraderError, match="`accepted` does not list"):
        make_case(broken, exercise.checks[0], exercise.checks[0].public[0])


@pytest.mark.slow
@pytest.mark.parametrize(("lab", "exercise"), EXERCISES)
def test_a_constant_earns_nothing(lab, exercise):
    hidden = hidden_cases(lab, exercise.name)
    for constant in [
        None,
        0,
        [],
        *(case.accepted[0] for case in hidden[:: len(hidden) // 3 + 1]),
    ]:
        value = f"pickle.loads({pickle.dumps(constant)})"
        cell = f"import pickle\ndef {exercise.name}(*args, **kwargs): return {value}"
        assert judged(lab, exercise.name, cell).points == 0, constant


@pytest.mark.slow
@pytest.mark.parametrize(("lab", "exercise"), EXERCISES)
def test_points_are_the_same_under_any_secret(lab, exercise):
    name, most = exercise.name, lab_of(lab).max_points(exercise.name)

    def points(secret):
        results = zip(exercise.mistakes, with_mistakes(lab, name, secret), strict=True)
        return [(mistake.name, result.points) for mistake, result in results]

    def cases(secret):
        return tuple(case.packed for case in lab_of(lab, secret).suite(name).cases)

    # Secrets that give the same cases need one grading between them.
    for secret in {cases(f"secret {n}"): f"secret {n}" for n in range(12)}.values():
        assert judged(lab, name, lab_of(lab).exercises[name], secret).points == most, secret
        assert points(secret) == points("first"), secret
