"""The first release's names for modules and figures are read by the grader, and rewritten once."""

import json
import os
import shutil

import pytest

from released.stored import LABS, notebook, unpack
from support import FIRST, judge, lab_of, notebook_of
from treeschool.notebook.old_names import rename_in_notebooks, renamed_notebook, with_new_names
from treeschool_grader.authoring.build import build
from treeschool_grader.authoring.creation import installed_course
from treeschool_grader.authoring.upgrade import upgrade
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.learner.own_notebook import own_notebook

BOOSTING = LABS[6]


@pytest.mark.parametrize(
    ("code", "name", "module"),
    [
        ("from treeschool.plots import entropy as plots", "plots", "plots.lab_01_entropy"),
        ("from treeschool.plots import slider, xgboost  # both", "xgboost", "plots.lab_08_xgboost"),
        ("from treeschool.plots import (\n  growing,\n)", "growing", "plots.lab_02_growing_trees"),
        ("import treeschool.data.forests as f", "f", "data.lab_06_random_forests"),
        ("from treeschool.data.growing import pond", "pond", "data.lab_02_growing_trees"),
        ("from treeschool.plots.boosting import say", "say", "plots.lab_07_boosting"),
        ("from treeschool.plots import pruning\nf = pruning.dial", "f", "plots.lab_05_pruning"),
        ("from treeschool_grader.declare import Check, Lab", "Lab", "declare"),
    ],
)
def test_rewritten_code_binds_the_same_names_on_the_same_lines(code, name, module):
    names, new = {}, with_new_names(code)
    exec(new, names)
    assert getattr(names[name], "__module__", names[name].__name__).endswith(module)
    assert new.count("\n") == code.count("\n") and with_new_names(new) == new


def test_other_code_is_left_alone():
    code = "import xgboost\nfrom scipy.stats import entropy\nsay = model.attention + my_plots.dial"
    assert with_new_names(code) == code
    course = installed_course()
    assert not any(renamed_notebook(course.solution(lab).read_bytes()) for lab in course.labs())


def test_the_grader_runs_an_answer_that_uses_an_old_module():
    answers = dict(lab_of(FIRST).exercises)
    answers["compute_entropy"] = answers["compute_entropy"].replace(
        "    ### START", "    from treeschool.data.growing import pond\n    ### START"
    )
    result = judge(FIRST).submission(notebook_of(*answers.values()))
    assert result.points == result.max_points


@pytest.fixture
def stored(tmp_path):
    return unpack(tmp_path)


def test_a_learners_notebooks_are_rewritten_once_and_the_old_files_kept(stored):
    work, old = stored / "work", (stored / f"solved/{BOOSTING}.ipynb").read_bytes()
    (work / BOOSTING).mkdir(parents=True)
    for time, name in enumerate(("z backup", "mine"), start=1):
        (work / BOOSTING / f"{name}.ipynb").write_bytes(old)
        os.utime(work / BOOSTING / f"{name}.ipynb", (time, time))
    (work / BOOSTING / "mine.ipynb.old").write_text("another file")
    (work / BOOSTING / "damaged.ipynb").write_text("{")
    assert len(rename_in_notebooks(work)) == 2 and rename_in_notebooks(work) == []
    mine = own_notebook(work, BOOSTING)
    assert mine.name == "mine.ipynb" and b"plots.weight_by_error(" in mine.read_bytes()
    assert mine.with_suffix(".ipynb.old2").read_bytes() == old
    assert mine.with_suffix(".ipynb.old").read_text() == "another file"
    pairs = zip(json.loads(old)["cells"], json.loads(mine.read_bytes())["cells"], strict=True)
    assert all(before == after for before, after in pairs if "plots" not in str(before))


def keep_only(course, lab):
    (course.root / "course.toml").write_text("format = 1")
    for folder in course.root.glob("[sn]o*s/[0-9]*"):
        if folder.name != lab:
            shutil.rmtree(folder)


def test_upgrade_renames_in_a_lab_that_it_otherwise_leaves_and_can_still_merge_it(stored):
    course, packaged = Course(stored / "course"), Course(stored / "packaged")
    keep_only(course, BOOSTING)
    shutil.copytree(
        installed_course().solution(BOOSTING).parent, packaged.solution(BOOSTING).parent
    )
    old = course.solution(BOOSTING).read_bytes()
    assert "today's names" in upgrade(course, packaged, [], write=False).lines[-1]
    assert course.solution(BOOSTING).read_bytes() == old
    said = upgrade(course, packaged, [], write=True).lines
    assert "left as it is" in said[0] and "today's names" in said[1]
    for folder in ("solutions", "notebooks"):
        assert renamed_notebook(notebook(course.root, folder, BOOSTING).read_bytes()) is None
    assert (course.root / f"upgrades/{BOOSTING}/001/solutions/{BOOSTING}.ipynb").read_bytes() == old
    assert upgrade(course, packaged, [], write=True).lines == said[:1]
    merged = upgrade(course, packaged, [BOOSTING], write=True)
    assert "0 of yours are kept. Conflicts: 0" in merged.lines[0] and not merged.unbuilt
    assert load_lab(course, BOOSTING).cells == lab_of(BOOSTING).cells


def test_build_gives_students_the_new_names_and_leaves_the_solution(stored):
    course = Course(stored / "course")
    build(course, [FIRST])
    assert b"import lab_01_entropy as plots" in course.notebook(FIRST).read_bytes()
    assert b"import entropy as plots" in course.solution(FIRST).read_bytes()
