"""The installed packages' files, and what they need, for copying elsewhere."""

from __future__ import annotations

import json
from collections.abc import Collection
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement

from treeschool.notebook.lab import LAB_FILE, PUBLIC, withheld
from treeschool.notebook.parsing import split
from treeschool.notebook.roles import GRADED, WRITTEN
from treeschool_grader.files import package_files

TEMPLATES = Path(__file__).parents[1] / "templates"
TOOLKIT_NEEDS = {"ipywidgets", "joblib", "matplotlib", "numpy", "pandas", "scikit-learn"}
TOOLKIT_NEEDS |= {"charset-normalizer", "ipython", "jupytext", "psutil", "tqdm"}
TOOLKIT_NEEDS |= {"xgboost", "xgboost-cpu"}


def toolkit_code() -> dict[str, bytes]:
    """Read the toolkit's modules and tables, without any lab's checks."""
    files = package_files(PUBLIC.parent)
    return {name: files[name] for name in files if not name.startswith("treeschool/public/")}


def students_toolkit() -> dict[str, bytes]:
    """Read the toolkit that is the same in every handout, so that none undoes another.

    It has every lab's public checks, for a notebook with none beside it. Of each lesson it has
    only the imports and the stubs, since text and code may give away an earlier lab's answers.
    """
    files = package_files(PUBLIC.parent)
    for name in [name for name in files if name.endswith(f"/{LAB_FILE}")]:
        lab = json.loads(files[name])
        for cell in lab["cells"]:
            if not _gives_nothing_away(cell["kind"], cell["source"]):
                cell["source"] = withheld(cell["source"])
        files[name] = json.dumps(lab, indent=1).encode()
    return files


def _gives_nothing_away(kind: str, source: str) -> bool:
    """Return whether a cell of a student's lab is a blank answer, a check, or only imports."""
    if kind != "code":
        return bool(WRITTEN.match(source))
    return bool(GRADED.search(source)) or all(
        statement.kind == "import" or statement.text.startswith(("check(", "check_saved("))
        for statement in split(source)[0]
    )


def requirements(names: Collection[str]) -> list[str]:
    """Return Treeschool's own requirements of these libraries, versions and all."""
    return [line for line in requires("treeschool") or [] if Requirement(line).name in names]
