"""Fail the two capstones' checks again and again in one real kernel, which must stay alive.

python benchmarks/failing_checks.py [--count 500]
"""

from __future__ import annotations

import argparse
import sys
import time
from itertools import cycle, islice

import nbformat
from nbclient import NotebookClient

SET_UP = """
import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from treeschool import check
from xgboost import XGBClassifier, XGBRegressor
"""
DELAYS = """
def predict_delays(history, upcoming):
    columns = ["scheduled_departure", "humidity"]
    model = XGBClassifier(n_estimators=2, max_depth=2).fit(history[columns], history["delayed"])
    return model.predict_proba(upcoming[columns])[:, 1]
check(predict_delays)
"""
CAPSTONE = """
def fit_predict(X_train, y_train, X_test):
    return {}.fit(X_train, y_train).predict(X_test)
check(fit_predict)
"""
ANSWERS = [DELAYS, CAPSTONE.format("XGBRegressor(n_estimators=2)")]
ANSWERS += [DELAYS, CAPSTONE.format("HistGradientBoostingRegressor(max_iter=2)")]


def failing_checks(count: int) -> int:
    """Return how many of `count` checks ran an answer and failed it. A dead kernel is an error."""
    sources = [SET_UP, *islice(cycle(ANSWERS), count)]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    NotebookClient(notebook, allow_errors=True).execute()
    errors = [out for cell in notebook.cells for out in cell.outputs if "ename" in out]
    return sum(out.ename == "CheckFailed" and "crashed" not in out.evalue for out in errors)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500)
    count, started = parser.parse_args().count, time.perf_counter()
    failed, seconds = failing_checks(count), time.perf_counter() - started
    print(f"{failed} of {count} checks failed as they should, in {seconds:.0f} s, in one kernel")
    return 0 if failed == count else 1


if __name__ == "__main__":
    sys.exit(main())
