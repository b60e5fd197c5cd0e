"""What Treeschool says of the notebooks, asked as an instructor and a student would ask."""

import json
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.judge.submission import Judge
from treeschool_grader.sandbox.client import Sandbox

from .kernel import ticks_in
from .making import Student
from .material import ROOT

Marks = dict[str, dict[str, Any]]  # by exercise; empty for an unreadable submission
SECRET = "the same hidden cases for both graders"
_CHECK_SAVED = "import sys; from treeschool import check_saved; check_saved(*sys.argv[1:])"


def grade(students: list[Student], jobs: int) -> dict[str, Marks]:
    """The marks of each student and each plain twin, from a new course."""
    marks: dict[str, Marks] = {}
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder, "course")
        _treeschool(Path(folder), "init", str(course))
        (Course(course).private / "secret").write_text(SECRET)
        for student in students:
            student.hand_in(Path(folder, student.lab))
        for lab in sorted({student.lab for student in students}):
            handed_in = str(Path(folder, lab))
            report = _treeschool(course, "grade", lab, handed_in, "--json", "--jobs", str(jobs))
            for entry in json.loads(report)["submissions"]:
                marks[entry["student"]] = {one["name"]: one for one in entry["exercises"] or []}
    return marks


def grade_unforked(student: Student) -> Marks:
    """The marks from new interpreters, as on Windows and macOS. No command chooses those."""
    files = {name: text.encode() for name, text in student.files.items()}
    with tempfile.TemporaryDirectory() as folder, closing(Sandbox(forking=False)) as sandbox:
        student.hand_in(Path(folder))
        content = Path(folder, student.name, f"{student.lab}.ipynb").read_bytes()
        result = Judge(_lab(student.lab), sandbox).submission(content, files=files)
    return {exercise.name: exercise.summary() for exercise in result.exercises}


@cache
def _lab(name: str) -> CourseLab:
    return load_lab(Course(ROOT), name, SECRET)


def ticked_by_check_saved(student: Student) -> set[str]:
    # A process each, as a habit that patches a class must not help the next notebook.
    with tempfile.TemporaryDirectory() as folder:
        student.hand_in(Path(folder))
        arguments = ["-c", _CHECK_SAVED, student.lab, f"{student.lab}.ipynb"]
        return ticks_in(_python(Path(folder, student.name), *arguments).stdout)


def _treeschool(folder: Path, *arguments: str) -> str:
    done = _python(folder, "-m", "treeschool_grader", *arguments)
    if done.returncode:
        raise RuntimeError(f"treeschool {' '.join(arguments)} failed:\n{done.stderr}{done.stdout}")
    return done.stdout


def _python(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, "-X", "utf8", *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=3600,
    )
