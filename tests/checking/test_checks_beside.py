"""A lab's public checks are taken from beside its notebook, and else from the toolkit."""

import json
import shutil

import pytest

from support import CHECKOUT, FIRST, LABS
from treeschool import CheckFailed, check
from treeschool.notebook.lab import LAB_FILE, PUBLIC, lab_of, public_lab
from treeschool_grader.course.course_lab import load_lab
from treeschool_reference.lab_01_entropy import compute_entropy


@pytest.fixture
def folder(tmp_path):
    """A renamed folder of the first lab, whose first case wants another value."""
    checks = shutil.copytree(PUBLIC / FIRST, tmp_path / "week one" / "checks")
    suite = json.loads((checks / "compute_entropy.json").read_bytes())
    suite["cases"][0]["accepted"] = [7.0]
    (checks / "compute_entropy.json").write_text(json.dumps(suite))
    return checks.parent


def test_check_prefers_the_checks_beside_the_notebook(folder, monkeypatch):
    check(compute_entropy)
    monkeypatch.chdir(folder)
    with pytest.raises(CheckFailed):
        check(compute_entropy)
    assert lab_of("compute_entropy").name == FIRST


def test_an_exercise_that_the_toolkit_lacks_is_found(folder, monkeypatch):
    for name in (LAB_FILE, "compute_entropy.json"):
        text = (folder / "checks" / name).read_text(encoding="utf-8")
        renamed = folder / "checks" / name.replace("compute_entropy", "mixedness")
        renamed.write_text(text.replace("compute_entropy", "mixedness"), encoding="utf-8")
    assert lab_of("mixedness") is None
    monkeypatch.chdir(folder)
    assert lab_of("mixedness").suite("mixedness").name == "mixedness"


def test_a_named_notebook_brings_its_own_checks(folder):
    assert public_lab(FIRST, folder).suite("compute_entropy").cases[0].accepted == [7.0]


def test_other_labs_and_the_grader_ignore_them(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert public_lab(LABS[1]).folder == PUBLIC / LABS[1]
    assert load_lab(CHECKOUT, FIRST).suite("compute_entropy").cases[0].accepted == [1.0]
