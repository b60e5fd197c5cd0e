"""A lab's fingerprint covers what its verdicts depend on, and wording decides nothing."""

import shutil
from dataclasses import replace

import pytest

import treeschool
import treeschool_grader
import treeschool_reference
from support import FIRST, ROOT, lab_of
from treeschool.model.cases import Case
from treeschool.model.outcome import Outcome
from treeschool.model.suite import Suite
from treeschool_grader.authoring.public_checks import suite_file
from treeschool_grader.course.fingerprint import code_fingerprint
from treeschool_grader.declare import Complaint, Equal
from treeschool_grader.labs.hidden_cases import hidden_cases

LABS = "treeschool_grader/labs"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    for package in (treeschool, treeschool_reference, treeschool_grader):
        copy = shutil.copytree(package.__path__[0], tmp_path / package.__name__)
        monkeypatch.setattr(package, "__path__", [str(copy)])
    return tmp_path


@pytest.mark.parametrize(
    ("lab", "file", "counts"),
    [
        ("10_choosing_a_model", "treeschool/data/lab_10_choosing_a_model.py", True),
        ("03_id3_c45_cart", f"{LABS}/lab_02_growing_trees/tables.py", True),
        (FIRST, "treeschool/data/files/mushrooms.csv.gz", True),
        (FIRST, "treeschool/public/01_entropy/split_dataset.json", True),
        (FIRST, "treeschool_reference/lab_01_entropy.py", True),
        (FIRST, "treeschool_grader/sandbox/a_new_file.py", True),
        (FIRST, f"{LABS}/lab_08_xgboost/splits.py", False),
        (FIRST, "treeschool/public/08_xgboost/leaf_weight.json", False),
    ],
)
def test_an_edit_changes_the_fingerprints_that_it_bears_on(installed, lab, file, counts):
    before = code_fingerprint.__wrapped__(lab)
    with open(installed / file, "ab") as edited:
        edited.write(b"# edited")
    assert (code_fingerprint.__wrapped__(lab) != before) == counts


def test_windows_line_ends_change_nothing(installed):
    before, file = code_fingerprint.__wrapped__(FIRST), "treeschool_reference/lab_01_entropy.py"
    (installed / file).write_bytes((ROOT / "utils" / file).read_bytes().replace(b"\n", b"\r\n"))
    assert code_fingerprint.__wrapped__(FIRST) == before


def test_new_titles_change_no_case_and_no_symptom():
    old = lab_of(FIRST).declared["compute_entropy"]
    new = replace(
        old,
        checks=[replace(check, title=check.name.upper()) for check in old.checks],
        mistakes=[replace(mistake, title=mistake.name.upper()) for mistake in old.mistakes],
    )
    cases = [[case.packed for case in hidden_cases(each, "secret")] for each in (old, new)]
    suites = [Suite.from_json(suite_file(lab_of(FIRST), each)) for each in (old, new)]
    symptoms = [{id: known.symptoms for id, known in s.mistakes.items()} for s in suites]
    assert cases[0] == cases[1] and symptoms[0] == symptoms[1]
    assert suites[1].checks["A pure node"].title == "A PURE NODE"


def test_rewording_a_complaint_changes_no_symptom():
    def symptom(id, sentence):
        case = Case("only", (), {}, Equal(), rule=lambda _: Complaint(id, sentence))
        return case.symptom(Outcome("value", 0))

    assert symptom("short", "Too few rows.") == symptom("short", "There should be more rows.")
    assert symptom("short", "Wrong.") != symptom("long", "Wrong.")
