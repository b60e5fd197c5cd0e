"""Checking that a function which is pasted into a later lab returns arrays where ours does.

An exercise accepts a list for an array, and 1.0 for the class 1. Code that builds on it may not.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from treeschool.model.complaint import Complaint

ARRAY, WHOLE_ARRAY, OTHER = "a NumPy array", "a NumPy array of integers", "not an array"


def form_of(value: Any) -> str:
    if not isinstance(value, np.ndarray) or value.dtype == object:
        return OTHER
    return WHOLE_ARRAY if value.dtype.kind in "iu" else ARRAY


def forms_returned(function: Callable[..., Any], *args: Any, **kwargs: Any) -> list[str]:
    """Called it, and looked at the type of each value that it returned."""
    result = function(*args, **kwargs)
    return list(map(form_of, result if isinstance(result, tuple) else [result]))


def lacks_arrays(got: list[str], *args: Any, wanted: Sequence[str], **kwargs: Any) -> str | None:
    """Complain unless the result has an array wherever ours has one."""
    if len(got) != len(wanted):
        what = f"a tuple of {len(wanted)} values" if len(wanted) > 1 else wanted[0]
        return Complaint("other form", f"The code of this lab needs {what}.")
    for number, (form, ours) in enumerate(zip(got, wanted, strict=True), start=1):
        if ours not in (OTHER, form) and (form, ours) != (WHOLE_ARRAY, ARRAY):
            which = f"value {number} of the result" if len(wanted) > 1 else "the result"
            return Complaint("no array", f"The code of this lab needs {which} to be {ours}.")
    return None
