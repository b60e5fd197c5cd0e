"""The Python that the pages load: Pyodide, NumPy, the toolkit and each lab's checks."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any
from zipfile import ZipFile

from treeschool.notebook.lab import CHECKS, PUBLIC
from treeschool.page.requests import PAGE_FILE
from treeschool.problems.stored import file_name
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.files import digest, write_whole, zipped
from treeschool_grader.release.package_files import toolkit_code
from treeschool_grader.release.released_lab import source_of
from treeschool_grader.site.boxes import boxes_of
from treeschool_grader.site.edition import SiteLab
from treeschool_grader.site.packages import cache_folder, node, packages

# Not every host serves `.mjs` as a script.
_RUNTIME = {"pyodide.js": "pyodide.mjs", "pyodide.asm.js": "pyodide.asm.mjs"}
_FETCHED = ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_UNUSED = re.compile(r"/tests/|^numpy/(f2py|_core/include|_core/lib)/|\.(pyi|pxd|a)$")
_NEEDS_LIBRARIES = ("treeschool/plots/", "treeschool/data/files/")
_MISSING = re.compile(r"No module named '(\w+)")


def named(stem: str, content: bytes) -> str:
    """Return an address that changes with the content, so that no browser keeps an old copy."""
    return f"python/{stem}-{digest(content)}.zip"


@cache
def libraries() -> dict[str, bytes]:
    with ZipFile(next(packages().glob("numpy-*.whl"))) as wheel:
        numpy = zipped({n: wheel.read(n) for n in wheel.namelist() if not _UNUSED.search(n)})
    code = toolkit_code()
    toolkit = zipped({n: code[n] for n in code if not n.startswith(_NEEDS_LIBRARIES)})
    return {named("numpy", numpy): numpy, named("toolkit", toolkit): toolkit}


def runtime_folder() -> str:
    return f"python/{packages().name}/"


@cache
def runtime() -> dict[str, bytes]:
    folder = packages() / "node_modules" / "pyodide"
    names = _RUNTIME | {name: name for name in _FETCHED}
    return {runtime_folder() + name: (folder / names[name]).read_bytes() for name in names}


def addresses(archive: bytes, lab: str) -> dict[str, Any]:
    """Return what a page's worker downloads, and how many bytes of that it can count."""
    counted = [*(runtime()[runtime_folder() + name] for name in _FETCHED), *libraries().values()]
    return {
        "runtime": runtime_folder(),
        "libraries": list(libraries()),
        "lab": named(lab, archive),
        "bytes": sum(map(len, [*counted, archive])),
    }


def lab_archive(lab: SiteLab) -> bytes:
    """Return the folder in which a page's Python runs, as a zip."""
    cells = [
        {
            "kind": cell["cell_type"],
            "source": source_of(cell),
            "grade_id": cell["metadata"].get("nbgrader", {}).get("grade_id"),
            "id": cell["id"],
        }
        for cell in lab.cells
    ]
    page = json.dumps({"lab": lab.name, "cells": cells, "values": lab.values})
    problems = PUBLIC / lab.name / file_name(lab.name)
    files = {problems.name: problems.read_bytes()} if problems.is_file() else {}
    files |= {f"{CHECKS}/{name}": content for name, content in lab.released.checks.items()}
    return zipped(files | lab.released.files | {PAGE_FILE: page.encode()})


def obstacles(labs: Sequence[tuple[SiteLab, CourseLab]]) -> dict[str, Mapping[str, str]]:
    """Try the model answers in the pages' Python, and return by lab the exercises that fail.

    Each has the library that it lacks, or an empty text if it fails in some other way.
    """
    trials = {lab.name: _trial(lab, model) for lab, model in labs}
    zips = [b64encode(each).decode() for each in libraries().values()]
    paths = {
        name: cache_folder() / "trials" / f"{digest(repr([list(libraries()), trial]))}.json"
        for name, trial in trials.items()
    }
    if untried := [name for name in trials if not paths[name].is_file()]:
        replies = node("trial", {"libraries": zips, "labs": [trials[name] for name in untried]})
        for name, own in zip(untried, replies, strict=True):
            write_whole(paths[name], json.dumps(_failures(own)))
    return {name: json.loads(path.read_bytes()) for name, path in paths.items()}


def _trial(lab: SiteLab, model: CourseLab) -> dict[str, Any]:
    edits = {cell.id: cell.source for cell in model.cells if model.is_answer(cell)}
    requests = [
        ["check", {"edits": edits, "cell": box.cell, "exercises": list(box.checks)}]
        for box in boxes_of(lab)
        if box.checks
    ]
    return {"archive": b64encode(lab_archive(lab)).decode(), "requests": requests}


def _failures(replies: Sequence[Any]) -> dict[str, str]:
    failures: dict[str, str] = {}
    for reply in replies:
        for feedback in (result["feedback"] for result in reply["results"]):
            if feedback["state"] != "passed":
                missing = _MISSING.search(f"{reply['error']} {feedback}")
                failures[feedback["name"]] = missing[1] if missing else ""
    return failures
