"""A program written against the release finds every name that it used."""

import re
import shutil

import pytest

from released.reading import exercise_signatures, imported, parameters
from released.stored import INTERFACE, LABS, notebook, treeschool, unpack
from support import ROOT
from treeschool.notebook.old_names import with_new_names

pytestmark = pytest.mark.xdist_group("released interface")
BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL")


@pytest.mark.parametrize("command", INTERFACE["commands"])
def test_every_command_keeps_its_flags(command):
    flags = re.findall(r"--[\w-]+", treeschool(ROOT, command, "--help").stdout)
    assert set(INTERFACE["commands"][command]) <= set(flags)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = unpack(tmp_path_factory.mktemp("released"))
    (folder / "canvas.csv").write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section\nPoints Possible,,,,\n"
        "Madeup Right,1,,right,A\n"
    )
    (folder / "moodle.csv").write_text(
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade\n"
        "Participant 1,Madeup Right,right@example.org,Submitted,,12\n"
    )
    (folder / "bad").mkdir()
    (folder / "bad/course.toml").write_text("format = 1\nmisspelt = 1\n")
    shutil.copytree(folder / "course/solutions", folder / "bad/solutions")
    return folder


@pytest.mark.parametrize(
    ("call", "status"),
    [
        ("export 01 --to canvas --sheet canvas.csv --out 1.csv --course course", 0),
        ("export 01_entropy --to moodle --sheet moodle.csv --out 2.csv --course course", 0),
        ("gradescope 1 --out autograder.zip --course course", 0),
        ("init course", 0),
        ("grade", 2),
        ("grade 99 --course course", 2),
        ("grade 1 --course course --roster no-such.csv", 2),
        ("grade 1 --course bad", 2),
        ("export 1 --course course", 2),
        ("build --check --run --course course", 2),
    ],
)
def test_exit_status(folder, call, status):
    treeschool(folder, *call.split(), status=status)


def test_a_failure_of_the_graders_own_is_status_1(tmp_path):
    course = unpack(tmp_path) / "course"
    (course / "gradebook.db").write_text("This is not a database. " * 100)
    treeschool(course, "grade", 1, status=1)


def as_rewritten(path):
    """What a stored notebook gets for `module:name.attribute`, once its old names are rewritten."""
    module, _, expression = path.partition(":")
    code, names = f"from {module} import {expression.split('.')[0]}\nthing = {expression}", {}
    exec(with_new_names(code), names)
    return names["thing"]


def assert_takes_the_same_calls(old, new, path):
    old_order, new_order = ([p[0] for p in each if p[1] in BY_POSITION] for each in (old, new))
    assert new_order[: len(old_order)] == old_order, path
    today = {name: (kind, default) for name, kind, default in new}
    for name, kind, default in old:
        assert name in today, (path, name)
        new_kind, new_default = today.pop(name)
        assert new_kind in (kind, "POSITIONAL_OR_KEYWORD"), (path, name)
        assert default in (None, new_default), (path, name)
    for name, (kind, default) in today.items():
        assert default is not None or kind.startswith("VAR_"), f"{path} now requires {name}"


@pytest.mark.parametrize("module", sorted({path.split(":")[0] for path in INTERFACE["imports"]}))
def test_public_imports_take_the_same_calls(module):
    for path, old in INTERFACE["imports"].items():
        if path.startswith(f"{module}:"):
            thing = as_rewritten(path)
            if old is not None:
                assert_takes_the_same_calls(old, parameters(thing), path)
            else:
                assert not callable(thing), path


@pytest.mark.parametrize("lab", LABS)
def test_exercises_keep_their_signatures_and_the_names_that_seed_hidden_cases(lab):
    signatures = exercise_signatures(notebook(ROOT, "notebooks", lab))
    declared = imported(f"treeschool_grader.labs.lab_{lab}:LAB").exercises
    today = {exercise.name: exercise for exercise in declared}
    for name, old in INTERFACE["exercises"].items():
        if old["lab"] == lab:
            assert signatures[name] == old["signature"]
            assert set(old["checks"]) <= {check.name for check in today[name].checks}, name
            assert set(old["mistakes"]) <= {each.name for each in today[name].mistakes}, name
