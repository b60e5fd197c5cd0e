"""The students' package holds their labs and checks, and no answer that it does not list."""

import json
import subprocess
import sys

import pytest

from support import CHECKOUT, FIRST, LABS, lab_of, treeschool
from treeschool.notebook.roles import END, START
from treeschool_grader.labs.course_lab import declaration_of
from treeschool_grader.release.handout import release, revealed_answers


def squeezed(text):
    return "".join(text.split())


def between_markers(cell):
    return squeezed(cell.partition(START)[2].partition(END)[0])


def text_of(path):
    if path.suffix == ".ipynb":
        cells = json.loads(path.read_bytes())["cells"]
        return "\n".join("".join(cell["source"]) for cell in cells)
    return path.read_text(encoding="utf-8").replace("\\n", "\n")


@pytest.mark.parametrize("lab", LABS)
def test_it_holds_no_answer_but_those_listed(tmp_path, lab):
    release(CHECKOUT, [lab], tmp_path)
    files = [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".gz"]
    everything = squeezed("".join(map(text_of, files)))
    listed = {name for names in revealed_answers(CHECKOUT, [lab]).values() for name in names}
    answers = {name: cell for other in LABS for name, cell in lab_of(other).exercises.items()}
    assert {name for name, cell in answers.items() if between_markers(cell) in everything} == listed
    for secret in ("treeschool_reference", "hidden_tests(", "treeschool_grader"):
        assert secret not in everything
    for exercise in declaration_of(lab).exercises:
        for mistake in exercise.mistakes:
            code = between_markers(lab_of(lab).with_mistake(exercise.name, mistake))
            assert len(code) < 40 or code not in everything
    model = next(cell.source for cell in lab_of(lab).cells if cell.grade_id == "written")
    assert squeezed(model)[-60:] not in everything
    assert [path.name for path in tmp_path.glob("toolkit/treeschool/public/*")] == [lab]


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        ("", "has no due date"),
        ("[due]\n2 = 2999-01-01", "is open until 2999-01-01"),
        (
            '[due]\n2 = 2020-01-01\n[[extensions]]\nstudent = "ada"\nlab = "2"\nuntil = 2999-01-01',
            "an extension keeps open",
        ),
        ("[due]\n2 = 2020-01-01", None),
    ],
)
def test_it_warns_of_answers_whose_lab_is_still_open(new_course, tmp_path, settings, warning):
    (new_course.root / "course.toml").write_text(f"format = 1\n{settings}")
    lines, warnings = release(new_course, ["06_random_forests"], tmp_path / "handout")
    assert any("02_growing_trees: " in line for line in lines)
    about_lab_2 = [each for each in warnings if "02_growing_trees" in each]
    assert warning in about_lab_2[0] if warning else about_lab_2 == []


@pytest.mark.slow
def test_it_installs_alone_and_checks_a_lab(tmp_path):
    treeschool(CHECKOUT, "release", tmp_path / "handout", "--labs", "1")
    python = tmp_path / "venv/bin/python"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run(
        [python, "-Im", "pip", "install", "-q", tmp_path / "handout/toolkit"], check=True
    )
    code = f"""if True:
        import importlib.util, treeschool.data, treeschool.plots.lab_01_entropy
        treeschool.check_saved({FIRST!r}, {str(CHECKOUT.solution(FIRST))!r})
        print(len(treeschool.data.mushrooms()))
        print([importlib.util.find_spec(f"treeschool_{{n}}") for n in ("grader", "reference")])
    """
    printed = subprocess.check_output([python, "-Ic", code], cwd=tmp_path, encoding="utf-8")
    assert printed.endswith("passes the public checks.\n5644\n[None, None]\n")
