"""Reads what the tests of every lab need from that lab's folder, `tests/labs/<lab>/`."""

import runpy
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent


def right_answers(lab):
    """Return the files of whole right solutions, other than the model answers."""
    return sorted(HERE.glob(f"{lab}/answers/*.py"))


@cache
def wrong_answers(lab, table):
    """Return the table `WITHOUT_THE_IDEA` or `SLIPS` of a lab. One that is missing is empty."""
    path = HERE / lab / "wrong_answers.py"
    return runpy.run_path(str(path)).get(table, {}) if path.exists() else {}
