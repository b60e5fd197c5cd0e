"""The commands, the handout and a lab, in a Windows Python under Wine."""

import csv
import json
import re

import pytest

from grading.odd_class import zipped
from support import FIRST, ROOT, hand_in, points_of, sitting, treeschool
from treeschool_grader.course import Course
from windows import wine

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("wine"),
    pytest.mark.skipif(bool(wine.lacking()), reason=wine.lacking() or ""),
]
WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 1,Zoë Example,zoe@example.invalid,,,100.00,Yes,"1 March 2026, 11:10 AM",-,
Participant 2,李 Sample,li@example.invalid,,,100.00,Yes,"3 March 2026, 11:10 AM",-,
"""
SETTINGS = """format = 1
time_zone = "Europe/Berlin"
[due]
01_entropy = 2026-03-01
[late]
percent_per_day = 10
"""


@pytest.fixture(scope="module")
def on_windows(tmp_path_factory):
    """Yield a function that runs the `treeschool` command there."""
    with wine.booted():
        wine.install_project(installed := tmp_path_factory.mktemp("installed"))

        def run(*arguments, cwd):
            command = [wine.PYTHON, "-m", "treeschool_grader", *arguments]
            return wine.run(*command, cwd=cwd, PYTHONPATH=installed)

        yield run


@pytest.fixture(scope="module")
def course(on_windows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    on_windows("init", "Zoë's course", cwd=folder)
    return Course(folder / "Zoë's course")


@pytest.fixture(scope="module")
def student(on_windows, course, tmp_path_factory):
    """Return a student's copy of a handout, and a virtual environment's Python with its toolkit."""
    handout = tmp_path_factory.mktemp("student") / "my labs"
    on_windows("release", handout, "--labs", "1", cwd=course.root)
    # The libraries are shared, since installing them again would take minutes.
    options = ["--without-pip", "--system-site-packages"]
    wine.run(wine.PYTHON, "-m", "venv", *options, ".venv", cwd=handout)
    wine.install_project(handout / ".venv/Lib/site-packages", handout / "toolkit")
    python, work = handout / ".venv/Scripts/python.exe", handout.with_name("Zoë's work")
    copying = "from treeschool.own_copies import main; main()"
    wine.run(python, "-c", copying, "--work", work, "--no-open", cwd=handout)
    return work, python


def test_the_demo_gives_the_points_that_it_gives_here(on_windows, course, tmp_path):
    there, here = (
        re.findall(r"(?m)^.*(?:/ 10|unreadable)$", printed)
        for printed in (on_windows("demo", cwd=tmp_path), treeschool(course, "demo").stdout)
    )
    assert there == here and len(here) == 12


def test_a_term_from_zip_to_sheet(on_windows, course):
    swapped = {"split_dataset": sitting().slip("split_dataset", "sides swapped")}
    download = {
        "Zoë Example_1_assignsubmission_file/lab 1: final?.ipynb": sitting().notebook(written="B"),
        "李 Sample_2_assignsubmission_file/熵.ipynb": sitting().notebook(swapped, written="Δ"),
    }
    files = {"work.zip": zipped(download), "sheet.csv": WORKSHEET, "course.toml": SETTINGS}
    hand_in(course.root, files)
    grading = ["grade", "1", "work.zip", "--roster", "sheet.csv", "--json"]
    graded = json.loads(on_windows(*grading, cwd=course.root))
    assert points_of(graded) == {"zoe@example.invalid": 10, "li@example.invalid": 7.5}
    assert "✗ split_dataset" in course.feedback("li@example.invalid", FIRST).read_text("utf-8")
    assert "李 Sample" in course.report(FIRST).read_text("utf-8")

    export = ["export", "1", "--to", "moodle", "--sheet", "sheet.csv", "--out", "upload.csv"]
    on_windows(*export, cwd=course.root)
    with open(course.root / "upload.csv", encoding="utf-8-sig", newline="") as sheet:
        grades = {row["Full name"]: float(row["Grade"]) for row in csv.DictReader(sheet)}
    assert grades == {"Zoë Example": 83.33, "李 Sample": 50}

    on_windows("mark", "1", "--out", "marking", cwd=course.root)
    assert list(course.root.glob("marking/*.html"))


def test_a_sheet_that_is_open_is_named_and_kept(on_windows, tmp_path):
    (tmp_path / "grades.csv").write_text("kept")
    code = """if True:
        from pathlib import Path
        from treeschool_grader.files import write_whole
        with open("grades.csv"):
            try:
                write_whole(Path("grades.csv"), "new")
            except OSError as error:
                print(error)
    """
    printed = wine.run(wine.PYTHON, "-c", code, cwd=tmp_path, PYTHONPATH=ROOT / "grader")
    assert "Cannot write grades.csv" in printed and "Close it" in printed
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"]


def test_the_handout_checks_a_saved_file_and_stops_an_endless_loop(student):
    work, python = student
    endless = sitting().cell("compute_entropy", "while True:\n    pass")
    hand_in(work / FIRST, {"mine.ipynb": sitting().notebook({"compute_entropy": endless})})
    code = f"import treeschool\ntry: treeschool.check_saved({FIRST!r}, 'mine.ipynb')\nexcept: pass"
    printed = wine.run(python, "-c", code, cwd=work / FIRST)
    assert (
        "[x] compute_entropy" in printed
        and "never ends" in printed
        and "[ok] split_dataset" in printed
    )


def test_a_solved_lab_runs_in_a_kernel(student):
    work, python = student
    (work / FIRST / "mine.ipynb").unlink(missing_ok=True)
    (lab := work / FIRST / f"{FIRST}.ipynb").write_bytes(sitting().notebook(written="B"))
    execute = "from nbclient.cli import main; main()"
    options = ["--startup_timeout=900", "--output=ran.json"]
    wine.run(python, "-c", execute, lab.name, *options, cwd=lab.parent)
    ran = next(lab.parent.glob("ran*")).read_text("utf-8")
    assert '"iopub.status.idle"' in ran and "image/png" in ran
    assert "✓ get_best_split" in ran and "Every answer in the saved file passes" in ran
