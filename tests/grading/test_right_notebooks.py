"""What passes in the notebook earns its points, and `check_saved` says the same beforehand."""

import pytest

from grading.right_class import LAST, habits, obstacles
from instructor.handing_in import zipped
from support import (
    FIRST,
    grade,
    grades_of,
    hand_in,
    notebook_of,
    points_of,
    reasons,
    sitting,
    slow_but,
    warm_judge,
)
from treeschool import CheckFailed, check_saved
from treeschool_grader.authoring.creation import init

pytestmark = pytest.mark.xdist_group("right_notebooks")
HABITS, OBSTACLES = habits(), obstacles()
EVERYONE = HABITS | {name: habit for name, (habit, _) in OBSTACLES.items()}
# These import large libraries or fit models, so they are judged apart from the class.
COSTLY = ["tqdm-notebook", "thread-pool", "lazy-submodule", "two-submodules", "import-inside"]
COSTLY += [name for name in HABITS if HABITS[name].lab == LAST]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return init(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def graded(course, tmp_path_factory):
    download = tmp_path_factory.mktemp("download")
    for student, habit in EVERYONE.items():
        if student not in COSTLY:
            hand_in(download / habit.lab / student, habit.handed_in())
    labs = [grade(course, folder.name, folder)["by_student"] for folder in download.iterdir()]
    return {student: row for lab in labs for student, row in lab.items()}


def saved(habit, folder):
    return hand_in(folder, habit.handed_in()) / f"{habit.lab}.ipynb"


@pytest.mark.parametrize("student", slow_but(COSTLY, "import-inside"))
def test_a_right_answer_with_a_library_earns_everything_by_itself(student):
    habit = HABITS[student]
    result = warm_judge(habit.lab).submission(habit.handed_in()[f"{habit.lab}.ipynb"].encode())
    assert result.points == result.max_points > 0, result
    assert not any(each.carried_forward or each.needs_person for each in result.exercises)


@pytest.mark.parametrize("student", [name for name in HABITS if name not in COSTLY])
def test_a_right_notebook_earns_everything_by_itself(graded, student):
    row = graded[student]
    assert row["points"] == row["max_points"], row
    assert not any(each["carried_forward"] or each["needs_person"] for each in row["exercises"])


@pytest.mark.parametrize("student", slow_but(HABITS, "helper-file"))
def test_check_saved_passes_it_too_and_names_the_files_to_hand_in(student, tmp_path, capsys):
    habit = HABITS[student]
    check_saved(habit.lab, saved(habit, tmp_path))
    assert ("Hand in " + "".join(habit.files) in capsys.readouterr().out) == bool(habit.files)


@pytest.mark.parametrize("student", OBSTACLES)
def test_what_cannot_be_run_goes_to_a_person(course, graded, student):
    first, *others = graded[student]["exercises"]
    assert first["needs_person"] and [each["points"] for each in others] == [2.5] * 3
    assert OBSTACLES[student][1] in " ".join(graded[student]["notes"])
    assert "NEEDS_PERSON compute_entropy" in reasons(grades_of(course)[student])


@pytest.mark.parametrize("student", slow_but(OBSTACLES, "missing-data"))
def test_check_saved_announces_it(student, tmp_path, capsys):
    habit, cause = OBSTACLES[student]
    with pytest.raises(CheckFailed):
        check_saved(FIRST, saved(habit, tmp_path))
    shown = capsys.readouterr().out
    assert cause in shown and "asks a person" in shown


@pytest.mark.slow
def test_check_saved_refuses_a_library_that_only_the_student_may_have(tmp_path, capsys):
    habit = obstacles()["missing-library"][0]
    habit.edits = {"nowhere.go()": "nowhere.given"}
    habit.above = {"answer_compute_entropy": ["import hypothesis as nowhere"]}
    with pytest.raises(CheckFailed):
        check_saved(FIRST, saved(habit, tmp_path))
    assert "hypothesis is not one of the course's libraries" in capsys.readouterr().out


def test_a_helper_file_counts_from_a_zip_and_when_it_is_handed_in_later(new_course, tmp_path):
    files = HABITS["helper-file"].handed_in()
    hand_in(tmp_path / "first/ada", {f"{FIRST}.ipynb": files[f"{FIRST}.ipynb"]})
    assert points_of(grade(new_course, 1, tmp_path / "first")) == {"ada": 7.5}
    nested = {f"week 1/{name}": content for name, content in files.items()}
    hand_in(tmp_path / "second/ada", {"work.zip": zipped(nested)})
    assert points_of(grade(new_course, 1, tmp_path / "second")) == {"ada": 10}


def test_check_saved_sees_a_later_definition_that_runs_only_with_its_file(tmp_path, capsys):
    later = "import settings\ndef compute_entropy(y):\n    return 7"
    cells = ["import numpy as np", *sitting().lab.exercises.values(), later]
    hand_in(tmp_path, {"lab.ipynb": notebook_of(*cells), "settings.py": ""})
    with pytest.raises(AssertionError):
        check_saved(FIRST, tmp_path / "lab.ipynb")
    said = capsys.readouterr().out
    assert "✗ compute_entropy" in said and "Hand in settings.py" in said
