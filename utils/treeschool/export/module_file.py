"""Writing a notebook's answers as a module, and trying it in a new interpreter."""

from __future__ import annotations

import hashlib
import keyword
import os
import subprocess
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from treeschool.export.module_source import CannotExport, module_source

_STAMP = "# Written by write_module, which replaces this file only while it is unchanged: "
_NO_TREESCHOOL = "import sys; sys.modules['treeschool'] = None; exec(sys.argv.pop())"


def write_module(path: str | Path, *definitions: Any) -> None:
    """Write the notebook's functions and classes to a .py file that does not need Treeschool.

    The helpers, constants and imports that they use go with them, and so do `Node` and `Ensemble`.
    A file is replaced only if this function wrote it, and nobody has changed it since.
    """
    file, notebook = Path(path), sys._getframe(1).f_globals
    _require_importable(file)
    if not definitions:
        raise TypeError(
            'Name what to write, as in write_module("my_trees.py", conformal_interval).'
        )
    source = module_source([_name_of(each, notebook) for each in definitions], notebook)
    if os.path.lexists(file):
        if not _is_unchanged(file):
            raise FileExistsError(
                f"{file} is there already, and is not as write_module left it. "
                "It is untouched: choose another name."
            )
        file.unlink()
    with file.open("x", encoding="utf-8") as opened:
        opened.write(f"{_stamp(source)}\n{source}")


def run_without_treeschool(code: str, folder: str | Path = ".") -> None:
    """Run code in a new Python that starts in `folder` and cannot import Treeschool.

    What it prints is printed here. If it fails, raise RuntimeError with its traceback.
    """
    # No cached bytecode, which could outlive a module that is written twice in one second.
    command = [sys.executable, "-B", "-X", "utf8", "-c", _NO_TREESCHOOL, code]
    run = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
    )
    print(run.stdout, end="")
    if run.returncode:
        raise RuntimeError(f"The new Python stopped with an error.\n{run.stderr}")


def _require_importable(file: Path) -> None:
    name = file.stem
    if file.suffix != ".py" or not name.isidentifier() or keyword.iskeyword(name):
        raise CannotExport(f"Python cannot import {file.name}. Use a name such as my_trees.py.")
    elsewhere = [each for each in sys.path if Path(each).resolve() != file.parent.resolve()]
    installed = PathFinder.find_spec(name, elsewhere)
    if name in sys.stdlib_module_names or (installed and installed.origin):
        raise CannotExport(f"{file.name} would hide the library {name}. Choose another name.")


def _name_of(definition: Any, notebook: dict[str, Any]) -> str:
    names = [getattr(definition, "__name__", ""), *notebook]
    for name in names if callable(definition) else ():
        if notebook.get(name) is definition:
            return name
    raise CannotExport(f"{definition!r:.60} is not one of the notebook's functions or classes.")


def _stamp(source: str) -> str:
    return _STAMP + hashlib.sha256(source.encode()).hexdigest()[:16]


def _is_unchanged(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    first, _, rest = file.read_text(encoding="utf-8", errors="replace").partition("\n")
    return first == _stamp(rest)
