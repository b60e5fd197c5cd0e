"""The Python that the pages load: Pyodide, NumPy and the toolkit."""

from __future__ import annotations

import io
import json
import re
from base64 import b64decode
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath
from zipfile import ZipFile

from treeschool_grader.files import digest, zipped
from treeschool_grader.release.package_files import toolkit_code
from treeschool_grader.site.packages import kept, node, packages

# Not every host serves `.mjs` as a script.
_SCRIPTS = {"pyodide.js": "pyodide.mjs", "pyodide.asm.js": "pyodide.asm.mjs"}
_STANDARD, _LIBRARIES = "python_stdlib.zip", "libraries.zip"
_UNUSED = re.compile(
    r"/tests/|^numpy/(f2py|_core/include|_core/lib)/|\.(pyi|pxd|a)$|^treeschool/(plots|data/files)/"
)


@dataclass(frozen=True)
class Runtime:
    """The files of the pages' Python, by name."""

    files: dict[str, bytes]

    @cached_property
    def folder(self) -> str:
        """Its address, which changes with its content, so that no browser keeps an old copy."""
        return f"python/{digest(repr([digest(each) for each in self.files.values()]))}/"

    @property
    def counted_bytes(self) -> int:
        """The size of what the page's progress bar can follow. Scripts are not fetched."""
        return sum(len(content) for name, content in self.files.items() if name not in _SCRIPTS)


@cache
def runtime() -> Runtime:
    pyodide = packages() / "node_modules" / "pyodide"
    names = _SCRIPTS | {name: name for name in ("pyodide.asm.wasm", "pyodide-lock.json")}
    files = {name: (pyodide / original).read_bytes() for name, original in names.items()}
    standard = _unzipped((pyodide / _STANDARD).read_bytes())
    libraries = _unzipped(next(packages().glob("numpy-*.whl")).read_bytes()) | toolkit_code()
    libraries = {name: content for name, content in libraries.items() if not _UNUSED.search(name)}
    # Compiling is a third of the time that Python takes to start, so it is done here.
    for path, bytecode in _bytecode(libraries).items():
        if name := path.partition(".zip/")[2]:
            standard[f"{name}c"] = bytecode
        else:
            source = PurePosixPath(path).relative_to("/libraries")
            libraries[f"{source.parent}/__pycache__/{source.stem}.cpython-314.pyc"] = bytecode
    return Runtime(files | {_STANDARD: zipped(standard), _LIBRARIES: zipped(libraries)})


def _bytecode(libraries: Mapping[str, bytes]) -> dict[str, bytes]:
    def compiled() -> dict[str, str]:
        return node("bytecode", None, {_LIBRARIES: zipped(libraries)})

    inputs = json.dumps([packages().name, {name: digest(libraries[name]) for name in libraries}])
    return {path: b64decode(code) for path, code in kept("bytecode", inputs, compiled).items()}


def _unzipped(content: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
