"""The capstone's rule, which compares an answer's test RMSE with a baseline's."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from treeschool.model.complaint import Complaint

# An answer must remove 5% of the baseline's RMSE, so that the baseline itself cannot pass by luck.
SHARE_ALLOWED = 0.95


def loses_to_baseline(
    got: Any, *_: Any, y_test: np.ndarray, baseline: str, baseline_rmse: float
) -> Complaint | None:
    if not isinstance(got, list):
        return Complaint(
            "not an array", "The result should be an array of predictions. Is a `return` missing?"
        )
    if len(got) != len(y_test):
        return Complaint(
            "wrong length", f"There are {len(got)} predictions for {len(y_test)} test rows."
        )
    if any(isinstance(value, list) for value in got):
        return Complaint("not flat", "The predictions should be flat, of shape (n_test,).")
    if not all(isinstance(value, int | float) and math.isfinite(value) for value in got):
        return Complaint("not finite", "Every prediction should be a finite number.")
    misses = np.array(got, dtype=float) - y_test
    rmse, bar = math.hypot(*misses) / math.sqrt(len(misses)), SHARE_ALLOWED * baseline_rmse
    if rmse <= bar:
        return None
    scores = f"Your RMSE is {rmse:.2f}, and {baseline} has {baseline_rmse:.2f}. "
    scores += f"To pass you need {bar:.2f} or less."
    if abs(misses.mean()) > y_test.std():
        how = "high" if misses.mean() > 0 else "low"
        return Complaint(f"predictions too {how}", f"{scores} Your predictions are far too {how}.")
    return Complaint("loses to baseline", scores)
