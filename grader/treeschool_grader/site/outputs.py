"""Running a solution for its figures and printouts, which are kept until its code changes.

The stored outputs will not do: they lack the sliders, are too small for slides, and may be stale.
"""

from __future__ import annotations

import base64
import io
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from PIL import Image

from treeschool.notebook.lab import PUBLIC
from treeschool.notebook.parsing import split
from treeschool.notebook.roles import HIDDEN
from treeschool.notebook.ticks import installed_versions
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.errors import UsageError
from treeschool_grader.files import digest, package_files, write_whole
from treeschool_grader.site import recording
from treeschool_grader.site.packages import cache_folder, kept

# One thing that a cell shows. Its "kind" is text, markdown, html, figure or slider.
Output = dict[str, Any]
# Raise it when a change to this module or to `recording` outdates what was kept.
_FORMAT = 1
_START = f"import {recording.__name__} as _recording; _recording.start()"
# The page has checks and practice in a form of its own.
_NOT_RUN = ("check", "check_saved", "practice")


@dataclass(frozen=True)
class CellResult:
    """What a cell shows, and as JSON, the plain data that it leaves in its variables."""

    outputs: list[Output]
    values: dict[str, str]


def without_calls(source: str, names: Iterable[str]) -> str:
    """Return a cell without the statements that call these functions, or "" if no code is left."""
    calls = tuple(f"{name}(" for name in names)
    for statement in split(source)[0]:
        if statement.text.startswith(calls):
            source = re.sub(rf"(?m)^{re.escape(statement.text)} *(#.*)?$\n?", "", source, count=1)
    return "" if split(source) == ((), True) else source


def figure_file(name: str) -> Path:
    return cache_folder() / "figures" / name


def results_of(
    course: Course, lab: CourseLab, tell: Callable[[str], object]
) -> dict[str, CellResult]:
    """Return the result of each of a lab's cells, by id. No hidden test or mark scheme is run."""
    saved = {cell.id: cell for cell in nbformat.read(course.solution(lab.name), as_version=4).cells}
    cells = [
        nbformat.v4.new_code_cell(source, id=cell.id, metadata=saved[cell.id].metadata)
        for cell in lab.cells
        if cell.kind == "code" and HIDDEN not in cell.source
        if (source := without_calls(cell.source, _NOT_RUN))
    ]
    files = {name: digest(content) for name, content in lab.files.items()}
    inputs = [[(cell.id, cell.source) for cell in cells], files]

    def run() -> dict[str, Any]:
        tell(f"Running {lab.name} for its figures. They are kept for next time.")
        return _run(course.solution(lab.name).parent, cells)

    results = kept("outputs", repr([_drawing_code(), inputs]), run)
    return {id: CellResult(**each) for id, each in results.items()}


@cache
def _drawing_code() -> str:
    """Digest what decides the outputs, beside the lab's own code."""
    files = package_files(PUBLIC.parent / "plots") | package_files(PUBLIC.parent / "data")
    versions = [installed_versions(), version("matplotlib"), version("treeschool")]
    return digest(repr([_FORMAT, versions, *map(digest, files.values())]))


def _run(folder: Path, cells: list[Any]) -> dict[str, Any]:
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(_START)])
    for cell in cells:
        names = {n for s in split(cell.source)[0] for n in s.binds | s.alters | s.receivers}
        noting = nbformat.v4.new_code_cell(f"_recording.note_values({sorted(names)})")
        notebook.cells += [cell, noting]
    # Labs run side by side, so a library's own threads would only compete.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    client = NotebookClient(notebook, timeout=1200, kernel_name="python3", store_widget_state=False)
    with TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, folder.name))
        try:
            client.execute(cwd=copy, env=environment, stderr=subprocess.DEVNULL)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise UsageError(f"The solution of {folder.name} does not run.\n{error}") from None
    return {
        cell.id: {
            "outputs": _grouped(_converted(cell.outputs)),
            "values": noting.outputs[-1].data[recording.MARK]["values"],
        }
        for cell, noting in zip(notebook.cells[1::2], notebook.cells[2::2], strict=True)
    }


def _converted(outputs: Iterable[Any]) -> Iterator[Output]:
    """Yield the best form of each output. Warnings are left out, since they name local files."""
    for output in outputs:
        data = output.get("data", {})
        if output.get("name") == "stdout":
            yield {"kind": "text", "text": output.text}
        elif recording.MARK in data:
            yield {"kind": "mark", **data[recording.MARK]}
        elif picture := data.get("image/png") or data.get("image/jpeg"):
            yield _figure(picture, output.metadata.get("image/png", {}).get("alt"))
        elif "text/html" in data:
            yield {"kind": "html", "text": data["text/html"]}
        elif text := data.get("text/markdown") or data.get("text/latex"):
            yield {"kind": "markdown", "text": text}
        elif "text/plain" in data:
            yield {"kind": "text", "text": data["text/plain"] + "\n"}


def _grouped(outputs: Iterable[Output]) -> list[Output]:
    """Gather each slider's outputs by position, and join the pieces of a printout."""
    shown: list[Output] = []
    place = shown
    for output in outputs:
        if "slider" in output:
            slider = {"kind": "slider", "name": output["slider"], "first": output["first"]}
            shown.append(slider | {"labels": [], "frames": []})
        elif "position" in output:
            shown[-1]["labels"].append(output["position"])
            shown[-1]["frames"].append(place := [])
        elif "end" in output:
            place = shown
        elif place and place[-1]["kind"] == output["kind"] == "text":
            place[-1]["text"] += output["text"]
        else:
            place.append(output)
    return shown


def _figure(encoded: str, alt: str | None) -> Output:
    """Store a picture for the lesson, and a sharper one for slides. Only ours have `alt`."""
    sharp = Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGBA")
    sharp = Image.alpha_composite(Image.new("RGBA", sharp.size, "white"), sharp).convert("RGB")
    small = sharp if alt is None else sharp.reduce(recording.PIXEL_RATIO)
    return {
        "kind": "figure",
        "alt": alt or "A figure made by the code above.",
        "file": _stored(small),
        "sharp_file": _stored(sharp),
        "size": small.size,
    }


def _stored(picture: Image.Image) -> str:
    # With 256 colours, a chart looks the same and takes a fraction of the room.
    few = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    few.save(content := io.BytesIO(), "webp", lossless=True, quality=40, method=2)
    name = f"{digest(content.getvalue())}.webp"
    write_whole(figure_file(name), content.getvalue())
    return name
