"""Finding, in a notebook that a reader loads, the text for each box of the lab's page."""

from __future__ import annotations

from collections.abc import Sequence

from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import Document, Unreadable
from treeschool.notebook.lab import Lab, lab_named_in
from treeschool.notebook.parsing import split
from treeschool.notebook.roles import GRADED, Cell
from treeschool.notebook.statements import is_blank
from treeschool.notebook.written import find_answers

# Begins a raw cell of scratch code. As a code cell, it could replace an answer for the grader.
SCRATCH = "# Scratch code from the website. To run it, change this cell's type to Code."


def work_in(
    document: Document, lab: Lab, cells: Sequence[Cell], boxes: Sequence[int]
) -> tuple[dict[int, str], dict[int, str]]:
    """Return the answers that were begun, and the scratch code, by the place of their box.

    `cells` are the page's, and `boxes` the places of those that the reader writes in.
    """
    if (named := lab_named_in(document)) not in (None, lab.name):
        raise Unreadable(f"This notebook is {named}, and this page is {lab.name}.")
    code, written = StudentCode(document, lab), find_answers(document.cells, cells)
    numbers = {at: _number_of(cells[at], document, code) for at in boxes}
    homes = {n: at for at, n in numbers.items() if n and cells[at].kind == "code"}
    answers, used = {}, set(homes)
    for at in boxes:
        if (found := written.get(cells[at].grade_id or "")) and cells[at].kind != "code":
            answers[at] = "\n\n".join(_as_markdown(each) for each in found.cells)
            used |= {n for n, cell in enumerate(document.cells, start=1) if cell in found.cells}
        elif number := numbers[at]:
            answers[at] = _with_helpers(cells[at], number, document, code, numbers)
    answers = {at: text for at, text in answers.items() if text.strip() and not is_blank(text)}
    if not (answers or homes):
        raise Unreadable(f"This notebook has none of the exercises of {lab.name}.")

    own = {entry.cell for entry in code.entries if not entry.is_lesson} - used
    scratch: dict[int, str] = {}
    home = next((at for at in boxes if cells[at].kind == "code"), None)
    for number, cell in enumerate(document.cells, start=1):
        home = homes.get(number, home)
        text = cell.source.removeprefix(SCRATCH).strip("\n")
        is_scratch = cell.source.startswith(SCRATCH) or (number in own and not cell.grade_id)
        if is_scratch and home is not None and not any(text in a for a in answers.values()):
            scratch[home] = f"{scratch.get(home, '')}\n\n{text}".strip("\n")
    return answers, scratch


def _name_of(box: Cell, lab: Lab) -> str | None:
    """Return the function or class that a box is for, if it is for one."""
    names = [
        *GRADED.findall(box.source),
        *(n for n in lab.pasted if lab.exercises[n] == box.source),
    ]
    return names[0] if names else None


def _number_of(box: Cell, document: Document, code: StudentCode) -> int | None:
    """Return the number of the notebook's cell that the grader would take for a box."""
    if (name := _name_of(box, code.lab)) and (answer := code.answer(name)):
        return answer.cell
    for number, cell in enumerate(document.cells, start=1):
        if cell.id == box.id or (box.grade_id and cell.grade_id == box.grade_id):
            return number
    return None


def _with_helpers(
    box: Cell, number: int, document: Document, code: StudentCode, numbers: dict[int, int | None]
) -> str:
    """Return an answer, after the helpers that it has in cells which have no box of their own."""
    source, name = document.cells[number - 1].source, _name_of(box, code.lab)
    if name is None:
        return source
    is_shared = list(numbers.values()).count(number) > 1
    others = set(numbers.values()) - {number}
    entries = [e for e in code.own_definitions(name)[1] if not e.is_lesson and e.cell not in others]
    parts = [entry.statement.text for entry in entries if is_shared or entry.cell != number]
    # A cell with a syntax error is kept whole, since its statements are not all of it.
    return "\n\n\n".join(parts if is_shared and split(source)[1] else [*parts, source])


def _as_markdown(cell: Cell) -> str:
    return f"```python\n{cell.source}\n```" if cell.kind == "code" else cell.source
