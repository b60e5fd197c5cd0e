"""A lab in one file: what it carries, how it runs, and how it is graded."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import nbformat
import pytest

from handouts.students import (
    as_released,
    filled_in,
    in_one_file,
    kernel,
    open_in_colab,
    without_metadata,
)
from support import FIRST, hand_in, judge, lab_of, nbgrader, sitting, treeschool
from treeschool import data
from treeschool.notebook.document import MAX_CODE, parse
from treeschool.notebook.toolkit_cell import UNPACK
from treeschool_grader.release.one_file import carried_files, one_file

pytestmark = pytest.mark.xdist_group("one file")
ENTROPY = "compute_entropy"
SAVED = f"check_saved({FIRST!r})"


def toolkit_cell(notebook):
    return next(cell for cell in notebook.cells if cell.id == "toolkit")


def only_answers(notebook):
    """Leave out the lesson's figures, which take most of the time."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    answers = [cell for cell in code if cell.id.startswith("answer_")]
    return nbformat.v4.new_notebook(cells=[*code[:2], *answers])


def test_the_first_lab_carries_its_own_table_figures_and_checks():
    names = list(carried_files(as_released(FIRST)))
    assert [name for name in names if "/files/" in name] == [
        "treeschool/data/files/mushrooms.csv.gz"
    ]
    assert set(re.findall(r"\d\d_\w+", " ".join(names))) == {FIRST}


def test_a_table_that_a_course_adds_to_a_lesson_is_carried():
    lab = as_released(FIRST)
    cell = {
        "cell_type": "code",
        "source": "from treeschool.data.lab_08_xgboost import *\ndata.adult()",
    }
    edited = replace(lab, notebook={"cells": [*lab.notebook["cells"], cell]})
    added = carried_files(edited).keys() - carried_files(lab).keys()
    assert "treeschool/data/lab_08_xgboost.py" in added
    assert {name for name in added if "lab_08" not in name} == {
        "treeschool/data/files/adult.csv.gz"
    }


def test_a_courses_own_pictures_and_files_travel_in_it(tmp_path):
    lab = as_released(FIRST)
    text = {"cell_type": "markdown", "id": "own", "metadata": {}, "source": "![](a%20b.png)"}
    files = {"a b.png": b"picture", "tables/ours.csv": b"ours", "edited.csv": b"ours"}
    notebook = lab.notebook | {"cells": [*lab.notebook["cells"], text]}
    released = nbformat.reads(one_file(replace(lab, notebook=notebook, files=files)).decode(), 4)
    nbformat.validate(released)
    assert released.cells[-1].source == "![](data:image/png;base64,cGljdHVyZQ==)"
    hand_in(tmp_path, {"edited.csv": "mine"})
    subprocess.run(
        [sys.executable], input=toolkit_cell(released).source, cwd=tmp_path, text=True, check=True
    )
    assert (tmp_path / "tables/ours.csv").read_text() == "ours"
    assert (tmp_path / "edited.csv").read_text() == "mine"


def as_script(notebook):
    return "\n\n".join(c.source for c in notebook.cells if c.cell_type == "code").encode()


@pytest.mark.parametrize("saved", [nbformat.writes, without_metadata, as_script])
def test_the_grader_never_runs_the_toolkit_in_it_even_in_a_replay(saved):
    # Only a replay passes this answer, and only if the toolkit's cell has not run.
    answer = lab_of(FIRST).exercises[ENTROPY].replace("np.mean(y)", "np.mean(y) * SCALE[0]")
    notebook = filled_in(in_one_file(FIRST), FIRST, {ENTROPY: answer})
    cell = toolkit_cell(notebook)
    spoilt = f"def {UNPACK}():\n    SCALE[0] = 0\n    '{'x' * MAX_CODE}'"
    cell.source = "SCALE = [1]\n" + cell.source.replace(f"def {UNPACK}():", spoilt)
    notebook.cells.append(nbformat.v4.new_code_cell("SCALE = [2]"))
    content = saved(notebook)
    content = content if isinstance(content, bytes) else content.encode()
    result = judge(FIRST).submission(content, script=saved is as_script)
    assert result.points == lab_of(FIRST).total_points
    assert result.notes == [] or saved is as_script


