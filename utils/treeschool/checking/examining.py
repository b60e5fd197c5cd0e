"""What the grader and the check of the saved file both do with a student's work."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from treeschool.checking.document import WRITTEN, Cell
from treeschool.checking.findings import Finding, not_attempted
from treeschool.checking.picking import Work
from treeschool.checking.program import Program
from treeschool.checking.statements import digest
from treeschool.checking.values import clipped

PLACEHOLDER = "*double-click here and write it in place of these words.*"


def program_of(work: Work, name: str, stand_ins: Sequence[Program] = ()) -> Program:
    statements = work.select(name, without=[program.name for program in stand_ins]).statements
    inner = [text for part in statements if part.kind != "import" for text in part.imports]
    return Program(name, [part.text for part in statements], inner, stand_ins)


def unrunnable(work: Work, name: str) -> Finding | None:
    """The finding for an answer that is missing or does not parse, which needs no run."""
    answer = work.answer(name)
    if answer is None:
        return not_attempted(name, f"No definition of `{name}` was found.")
    if answer.kind == "broken":
        return Finding(name, "crashed", remark=clipped(answer.error, 300))
    return None


def written_answer(
    cells: Sequence[Cell], lesson_digests: Collection[str]
) -> tuple[str | None, bool]:
    """The answer, with any text cells added right below it, and whether its marker was there."""
    texts = [
        (index, cell)
        for index, cell in enumerate(cells)
        if digest(cell.source) not in lesson_digests
    ]
    marked = [index for index, cell in texts if WRITTEN.match(cell.source.lstrip())]
    places = marked or [index for index, cell in texts if cell.grade_id == "written"]
    if not places:
        return None, False
    own = dict(texts)
    taken = set()
    for index in places:
        while (
            index not in taken and index in own and (index in places or own[index].kind != "code")
        ):
            taken.add(index)
            index += 1
    parts = [WRITTEN.sub("", cells[index].source, count=1) for index in sorted(taken)]
    return "\n\n".join(parts).replace(PLACEHOLDER, "").strip(), bool(marked)
