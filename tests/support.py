"""What many tests share: the checkout as a course, and made-up submissions."""

import atexit
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import pytest

from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import Document
from treeschool.notebook.roles import Cell
from treeschool_grader.authoring.creation import init
from treeschool_grader.books import open_books
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import declaration_of, load_lab
from treeschool_grader.files import write_whole
from treeschool_grader.judge.submission import Judge
from treeschool_grader.made_up import Sitting
from treeschool_grader.sandbox.client import Sandbox
from warm import run_module

ROOT = Path(__file__).parents[1]
FIRST = "01_entropy"
CHECKOUT = Course(ROOT)
LABS = CHECKOUT.labs()


def is_from_scratch(lab):
    """Return whether a lab has no capstone, whose cases fit whole models."""
    return all(exercise.from_scratch for exercise in declaration_of(lab).exercises)


def slow_but(values, *quick):
    """Return the parameters of a cross-check, of which `make test` runs only a sample."""
    return [
        each if each in quick else pytest.param(each, marks=pytest.mark.slow) for each in values
    ]


@cache
def sandbox():
    return Sandbox(private=[ROOT])


class WarmSandbox(Sandbox):
    """A sandbox whose server has imported scikit-learn, which takes over a second each time."""

    def _python(self, module, *arguments, **streams):
        is_server = module == "treeschool_grader.sandbox.server"
        return super()._python("warm_sandbox" if is_server else module, *arguments, **streams)


@cache
def warm_sandbox():
    return WarmSandbox(private=[ROOT])


@cache
def lab_of(lab, secret="first"):
    return load_lab(CHECKOUT, lab, secret)


def judge(lab, secret="first"):
    return Judge(lab_of(lab, secret), sandbox())


def warm_judge(lab, secret="first"):
    """Return a judge whose answers need not import scikit-learn. Those of `judge` do."""
    box = warm_sandbox() if lab in ("10_choosing_a_model", "14_your_own_library") else sandbox()
    return Judge(lab_of(lab, secret), box)


def judged(lab, name, cell, secret="first"):
    """Return the result of one exercise, with `cell` as its answer and the others right."""
    code, judging = lab_of(lab, secret).code_with({name: cell}), warm_judge(lab, secret)
    (finding,) = judging.findings(code, [name])
    return judging.result(code, finding)


def hidden_cases(lab, name):
    return [case for case in lab_of(lab).suite(name).cases if case.hidden]


def code_of(lab, *sources):
    return StudentCode(Document([Cell("code", text) for text in sources]), lab_of(lab))


def notebook_of(*sources):
    cells = [{"cell_type": "code", "source": text, "metadata": {}} for text in sources]
    return json.dumps({"cells": cells, "metadata": {}}).encode()


@cache
def sitting(lab=FIRST):
    return Sitting(CHECKOUT, lab)


@cache
def _pristine_course():
    folder = tempfile.mkdtemp(prefix="pristine-course-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return init(Path(folder))


def fresh_course(folder):
    """Return a course like `init(folder)`'s, with its own secret, by copying one made earlier."""
    shutil.copytree(_pristine_course().root, folder, dirs_exist_ok=True)
    course = Course(folder.resolve())
    (course.private / "secret").unlink()
    course.secret()
    return course


def hand_in(folder, files):
    for name, content in files.items():
        write_whole(folder / name, content)
    return folder


def command(*arguments):
    return [sys.executable, "-m", "treeschool_grader", *map(str, arguments)]


def treeschool(course, *arguments, status=0, cold=False, **options):
    """Run the real command in a course's folder, and require this exit status.

    It runs in a warm process. With `cold`, or any option of `subprocess.run`, Python starts anew.
    """
    if cold or options:
        run = subprocess.run(
            command(*arguments), cwd=course.root, capture_output=True, encoding="utf-8", **options
        )
    else:
        run = run_module("treeschool_grader", arguments, course.root)
    assert run.returncode == status, run.stdout + run.stderr
    return run


def grade(course, *arguments, **options):
    """Return the JSON of `treeschool grade`, with its submissions by student."""
    document = json.loads(treeschool(course, "grade", *arguments, "--json", **options).stdout)
    return document | {"by_student": {each["student"]: each for each in document["submissions"]}}


def points_of(document):
    return {each["student"]: each["points"] for each in document["submissions"]}


def nbgrader(folder, *arguments, status=0):
    """Run stock nbgrader, with no settings but the folder's."""
    home = {
        "JUPYTER_DATA_DIR": str(folder / ".jupyter"),
        "JUPYTER_CONFIG_DIR": str(folder / ".jupyter"),
    }
    run = run_module("nbgrader", arguments, folder, os.environ | home)
    assert run.returncode == status, run.stdout + run.stderr
    return run.stdout + run.stderr


def mark_by_hand(course, student, lab, cell, points, comment=None):
    """Do what formgrader does when a person types a mark and a comment."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course.gradebook}", "treeschool") as book:
        given = book.find_grade(cell, lab, lab, student)
        given.manual_score, given.needs_manual_grade = points, False
        if comment:
            answer = cell.replace("hidden_", "answer_")
            book.find_comment(answer, lab, lab, student).manual_comment = comment
        book.db.commit()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def grades_of(course, lab=FIRST):
    """Each student's grade as it stands, with any marks that formgrader has."""
    with open_books(course, lab) as books:
        return books.grades.labs[lab].students


def part_of(grade, name="written"):
    return next(each for each in grade.parts if each.part.name == name)


def reasons(grade):
    """Why a grade waits, as in ["UNMARKED written"]."""
    return [f"{wait.reason.name} {wait.part}".strip() for wait in grade.waits]
