"""Starting a new term from an old one's labs and settings."""

from __future__ import annotations

import shutil
from pathlib import Path

import tomlkit

from treeschool_grader.authoring.creation import set_up
from treeschool_grader.course import Course
from treeschool_grader.course.settings import load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole


def next_term(old: Course, folder: Path) -> Course:
    """Make a course with the old one's labs and settings, but no dates, students or secret."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder. Name a new one for the new term.")
    load_settings(old)
    settings = tomlkit.parse((old.root / "course.toml").read_text(encoding="utf-8-sig")).unwrap()
    dates = tomlkit.dumps({"due": settings.pop("due", {})})
    settings.pop("extensions", None)
    # Comments are not copied, since they may name students.
    reminder = "".join(f"# {line}\n" for line in ["Last term's dates:", *dates.splitlines()])
    course = Course(folder.resolve())
    for name in ("solutions", "notebooks", "declarations"):
        if (old.root / name).is_dir():
            leftovers = shutil.ignore_patterns(".ipynb_checkpoints", "__pycache__")
            shutil.copytree(old.root / name, course.root / name, ignore=leftovers)
    for name in ("nbgrader_config.py", ".gitignore"):
        if (old.root / name).is_file():
            write_whole(course.root / name, (old.root / name).read_bytes())
    write_whole(course.root / "course.toml", f"{tomlkit.dumps(settings)}\n{reminder}")
    return set_up(course)
