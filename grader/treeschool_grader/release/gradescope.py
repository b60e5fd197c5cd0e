"""A Gradescope autograder zip: the judge, one lab, and the course's secret and limits."""

from __future__ import annotations

import io
from dataclasses import asdict
from importlib.metadata import packages_distributions, version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import tomlkit

import treeschool_grader
import treeschool_reference
from treeschool.notebook.lab import CHECKS
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.course.own_cells import other_libraries
from treeschool_grader.course.settings import FORMAT, load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.files import package_files, write_whole
from treeschool_grader.release.package_files import (
    TEMPLATES,
    TOOLKIT_NEEDS,
    requirements,
    students_toolkit,
)

_JUDGE_NEEDS = {"filelock", "py-landlock", "pyseccomp", "tzdata"}
# What the judge and the sandbox's server need, beside the student's process.
_JUDGE_MB = 320
# The least that every lab is known to work with. It is what the default container leaves.
_LEAST_MB = 448
_SCRIPTS = ("setup.sh", "run_autograder")


def write_autograder(course: Course, lab: str, out: Path, container_mb: int) -> str:
    """Write the zip for a container with this much memory. Return what to set on Gradescope."""
    if container_mb < _JUDGE_MB + _LEAST_MB:
        raise UsageError(f"The container needs at least {_JUDGE_MB + _LEAST_MB} MB of memory.")
    loaded, settings = load_lab(course, lab), load_settings(course)
    loaded.require_built()
    checks = {f"{CHECKS}/{n}.json": text.encode() for n, text in loaded.built_checks.items()}
    beside = loaded.files | checks
    # Past the container's memory the judge itself would be killed, and no exercise would score.
    memory_mb = min(settings.limits.memory_mb, container_mb - _JUDGE_MB)
    shipped = {
        "format": FORMAT,
        "count_optional": sorted(settings.count_optional & {lab}),
        "limits": asdict(settings.limits) | {"memory_mb": memory_mb},
    }
    judge = package_files(Path(treeschool_grader.__path__[0]))
    judge |= package_files(Path(treeschool_reference.__path__[0]))
    files: dict[str, str | bytes] = {
        # As text, so that a checkout on Windows still gives scripts that bash can run.
        **{name: (TEMPLATES / "gradescope" / name).read_text("utf-8") for name in _SCRIPTS},
        "requirements.txt": "\n".join(
            [*requirements(TOOLKIT_NEEDS | _JUDGE_NEEDS), *_own_needs(loaded)]
        ),
        # Students' code can read the toolkit, so it is the one that they have already.
        **students_toolkit(),
        **{f"grader/{name}": content for name, content in judge.items()},
        "course/course.toml": tomlkit.dumps(shipped),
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
    optional = loaded.uncounted(settings.count_optional)
    points = sum(loaded.max_points(name) for name in loaded.exercises if name not in optional)
    return (
        f"On Gradescope, set the autograder's points to {points:g}. In a container of "
        f"{container_mb} MB, students' code may use {memory_mb} MB."
    )


def _own_needs(lab: CourseLab) -> list[str]:
    """Return what the course's own cells and declaration import, as it is installed here."""
    code = [cell.source for cell in lab.cells if cell.kind == "code"]
    code += [lab.declaration, *(text for test in lab.own.asserts for text in test.hidden)]
    modules = set(other_libraries(code, lab.files)) - {"treeschool_reference"}
    installed = packages_distributions() if modules else {}
    return sorted({f"{name}=={version(name)}" for m in modules for name in installed.get(m, ())})
