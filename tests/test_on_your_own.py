"""What a learner with no instructor has: worked solutions, and their progress."""

import json

import pytest

from support import CHECKOUT, FIRST, LABS, lab_of, sitting, treeschool
from treeschool import CheckFailed, check, reveal
from treeschool_grader.authoring.creation import own_copy
from treeschool_grader.authoring.worked_solutions import worked_solutions


@pytest.mark.parametrize("lab", LABS)
def test_every_exercise_has_reasoning_that_the_students_lab_lacks(lab):
    solutions = json.loads(worked_solutions(lab_of(lab)))
    given_out = CHECKOUT.notebook(lab).read_text(encoding="utf-8")
    for name, code in lab_of(lab).exercises.items():
        *reasoning, (_, answer) = solutions[name]
        assert 3 <= len(reasoning) <= 6 and code in answer
    assert [title for title, _ in solutions["question"]] == ["what earns points", "a model answer"]
    assert "Worked solution" not in given_out and "### Rubric" not in given_out


def test_a_failing_check_offers_them_only_where_they_are(tmp_path, monkeypatch, capsys):
    def compute_entropy(y):
        return 0.5

    def said():
        with pytest.raises(CheckFailed):
            check(compute_entropy)
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    assert "reveal" not in said()
    with pytest.raises(LookupError, match="no worked solutions"):
        reveal(compute_entropy)
    own_copy(CHECKOUT, tmp_path)
    monkeypatch.chdir(tmp_path / FIRST)
    assert "reveal(compute_entropy)" in said()
    reveal(compute_entropy)
    shown = capsys.readouterr().out
    assert "<details><summary>Step 1 of" in shown and "def compute_entropy" in shown
    with pytest.raises(LookupError, match="Choose from: compute_entropy"):
        reveal("entropy")


def test_progress_shows_each_lab_and_what_to_do_next(new_course):
    assert "treeschool lab" in treeschool(new_course, "progress", status=2).stderr
    work, second = new_course.root / "work", "02_growing_trees"
    own_copy(new_course, work)
    (work / FIRST / f"{FIRST}.ipynb").unlink()
    (work / FIRST / "mine.ipynb").write_bytes(sitting().notebook())
    wrong = {"predict": sitting(second).cell("predict", "return []")}
    (work / second / f"{second}.ipynb").write_bytes(sitting(second).notebook(wrong))
    (work / LABS[2] / f"{LABS[2]}.ipynb").write_text("{")
    lines = treeschool(new_course, "progress").stdout.splitlines()
    assert "✓ ✓ ✓ ✓" in lines[2] and "4 of 4  question answered" in lines[2]
    assert "✗" in lines[3] and "6 of 7" in lines[3]
    assert "Cannot check" in lines[4] and "0 of 6" in lines[5]
    assert lines[-1].startswith(f"Next: in {second}, mend exercise") and ", predict." in lines[-1]
