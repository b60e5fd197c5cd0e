"""Making a course folder, and a learner's own copy of the labs. Neither overwrites work."""

from __future__ import annotations

from pathlib import Path

from treeschool.worked_solutions import SOLUTIONS_FILE
from treeschool_grader.authoring.lab_history import packaged_base, set_base
from treeschool_grader.authoring.worked_solutions import worked_solutions
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.errors import UsageError
from treeschool_grader.files import package_files, write_whole
from treeschool_grader.learner.own_notebook import own_notebook

_PACKAGE = Path(__file__).parents[1]
_TEMPLATES = {
    "course.toml": "course.toml",
    "nbgrader_config.py": "nbgrader_config.py",
    ".gitignore": "gitignore",
}


def installed_course() -> Course:
    """Return the labs that came with this Treeschool: in its wheel, or in its clone."""
    shipped = _PACKAGE / "shipped"
    return Course(shipped if shipped.is_dir() else _PACKAGE.parents[1])


def init(folder: Path) -> Course:
    """Make a course folder with every installed lab, or add to one what it lacks."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder for the course.")
    course, installed = Course(folder.resolve()), installed_course()
    for lab in installed.labs():
        # The solution comes last, so that a run which was killed is finished by the next.
        if not course.solution(lab).exists():
            set_base(course, lab, packaged_base(installed, lab))
            _copy_if_missing(installed.notebook(lab), course.notebook(lab))
            _copy_if_missing(installed.solution(lab), course.solution(lab))
    return set_up(course)


def set_up(course: Course) -> Course:
    """Give a folder of solutions whatever else a course needs."""
    for lab in course.labs():
        if not course.notebook(lab).exists():
            write_whole(course.notebook(lab), _student_version(course, lab))
    for name, template in _TEMPLATES.items():
        _copy_if_missing(_PACKAGE / "templates" / template, course.root / name)
    (course.root / "exchange").mkdir(exist_ok=True)
    course.secret()
    with course.lock(), Gradebook(course) as book:
        for lab in course.labs():
            book.register(lab)
    return course


def own_copy(course: Course, work: Path) -> None:
    """Give the learner each lab that they do not have yet, and its worked solutions."""
    for lab in course.labs():
        if own_notebook(work, lab) is None:
            # A changed lab has checks and data too. Its notebook comes last, in case of a kill.
            files = package_files(course.notebook(lab).parent)
            for path in sorted(files, key=lambda path: path.endswith(".ipynb")):
                if not (work / path).exists():
                    write_whole(work / path, files[path])
        write_whole(work / lab / SOLUTIONS_FILE, worked_solutions(load_lab(course, lab)))


def _student_version(course: Course, lab: str) -> str:
    """Derive the student's lab from the course's own solution, which is left as it is."""
    # Imported here, since they are slow to load and a new course needs neither.
    import nbformat

    from treeschool_grader.authoring.student_version import as_text, student_version

    try:
        return as_text(student_version(course, nbformat.read(course.solution(lab), as_version=4)))
    except (ValueError, UsageError, AttributeError, nbformat.ValidationError) as error:
        raise UsageError(f"Cannot make a lab from {course.solution(lab)}: {error}") from None


def _copy_if_missing(original: Path, copy: Path) -> None:
    if not copy.exists():
        write_whole(copy, original.read_bytes())
