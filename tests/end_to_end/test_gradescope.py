"""The autograder zip's two scripts, in a folder laid out as Gradescope's."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from own_course.shapes import change_first_lab
from support import FIRST, fresh_course, hand_in, sitting, treeschool

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("gradescope")]
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


@pytest.fixture(scope="module")
def autograder(tmp_path_factory):
    course = fresh_course(tmp_path_factory.mktemp("course"))
    treeschool(course, "gradescope", 1, "--out", "autograder.zip")
    # Not among pytest's folders, which the user nobody may not enter.
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        subprocess.run(
            ["unzip", "-q", course.root / "autograder.zip", "-d", root / "source"], check=True
        )
        shutil.copy(root / "source/run_autograder", root)
        subprocess.run(["bash", "source/setup.sh"], cwd=root, env=CLEAN, check=True)
        yield root


def results(root, files):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    hand_in(root / "submission", files)
    subprocess.run(["./run_autograder"], cwd=root, env=CLEAN)
    return json.loads((root / "results/results.json").read_bytes())


def test_a_wrong_answer_gets_its_points_and_its_hint(autograder):
    swapped = {"split_dataset": sitting().slip("split_dataset", "sides swapped")}
    found = results(autograder, {"Copy of lab.ipynb": sitting().notebook(swapped)})
    assert [test["score"] for test in found["tests"]] == [2.5, 0, 2.5, 2.5]
    assert found["tests"][1]["status"] == "failed" and "Hint:" in found["tests"][1]["output"]


def test_a_lab_that_the_course_has_changed(autograder, new_course, tmp_path):
    content, earned = change_first_lab(new_course)
    treeschool(new_course, "gradescope", 1, "--out", "own.zip")
    # The environment that setup.sh made is the same for this zip.
    source = autograder / "source"
    kept = shutil.move(source, tmp_path / "kept")
    try:
        subprocess.run(["unzip", "-q", new_course.root / "own.zip", "-d", source], check=True)
        found = results(autograder, {"lab.ipynb": content})
    finally:
        shutil.rmtree(source)
        shutil.move(kept, source)
    assert {test["name"]: test["score"] for test in found["tests"]} == earned
    assert "31338" not in json.dumps(found)


@pytest.mark.parametrize("files", [{}, {"lab.ipynb": b"%PDF"}])
def test_an_unreadable_submission_is_told_why(autograder, files):
    assert "was not graded" in results(autograder, files)["output"]


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="Gradescope runs as root")
def test_without_landlock_the_answers_are_still_out_of_reach(autograder):
    subprocess.run(
        [autograder / "venv/bin/pip", "uninstall", "-qy", "py-landlock"], env=CLEAN, check=True
    )
    solution = autograder / f"source/course/solutions/{FIRST}/{FIRST}.ipynb"
    peeking = f"import os\nprint('uid', os.getuid())\nreturn open({str(solution)!r}).read()"
    notebook = sitting().notebook({"get_best_split": sitting().cell("get_best_split", peeking)})
    found = results(autograder, {"lab.ipynb": notebook})
    assert found["score"] == 7.5
    assert all(words in found["tests"][3]["output"] for words in ("PermissionError", "uid 65534"))


def test_results_are_written_even_if_the_grader_fails(autograder):
    settings = autograder / "source/course/course.toml"
    kept = settings.read_text()
    settings.write_text("damaged")
    found = results(autograder, {"lab.ipynb": sitting().notebook()})
    settings.write_text(kept)
    assert "not your grade" in found["output"]
