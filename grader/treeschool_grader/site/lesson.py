"""A lab's page: its lesson, with a box in place of each answer."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import quote, unquote

from treeschool.notebook.parsing import split
from treeschool.notebook.roles import GIVEN, WRITTEN
from treeschool.page.upload import SCRATCH
from treeschool.worked_solutions import QUESTION
from treeschool_grader.authoring.creation import installed_course
from treeschool_grader.course.course_lab import copied_names, load_lab
from treeschool_grader.course.regions import is_tests
from treeschool_grader.release.released_lab import source_of
from treeschool_grader.site.boxes import Box
from treeschool_grader.site.edition import SiteLab
from treeschool_grader.site.markup import Block, Heading, Html, Locate, blocks_of
from treeschool_grader.site.moving import moving_html
from treeschool_grader.site.outputs import without_calls
from treeschool_grader.site.packages import TEMPLATES
from treeschool_grader.site.parts import part

QUICK_QUESTION = re.compile(r"\*\*Quick question (\d+)\.\*\*")
_MOVING = re.compile(r"<!-- *Moving: *([\w-]+) *-->")
_INTRODUCTION, _CLOSING = "## How a lab works", "## Before you hand in"
_ONLY_FOR_JUPYTER = ("check", "check_saved", "needs")
_LIBRARIES = {"sklearn": "scikit-learn", "xgboost": "XGBoost", "matplotlib": "Matplotlib"}


def lesson_blocks(
    lab: SiteLab, boxes: Sequence[Box], has_slides: bool, python: Mapping[str, Any], script: str
) -> Iterator[Block]:
    """Yield a lab's page. `python` has the addresses of its Python, and `script` its script's."""
    by_cell, about_jupyter = {box.cell: box for box in boxes}, _about_jupyter(lab.name)
    yield Heading(1, lab.title)
    yield Html(part("lab_top", lab=lab, has_slides=has_slides), is_searched=False)
    for number, cell in enumerate(lab.cells):
        source = source_of(cell)
        if box := by_cell.get(cell["id"]):
            yield from _box(lab, cell, box)
        elif cell["cell_type"] == "code":
            yield from _code(lab, cell)
        elif source in about_jupyter and source.startswith(_INTRODUCTION):
            yield from blocks_of((TEMPLATES / "introduction.md").read_text(encoding="utf-8"))
        elif cell["cell_type"] == "markdown" and source not in about_jupyter:
            yield from _text(lab, cell, source if number else source.removeprefix(f"# {lab.title}"))
    setup = {
        "name": lab.name,
        "boxes": [asdict(box) | {"anchor": box.anchor} for box in boxes],
        "notebook": f"notebooks/{lab.name}.ipynb",
        "scratch_heading": SCRATCH,
        "python": python,
    }
    yield Heading(2, "Your work")
    yield Html(
        part("work_panel", lab=lab, boxes=boxes, setup=setup, script=script), is_searched=False
    )


def _about_jupyter(name: str) -> set[str]:
    """Return the sections for which the page has its own. One that a course has edited stays."""
    ours = installed_course()
    texts = [cell.source for cell in load_lab(ours, name).cells] if name in ours.labs() else []
    return {text for text in texts if text.startswith((_INTRODUCTION, _CLOSING))}


def locator(lab: SiteLab, cell: Mapping[str, Any]) -> Locate:
    """Return a function that finds the pictures and files that a cell's text links to."""

    def locate(address: str) -> str | None:
        path = unquote(address).removeprefix("./")
        attached = cell.get("attachments", {}).get(path.removeprefix("attachment:"), {})
        for kind, content in attached.items():
            return f"data:{kind};base64,{''.join(content)}"
        return quote(f"../files/{lab.name}/{path}") if path in lab.released.files else None

    return locate


def _text(lab: SiteLab, cell: Mapping[str, Any], source: str) -> Iterator[Block]:
    look = "question" if QUICK_QUESTION.match(source) else "prose"
    for number, piece in enumerate(_MOVING.split(source)):
        if number % 2:
            yield Html(moving_html(piece), is_searched=False)
            continue
        for block in blocks_of(piece, locator(lab, cell)):
            if isinstance(block, Heading):
                yield replace(block, level=max(block.level, 2))
            else:
                yield Html(f'<div class="{look}">{block.text}</div>')


def _code(lab: SiteLab, cell: Mapping[str, Any]) -> Iterator[Block]:
    source = source_of(cell)
    statements = split(source)[0]
    if any(each.text.startswith("practice(") for each in statements):
        yield Html(part("practice"), is_searched=False)
        return
    if not (code := without_calls(source, _ONLY_FOR_JUPYTER)):
        return
    given = [name for each in statements if each.kind == "def" for name in each.binds]
    yield Html(
        part(
            "lesson_cell",
            code=re.sub(r"\n{4,}", "\n\n\n", code).strip("\n"),
            given=given if source.startswith(GIVEN) else None,
            outputs=[] if is_tests(cell) else lab.outputs.get(cell["id"], []),
            is_copied=bool(copied_names(source)),
            is_answered="needs(" in source,
        )
    )


def _box(lab: SiteLab, cell: Mapping[str, Any], box: Box) -> Iterator[Block]:
    # The question may stand in the answer's own cell.
    yield from _text(lab, cell, WRITTEN.sub("", box.before))
    libraries = sorted({_LIBRARIES.get(name, name) for name in box.lacking.values() if name})
    solved = [*box.checks, *box.lacking, QUESTION if box.key == "written" else box.key]
    steps: list[list[str]] = next(filter(None, map(lab.solutions.get, solved)), [])
    yield Html(part("box", lab=lab, box=box, libraries=libraries, steps=steps), is_searched=False)
    yield from _text(lab, cell, box.after)
