"""Lab 5's optional part can be skipped or deleted, and the released order still works."""

import json
import re

import nbformat
import pytest
from nbclient import NotebookClient

from released.stored import grade, notebook, treeschool, unpack
from support import CHECKOUT, hand_in

LAB = "05_pruning"
CORE = ["build_pre_pruned_tree", "prune_reduced_error", "weakest_link", "prune_cost_complexity"]
OPTIONAL = ["prune_pessimistic", "prune_minimum_error", "prune_critical_value", "prune_optimal"]


def without_the_optional_part(path):
    document = nbformat.read(path, 4)
    texts = [cell.source for cell in document.cells]
    (first,) = (n for n, text in enumerate(texts) if text.startswith("## Optional part"))
    (last,) = (n for n, text in enumerate(texts) if text.endswith("End of the optional part.**"))
    del document.cells[first : last + 1]
    return document


def test_the_core_has_four_exercises_and_names_no_optional_method():
    cells = without_the_optional_part(CHECKOUT.solution(LAB)).cells
    text = "\n".join(cell.source for cell in cells)
    assert re.findall(r"### Exercise (\d): (\w+)", text) == list(zip("1234", CORE, strict=True))
    assert not re.findall("|".join([*OPTIONAL, r"\b(?:PEP|MEP|CVP|OPP)\b"]), text)


def test_a_course_in_the_released_order_builds_and_grades(tmp_path):
    course = unpack(tmp_path) / "course"
    notebook(course, "notebooks", LAB).unlink()
    treeschool(course, "build", LAB)
    built = notebook(course, "notebooks", LAB).read_text(encoding="utf-8")
    order = re.findall(r"GRADED FUNCTION: (\w+)", built)
    assert order == [*CORE[:2], *OPTIONAL[:3], *CORE[2:], OPTIONAL[3]]
    # On the course's roster and on time, so that no note is due.
    files = {
        f"absent/{LAB}.ipynb": (tmp_path / f"solved/{LAB}.ipynb").read_bytes(),
        "absent/timestamp.txt": "2026-02-01 12:00:00 +0000",
    }
    graded = grade(course, LAB, hand_in(tmp_path / "download", files))
    (work,) = (each for each in graded["submissions"] if each["student"] == "absent")
    assert [each["name"] for each in work["exercises"]] == order
    assert work["points"] == work["max_points"] == 20
    assert work["notes"] == []


@pytest.mark.slow
def test_an_instructor_can_delete_the_optional_part(tmp_path):
    treeschool(tmp_path, "init", "course")
    course = tmp_path / "course"
    solution = notebook(course, "solutions", LAB)
    nbformat.write(without_the_optional_part(solution), solution)
    treeschool(course, "build", LAB)
    document = nbformat.read(solution, 4)
    NotebookClient(document, timeout=600).execute(cwd=solution.parent)
    (last,) = (c for c in document.cells if c.cell_type == "code" and "check_saved(" in c.source)
    closing = json.dumps(last.outputs)
    assert "passes the public checks" in closing and OPTIONAL[0] not in closing
    nbformat.write(document, tmp_path / "ada.ipynb")
    (work,) = grade(course, LAB, tmp_path / "ada.ipynb")["submissions"]
    assert [each["name"] for each in work["exercises"]] == CORE
    assert work["points"] == work["max_points"] == 10
