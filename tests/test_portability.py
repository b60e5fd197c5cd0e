"""What can be shown, on one system, about the others."""

import subprocess
import sys

import pytest

from support import FIRST, ROOT, lab_of, sitting
from treeschool_grader.judge.submission import Judge
from treeschool_grader.sandbox.client import Sandbox


def test_the_unconfined_grader_gives_the_same_points():
    answers = {
        "compute_entropy": sitting().cell("compute_entropy", "while True:\n    pass"),
        "get_best_split": sitting().slip("get_best_split", "a pure node gets a feature"),
    }
    as_on_windows, as_on_macos, usual = (
        Judge(lab_of(FIRST), sandbox).submission(sitting().notebook(answers))
        for sandbox in (Sandbox(forking=False), Sandbox(confined=False), Sandbox())
    )
    assert as_on_windows == as_on_macos == usual and 5 < usual.points < 7.5


@pytest.mark.slow
@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_nothing_is_called_that_another_system_lacks(platform, tmp_path):
    options = ["--platform", platform, "--cache-dir", tmp_path, "--no-warn-unused-ignores"]
    subprocess.run(
        [sys.executable, "-m", "mypy", *options, "utils", "grader"], cwd=ROOT, check=True
    )
