"""A probe for exercises that must not change the caller's arrays."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np


def arguments_afterwards(function: Callable[..., Any], *arguments: Any) -> list[str]:
    """Called as usual, and then each argument is compared with what it was before."""
    before = deepcopy(arguments)
    function(*arguments)
    pairs = zip(before, arguments, strict=True)
    return ["unchanged" if np.array_equal(old, new) else "changed" for old, new in pairs]
