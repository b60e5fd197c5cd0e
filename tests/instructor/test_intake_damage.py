"""Arbitrary and damaged zips, and runs that are cut short."""

import os
import re
import shutil
import struct
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from instructor.handing_in import (
    LAB,
    contents,
    handed_in,
    new_course,
    originals,
    students,
    take,
    take_zip,
    work,
    write,
    zipped,
)
from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError

ADA, BO = work("ada"), work("bo")
SEEDED = settings(derandomize=True, deadline=None, max_examples=50, database=None)
OWN = "originals submitted .treeschool autograded feedback reports gradebook.db".split()
MACOS_LITTER = r"__MACOSX|(^|[/\\])\._"
PARTS = st.one_of(
    st.sampled_from(["..", ".", "", "C:", "a", "A", "a\\b", LAB, "__MACOSX", "timestamp.txt"]),
    st.text("aB1_-. é实:*?<\n\u202e", max_size=8),
)
NAMES = st.builds(
    lambda front, parts, suffix: front + "/".join(parts) + suffix,
    st.sampled_from(
        [
            "",
            "x_1001_501_",
            "X_2001_assignsubmission_file/",
            "L_x_attempt_2026-03-01-23-10-05_",
            "1-2 - X - Mar 1, 2026 1110 PM - ",
        ]
    ),
    st.lists(PARTS, min_size=1, max_size=4),
    st.sampled_from([".ipynb", ".py", ".zip", ".pdf", "x"]),
)
DAMAGE = st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), max_size=4)


def damaged(content, changes):
    data = bytearray(content)
    for place, value in changes:
        data[place % len(data)] = value
    return bytes(data)


def files_outside(course):
    """Whatever lies where taking in has no business."""
    own = [course.root / name for name in OWN]
    paths = (path for path in course.root.parent.rglob("*") if path.is_file())
    return {path for path in paths if not any(map(path.is_relative_to, own))}


@SEEDED
@given(st.dictionaries(NAMES, st.sampled_from([ADA, b"", zipped({"a.ipynb": ADA})])), DAMAGE)
def test_a_students_zip_is_read_or_refused_and_disturbs_nobody(files, changes):
    with tempfile.TemporaryDirectory() as folder:
        course = new_course(Path(folder))
        before = files_outside(course)
        own = damaged(zipped(files), changes)
        take_zip(course, {"ada_1001_501_a.zip": own, "bo_1002_502_a.ipynb": BO})
        ada = handed_in(course)["1001"]
        assert ada.path.read_bytes() in (ADA, *files.values()) if ada.path else ada.refusal
        assert contents(course)["1002"] == BO
        assert own in originals(course)
        assert files_outside(course) == before | {course.root.parent / "download.zip"}


@SEEDED
@given(st.lists(NAMES, min_size=1, max_size=6, unique=True))
def test_no_notebook_of_a_download_is_dropped_in_silence(names):
    files = {name: work(index) for index, name in enumerate(names)}
    with tempfile.TemporaryDirectory() as folder:
        course = new_course(Path(folder))
        intake = take_zip(course, files | {"bo_1002_502_a.ipynb": BO})
        found, kept = handed_in(course), originals(course)
        notes = " ".join(note for each in found.values() for note in each.notes)
        faults = [each.refusal for each in found.values() if each.refusal] + intake.unplaced
        if not any("outside its folder" in text for text in (notes, *faults)):
            assert {files[name] for name in files if not re.search(MACOS_LITTER, name)} <= kept
        assert list(found) == students(intake)
        assert contents(course)["1002"] == BO


@SEEDED
@given(DAMAGE)
def test_a_damaged_download_never_gives_damaged_work(changes):
    download = zipped({"ada_1001_501_a.ipynb": ADA, "bo_1002_502_a.ipynb": BO})
    with tempfile.TemporaryDirectory() as folder, suppress(UsageError):
        course = new_course(Path(folder))
        take(course, write(Path(folder, "in.zip"), damaged(download, changes)))
        assert set(contents(course).values()) <= {ADA, BO, None}


def test_a_zip_that_understates_its_size_is_not_unpacked(tmp_path):
    course, own = new_course(tmp_path), bytearray(zipped({"a.ipynb": b" " * 5_000_000}))
    struct.pack_into("<I", own, own.index(b"PK\1\2") + 24, 100)
    take_zip(course, {"ada_1001_501_a.zip": bytes(own)})
    assert "damaged" in handed_in(course)["1001"].refusal


def state(course):
    found = handed_in(course).items()
    return {student: (s.content, s.timestamp) for student, s in found}


def test_a_kill_at_any_moment_loses_nothing(tmp_path, monkeypatch):
    """A copy made just before each file takes its place is what a kill there would leave."""
    course, old, mended, collected = new_course(tmp_path), *map(work, ("old", "mended", "kept"))
    name = "Lab_{}_attempt_2026-03-0{}-12-00-00_lab.{}".format
    take_zip(course, {name("ada", 1, "ipynb"): old, name("x", 1, "ipynb"): old})
    write(handed_in(course)["ada"].path, mended)
    write(course.submitted("bo", LAB) / "mine.ipynb", collected)
    write(course.submitted("bo", LAB) / "timestamp.txt", "2026-03-01 10:00:00 UTC")
    files = {name("ada", 2, "py"): ADA, name("bo", 2, "ipynb"): BO, name("cy", 2, "ipynb"): BO}
    download, copies = write(tmp_path / "new.zip", zipped(files)), []
    before = state(Course(shutil.copytree(course.root, tmp_path / "before")))

    def copy():
        copies.append(Course(shutil.copytree(course.root, tmp_path / str(len(copies)))))

    def copying(source, target, replace=os.replace):
        copy()
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", copying)
        take(course, download)
    after = state(course)
    assert len(copies) > 15
    assert [content for content, _ in after.values()] == [ADA, BO, BO, old]
    for killed in copies:
        twin = Course(shutil.copytree(killed.root, killed.root.with_suffix(".twin")))
        for student, found in state(twin).items():
            assert found in (before.get(student), after[student])
        for each in (killed, twin):
            take(each, download)
            assert state(each) == after
            assert {old, mended, collected, ADA, BO} <= originals(each)