def test_a_students_line_in_the_toolkits_cell_keeps_its_number():
    notebook = filled_in(in_one_file(FIRST), FIRST)
    cell = toolkit_cell(notebook)
    cell.source += "\nmine = 1"
    read = parse(without_metadata(notebook)).cells[notebook.cells.index(cell)].source.split("\n")
    assert [line for line in read[1:] if line] == ["mine = 1"]
    assert len(read) == len(cell.source.split("\n"))


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("content")
    with kernel(folder, colab=True) as run:
        run(only_answers(filled_in(in_one_file(FIRST), FIRST)))
        yield folder, run


def test_its_own_toolkit_runs_and_is_unpacked_once(colab):
    folder, run = colab
    assert "treeschool-" in run("import treeschool\ntreeschool.__file__")
    run(toolkit_cell(filled_in(in_one_file(FIRST), FIRST)).source)
    assert run("import treeschool\ntreeschool.Node is Node") == "True"
    assert [path.name for path in folder.glob("[!.]*")] == []


def test_its_table_is_whole_and_another_is_named_as_missing(colab):
    _, run = colab
    assert run("print(data.mushrooms().to_csv(), end='')") == data.mushrooms().to_csv()
    assert "only the tables that it uses, and not adult" in run("data.adult()")


@pytest.mark.slow
def test_check_saved_reads_colabs_page_and_not_the_kernel(colab):
    folder, run = colab
    open_in_colab(folder, filled_in(in_one_file(FIRST), FIRST))
    said = run(SAVED)
    assert "Every answer in this notebook passes" in said and "Download .ipynb" in said
    assert "no answer yet" not in said
    deleted = {ENTROPY: sitting().cell(ENTROPY, "return deleted_helper(y)")}
    open_in_colab(folder, filled_in(in_one_file(FIRST), FIRST, deleted))
    said = run(SAVED)
    assert "deleted_helper" in said and "not ready" in said


@pytest.mark.parametrize("page", [None, "not JSON"])
def test_check_saved_says_so_if_colab_gives_no_notebook(colab, page):
    folder, run = colab
    file = folder / ".site/google/colab/page.json"
    file.write_text(page) if page else file.unlink(missing_ok=True)
    said = run(SAVED)
    assert "Colab did not give us the notebook" in said and "Download .ipynb" in said
    assert said.count("✓") == len(lab_of(FIRST).exercises)


def test_check_saved_on_kaggle(colab):
    _, run = colab
    said = run(f"import os\nos.environ['KAGGLE_KERNEL_RUN_TYPE'] = 'Interactive'\n{SAVED}")
    run("del os.environ['KAGGLE_KERNEL_RUN_TYPE']")
    assert "Download notebook" in said and said.count("✓") == len(lab_of(FIRST).exercises)


def test_a_damaged_cell_says_what_to_do(colab):
    _, run = colab
    source = toolkit_cell(filled_in(in_one_file(FIRST), FIRST)).source
    damaged = source.replace('packed = "', 'packed = "oops').replace('"treeschool-', '"other-')
    assert "fresh download" in run(damaged)


@pytest.mark.slow
def test_stock_nbgrader_and_ours_give_it_the_same_points(new_course, tmp_path):
    from end_to_end.test_stock_nbgrader import stock_points

    treeschool(new_course, "release", tmp_path / "out", "--labs", "1", "--colab")
    assert [path.name for path in (tmp_path / "out").iterdir()] == [f"{FIRST}.ipynb"]
    nats = {ENTROPY: sitting().slip(ENTROPY, "natural logarithm")}
    notebook = filled_in((tmp_path / f"out/{FIRST}.ipynb").read_bytes(), FIRST, nats)
    notebook.cells.append(nbformat.v4.new_code_cell("import treeschool\ntreeschool.__file__"))
    hand_in(new_course.submitted("ada", FIRST), {f"{FIRST}.ipynb": nbformat.writes(notebook)})
    nbgrader(new_course.root, "autograde", FIRST)
    by_stock = stock_points(new_course, FIRST)
    assert (
        sum(points or 0 for points in by_stock["ada"].values()) == lab_of(FIRST).total_points - 2.5
    )
    graded = json.loads((new_course.autograded("ada", FIRST) / f"{FIRST}.ipynb").read_bytes())
    assert "treeschool-" not in str(graded["cells"][-1]["outputs"][0]["data"])
    treeschool(new_course, "grade", FIRST)
    assert stock_points(new_course, FIRST) == by_stock
