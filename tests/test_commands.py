"""The command line's own promises: wrong calls, init, demo and build."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer

from support import CHECKOUT, FIRST, LABS, ROOT, treeschool
from treeschool_grader.authoring.creation import init, own_copy
from treeschool_grader.cli.common import SECTIONS, app
from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grade", "99"], "There is no lab '99'"),
        (["grade", "1"], "Nothing has been handed in"),
        (["grade", "1", "absent.zip"], "no file or folder absent.zip"),
        (["grade", "1", "roster.csv"], "Put --roster before it"),
        (["grade", "1", "--jobs", "0"], "--jobs"),
        (["grade", "1", "--course", "solutions"], "is not a course folder"),
        (["init", "course.toml"], "is a file"),
        (["release", "solutions", "--labs", "1"], "not an empty folder"),
        (["export", "1", "--to", "pdf", "--out", "x"], "--to"),
    ],
)
def test_a_wrong_call_exits_with_2_and_names_the_cause(new_course, arguments, cause):
    (new_course.root / "roster.csv").write_text("ada")
    run = treeschool(new_course, *arguments, status=2)
    assert cause in run.stderr and run.stdout == ""


@pytest.mark.parametrize("name", ["1", "01", "01_entropy", "01_Entropy/"])
def test_a_lab_has_several_names(name):
    assert CHECKOUT.lab_named(name) == FIRST


def test_help_imports_no_heavy_library():
    code = "import sys, treeschool_grader.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "nbgrader", "jinja2", "rich"}.isdisjoint(loaded)


def test_init_again_adds_what_is_missing_and_changes_nothing(new_course):
    secret, settings = new_course.secret(), new_course.root / "course.toml"
    settings.write_text("format = 1 # mine")
    new_course.solution(LABS[-1]).unlink()
    init(new_course.root)
    assert new_course.labs() == LABS
    assert (new_course.secret(), settings.read_text()) == (secret, "format = 1 # mine")


def test_init_makes_the_labs_from_last_years_solutions(tmp_path):
    course = Course(tmp_path)
    edited = CHECKOUT.solution(FIRST).read_bytes().replace(b"Cat or not?", b"Dog or not?")
    write_whole(course.solution(FIRST), edited)
    init(tmp_path)
    wanted = CHECKOUT.notebook(FIRST).read_bytes().replace(b"Cat or not?", b"Dog or not?")
    assert b"Dog or not?" in wanted and course.notebook(FIRST).read_bytes() == wanted
    assert course.solution(FIRST).read_bytes() == edited and course.labs() == LABS


@pytest.mark.parametrize(
    "damage", [lambda text: text[:900], lambda _: b"[]", lambda t: t.replace(b"### END CODE", b"#")]
)
def test_init_names_a_solution_that_makes_no_lab(tmp_path, damage):
    write_whole(Course(tmp_path).solution(FIRST), damage(CHECKOUT.solution(FIRST).read_bytes()))
    with pytest.raises(UsageError, match=f"{FIRST}.ipynb"):
        init(tmp_path)
    assert not Course(tmp_path).notebook(FIRST).exists()


def test_the_version_is_the_projects():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert treeschool(CHECKOUT, "--version").stdout == f"treeschool {project['version']}\n"


def test_a_learners_copy_is_never_overwritten(tmp_path):
    own_copy(CHECKOUT, tmp_path)
    mine = tmp_path / FIRST / f"{FIRST}.ipynb"
    assert mine.read_bytes() == CHECKOUT.notebook(FIRST).read_bytes()
    mine.write_text("my work")
    own_copy(CHECKOUT, tmp_path)
    assert mine.read_text() == "my work"


@pytest.mark.slow
def test_the_demo_prints_a_table_and_where_its_report_is(tmp_path):
    (here := tmp_path / "here").mkdir()
    printed = treeschool(Course(here), "demo", env=os.environ | {"TMPDIR": str(tmp_path)}).stdout
    assert "10 / 10" in printed and "unreadable" in printed
    report = Path(printed.rpartition("Report: ")[2].strip()).read_text(encoding="utf-8")
    assert "<strong>2</strong> × <code>compute_entropy</code>: natural logarithm" in report
    assert list(here.iterdir()) == []


def test_build_notices_a_stale_lab_and_a_failed_build_leaves_it(new_course):
    solution, released = new_course.solution(FIRST), new_course.notebook(FIRST)
    text = solution.read_text(encoding="utf-8").replace("Cat or not?", "Dog or not?")
    solution.write_text(text, encoding="utf-8")
    assert "stale" in treeschool(new_course, "build", 1, "--check", status=1).stdout
    treeschool(new_course, "build", 1)
    built = released.read_bytes()
    assert "Dog or not?" in json.dumps(json.loads(built))
    solution.write_text(text.replace("### END CODE HERE ###", "", 1), encoding="utf-8")
    assert "END CODE HERE" in treeschool(new_course, "build", 1, status=2).stderr
    assert released.read_bytes() == built


def test_the_help_and_the_manual_list_every_command_in_one_order():
    commands = typer.main.get_command(app).commands
    listed = [name for names in SECTIONS.values() for name in names]
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert sorted(listed) == sorted(commands)
    assert list(dict.fromkeys(re.findall(r"(?m)^\| `treeschool ([\w-]+)", page))) == listed
    for command in commands.values():
        for option in (word for each in command.params for word in each.opts if word[0] == "-"):
            assert option in page
