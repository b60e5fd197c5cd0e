"""Treeschool with each library at the oldest version that pyproject.toml allows."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from support import FIRST, LABS, ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NEEDED = [Requirement(line) for line in PROJECT["dependencies"]]


def lower_bound(requirement):
    bounds = [Version(each.version) for each in requirement.specifier if each.operator == ">="]
    assert bounds, f"{requirement} has no lower bound"
    return bounds[0]


def run(*command, status=0, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    # Jupyter starts the first `python` on the path as a kernel.
    environment["PATH"] = os.path.dirname(command[0]) + os.pathsep + environment["PATH"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def test_condas_bounds_are_pips():
    bounds = {requirement.name: lower_bound(requirement) for requirement in NEEDED}
    for path in (ROOT / "environment.yml", *ROOT.glob("grader/**/environment.yml.in")):
        listed = map(Requirement, re.findall(r"(?m)^  - ([^:\n]+)$", path.read_text()))
        shared = {each.name: lower_bound(each) for each in listed if each.name in bounds}
        assert "numpy" in shared and shared.items() <= bounds.items(), path


@pytest.mark.slow
def test_a_term_at_the_lower_bounds(tmp_path):
    programs, course = tmp_path / "environment/bin", tmp_path / "course"
    python, treeschool, uv = programs / "python", programs / "treeschool", ("-m", "uv")
    run(sys.executable, *uv, "venv", "--python", sys.executable, programs.parent)
    # As requirements of their own, since only those that uv is handed count as direct.
    lowest = ["--resolution", "lowest-direct", *PROJECT["dependencies"]]
    run(sys.executable, *uv, "pip", "install", "--python", python, *lowest, ROOT)
    listing = run(sys.executable, *uv, "pip", "list", "--python", python, "--format", "json")
    installed = {each["name"]: Version(each["version"]) for each in json.loads(listing)}
    here = [each for each in NEEDED if not each.marker or each.marker.evaluate()]
    # The oldest libraries have no wheels for a newer Python, which gets later ones.
    if sys.version_info < (3, 13):
        assert {r.name: installed[r.name] for r in here} == {r.name: lower_bound(r) for r in here}

    # The sandbox cannot store bytecode, so it would compile these again for each answer.
    run(python, "-c", "import pandas, sklearn.ensemble, sklearn.utils.estimator_checks, xgboost")
    names = re.findall(
        r"(?m)^  (\w[\w-]*)", run(treeschool, "--help").partition("For students:")[2]
    )
    assert "grade" in names
    for name in names:
        text = run(treeschool, name, "--help")
        assert "Usage:" in text and "\\[" not in text
    assert f"{len(LABS)} labs" in run(treeschool, "init", course)
    run(treeschool, "export", "1", cwd=course, status=2)
    assert "10 / 10" in run(treeschool, "demo", cwd=tmp_path)

    for lab in LABS:
        solved = shutil.copy(course / f"solutions/{lab}/{lab}.ipynb", tmp_path / "solver.ipynb")
        graded = json.loads(run(treeschool, "grade", lab, solved, "--json", cwd=course))
        (work,) = graded["submissions"]
        assert work["points"] == work["max_points"], work
    run(
        treeschool,
        "export",
        *LABS,
        "--to",
        "csv",
        "--out",
        "grades.csv",
        "--provisional",
        cwd=course,
    )
    assert "solver,solver,10,12,0,provisional" in (course / "grades.csv").read_text()

    solution = course / f"solutions/{FIRST}/{FIRST}.ipynb"
    solution.write_bytes(solution.read_bytes().replace(b"passes the public checks", b""))
    run(treeschool, "build", FIRST, "--run", cwd=course)
    assert b"passes the public checks" in solution.read_bytes()
    shutil.rmtree(programs.parent)
