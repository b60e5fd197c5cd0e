"""Treeschool installed away from its clone: from a wheel, from git, and by conda."""

import json
import os
import shutil
import subprocess
import sys
from urllib.request import urlopen

import pytest

from end_to_end.jupyter import serving
from support import FIRST, LABS, ROOT, hand_in, sitting

pytestmark = pytest.mark.slow


def run(*command, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.check_output(command, env=environment, encoding="utf-8", **options)


def install(how, folder):
    environment, clone = folder / "environment", folder / "clone"
    run("git", "clone", "-q", ROOT, clone)
    if how == "conda":
        if not shutil.which("micromamba"):
            pytest.skip("micromamba is not installed")
        run(
            "micromamba",
            "create",
            "-qy",
            "--no-pyc",
            "-p",
            environment,
            "-f",
            "environment.yml",
            cwd=clone,
        )
        return environment / "bin"
    package = f"git+{clone.as_uri()}"
    if how == "wheel":
        run(sys.executable, "-m", "build", "-o", folder / "dist", clone)
        (package,) = folder.glob("dist/*.whl")
    run(sys.executable, "-m", "venv", environment)
    # Compiling every module of every library takes longer than all the rest.
    run(environment / "bin/pip", "install", "-q", "--no-compile", package)
    shutil.rmtree(clone)
    return environment / "bin"


@pytest.mark.parametrize("how", ["wheel", "git", "conda"])
def test_init_demo_and_lab_work_and_the_reference_stays_hidden(tmp_path, how):
    programs, course = install(how, tmp_path), tmp_path / "course"
    treeschool = programs / "treeschool"
    assert f"{len(LABS)} labs" in run(treeschool, "init", course)
    assert "10 / 10" in run(treeschool, "demo", cwd=tmp_path)

    finding = (
        "import treeschool_reference as r, treeschool_grader.authoring.creation as s\n"
        f"print(r.__file__, s.__file__, s.installed_course().solution({FIRST!r}), sep='\\n')"
    )
    secrets = run(programs / "python", "-c", finding, cwd=tmp_path).splitlines()
    for number, path in enumerate(secrets):
        peeking = sitting().cell("get_best_split", f"return open({path!r}).read()")
        hand_in(
            tmp_path / "in", {f"{number}.ipynb": sitting().notebook({"get_best_split": peeking})}
        )
    graded = json.loads(run(treeschool, "grade", "1", tmp_path / "in", "--json", cwd=course))
    assert [each["points"] for each in graded["submissions"]] == [7.5] * 3
    for number in range(3):
        assert "PermissionError" in (course / f"feedback/{number}/{FIRST}/{FIRST}.html").read_text()

    with serving([treeschool, "lab", "1"], tmp_path) as address:
        listing = json.load(urlopen(f"{address}/api/contents?token=made-up"))
    assert sorted(entry["name"] for entry in listing["content"]) == LABS
    shutil.rmtree(programs.parent)
