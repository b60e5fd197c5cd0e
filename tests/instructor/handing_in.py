"""A small made-up course, and downloads to take into it."""

import io
import json
import zipfile

from treeschool_grader.course import Course
from treeschool_grader.course.settings import load_settings
from treeschool_grader.intake import submissions_of, take_in

LAB, NEXT_LAB = "01_entropy", "02_growing_trees"
EXERCISES = {LAB: "compute_entropy", NEXT_LAB: "one_hot"}
CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,01_entropy (7001),Essay (7002),Final Score
    Points Possible,,,,,10.00,5.00,(read only)
"Example, Ada",1001,S001,aexample,Section 1,,EX,81.50
"Sample, Bo",1002,S002,bsample,Section 1,,N/A,
"Mock, Cy",1003,S003,cmock,Section 2,,4.50,
"""
MOODLE_SHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 2001,Ada Example,ada@example.invalid,Submitted for grading,,100.00,Yes,\
"Sunday, 1 March 2026, 11:10 PM",-,
Participant 2002,Bo Sample,bo@example.invalid,Submitted for grading,,100.00,Yes,\
"Tuesday, 3 March 2026, 9:05 AM",-,
Participant 2003,Cy Mock,cy@example.invalid,No submission,,100.00,Yes,-,-,
"""


def work(mark, lab=LAB):
    """A notebook that `mark` tells apart from all others."""
    name = EXERCISES[lab]
    grading = {"grade_id": f"answer_{name}", "grade": False, "solution": True}
    source = f"def {name}(y):\n    return {mark!r}"
    cell = {"cell_type": "code", "metadata": {"nbgrader": grading}, "source": source}
    return json.dumps({"cells": [cell], "metadata": {}}).encode()


def new_course(root, settings=""):
    course = Course(root.resolve() / "course")
    for lab in EXERCISES:
        notebook = json.loads(work("model", lab))
        for name, points in (("hidden", 8), ("written", 2)):
            grading = {"grade_id": name, "grade": True, "points": points}
            grading["solution"] = name == "written"
            kind = "markdown" if name == "written" else "code"
            cell = {"cell_type": kind, "metadata": {"nbgrader": grading}, "source": ""}
            notebook["cells"].append(cell)
        for path in (course.solution(lab), course.notebook(lab)):
            write(path, json.dumps(notebook))
    configure(course, settings)
    return course


def configure(course, settings):
    write(course.root / "course.toml", f"format = 1\n{settings}")
    return load_settings(course)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def folder_of(path, files):
    for name, content in files.items():
        write(path / name, content)
    return path


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()


def take(course, *paths, lab=LAB, roster=None):
    return take_in(course, lab, paths, roster, load_settings(course))


def take_zip(course, files, **options):
    return take(course, write(course.root.parent / "download.zip", zipped(files)), **options)


def handed_in(course, lab=LAB):
    return {found.student: found for found in submissions_of(course, lab, load_settings(course))}


def contents(course, lab=LAB):
    """What would be graded for each student; None where the submission is refused."""
    return {name: s.path and s.path.read_bytes() for name, s in handed_in(course, lab).items()}


def originals(course):
    return {path.read_bytes() for path in course.root.glob("originals/**/*") if path.is_file()}
