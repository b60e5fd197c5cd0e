"""Turning the names that the first release's notebooks use into today's."""

from __future__ import annotations

import json
import os
import re
import shutil
from functools import lru_cache
from itertools import count
from pathlib import Path

_MODULES = {
    "entropy": "lab_01_entropy",
    "growing": "lab_02_growing_trees",
    "criteria": "lab_03_id3_c45_cart",
    "regression": "lab_04_regression_trees",
    "pruning": "lab_05_pruning",
    "forests": "lab_06_random_forests",
    "boosting": "lab_07_boosting",
    "xgboost": "lab_08_xgboost",
    "exact_boosting": "lab_08_xgboost",
    "fast_boosting": "lab_09_fast_boosting",
    "histograms": "lab_09_fast_boosting",
    "choosing": "lab_10_choosing_a_model",
}
_FIGURES = {
    "handicaps": "pessimistic_errors",
    "dial": "size_and_error",
    "flattery": "optimism",
    "correlation_and_error": "variance_and_correlation",
    "say": "weight_by_error",
    "attention": "row_weights",
}
_PACKAGE = r"treeschool(?:_reference|\.plots|\.data|\.probes)"
# What is left of a dot or of `import`, and the old names that may be right of it.
_RENAMED = {
    _PACKAGE: _MODULES,
    r"(?:treeschool\.plots\.)?lab_0[567]_\w+|plots|pruning|forests|boosting": _FIGURES,
    r"(?:treeschool_\w+\.)?declare": {"Lab": "Declaration"},
}
_DOTTED = [
    (re.compile(rf"\b({owner})\.({'|'.join(names)})\b"), names) for owner, names in _RENAMED.items()
]
_FROM_IMPORT = re.compile(r"(from +(treeschool[\w.]*) +import\b)( *\([^()]*\)|[^\n;#]*)")
_IMPORTED = re.compile(r"(\w+)( +as +\w+)?")


@lru_cache(maxsize=512)
def with_new_names(code: str) -> str:
    """Return code with today's names for Treeschool's modules and figures. No line moves."""
    for pattern, names in _DOTTED:
        # The pieces are: other text, an owner, an old name, other text, and so on.
        pieces = pattern.split(code)
        pieces[2::3] = [f".{names[old]}" for old in pieces[2::3]]
        code = "".join(pieces)
    return _FROM_IMPORT.sub(_renamed_import, code)


def _renamed_import(statement: re.Match[str]) -> str:
    """Return a `from ... import` that binds the same names as before, to the renamed things."""
    start, module, imported = statement.groups()
    names = next((names for owner, names in _RENAMED.items() if re.fullmatch(owner, module)), {})

    def renamed(found: re.Match[str]) -> str:
        old, alias = found.groups()
        return names[old] + (alias or f" as {old}") if old in names else found[0]

    return start + _IMPORTED.sub(renamed, imported)


def renamed_notebook(content: bytes) -> bytes | None:
    """Return a notebook's file with today's names, or None if it has no old name or is damaged."""
    try:
        notebook, has_changed = json.loads(content), False
        for cell in notebook["cells"]:
            old = "".join(cell["source"])
            if cell["cell_type"] == "code" and (new := with_new_names(old)) != old:
                cell["source"], has_changed = new.splitlines(keepends=True), True
        text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
        return text.encode() if has_changed else None
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def rename_in_notebooks(work: Path) -> list[str]:
    """Rewrite each lab in `work` that has old names, keep a copy of it, and say so in a line."""
    lines = []
    for path in sorted(work.glob("[!.]*/[!.]*.ipynb")):
        if not path.is_file() or not (renamed := renamed_notebook(old := path.read_bytes())):
            continue
        copies = (path.with_name(f"{path.name}.old{n if n > 1 else ''}") for n in count(1))
        copy = next(each for each in copies if not each.exists() or each.read_bytes() == old)
        for target, content in ((copy, old), (path, renamed)):
            partial = path.with_name(f".{path.name}.partial")
            partial.write_bytes(content)
            # The time of saving decides which of a learner's notebooks is the current one.
            shutil.copystat(path, partial)
            os.replace(partial, target)
        lines.append(f"Updated the names of modules in {path}. The old file is {copy.name}.")
    return lines
