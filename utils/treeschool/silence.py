"""Silencing code from one thread at a time.

A process has one set of warning filters and one `sys.stdout`. If two threads replace them at once,
the last to finish puts back the other's replacement, and all later output is lost.
"""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

SILENCE_LOCK = threading.RLock()


@contextmanager
def no_warnings() -> Iterator[None]:
    with SILENCE_LOCK, warnings.catch_warnings(action="ignore"):
        yield
