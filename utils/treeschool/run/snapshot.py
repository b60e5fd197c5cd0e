"""Telling whether a student's code has left a trace in the interpreter, outside its notebook.

Like the guard, this notices accidents. It is not used where the system confines the code.
"""

from __future__ import annotations

import decimal
import gc
import os
import sys
import threading
from types import ModuleType
from typing import Any

import numpy as np

# Python writes these itself, as caches.
_CACHES = {"__slotnames__", "__warningregistry__", "__annotations__"}
# Any other library may keep settings or data that the student's code has changed.
_HARMLESS_IMPORTS = ("numpy.", "treeschool.probes", "__main__")


class Snapshot:
    """What the modules, the toolkit's classes and Python's settings hold now."""

    def __init__(self) -> None:
        self._modules, self._settings = dict(sys.modules), _settings()
        del self._modules["__main__"]
        owners: list[Any] = [m for m in self._modules.values() if isinstance(m, ModuleType)]
        toolkit = [module for module in owners if module.__name__.startswith("treeschool")]
        owners += {v for module in toolkit for v in vars(module).values() if isinstance(v, type)}
        self._contents = [(vars(owner), dict(vars(owner))) for owner in owners]

    def is_current(self) -> bool:
        added = sys.modules.keys() - self._modules.keys()
        return (
            all(map(_is_harmless, added))
            and _is_unchanged(sys.modules, self._modules)
            and all(_is_unchanged(now, then) for now, then in self._contents)
            and _settings() == self._settings
        )


def _is_harmless(module: str) -> bool:
    is_pythons = module.partition(".")[0] in sys.stdlib_module_names
    return is_pythons or module.startswith(_HARMLESS_IMPORTS)


def _is_unchanged(now: Any, then: dict[str, Any]) -> bool:
    """Return whether every name has the same object. An import may add a module to its package."""
    added = now.keys() - then.keys() - _CACHES
    return all(name in now and now[name] is then[name] for name in then) and all(
        isinstance(now[name], ModuleType) and now[name].__name__.endswith(name) for name in added
    )


def _settings() -> list[Any]:
    precision = decimal.getcontext().prec, decimal.getcontext().rounding
    numbers = [np.geterr(), np.get_printoptions(), precision]
    python = [sys.getrecursionlimit(), sys.gettrace(), sys.getprofile(), gc.isenabled()]
    return [*numbers, *python, list(sys.path), os.getcwd(), dict(os.environ), threading.enumerate()]
