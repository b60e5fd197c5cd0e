"""Grouping the files that an instructor gives into uploads, one for each attempt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.course.names import printable
from treeschool_grader.errors import UsageError
from treeschool_grader.intake.files import (
    CHECKPOINTS,
    File,
    Refused,
    file_at,
    folder_files,
    is_litter,
    open_zip,
    zip_files,
)
from treeschool_grader.platforms import read_names as read_platform_names
from treeschool_grader.platforms.base import Claim, Download, FileName


@dataclass
class Upload:
    """The files of one attempt, before it is known whose they are.

    late      None if the platform does not say
    number    Canvas's number for the upload
    address   the platform's name for the notebook or its folder, by which feedback goes back
    is_named  the instructor named this very file
    """

    claim: Claim
    source: str
    files: list[File] = field(default_factory=list)
    time: str = ""
    late: bool | None = None
    number: int = 0
    address: str = ""
    is_named: bool = False


class Sorter:
    """Groups files into `uploads`, and lists the rest in `unplaced`.

    Their files can be read only while `zips` is open.
    """

    def __init__(
        self, course: Course, lab: str, zips: ExitStack, canvas_ids: Container[str]
    ) -> None:
        self._canvas_ids = canvas_ids
        self._course, self._lab, self._zips = course, lab, zips
        self._labs = set(course.labs())
        self.uploads: list[Upload] = []
        self.unplaced: list[tuple[str, File | None]] = []

    def add(self, paths: Sequence[Path]) -> None:
        loose: dict[Path, list[File]] = defaultdict(list)
        for path in paths:
            if path.is_dir():
                self._add_folder(path.resolve())
            elif path.suffix.lower() == ".zip":
                self._add_zip(file_at(path, path.name), alone=len(paths) == 1)
            else:
                loose[path.parent].append(file_at(path, path.name))
        for folder, files in loose.items():
            self._sort(files, printable(str(folder)), by_name=True)

    def _add_folder(self, folder: Path) -> None:
        files, name = folder_files(folder, skip=self._course.root), printable(folder.name)
        inside = [file.named(name, *file.parts) for file in files]
        work = [file.name for file in files if file.is_work]
        own = [f"{self._lab}.ipynb"], [f"{self._lab}/{self._lab}.ipynb"]
        named = read_names(inside[:1], self._lab).get(name)
        if work in own or (named and named.claim.platform != "canvas"):
            self._sort(inside, printable(str(folder.parent)))
            return
        self._sort(files, printable(str(folder)))
        filled = {file.parts[0] for file in files}
        for child in sorted(folder.glob("*/")):
            shown = printable(child.name)
            if shown not in filled and not is_litter(shown) and child != self._course.root:
                self.unplaced.append((f"{name}/{shown}: an empty folder.", None))

    def _add_zip(self, archive: File, alone: bool) -> None:
        source = printable(str(archive.path))
        try:
            with open_zip(archive) as opened:
                is_own = self._is_one_students(archive, zip_files(opened), alone)
        except Refused as refusal:
            if alone:
                raise UsageError(f"{refusal} Download it again.") from None
            is_own = True
        if is_own:
            self._sort([archive], source, by_name=True)
            return
        files = zip_files(self._zips.enter_context(open_zip(archive)))
        if {file.parts[0] for file in files if len(file.parts) > 1} == {archive.stem}:
            files = [file.named(*file.parts[1:] or file.parts) for file in files]
        self._sort(files, source)

    def _is_one_students(self, archive: File, files: list[File], alone: bool) -> bool:
        """Return whether a zip holds one student's work, and not a whole class's."""
        if self._is_download(files) or self._is_download(_below(files)):
            return False
        if read_names([archive], self._lab):
            return True
        work = [file for file in files if file.is_work]
        work = [file for file in work if file.suffix != ".py"] or work
        if len(work) > 1:
            return False
        if not alone or any(file.fault for file in files):
            return True
        return any(
            self._lab in file.stem and set(file.parts[:-1]) <= {archive.stem, self._lab}
            for file in work
        )

    def _is_download(self, files: Sequence[File], least: int = 1) -> bool:
        return len({named.claim for named in read_names(files, self._lab).values()}) >= least

    def _sort(self, files: Sequence[File], source: str, by_name: bool = False) -> None:
        """Group the files into uploads.

        `by_name` means that the instructor named each file, so each is a submission whatever its
        type.
        """
        rest = self._sort_named(files, source)
        folders: dict[str, list[File]] = defaultdict(list)
        stems: dict[str, list[File]] = defaultdict(list)
        for file in rest:
            if file.parts[0] == "..":
                self.unplaced.append((f"{source}: {file.fault}", None))
            elif file.parts[0] != CHECKPOINTS:
                (folders[file.parts[0]] if file.parts[1:] else stems[file.stem]).append(file)

        loose_work = False
        for stem, group in stems.items():
            if by_name or any(file.is_work for file in group):
                loose_work = True
                if by_name or not self._sort_zipped_download(group, source):
                    self.uploads.append(Upload(Claim(None, stem), source, group, is_named=by_name))
            else:
                cause = "not a notebook, and its name does not say whose it is."
                self.unplaced += [(f"{file.name}: {file.fault or cause}", file) for file in group]
        for name, group in folders.items():
            inside = _below(group)
            if self._is_class(inside, alone=len(folders) == 1 and not loose_work):
                self._sort(inside, f"{source}/{name}")
            else:
                self._add_student_folder(name, inside, source)

    def _sort_named(self, files: Sequence[File], source: str) -> list[File]:
        """Make uploads of the files whose names a platform wrote, and return the other files."""
        names = read_names(files, self._lab, self._canvas_ids)
        has_index = any(named.claim.platform == "brightspace" for named in names.values())
        rest = [file for file in files if file.parts[0] not in names]
        known = [(names[file.parts[0]], file) for file in files if file.parts[0] in names]
        uploads: dict[tuple[Claim, str], Upload] = {}
        for named, file in sorted(known, key=lambda pair: pair[0].upload):
            upload = uploads.setdefault(
                (named.claim, named.time), Upload(named.claim, source, time=named.time)
            )
            parts = tuple(filter(None, (named.file, *file.parts[1:])))
            upload.files.append(file.named(*parts or file.parts))
            upload.late, upload.number = upload.late or named.late, named.upload
            if file.suffix == ".ipynb" or not upload.address.lower().endswith(".ipynb"):
                upload.address = file.parts[0]
        self.uploads += uploads.values()
        return [file for file in rest if not (has_index and file.name == "index.html")]

    def _sort_zipped_download(self, files: list[File], source: str) -> bool:
        """If `files` is one zip of a platform's download, sort it. Return whether it was."""
        archive = files[0]
        if len(files) > 1 or archive.suffix != ".zip" or archive.path is None:
            return False
        try:
            with open_zip(archive) as opened:
                if not self._is_download(zip_files(opened)):
                    return False
        except Refused:
            return False
        files = zip_files(self._zips.enter_context(open_zip(archive)))
        self._sort(files, f"{source}/{archive.name}")
        return True

    def _is_class(self, files: list[File], alone: bool) -> bool:
        """Return whether a folder holds a whole class's work, and not one student's."""
        if self._is_download(files, least=1 if alone else 2):
            return True
        work = [file for file in files if file.is_work and file.suffix != ".py"]
        if not alone or any(i.parts[0] in self._labs or self._lab in i.parts[0] for i in work):
            return False
        return len({file.parts[0] for file in work if file.parts[1:]}) > 1

    def _add_student_folder(self, name: str, files: list[File], source: str) -> None:
        if any(file.parts[0] in self._labs and file.parts[1:] for file in files):
            # nbgrader's layout, with a folder for each lab.
            others = self._labs - {self._lab}
            files = [file for file in files if file.parts[0] not in others]
            files = [i.named(*i.parts[1:]) if i.parts[:-1] == (self._lab,) else i for i in files]
        if files:
            self.uploads.append(Upload(Claim(None, name), source, files))
        else:
            self.unplaced.append((f"{name}: this folder holds only other labs.", None))


def read_names(
    files: Sequence[File], lab: str, canvas_ids: Container[str] = ()
) -> dict[str, FileName]:
    """Parse the first part of each file's path, if a platform wrote it."""
    tops = {file.parts[0]: file for file in files if len(file.parts[0]) <= 1000}
    return read_platform_names(Download(tops, lambda top: _receipt(tops[top]), lab, canvas_ids))


def _receipt(file: File) -> str:
    try:
        return file.read().decode("utf-8-sig", errors="replace") if file.size < 100_000 else ""
    except Refused:
        return ""


def _below(files: Sequence[File]) -> list[File]:
    return [file.named(*file.parts[1:]) for file in files if file.parts[1:]]
