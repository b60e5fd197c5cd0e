"""Proof, from each declaration, that its tests are fair and that they bite."""

import pickle
from dataclasses import replace

import pytest

from support import CHECKOUT, LABS, ROOT, judge, judged, notebook_of, sitting, source
from treeschool.checking.calling import Outcome
from treeschool.checking.document import Cell
from treeschool.checking.picking import Work
from treeschool.checking.rendering import as_text
from treeschool_grader.suite import declaration

EXERCISES = [
    pytest.param(lab, exercise, id=f"{lab}-{exercise.name}")
    for lab in LABS
    for exercise in declaration(lab).exercises
]
ALTERNATIVES = [
    pytest.param(lab, path, id=f"{lab}-{path.stem}")
    for lab in LABS
    for path in sorted((ROOT / "tests/answers" / lab).glob("*.py"))
]


def failures(exercises):
    return "\n".join(
        "\n".join([as_text(exercise.finding), *exercise.hidden_example])
        for exercise in exercises
        if exercise.status != "passed"
    )


@pytest.mark.parametrize("lab", LABS)
def test_the_solution_earns_everything(lab):
    result = judge(lab).submission(CHECKOUT.solution(lab).read_bytes())
    assert failures(result.exercises) == ""
    assert result.points == result.max_points > 0
    assert result.notes == []


@pytest.mark.parametrize("lab", LABS)
def test_the_untouched_lab_earns_nothing(lab):
    result = judge(lab).submission(CHECKOUT.notebook(lab).read_bytes())
    assert {exercise.status for exercise in result.exercises} == {"not_attempted"}
    assert (result.points, result.written, result.notes) == (0, "", [])


@pytest.mark.parametrize(("lab", "path"), ALTERNATIVES)
def test_a_valid_alternative_earns_everything(lab, path):
    content = notebook_of(*source(lab).answers.values(), path.read_text(encoding="utf-8"))
    assert failures(judge(lab).submission(content).exercises) == ""


@pytest.mark.parametrize(("lab", "exercise"), EXERCISES)
def test_there_are_enough_mistakes_and_alternatives(lab, exercise):
    texts = [path.read_text(encoding="utf-8") for path in ROOT.glob(f"tests/answers/{lab}/*.py")]
    works = [Work([Cell("code", text)], source(lab).lesson) for text in texts]
    others = sum(work.answer(exercise.name) is not None for work in works)
    # The four exercises that mirror a well-known lab meet the most kinds of answer.
    well_known = "# UNQ_C" in source(lab).answers[exercise.name]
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
    for mistake in exercise.mistakes:
        result = judged(lab, exercise.name, source(lab).with_mistake(exercise.name, mistake))
        assert result.points < result.max_points, mistake.name
        assert (result.finding.mistake, result.finding.hint) == (mistake.name, mistake.hint)


@pytest.mark.parametrize(("lab", "exercise"), EXERCISES)
def test_each_rule_accepts_the_reference(lab, exercise):
    for case in judge(lab).suite(exercise.name).hidden:
        ruled = replace(case, accepted=()) if case.rule else case
        for value in case.accepted:
            assert ruled.complaint(Outcome("value", value)) is None


@pytest.mark.parametrize(("lab", "exercise"), EXERCISES)
def test_a_constant_earns_nothing(lab, exercise):
    suite = judge(lab).suite(exercise.name)
    for constant in [
        None,
        0,
        [],
        *(case.accepted[0] for case in suite.hidden[:: len(suite.hidden) // 3 + 1]),
    ]:
        value = f"pickle.loads({pickle.dumps(constant)})"
        cell = f"import pickle\ndef {exercise.name}(*args, **kwargs): return {value}"
        assert judged(lab, exercise.name, cell).points == 0, constant


@pytest.mark.parametrize("secrets", [1, pytest.param(12, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("lab", "exercise"), EXERCISES)
def test_points_are_the_same_under_any_secret(lab, exercise, secrets):
    cells = {"the solution": source(lab).answers[exercise.name]}
    for number, mistake in enumerate(exercise.mistakes):
        cells[f"{mistake.name} ({number})"] = source(lab).with_mistake(exercise.name, mistake)

    def points(secret):
        return {
            name: judged(lab, exercise.name, cell, secret).points for name, cell in cells.items()
        }

    first = points("first")
    for number in range(secrets):
        assert points(f"secret {number}") == first
