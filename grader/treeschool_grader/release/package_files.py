"""The installed packages' files, and what they need, for copying elsewhere."""

from __future__ import annotations

import json
from collections.abc import Collection
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement

from treeschool.notebook.lab import LAB_FILE, PUBLIC, withheld
from treeschool.notebook.roles import GIVEN, WRITTEN
from treeschool_grader.authoring.public_checks import lab_file
from treeschool_grader.course import Course
from treeschool_grader.course.settings import load_settings
from treeschool_grader.files import package_files

TEMPLATES = Path(__file__).parents[1] / "templates"
TOOLKIT_NEEDS = {"ipywidgets", "joblib", "matplotlib", "numpy", "pandas", "scikit-learn"}
TOOLKIT_NEEDS |= {"ipython", "psutil", "tqdm", "xgboost", "xgboost-cpu"}


def toolkit_code() -> dict[str, bytes]:
    """Read the toolkit's modules and tables, without any lab's checks."""
    files = package_files(PUBLIC.parent)
    return {name: files[name] for name in files if not name.startswith("treeschool/public/")}


def students_toolkit() -> dict[str, bytes]:
    """Read the toolkit that is the same in every handout, so that none undoes another.

    It has every lab's public checks, for a notebook with none beside it. Of each lesson it
    withholds the text and the given cells, which show the answers of earlier labs.
    """
    files = package_files(PUBLIC.parent)
    for name in [name for name in files if name.endswith(f"/{LAB_FILE}")]:
        lab = json.loads(files[name])
        for cell in lab["cells"]:
            is_text = cell["kind"] != "code" and not WRITTEN.match(cell["source"])
            if is_text or cell["source"].startswith(GIVEN):
                cell["source"] = withheld(cell["source"])
        files[name] = json.dumps(lab, indent=1).encode()
    return files


def toolkit_files(course: Course, labs: Collection[str]) -> dict[str, bytes]:
    """Read the toolkit, with the public checks of these labs alone, and the course's own cells."""
    files = {
        name: content
        for name, content in package_files(PUBLIC.parent).items()
        if not name.startswith("treeschool/public/") or name.split("/")[2] in labs
    }
    limits = load_settings(course).limits
    for lab in labs:
        text = lab_file(lab, json.loads(course.notebook(lab).read_bytes()), limits)
        files[f"treeschool/public/{lab}/{LAB_FILE}"] = text.encode()
    return files


def requirements(names: Collection[str]) -> list[str]:
    """Return Treeschool's own requirements of these libraries, versions and all."""
    return [line for line in requires("treeschool") or [] if Requirement(line).name in names]
