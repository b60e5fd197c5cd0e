"""A small made-up course, and downloads to take into it."""

import io
import zipfile
from types import SimpleNamespace

from term.stand_in import notebook, write_lab
from treeschool_grader.books import open_books
from treeschool_grader.commands.grade import grade
from treeschool_grader.course import Course
from treeschool_grader.course.settings import load_settings
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.originals import files_of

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
    return notebook({EXERCISES[lab]: f"1 # {mark}"}, {"written": ""})


def new_course(root, settings=""):
    """A course of two labs, each with an exercise of 8 points and a question of 2."""
    course = Course(root.resolve() / "course")
    for lab, name in EXERCISES.items():
        write_lab(course, lab, {name: 8}, {"written": 2})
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
    return grade(course, lab, paths, roster=roster)


def take_zip(course, files, **options):
    return take(course, write(course.root.parent / "download.zip", zipped(files)), **options)


def students(run):
    return [row.student for row in run.rows]


def handed_in(course, lab=LAB):
    """Grade the lab, and describe each attempt that counts."""
    with open_books(course, lab) as books:
        names, has_work = books.term.people.names, books.grades.labs[lab].work
    chooser, found = Chooser(course, lab, load_settings(course).limits), {}
    for row in take(course, lab=lab).rows if has_work else ():
        attempt = row.grade.work.attempt
        choice = chooser.to_grade(files_of(course, attempt))
        refusal = attempt.refusal or choice.refusal
        assert not refusal or row.grade.verdict.unreadable == refusal
        found[row.student] = SimpleNamespace(
            student=row.student,
            name=names[row.student] or row.student,
            content=None if refusal else choice.file.read(),
            path=None if refusal else course.submitted(row.student, lab) / f"{lab}{choice.suffix}",
            refusal=refusal,
            notes=row.notes,
            timestamp=row.grade.time,
            said_late=attempt.late is True,
            said_on_time=attempt.late is False,
            students=tuple(row.grade.team.students),
        )
    return found


def contents(course, lab=LAB):
    """What is graded for each student; None where the submission is refused."""
    return {name: each.content for name, each in handed_in(course, lab).items()}


def originals(course):
    return {path.read_bytes() for path in course.root.glob("originals/**/*") if path.is_file()}
