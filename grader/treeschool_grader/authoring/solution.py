"""Completing a solution notebook: given code, hidden cells, and metadata to match its text."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

import nbformat

from treeschool.notebook.parsing import split
from treeschool.notebook.roles import END, GIVEN, GRADED, HIDDEN, START, WRITTEN
from treeschool_grader.course import Course
from treeschool_grader.course.gradebook.cells import grading_metadata
from treeschool_grader.declare import Declaration
from treeschool_grader.errors import UsageError
from treeschool_grader.files import digest
from treeschool_grader.labs.course_lab import CourseLab, copied_names, load_lab

EXERCISE_POINTS, WRITTEN_POINTS = 2.5, 2.0
_CHECK = re.compile(r"check\((\w+)\)")
# In given code, the steps would read as work to do.
_STEPS_AND_MARKERS = re.compile(rf"(?m)^(?: *#.*\n)*? *{START}\n|^ *{END}\n?")
_HIDDEN_CELL = f"""# When the lab is graded, the hidden tests of {{name}} run here.
{HIDDEN}
from treeschool_grader.in_kernel import hidden_tests

hidden_tests("{{lab}}", "{{name}}")
### END HIDDEN TESTS"""


def completed(course: Course, lab: str, declared: Declaration) -> Any:
    try:
        notebook = nbformat.read(course.solution(lab), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise UsageError(f"{course.solution(lab)} is not a valid notebook: {error}") from None
    hidden = {_grading(c).get("grade_id"): c for c in notebook.cells if HIDDEN in c.source}
    cells = []
    for cell in notebook.cells:
        if HIDDEN in cell.source:
            continue
        cells.append(cell)
        if cell.cell_type == "markdown" and WRITTEN.match(cell.source):
            _mark(
                cell, "written", solution=True, points=_grading(cell).get("points", WRITTEN_POINTS)
            )
        elif cell.cell_type != "code":
            continue
        elif graded := GRADED.search(cell.source):
            _mark(cell, f"answer_{graded[1]}", solution=True)
        elif checked := _CHECK.fullmatch(cell.source.strip()):
            # A graded cell, though worth nothing: Validate looks at no other kind.
            _mark(cell, f"check_{checked[1]}", points=0)
            cells.append(_hidden_cell(lab, checked[1], hidden.get(f"hidden_{checked[1]}")))
        elif cell.source.startswith(GIVEN):
            _complete_given(course, lab, cell)
        elif "slider(" in cell.source:
            cell.metadata["tags"] = sorted({*cell.metadata.get("tags", []), "nbval-ignore-output"})
    _make_ids_distinct(cells)
    notebook.cells, notebook.nbformat_minor = cells, 5
    notebook.metadata = nbformat.from_dict(
        {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python", "pygments_lexer": "ipython3"},
            "treeschool": {"lab": lab, "version": declared.version},
        }
    )
    _validate(CourseLab.from_notebook(lab, notebook), declared)
    return notebook


def _make_ids_distinct(cells: list[Any]) -> None:
    """Give each cell an id of its own, since jupytext can give a new cell a graded one's."""
    taken = {cell.id for cell in cells if _grading(cell)}
    for number, cell in enumerate(cells):
        if not _grading(cell):
            if cell.get("id") in {None, *taken}:
                cell.id = digest(f"{number} {cell.source}")
            taken.add(cell.id)


def _grading(cell: Any) -> dict[str, Any]:
    grading: dict[str, Any] = cell.metadata.get("nbgrader", {})
    return grading


def _mark(cell: Any, grade_id: str, **role: Any) -> None:
    cell.metadata["nbgrader"] = nbformat.from_dict(grading_metadata(grade_id, **role))
    cell.id = grade_id[:64]


def _hidden_cell(lab: str, name: str, existing: Any) -> Any:
    cell = existing or nbformat.v4.new_code_cell()
    cell.source = _HIDDEN_CELL.format(lab=lab, name=name)
    cell.metadata["jupyter"] = nbformat.from_dict({"source_hidden": True})
    _mark(cell, f"hidden_{name}", points=_grading(cell).get("points", EXERCISE_POINTS))
    return cell


def _complete_given(course: Course, lab: str, cell: Any) -> None:
    if names := copied_names(cell.source):
        earlier = [load_lab(course, other) for other in course.labs() if other < lab]
        definitions = [_definition(name, earlier) for name in names]
        header = (
            f"{GIVEN}: {', '.join(names)}\n# From earlier labs, so that this one stands alone.\n"
        )
        cell.source = header + "\n\n\n".join(definitions)
    bound = [
        name
        for part in split(cell.source)[0]
        if part.kind != "import"
        for name in sorted(part.binds)
    ]
    _mark(cell, _grading(cell).get("grade_id") or f"given_{next(iter(bound), 'imports')}")


def _definition(name: str, earlier: list[CourseLab]) -> str:
    for lab in earlier:
        entry = lab.supplied[name][-1] if name in lab.given else lab.model.answer(name)
        if entry and (name in lab.given or name in lab.exercises):
            return _STEPS_AND_MARKERS.sub("", entry.statement.text)
    raise UsageError(f"No earlier lab defines {name}, which a given cell names.")


def _validate(lab: CourseLab, declared: Declaration) -> None:
    names = [exercise.name for exercise in declared.exercises]
    # In any order: a course keeps its own copy of a lesson that we have since rearranged.
    if sorted(lab.exercises) != sorted(names):
        raise UsageError(
            f"{lab.name} has the exercises {list(lab.exercises)}, but declares {names}."
        )
    counts = Counter(cell.grade_id for cell in lab.cells if cell.grade_id)
    needed = [f"{role}_{name}" for name in names for role in ("answer", "check")]
    for grade_id in [*needed, *counts]:
        if counts[grade_id] != 1:
            raise UsageError(f"{lab.name} needs one cell {grade_id}, and has {counts[grade_id]}.")
    for name, cell in lab.exercises.items():
        if cell.count(START) != 1 or cell.count(END) != 1:
            raise UsageError(f"The cell of {name} needs one `{START}` and one `{END}`.")
    for question in lab.questions.values():
        question.rubric()
    for cell_ in lab.cells:
        if cell_.kind == "code" and cell_.grade_id is None:
            bound = {name for part in split(cell_.source)[0] for name in part.binds}
            if clash := bound & {*names, *lab.given}:
                raise UsageError(f"A lesson cell of {lab.name} rebinds {', '.join(sorted(clash))}.")
