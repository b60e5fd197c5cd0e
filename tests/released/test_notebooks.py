"""A lab that a student solved under the release still runs, and still gets its points."""

import ast
import json
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from released.stored import INTERFACE, LABS, grade, notebook, unpack
from support import fresh_course, lab_of, nbgrader
from treeschool import check_saved
from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import parse
from treeschool.notebook.old_names import renamed_notebook

pytestmark = pytest.mark.xdist_group("released notebooks")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The old course and its solved labs, beside a new course and a reworded one."""
    folder = unpack(tmp_path_factory.mktemp("released"))
    fresh_course(folder / "new")
    shutil.copytree(folder / "new", folder / "reworded")
    for lab in LABS:
        for version in ("solutions", "notebooks"):
            reword(notebook(folder / "reworded", version, lab))
    return folder


def reword(path):
    """Change all of a lesson's text, and the variables and captions in its code."""
    document = nbformat.read(path, 4)
    lesson = [cell for cell in document.cells if "nbgrader" not in cell.metadata]
    trees = {cell.id: ast.parse(cell.source) for cell in lesson if cell.cell_type == "code"}
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    variables = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    assert variables
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in variables:
            node.id += "_anew"
        elif isinstance(node, ast.arg) and node.arg in variables:
            node.arg += "_anew"
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value:
            node.value += ", in other words"
    for cell in lesson:
        if cell.cell_type == "code":
            cell.source = ast.unparse(trees[cell.id])
        else:
            cell.source = cell.source.replace(" the ", " that ") + "\n\nIn other words."
    nbformat.write(document, path)


def courses_and_labs():
    """Every pair. To be quick, the usual run grades only a few labs, in one course each."""
    quick = {"course": [LABS[4]], "new": [LABS[0]], "reworded": [LABS[1]]}
    return [
        pytest.param(course, lab, marks=() if lab in quick[course] else pytest.mark.slow)
        for course in quick
        for lab in LABS
    ]


@pytest.mark.parametrize(("course", "lab"), courses_and_labs())
def test_full_points_and_no_notes(folder, tmp_path, course, lab):
    # On the old course's roster and on time, so that no note is due.
    (tmp_path / "absent").mkdir()
    (tmp_path / "absent/timestamp.txt").write_text("2026-02-01 12:00:00 +0000")
    shutil.copy(folder / f"solved/{lab}.ipynb", tmp_path / "absent")
    graded = grade(folder / course, lab, tmp_path)
    (work,) = (each for each in graded["submissions"] if each["student"] == "absent")
    names = [name for name, entry in INTERFACE["exercises"].items() if entry["lab"] == lab]
    assert {each["name"]: each["status"] for each in work["exercises"]} == dict.fromkeys(
        names, "passed"
    )
    assert work["points"] == work["max_points"] > 0
    assert work["notes"] == []


@pytest.mark.parametrize(
    "lab", [LABS[1], *(pytest.param(lab, marks=pytest.mark.slow) for lab in LABS if lab != LABS[1])]
)
def test_check_saved_passes(folder, lab):
    check_saved(lab, folder / f"solved/{lab}.ipynb")
    with pytest.raises(NotImplementedError):
        check_saved(lab, notebook(folder / "course", "notebooks", lab))


@pytest.mark.slow
@pytest.mark.parametrize("lab", LABS)
def test_it_runs_from_top_to_bottom(folder, tmp_path, lab):
    document = nbformat.reads(renamed_notebook((folder / f"solved/{lab}.ipynb").read_bytes()), 4)
    nbformat.write(document, tmp_path / f"{lab}.ipynb")
    NotebookClient(document, timeout=600).execute(cwd=tmp_path)
    assert "passes the public checks" in json.dumps(document.cells[-1].outputs)


@pytest.mark.slow
def test_the_old_hidden_cells_work_under_stock_nbgrader(tmp_path):
    course, lab = unpack(tmp_path) / "course", LABS[0]
    copy = shutil.copytree(course / "submitted/wrong", course / "submitted/newcomer")
    nbgrader(course, "autograde", lab, "--student", copy.name)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "treeschool") as book:
        by_stock, by_release = (
            {
                mark.name: mark.auto_score
                for mark in book.find_submission_notebook(lab, lab, student).grades
            }
            for student in (copy.name, "wrong")
        )
    assert by_stock == by_release


@pytest.mark.parametrize("lab", LABS)
def test_its_lesson_is_not_taken_for_scratch_work_that_must_be_replayed(folder, lab):
    document = parse((folder / f"solved/{lab}.ipynb").read_bytes())
    code = StudentCode(document, lab_of(lab))
    own = {document.cells[entry.cell - 1].source for entry in code.entries if not entry.is_lesson}
    assert len(own) == len(lab_of(lab).exercises) and all("GRADED FUNCTION" in each for each in own)
