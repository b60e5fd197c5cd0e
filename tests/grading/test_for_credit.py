"""Regrade requests, waivers, and what must never spoil a grade."""

import json
import subprocess
import sys

import pytest

from support import FIRST, grade, hand_in, mark_by_hand, nbgrader, points_of, sitting, treeschool
from treeschool.notebook.lab import public_lab
from treeschool_grader.commands import grade as run

ENTROPY, SPLIT, GAIN, BEST = sitting().lab.exercises
KNOWN = {tuple(c.args[0].tolist()): c.accepted[0] for c in public_lab(FIRST).suite(ENTROPY).cases}
MEMORISED = {ENTROPY: sitting().cell(ENTROPY, f"return {KNOWN}.get(tuple(y.tolist()), 0.125)")}


@pytest.fixture
def course(new_course, tmp_path):
    wrong = MEMORISED | {GAIN: sitting().slip(GAIN, "no weights")}
    files = {"ada.ipynb": sitting().notebook(), "bo.ipynb": sitting().notebook(wrong)}
    run.grade(new_course, FIRST, [hand_in(tmp_path / "in", files)])
    return new_course


def test_why_is_a_script_that_repeats_the_hidden_case(course):
    mark_by_hand(course, "bo", FIRST, "written", 0.5, "Half of it.\nraise SystemExit(1)")
    script = treeschool(course, "why", 1, "BO").stdout
    assert "written: 0.5 of 2, by hand. Half of it." in script and "(a hidden case)" in script
    printed = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert printed[0] == "0.125" and len(printed) == script.count(" case)\n")
    assert GAIN not in treeschool(course, "why", 1, "bo", 1).stdout.partition("=====")[2]
    assert "'cy' is not the id" in treeschool(course, "why", 1, "cy", status=2).stderr


def test_a_waiver_gives_everyone_the_points_until_it_is_undone(course, tmp_path):
    before = points_of(grade(course, 1))
    assert (
        "bo: 01_entropy from waiting (5 of 12 so far) to waiting (7.5 of 12 so far)"
        in treeschool(course, "waive", 1, ENTROPY).stdout
    )
    assert "is waived" in course.feedback("bo", FIRST).read_text(encoding="utf-8")
    hand_in(tmp_path, {"cy.ipynb": course.notebook(FIRST).read_bytes()})
    assert run.grade(course, FIRST, [tmp_path / "cy.ipynb"]).rows[0].grade.points == 2.5
    assert "no exercise 'x'" in treeschool(course, "waive", 1, "x", status=2).stderr
    treeschool(course, "waive", 1, 1, "--undo")
    assert points_of(grade(course, 1)) == before | {"cy": 0}


@pytest.mark.parametrize("cell", ["written", f"hidden_{GAIN}"])
def test_a_pdf_after_a_mark_waits_for_a_choice(course, tmp_path, cell):
    def exported():
        treeschool(course, "export", 1, "--to", "csv", "--out", tmp_path / "g.csv")
        return (tmp_path / "g.csv").read_text().splitlines()[1]

    hand_in(tmp_path, {"ada.ipynb": b"%PDF-1.7"})
    mark_by_hand(course, "ada", FIRST, "written", 2)
    assert "a PDF" in " ".join(run.grade(course, FIRST, [tmp_path / "ada.ipynb"]).rows[0].notes)
    mark_by_hand(course, "ada", FIRST, cell, 2)
    assert exported() == "ada,ada,,,,waiting"
    treeschool(course, "adjust", 1, "ada", "--attempt", 1)
    assert exported() == f"ada,ada,{12 if cell == 'written' else 11.5},12,0,graded"


def test_late_work_brings_everyones_page_up_to_date(course, tmp_path):
    mark_by_hand(course, "ada", FIRST, "written", 1, "Give both gains.")
    hand_in(tmp_path, {"cy.ipynb": sitting().notebook()})
    run.grade(course, FIRST, [tmp_path / "cy.ipynb"])
    assert "Give both gains." in course.feedback("ada", FIRST).read_text(encoding="utf-8")


@pytest.mark.slow
def test_formgraders_buttons_leak_nothing_and_spoil_nothing(course):
    mark_by_hand(course, "bo", FIRST, "written", 1)
    result = course.result("bo", FIRST).read_bytes()
    press = f"""if True:
        import json
        from nbgrader.apps import NbGraderAPI
        from traitlets.config import PyFileConfigLoader
        api = NbGraderAPI(config=PyFileConfigLoader("nbgrader_config.py").load_config())
        print(json.dumps([api.autograde({FIRST!r}, "bo"), api.generate_feedback({FIRST!r})]))
    """
    printed = subprocess.check_output([sys.executable, "-c", press], cwd=course.root, text=True)
    assert [each["success"] for each in json.loads(printed.splitlines()[-1])] == [True, True]
    assert course.result("bo", FIRST).read_bytes() == result
    assert run.grade(course, FIRST).rows[1].grade.status == "graded"
    nbgrader(course.root, "generate_feedback", FIRST, "--force")
    assert [path.name for path in course.feedback("bo", FIRST).parent.iterdir()] == [
        f"{FIRST}.html"
    ]


@pytest.mark.slow
def test_an_emailed_notebook_does_not_stop_the_exchanges_feedback(course):
    receipts = {
        "timestamp.txt": "2026-03-01 10:00:00.000000 UTC",
        "submission_secret.txt": "made-up",
    }
    hand_in(course.submitted("bo", FIRST), receipts)
    run.grade(course, FIRST)
    assert "send these yourself: ada" in nbgrader(course.root, "release_feedback", FIRST)
    (released,) = course.root.glob("exchange/*/feedback/*.html")
    assert released.read_bytes() == course.feedback("bo", FIRST).read_bytes()
