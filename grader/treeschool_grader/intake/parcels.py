"""Grouping the files that an instructor gives into parcels, one for each attempt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError
from treeschool_grader.intake.items import (
    CHECKPOINTS,
    Item,
    Refused,
    file_item,
    folder_items,
    is_litter,
    open_zip,
    zip_items,
)
from treeschool_grader.intake.names import printable
from treeschool_grader.intake.people import Claim
from treeschool_grader.intake.platforms import read_names


@dataclass
class Parcel:
    """The files of one attempt. `late` is None if the platform does not say whether it was late.

    `address` is the platform's name for the notebook or its folder, by which feedback goes back.
    """

    claim: Claim
    source: str
    items: list[Item] = field(default_factory=list)
    time: str = ""
    late: bool | None = None
    upload: int = 0
    address: str = ""


class Sorter:
    """Groups files into `parcels`, and lists the rest in `unplaced`.

    Their items can be read only while `zips` is open.
    """

    def __init__(
        self, course: Course, lab: str, zips: ExitStack, canvas_ids: Container[str]
    ) -> None:
        self._canvas_ids = canvas_ids
        self._course, self._lab, self._zips = course, lab, zips
        self._labs = set(course.labs())
        self.parcels: list[Parcel] = []
        self.unplaced: list[tuple[str, Item | None]] = []

    def add(self, paths: Sequence[Path]) -> None:
        loose: dict[Path, list[Item]] = defaultdict(list)
        for path in paths:
            if path.is_dir():
                self._add_folder(path.resolve())
            elif path.suffix.lower() == ".zip":
                self._add_zip(file_item(path, path.name), alone=len(paths) == 1)
            else:
                loose[path.parent].append(file_item(path, path.name))
        for folder, items in loose.items():
            self._sort(items, printable(str(folder)), by_name=True)

    def _add_folder(self, folder: Path) -> None:
        items, name = folder_items(folder, skip=self._course.root), printable(folder.name)
        inside = [item.named(name, *item.parts) for item in items]
        work = [item.name for item in items if item.is_work]
        own = [f"{self._lab}.ipynb"], [f"{self._lab}/{self._lab}.ipynb"]
        named = read_names(inside[:1], self._lab).get(name)
        if work in own or (named and named.claim.platform != "canvas"):
            self._sort(inside, printable(str(folder.parent)))
            return
        self._sort(items, printable(str(folder)))
        filled = {item.parts[0] for item in items}
        for child in sorted(folder.glob("*/")):
            shown = printable(child.name)
            if shown not in filled and not is_litter(shown) and child != self._course.root:
                self.unplaced.append((f"{name}/{shown}: an empty folder.", None))

    def _add_zip(self, archive: Item, alone: bool) -> None:
        source = printable(str(archive.path))
        try:
            with open_zip(archive) as opened:
                is_own = self._is_one_students(archive, zip_items(opened), alone)
        except Refused as refusal:
            if alone:
                raise UsageError(f"{refusal} Download it again.") from None
            is_own = True
        if is_own:
            self._sort([archive], source, by_name=True)
            return
        items = zip_items(self._zips.enter_context(open_zip(archive)))
        if {item.parts[0] for item in items if len(item.parts) > 1} == {archive.stem}:
            items = [item.named(*item.parts[1:] or item.parts) for item in items]
        self._sort(items, source)

    def _is_one_students(self, archive: Item, items: list[Item], alone: bool) -> bool:
        """Return whether a zip holds one student's work, and not a whole class's."""
        if self._is_download(items) or self._is_download(_below(items)):
            return False
        if read_names([archive], self._lab):
            return True
        work = [item for item in items if item.is_work]
        work = [item for item in work if item.suffix != ".py"] or work
        if len(work) > 1:
            return False
        if not alone or any(item.fault for item in items):
            return True
        return any(
            self._lab in item.stem and set(item.parts[:-1]) <= {archive.stem, self._lab}
            for item in work
        )

    def _is_download(self, items: Sequence[Item], least: int = 1) -> bool:
        return len({named.claim for named in read_names(items, self._lab).values()}) >= least

    def _sort(self, items: Sequence[Item], source: str, by_name: bool = False) -> None:
        """Group the items into parcels.

        `by_name` means that the instructor named each file, so each is a submission whatever its
        type.
        """
        rest = self._sort_named(items, source)
        folders: dict[str, list[Item]] = defaultdict(list)
        stems: dict[str, list[Item]] = defaultdict(list)
        for item in rest:
            if item.parts[0] == "..":
                self.unplaced.append((f"{source}: {item.fault}", None))
            elif item.parts[0] != CHECKPOINTS:
                (folders[item.parts[0]] if item.parts[1:] else stems[item.stem]).append(item)

        loose_work = False
        for stem, files in stems.items():
            if by_name or any(item.is_work for item in files):
                loose_work = True
                if by_name or not self._sort_zipped_download(files, source):
                    self.parcels.append(Parcel(Claim(None, stem), source, files))
            else:
                cause = "not a notebook, and its name does not say whose it is."
                self.unplaced += [(f"{item.name}: {item.fault or cause}", item) for item in files]
        for name, files in folders.items():
            inside = _below(files)
            if self._is_class(inside, alone=len(folders) == 1 and not loose_work):
                self._sort(inside, f"{source}/{name}")
            else:
                self._add_student_folder(name, inside, source)

    def _sort_named(self, items: Sequence[Item], source: str) -> list[Item]:
        """Make parcels of the items whose names a platform wrote, and return the other items."""
        names = read_names(items, self._lab, self._canvas_ids)
        has_index = any(named.claim.platform == "brightspace" for named in names.values())
        rest = [item for item in items if item.parts[0] not in names]
        known = [(names[item.parts[0]], item) for item in items if item.parts[0] in names]
        parcels: dict[tuple[Claim, str], Parcel] = {}
        for named, item in sorted(known, key=lambda pair: pair[0].upload):
            parcel = parcels.setdefault(
                (named.claim, named.time), Parcel(named.claim, source, time=named.time)
            )
            parts = tuple(filter(None, (named.file, *item.parts[1:])))
            parcel.items.append(item.named(*parts or item.parts))
            parcel.late, parcel.upload = parcel.late or named.late, named.upload
            if item.suffix == ".ipynb" or not parcel.address.lower().endswith(".ipynb"):
                parcel.address = item.parts[0]
        self.parcels += parcels.values()
        return [item for item in rest if not (has_index and item.name == "index.html")]

    def _sort_zipped_download(self, files: list[Item], source: str) -> bool:
        """If `files` is one zip of a platform's download, sort it. Return whether it was."""
        archive = files[0]
        if len(files) > 1 or archive.suffix != ".zip" or archive.path is None:
            return False
        try:
            with open_zip(archive) as opened:
                if not self._is_download(zip_items(opened)):
                    return False
        except Refused:
            return False
        items = zip_items(self._zips.enter_context(open_zip(archive)))
        self._sort(items, f"{source}/{archive.name}")
        return True

    def _is_class(self, items: list[Item], alone: bool) -> bool:
        """Return whether a folder holds a whole class's work, and not one student's."""
        if self._is_download(items, least=1 if alone else 2):
            return True
        work = [item for item in items if item.is_work and item.suffix != ".py"]
        if not alone or any(i.parts[0] in self._labs or self._lab in i.parts[0] for i in work):
            return False
        return len({item.parts[0] for item in work if item.parts[1:]}) > 1

    def _add_student_folder(self, name: str, items: list[Item], source: str) -> None:
        if any(item.parts[0] in self._labs and item.parts[1:] for item in items):
            # nbgrader's layout, with a folder for each lab.
            others = self._labs - {self._lab}
            items = [item for item in items if item.parts[0] not in others]
            items = [i.named(*i.parts[1:]) if i.parts[:-1] == (self._lab,) else i for i in items]
        if items:
            self.parcels.append(Parcel(Claim(None, name), source, items))
        else:
            self.unplaced.append((f"{name}: this folder holds only other labs.", None))


def _below(items: Sequence[Item]) -> list[Item]:
    return [item.named(*item.parts[1:]) for item in items if item.parts[1:]]
