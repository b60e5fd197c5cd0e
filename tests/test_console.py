"""The toolkit in a script whose output is not Unicode."""

import os
import subprocess
import sys

import pytest

from support import FIRST, sitting

SCRIPT = """
import numpy as np
from treeschool import Node, check, check_saved
{right}
check(compute_entropy)
def compute_entropy(y):
    print("\\u71b5")
    return 7
try:
    check(compute_entropy)
except AssertionError:
    print(Node(0, feature=0, threshold=9, children=[Node(0), Node(1)]))
check_saved({lab!r}, "saved.ipynb")
"""


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [
        ("cp1252", ["[ok] compute_entropy: all", "[x] compute_entropy", "\\u71b5", "+- x[0] <= 9"]),
        ("gbk", ["[ok] compute_entropy: all", "熵", "├─ x[0] ≤ 9"]),
        ("utf-8", ["✓ compute_entropy: all", "✗ compute_entropy", "熵", "├─ x[0] ≤ 9"]),
    ],
)
def test_checks_and_trees_print_in_any_encoding(tmp_path, encoding, shown):
    script = SCRIPT.format(right=sitting().lab.exercises["compute_entropy"], lab=FIRST)
    (tmp_path / "saved.ipynb").write_bytes(sitting().notebook())
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": encoding},
        encoding=encoding,
    )
    assert [text for text in [*shown, "passes the public checks"] if text not in printed] == []
