"""Files in folders and zips, listed in one form and read only on demand.

No member of a zip is extracted to a path made from its name.
"""

from __future__ import annotations

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from treeschool_grader.course.names import printable

DEEPEST_FOLDER = 32
LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".git", ".venv"}
CHECKPOINTS = ".ipynb_checkpoints"
# Everything that zipfile raises for damaged input.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)


class Refused(Exception):
    """One submission cannot be imported. The message names the cause."""


@dataclass(frozen=True)
class File:
    """A file in a folder or a zip. `fault` says why it cannot be read, if it cannot."""

    parts: tuple[str, ...]
    size: int
    load: Callable[[], bytes]
    path: Path | None = None
    fault: str | None = None
    escapes: bool = False

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        """Return the lower-case suffix. `lab.ipynb.txt`, as browsers save it, gives ".ipynb"."""
        name = self.parts[-1].lower()
        if name.endswith((".ipynb.txt", ".ipynb.json")):
            return ".ipynb"
        return name[name.rfind(".") :] if "." in name else ""

    @property
    def stem(self) -> str:
        name = self.parts[-1]
        return name[: name.lower().rfind(self.suffix)] if self.suffix else name

    @property
    def is_work(self) -> bool:
        return self.suffix in (".ipynb", ".py", ".zip") and CHECKPOINTS not in self.parts

    def named(self, *parts: str) -> File:
        return replace(self, parts=parts)

    def read(self) -> bytes:
        if self.fault:
            raise Refused(self.fault)
        try:
            return self.load()
        except ZIP_FAULTS as error:
            cause = getattr(error, "strerror", None) or error
            raise Refused(f"{self.name} is damaged or cannot be read ({cause}).") from None


def is_litter(name: str) -> bool:
    """Return whether a file is junk left by a system, an editor or an interrupted grader run."""
    return name in LITTER or name.startswith("._") or bool(re.fullmatch(r"\..+\.partial", name))


def file_at(path: Path, *parts: str) -> File:
    return File(tuple(map(printable, parts)), path.stat().st_size, path.read_bytes, path)


def folder_files(folder: Path, skip: Path | None = None, above: tuple[str, ...] = ()) -> list[File]:
    """List the files under `folder`. Links are not followed: one could lead to the solutions."""
    if len(above) > DEEPEST_FOLDER:
        return [_faulty(above, f"Folders are nested more than {DEEPEST_FOLDER} deep.")]
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        return [_faulty((*above, "*"), f"{folder.name} cannot be read ({error.strerror}).")]
    files = []
    for entry in entries:
        parts, path = (*above, printable(entry.name)), Path(entry.path)
        if is_litter(entry.name) or path == skip:
            continue
        if entry.is_dir(follow_symlinks=False):
            files += folder_files(path, skip, parts)
        elif entry.is_file(follow_symlinks=False):
            files.append(File(parts, entry.stat().st_size, path.read_bytes, path))
        else:
            files.append(_faulty(parts, f"{parts[-1]} is a link or a device, not a plain file."))
    return files


def open_zip(file: File) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file.path or io.BytesIO(file.read()))
    except ZIP_FAULTS as error:
        raise Refused(f"{file.name} is not a zip, or is damaged or cut short ({error}).") from None


def zip_files(archive: zipfile.ZipFile) -> list[File]:
    files = []
    for member in archive.infolist():
        name = _member_name(member).replace("\\", "/")
        parts = tuple(printable(part) for part in name.split("/") if part not in ("", "."))
        if not parts or name.endswith("/"):
            continue
        if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
            fault = f"The zip would unpack {printable(name)} outside its folder."
            files.append(File(parts, 0, bytes, fault=fault, escapes=True))
        elif not any(map(is_litter, name.split("/"))):
            load = partial(_read_member, archive, member)
            files.append(File(parts, member.file_size, load, fault=_member_fault(member, parts)))
    return files


def _member_name(member: zipfile.ZipInfo) -> str:
    """Return a zip member's name, decoded as UTF-8 if possible.

    macOS and Linux write UTF-8 names without setting the zip's UTF-8 flag.
    """
    try:
        return member.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return member.filename


def _member_fault(member: zipfile.ZipInfo, parts: tuple[str, ...]) -> str | None:
    name = "/".join(parts)
    if len(parts) > DEEPEST_FOLDER:
        return f"Folders are nested more than {DEEPEST_FOLDER} deep."
    if stat.S_ISLNK(member.external_attr >> 16):
        return f"{name} is a link, not a plain file."
    if member.flag_bits & 1:
        return f"{name} is protected by a password."
    # With other compression methods, zipfile cannot limit how much it unpacks.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return f"{name} is packed by an unusual method. Use an ordinary (deflate) zip."
    return None


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        # With a size, no more is unpacked than the zip declared and the limits allowed.
        return stream.read(member.file_size + 1)


def _faulty(parts: tuple[str, ...], fault: str) -> File:
    return File(parts, 0, bytes, fault=fault)
