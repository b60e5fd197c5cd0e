"""Starting a new term from an old one's labs and settings."""

from __future__ import annotations

from pathlib import Path

import tomlkit

from treeschool_grader.authoring.creation import set_up
from treeschool_grader.authoring.transaction import (
    apply,
    files_under,
    require_new_folder,
    scratch_copy,
)
from treeschool_grader.course import Course
from treeschool_grader.course.settings import load_settings
from treeschool_grader.files import write_whole

_LEFTOVERS = {".ipynb_checkpoints", "__pycache__"}


def next_term(old: Course, folder: Path) -> Course:
    """Make a course with the old one's labs and settings, but no dates, students or secret."""
    require_new_folder(folder, "Name a new one for the new term.")
    load_settings(old)
    with scratch_copy(old, "nbgrader_config.py", ".gitignore") as copy:
        write_whole(copy.root / "course.toml", _without_dates(old.root / "course.toml"))
        set_up(copy)
        names = [name for name in files_under(copy.root) if _LEFTOVERS.isdisjoint(name.split("/"))]
        # No command takes the folder for a course until course.toml is there.
        names.sort(key=lambda name: name == "course.toml")
        files = {name: (copy.root / name).read_bytes() for name in names}
    course = Course(folder.resolve())
    (course.root / "exchange").mkdir(parents=True, exist_ok=True)
    course.private.mkdir(mode=0o700, exist_ok=True)
    apply(course.root, files, "next-term")
    return course


def _without_dates(path: Path) -> str:
    """Return the text of a course.toml with no extensions, and with its due dates as comments."""
    # The old comments are not copied, since they may name students.
    settings = tomlkit.parse(path.read_text(encoding="utf-8-sig")).unwrap()
    dates = tomlkit.dumps({"due": settings.pop("due", {})})
    settings.pop("extensions", None)
    reminder = "".join(f"# {line}\n" for line in ["Last term's dates:", *dates.splitlines()])
    return f"{tomlkit.dumps(settings)}\n{reminder}"
