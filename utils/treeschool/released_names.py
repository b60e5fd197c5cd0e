"""Keeps the module names of version 0.1 working, since saved notebooks import them.

A lab's modules are now named after the lab: `plots.entropy` is `plots.lab_01_entropy`.
"""

from __future__ import annotations

import importlib
import re
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

_LABS = {
    "entropy": "01_entropy",
    "growing": "02_growing_trees",
    "criteria": "03_id3_c45_cart",
    "regression": "04_regression_trees",
    "pruning": "05_pruning",
    "forests": "06_random_forests",
    "boosting": "07_boosting",
    "xgboost": "08_xgboost",
    "exact_boosting": "08_xgboost",
    "fast_boosting": "09_fast_boosting",
    "histograms": "09_fast_boosting",
    "choosing": "10_choosing_a_model",
}
_OLD_NAME = re.compile(rf"(treeschool(?:_\w+|\.\w+))\.({'|'.join(_LABS)})(\..+)?")


class ReleasedNames(MetaPathFinder, Loader):
    """Answers an import by an old name with the very module that has the new one."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if not (old := _OLD_NAME.fullmatch(name)):
            return None
        new = f"{old[1]}.lab_{_LABS[old[2]]}{old[3] or ''}"
        return ModuleSpec(name, self, loader_state=new) if find_spec(new) else None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.loader_state)


sys.meta_path.insert(0, ReleasedNames())
