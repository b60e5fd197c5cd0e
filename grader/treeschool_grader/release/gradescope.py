"""A Gradescope autograder zip: the judge, one lab, and the course's secret and limits."""

from __future__ import annotations

import io
from dataclasses import asdict
from importlib.metadata import packages_distributions, version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import treeschool_grader
import treeschool_reference
from treeschool.notebook.lab import CHECKS
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.course.own_cells import other_libraries
from treeschool_grader.course.settings import FORMAT, load_settings
from treeschool_grader.files import package_files, write_whole
from treeschool_grader.release.package_files import (
    TEMPLATES,
    TOOLKIT_NEEDS,
    requirements,
    toolkit_files,
)

_JUDGE_NEEDS = {"filelock", "py-landlock", "pyseccomp", "tzdata"}
_SCRIPTS = ("setup.sh", "run_autograder")


def write_autograder(course: Course, lab: str, out: Path) -> None:
    loaded = load_lab(course, lab)
    loaded.require_built()
    checks = {f"{CHECKS}/{n}.json": text.encode() for n, text in loaded.built_checks.items()}
    beside = loaded.files | checks
    limits = asdict(load_settings(course).limits)
    settings = [f"format = {FORMAT}", "[limits]", *(f"{k} = {v}" for k, v in limits.items())]
    judge = package_files(Path(treeschool_grader.__path__[0]))
    judge |= package_files(Path(treeschool_reference.__path__[0]))
    files: dict[str, str | bytes] = {
        # As text, so that a checkout on Windows still gives scripts that bash can run.
        **{name: (TEMPLATES / "gradescope" / name).read_text("utf-8") for name in _SCRIPTS},
        "requirements.txt": "\n".join(
            [*requirements(TOOLKIT_NEEDS | _JUDGE_NEEDS), *_own_needs(loaded)]
        ),
        **toolkit_files(course, [lab]),
        **{f"grader/{name}": content for name, content in judge.items()},
        "course/course.toml": "\n".join(settings),
        "course/.treeschool/secret": course.secret(),
        f"course/solutions/{lab}/{lab}.ipynb": course.solution(lab).read_bytes(),
        **{f"course/solutions/{lab}/{name}": content for name, content in beside.items()},
    }
    if loaded.declaration:
        files[f"course/declarations/{lab}.py"] = course.declaration(lab).read_bytes()
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, or unzip ignores the mode.
            entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    write_whole(out, packed.getvalue())


def _own_needs(lab: CourseLab) -> list[str]:
    """Return what the course's own cells and declaration import, as it is installed here."""
    code = [cell.source for cell in lab.cells if cell.kind == "code"]
    code += [lab.declaration, *(text for test in lab.own.asserts for text in test.hidden)]
    modules = set(other_libraries(code, lab.files)) - {"treeschool_reference"}
    installed = packages_distributions() if modules else {}
    return sorted({f"{name}=={version(name)}" for m in modules for name in installed.get(m, ())})
