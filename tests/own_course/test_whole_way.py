"""A course's own labs in a student's kernel, through the commands, and in stock nbgrader."""

import json
import shutil
from importlib.resources import files

import nbformat
import pytest
from nbclient import NotebookClient

from end_to_end.test_stock_nbgrader import cell_rows, stock_points
from own_course.editing import NEW, Solution, built, example, handed_in, judged, points
from own_course.shapes import QUESTIONS, SECRETS, WORTH, change_first_lab, students, write_lab
from support import FIRST, grade, hand_in, nbgrader, treeschool
from treeschool_grader.course import Course

pytestmark = pytest.mark.slow


def outputs(path, *more):
    """Run a notebook and these further cells in its folder. Return what each cell showed, by id."""
    notebook = nbformat.read(path, 4)
    notebook.cells += [
        nbformat.v4.new_code_cell(source, id=f"more_{n}") for n, source in enumerate(more)
    ]
    notebook.cells = [cell for cell in notebook.cells if "plots." not in cell.source]
    NotebookClient(notebook, allow_errors=True).execute(cwd=path.parent)
    shown = {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}
    return {
        id: "\n".join(o.get("ename") or o.get("text") or o.data["text/plain"] for o in each)
        for id, each in shown.items()
    }


def exercise_points(submission):
    return {exercise["name"]: exercise["points"] for exercise in submission["exercises"]}


def test_stock_nbgrader_gives_our_points_and_shows_nothing_hidden(new_course, tmp_path):
    write_lab(new_course)
    built(new_course, NEW)
    everyone = students(new_course)
    names = ("untouched", "slips")
    for name in names:
        hand_in(new_course.submitted(name, NEW), {f"{NEW}.ipynb": everyone[name][0]})
    ours = Course(shutil.copytree(new_course.root, tmp_path / "ours"))
    graded = grade(ours, NEW)["by_student"]
    assert all(exercise_points(graded[name]) == WORTH | everyone[name][1] for name in names)

    nbgrader(new_course.root, "generate_assignment", NEW, "--force")
    assert cell_rows(new_course, NEW) == cell_rows(ours, NEW)
    generated, made = (json.loads(c.notebook(NEW).read_bytes()) for c in (new_course, ours))
    assert generated == made
    assert (new_course.notebook(NEW).parent / "checks/the-lab.json").is_file()
    nbgrader(new_course.root, "autograde", NEW)
    by_stock = stock_points(new_course, NEW)
    assert by_stock == stock_points(ours, NEW)
    assert {by_stock["untouched"][question] for question in QUESTIONS} == {0}
    nbgrader(new_course.root, "generate_feedback", NEW, "--student", "slips")
    for course in (new_course, ours):
        page = course.feedback("slips", NEW).read_text("utf-8")
        assert "a hidden one fails" in page
        assert not [secret for secret in SECRETS if secret in page]
    nbgrader(ours.root, "generate_feedback", NEW, "--student", "slips", "--force")


def test_a_changed_lab_from_the_release_to_the_export(new_course, tmp_path):
    content, earned = change_first_lab(new_course)
    treeschool(new_course, "release", tmp_path / "handout", "--labs", 1)
    mine = tmp_path / "handout" / FIRST / f"{FIRST}.ipynb"
    for path in filter(lambda path: path.is_file(), mine.parent.rglob("*")):
        assert "3133" not in path.read_text("utf-8").replace(".3133", "")
    mine.write_bytes(content)
    shown = outputs(mine, "check(tallest)", "needs(tallest, split_dataset)\nprint('on')")
    assert "✗ gini: 1 of 2 checks pass" in shown["check_gini"]
    assert "✓ tallest" in shown["more_0"] and shown["more_1"] == "on\n"
    (saved,) = [text for text in shown.values() if "In the saved file" in text]
    assert "✓ tallest" in saved and "✗ gini" in saved
    assert "split_dataset" not in saved and "Hand in heights.txt" not in saved

    hand_in(new_course.submitted("ada", FIRST), {f"{FIRST}.ipynb": content})
    stock = Course(shutil.copytree(new_course.root, tmp_path / "stock"))
    assert exercise_points(grade(new_course, 1)["by_student"]["ada"]) == earned
    assert (
        "assert compute_entropy(np.arange(31338)" in treeschool(new_course, "why", 1, "ada").stdout
    )
    nbgrader(stock.root, "generate_assignment", FIRST, "--force")
    nbgrader(stock.root, "autograde", FIRST)
    ours = stock_points(new_course, FIRST)["ada"]
    assert stock_points(stock, FIRST)["ada"] == {id: ours[id] for id in ours if "split" not in id}

    marks = "student,question,points,comment\nada,written,1.5,\nada,written_2,0.5,Half.\n"
    treeschool(new_course, "mark", 1, "--take", hand_in(tmp_path, {"m.csv": marks}) / "m.csv")
    treeschool(new_course, "export", 1, "--to", "csv", "--out", "grades.csv")
    assert f"{sum(earned.values()) + 2:.2f}" in (new_course.root / "grades.csv").read_text("utf-8")


def test_a_changed_lab_in_one_file(new_course, tmp_path):
    change_first_lab(new_course)
    treeschool(new_course, "release", tmp_path / "colab", "--labs", 1, "--colab")
    path, solution = tmp_path / "colab" / f"{FIRST}.ipynb", Solution(new_course)
    notebook = nbformat.read(path, 4)
    notebook.cells = [cell for cell in notebook.cells if cell.id == "toolkit"]
    nbformat.write(notebook, path)
    cells = [solution[id].source for id in ("given_split_dataset", "cell-1a")]
    setup = example("from treeschool import check")
    shown = outputs(path, setup, *cells, "needs(split_dataset)\ncheck(tallest)")
    assert shown["more_3"] == "✓ tallest: the check passes"


def test_the_assignment_in_nbgraders_own_guide(new_course):
    guide = files("nbgrader") / "docs/source/user_guide"
    source = (guide / "source/ps1/problem1.ipynb").read_bytes()
    hand_in(new_course.solution(NEW).parent, {f"{NEW}.ipynb": source})
    built(new_course, NEW)
    results = [
        judged(new_course, NEW, (guide / f"submitted/{name}/ps1/problem1.ipynb").read_bytes())
        for name in ("hacker", "bitdiddle")
    ]
    # Bitdiddle's `squares` starts at 0, which is charged once.
    assert [list(points(each).values()) for each in results] == [[1, 1, 0.5, 0.5], [0, 1, 0.5, 0.5]]
    assert len(results[0].written_answers) == 3


def test_check_saved_runs_the_visible_asserts(new_course):
    write_lab(new_course)
    assert "imports pytest" in "".join(built(new_course, NEW))
    mine = new_course.notebook(NEW)
    blank = dict.fromkeys(["why", "inline", "essay"], "**Your answer:**")
    mine.write_bytes(handed_in(new_course, NEW, blank | {"q2": "choice = 'x'"}))
    (saved,) = [text for text in outputs(mine).values() if "In the saved file" in text]
    assert saved.count("✓") == len(WORTH) - 1
    assert "✗ choice_test_2" in saved and "assert choice in 'abc'" in saved
    assert "Its tests are all hidden" in saved and "A question in words has no answer" in saved
