"""Changing many files as one step, so that a command which was killed can simply be run again.

A journal with the files' old contents is written first, and removed last. A later run that finds
the journal puts those contents back, and then starts afresh.
"""

from __future__ import annotations

import json
import os
import shutil
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError
from treeschool_grader.files import digest, partial_of, write_whole

# Not hidden, so that nobody takes the folder for a finished one.
JOURNAL = "UNFINISHED.json"
LAB_FOLDERS = ("solutions", "notebooks", "declarations", "problems")
# By path from a folder, a file's new content, or None for a file to remove.
Changes = Mapping[str, bytes | None]


def apply(root: Path, changes: Changes, command: str) -> None:
    """Make these changes under `root`, in their order. `command` is named in the journal."""
    changes = {name: new for name, new in changes.items() if new != _content(root / name)}
    if not changes:
        return
    files = {}
    for name, new in changes.items():
        old = _content(root / name)
        files[name] = [None if old is None else b64encode(old).decode(), _digest(new)]
    journal = {"advice": "This command was interrupted. Run it again.", "command": command}
    write_whole(root / JOURNAL, json.dumps(journal | {"files": files}, indent=1))
    for name, new in changes.items():
        put(root, name, new)
    (root / JOURNAL).unlink()


def roll_back(root: Path) -> str | None:
    """Take back what an interrupted `apply` did. Return its command, or None if there was none.

    If one of its files has been edited since, all of them stay as they are, so no work is lost.
    """
    partial_of(root / JOURNAL).unlink(missing_ok=True)
    if not (root / JOURNAL).is_file():
        return None
    try:
        journal = json.loads((root / JOURNAL).read_bytes())
        command, files = str(journal["command"]), journal["files"]
        old = {name: None if text is None else b64decode(text) for name, (text, _) in files.items()}
    except (ValueError, LookupError, TypeError) as error:
        raise UsageError(f"{root / JOURNAL} is damaged ({error}). Delete it.") from None
    is_untouched = all(
        _digest(_content(root / name)) in (_digest(old[name]), files[name][1]) for name in old
    )
    for name in reversed(old) if is_untouched else ():
        partial_of(root / name).unlink(missing_ok=True)
        put(root, name, old[name])
    (root / JOURNAL).unlink()
    return command if is_untouched else None


def require_new_folder(folder: Path, advice: str) -> None:
    """Refuse a folder that holds any file, but for those of an interrupted command."""
    if folder.is_dir():
        roll_back(folder)
    if folder.is_file() or next(files_under(folder), None):
        raise UsageError(f"{folder} is not an empty folder. {advice}")


def files_under(root: Path) -> Iterator[str]:
    """Yield the path from `root` of each file below it, in a fixed order."""
    for folder, folders, names in os.walk(root):
        folders.sort()
        yield from (Path(folder, name).relative_to(root).as_posix() for name in sorted(names))


@contextmanager
def scratch_copy(course: Course, *more: str) -> Iterator[Course]:
    """Yield a temporary copy of a course's labs, its course.toml, and these other paths."""
    with TemporaryDirectory() as folder:
        copy = Course(Path(folder).resolve())
        for name in ("course.toml", *LAB_FOLDERS, *more):
            if (course.root / name).is_dir():
                shutil.copytree(course.root / name, copy.root / name)
            elif (course.root / name).is_file():
                shutil.copy2(course.root / name, copy.root / name)
        try:
            yield copy
        except UsageError as error:
            raise UsageError(str(error).replace(str(copy.root), str(course.root))) from None


@contextmanager
def transaction(course: Course, command: str, *more: str) -> Iterator[Course]:
    """Yield a scratch copy of a course. What is changed in it is then changed in the course."""
    with scratch_copy(course, *more) as copy:
        before = {name: digest((copy.root / name).read_bytes()) for name in files_under(copy.root)}
        yield copy
        after = {name: _content(copy.root / name) for name in [*files_under(copy.root), *before]}
    changes = {name: new for name, new in after.items() if _digest(new) != before.get(name)}

    def rank(name: str) -> tuple[bool, ...]:
        # The backups in `more` come before what they keep, and hidden records after what they tell.
        return changes[name] is None, not name.startswith(more), Path(name).name.startswith(".")

    apply(course.root, {name: changes[name] for name in sorted(changes, key=rank)}, command)


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _digest(content: bytes | None) -> str | None:
    return None if content is None else digest(content)


def put(root: Path, name: str, content: bytes | None) -> None:
    """Write a file, or remove it together with the folders that this leaves empty."""
    if content is not None:
        write_whole(root / name, content)
        return
    (root / name).unlink(missing_ok=True)
    for folder in (root / parent for parent in Path(name).parents[:-1]):
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
