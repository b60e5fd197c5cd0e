"""The installed packages' files, and what they need, for copying elsewhere."""

from __future__ import annotations

from collections.abc import Collection
from importlib.metadata import requires
from pathlib import Path
from types import ModuleType

from packaging.requirements import Requirement

import treeschool

TEMPLATES = Path(__file__).parents[1] / "templates"
TOOLKIT_NEEDS = {"ipywidgets", "joblib", "matplotlib", "numpy", "pandas", "scikit-learn"}
TOOLKIT_NEEDS |= {"xgboost", "xgboost-cpu"}


def package_files(package: ModuleType) -> dict[str, bytes]:
    """Each file by its path from the package's name, without caches or the wheel's labs."""
    root = Path(package.__path__[0])
    paths = {path.relative_to(root.parent): path for path in sorted(root.rglob("*"))}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if path.is_file()
        and not any(part in ("__pycache__", "shipped") or part[0] == "." for part in name.parts)
    }


def toolkit_files(labs: Collection[str]) -> dict[str, bytes]:
    """The toolkit, with the public checks of these labs alone."""
    return {
        name: content
        for name, content in package_files(treeschool).items()
        if not name.startswith("treeschool/public/") or name.split("/")[2] in labs
    }


def requirements(names: Collection[str]) -> list[str]:
    """Treeschool's own requirements of these libraries, versions and all."""
    return [line for line in requires("treeschool") or [] if Requirement(line).name in names]
