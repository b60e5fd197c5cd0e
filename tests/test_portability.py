"""What can be shown, on one system, about the others."""

import subprocess
import sys

import pytest

from support import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_nothing_is_called_that_another_system_lacks(platform, tmp_path):
    options = ["--platform", platform, "--cache-dir", tmp_path, "--no-warn-unused-ignores"]
    subprocess.run(
        [sys.executable, "-m", "mypy", *options, "utils", "grader"], cwd=ROOT, check=True
    )
