"""A learner's folder `work/`: their own notebook is found, and nothing in it is replaced."""

import json
import os

import pytest

from support import CHECKOUT, FIRST, LABS, notebook_of, sitting
from treeschool_grader.authoring.creation import own_copy
from treeschool_grader.learner.own_notebook import own_notebook

USUAL = f"{FIRST}.ipynb"


def contents(kind):
    blank = CHECKOUT.notebook(FIRST).read_bytes()
    return {
        "blank": blank,
        "solved": sitting().notebook(),
        "no metadata": json.dumps(json.loads(sitting().notebook()) | {"metadata": {}}).encode(),
        "another lab": sitting(LABS[1]).notebook(),
        "scratch": notebook_of(sitting().lab.exercises["compute_entropy"]),
        "damaged": blank[:500],
    }[kind]


@pytest.mark.parametrize(
    ("oldest_first", "own"),
    [
        ({"Ada's lab #1 熵.ipynb": "solved"}, "Ada's lab #1 熵.ipynb"),
        ({"mine.IPYNB": "blank"}, "mine.IPYNB"),
        ({"mine.ipynb": "no metadata"}, "mine.ipynb"),
        ({"mine.ipynb": "solved", USUAL: "blank"}, "mine.ipynb"),
        ({"mine.ipynb": "solved", USUAL: "damaged"}, "mine.ipynb"),
        ({"mine.ipynb": "blank", "Untitled.ipynb": "scratch"}, "mine.ipynb"),
        ({"mine.ipynb": "blank", "next.ipynb": "another lab"}, "mine.ipynb"),
        ({"mine.ipynb": "solved", "._mine.ipynb": "solved"}, "mine.ipynb"),
        ({USUAL: "solved", "saved as.ipynb": "solved"}, "saved as.ipynb"),
        ({"backup.ipynb": "solved", USUAL: "solved"}, USUAL),
        ({USUAL: "damaged"}, USUAL),
    ],
)
def test_the_learners_own_is_found_and_no_blank_is_added(tmp_path, oldest_first, own):
    (folder := tmp_path / FIRST).mkdir()
    for age, (name, kind) in enumerate(oldest_first.items()):
        (folder / name).write_bytes(contents(kind))
        os.utime(folder / name, (1e9 + age, 1e9 + age))
    own_copy(CHECKOUT, tmp_path)
    assert own_notebook(tmp_path, FIRST) == folder / own
    kept = {file.name: file.read_bytes() for file in folder.glob("*.[iI][pP]*")}
    assert kept == {name: contents(kind) for name, kind in oldest_first.items()}


def test_a_folder_of_scratch_work_gets_the_lab(tmp_path):
    assert own_notebook(tmp_path, FIRST) is None
    (tmp_path / FIRST).mkdir()
    (tmp_path / FIRST / "Untitled.ipynb").write_bytes(contents("scratch"))
    assert own_notebook(tmp_path, FIRST) is None
    own_copy(CHECKOUT, tmp_path)
    assert own_notebook(tmp_path, FIRST).read_bytes() == contents("blank")
