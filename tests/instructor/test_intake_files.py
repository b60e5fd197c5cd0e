"""Renamed, nested, zipped and oversized work, from loose files and folders."""

import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from instructor.handing_in import (
    LAB,
    NEXT_LAB,
    configure,
    contents,
    folder_of,
    handed_in,
    new_course,
    originals,
    take,
    take_zip,
    work,
    write,
    zipped,
)
from treeschool_grader.errors import UsageError

ADA, BO, OLD = work("ada"), work("bo"), work("old")
LITTER = {
    f".ipynb_checkpoints/{LAB}-checkpoint.ipynb": OLD,
    f"__MACOSX/._{LAB}.ipynb": b"\0\5\x16\7",
    ".DS_Store": b"\0",
}
LIMITS = "[limits]\nzip_mb = 0.1\nnotebook_mb = 0.05"


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path)


@pytest.fixture(params=["folder", "zip", "canvas", "collected"])
def hand_in(request, course, tmp_path):
    """Hands in these files as Ada's beside Bo's notebook, by each route, and gives her result."""

    def hand_in(files):
        both = {f"1001/{name}": content for name, content in files.items()} | {"1002/a.ipynb": BO}
        if request.param == "folder":
            take(course, folder_of(tmp_path / "class", both))
        elif request.param == "zip":
            take_zip(course, both)
        elif request.param == "canvas":
            take_zip(course, {"ada_1001_501_a.zip": zipped(files), "bo_1002_502_a.ipynb": BO})
        else:
            folder_of(course.submitted("1001", LAB), files)
            write(course.submitted("1002", LAB) / f"{LAB}.ipynb", BO)
        assert list(contents(course)) == ["1001", "1002"]
        assert contents(course)["1002"] == BO
        return handed_in(course)["1001"]

    return hand_in


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else {"lab.ipynb": ADA})


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"Copy of lab (1).ipynb": ADA}, "Copy of lab (1).ipynb"),
        ({"LAB.IPYNB": ADA}, "LAB.IPYNB"),
        ({"lab.ipynb.txt": ADA}, "lab.ipynb.txt"),
        ({"no suffix": ADA}, "no suffix"),
        ({"week 1/mine/实验.ipynb": ADA}, "week 1/mine/实验.ipynb"),
        ({"work.zip": zipped({"a/lab.ipynb": ADA} | LITTER)}, "work.zip/a/lab.ipynb"),
        ({"outer.zip": nested(2)}, "outer.zip/inner.zip/lab.ipynb"),
        ({"lab.ipynb": ADA} | LITTER, "lab.ipynb"),
        ({"a.ipynb": ADA, "z.ipynb": work("z", NEXT_LAB), "helper.py": "x = 1"}, "a.ipynb, not"),
        ({"a.ipynb": ADA, "damaged.zip": b"PK"}, "a.ipynb"),
    ],
)
def test_the_notebook_is_found_and_a_note_says_which(hand_in, files, named):
    ada = hand_in(files)
    assert (ada.content, ada.path.suffix) == (ADA, ".ipynb")
    assert any(named in note for note in ada.notes)


def test_an_attempted_copy_beats_the_untouched_lab(hand_in):
    untouched = ADA.replace(b"return 1", b"raise NotImplementedError")
    assert hand_in({f"{LAB}.ipynb": untouched, "Copy.ipynb": ADA}).content == ADA


def test_a_script_stays_a_script(hand_in):
    assert hand_in({"lab.py": "def compute_entropy(y): ..."}).path.suffix == ".py"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"report.pdf": b"%PDF"}, "No notebook was handed in, only"),
        ({"a.zip": zipped({"lab.ipynb": ADA})[:-30]}, "damaged or cut short"),
        ({"a.zip": zipped({"lab.ipynb": b" " * 200_000})}, "limit of 0.1 MB (zip_mb)"),
        ({"a.zip": zipped({"../lab.ipynb": ADA})}, "outside its folder"),
        ({"a.zip": zipped({"/lab.ipynb": ADA})}, "outside its folder"),
        ({"a.zip": zipped({"a/" * 40 + "lab.ipynb": ADA})}, "more than 32 deep"),
        ({"a/" * 40 + "lab.ipynb": ADA}, "more than 32 deep"),
        ({"a.zip": nested(4)}, "limit of 3"),
        ({"a.zip": zipped({"lab.ipynb": ADA}, zipfile.ZIP_BZIP2)}, "unusual method"),
        ({"lab.ipynb": ADA + b" " * 60_000}, "limit of 0.05 MB (notebook_mb)"),
    ],
)
def test_a_refusal_names_its_cause_and_touches_nobody_else(course, hand_in, files, cause):
    configure(course, LIMITS)
    ada = hand_in(files)
    assert ada.path is None
    assert cause in ada.refusal


def test_too_many_files_are_refused(course, tmp_path):
    many = zipped({f"{number}.ipynb": b"" for number in range(10_001)}, zipfile.ZIP_STORED)
    take(course, folder_of(tmp_path / "class", {"ada.zip": many, "bo.ipynb": BO}))
    assert "limit of 10000 files" in handed_in(course)["ada"].refusal


@pytest.mark.parametrize("as_zip", [False, True])
def test_a_raised_limit_lets_the_work_in(course, tmp_path, as_zip):
    large = ADA + b" " * 200_000
    files = {"ada.ipynb": large, "bo.ipynb": BO}
    path = (
        write(tmp_path / "in.zip", zipped(files)) if as_zip else folder_of(tmp_path / "in", files)
    )
    for settings, expected in ((LIMITS, None), ("", large), ("", large)):
        configure(course, settings)
        take(course, path)
        assert contents(course)["ada"] == expected


def test_a_link_is_not_followed(course, tmp_path):
    folder = folder_of(tmp_path / "class", {"bo/lab.ipynb": BO, "ada/.DS_Store": b""})
    (folder / "ada" / "lab.ipynb").symlink_to(course.solution(LAB))
    take(course, folder)
    assert contents(course) == {"ada": None, "bo": BO}


def test_a_loose_file_or_zip_belongs_to_its_stem(course, tmp_path):
    take(course, write(tmp_path / "ada.ipynb", ADA))
    take(course, write(tmp_path / "bo.zip", zipped({f"{LAB}.ipynb": BO})))
    assert contents(course) == {"ada": ADA, "bo": BO}
    assert handed_in(course)["ada"].path == course.submitted("ada", LAB) / f"{LAB}.ipynb"


def test_two_files_of_one_name_do_not_merge(course, tmp_path):
    paths = write(tmp_path / "a/lab.ipynb", ADA), write(tmp_path / "b/lab.ipynb", BO)
    (cause,) = take(course, *paths).unplaced
    assert "already lab's" in cause
    assert {ADA, BO} <= originals(course)


def test_names_that_a_file_system_would_confuse_stay_apart(course):
    names = ["ada", "Ada", "a:b", "a?b", "=1+1", "<b>", "CON", "x" * 300, ".hidden"]
    take_zip(course, {f"{name}/lab.ipynb": work(name) for name in names})
    found = contents(course)
    assert sorted(found.values()) == sorted(map(work, names))
    assert len({student.casefold() for student in found}) == len(names)


def test_nbgraders_layout_keeps_its_time(course, tmp_path):
    files = {
        f"ada/{LAB}/{LAB}.ipynb": ADA,
        f"ada/{LAB}/timestamp.txt": "2026-03-01 23:10:05.000000 UTC",
        f"bo/{NEXT_LAB}/{NEXT_LAB}.ipynb": BO,
    }
    (cause,) = take(course, folder_of(tmp_path / "collected", files)).unplaced
    assert "only other labs" in cause
    assert handed_in(course)["ada"].timestamp == datetime(2026, 3, 1, 23, 10, 5, tzinfo=UTC)


def test_collected_work_is_kept_when_a_new_attempt_replaces_it(course, tmp_path):
    write(course.submitted("ada", LAB) / "mine.ipynb", OLD)
    take(course, write(tmp_path / "ada.ipynb", ADA))
    assert contents(course) == {"ada": ADA}
    assert OLD in originals(course)


def test_a_file_mended_by_hand_survives_the_same_download(course):
    download = {"ada_1001_501_lab.ipynb": OLD[:-5]}
    take_zip(course, download)
    write(handed_in(course)["1001"].path, OLD)
    take_zip(course, download)
    assert contents(course) == {"1001": OLD}
    take_zip(course, {"ada_1001_502_lab.ipynb": ADA})
    assert contents(course) == {"1001": ADA}
    assert {OLD, OLD[:-5]} <= originals(course)


def test_unchanged_work_is_not_opened_again(course, tmp_path, monkeypatch):
    take(course, write(tmp_path / "ada.ipynb", ADA))
    read, read_bytes = [], Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.append(path) or read_bytes(path))
    take(course)
    folders = course.originals("ada", LAB), course.submitted("ada", LAB)
    assert read and not [path for path in read if any(map(path.is_relative_to, folders))]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("absent.zip", None, "There is no file or folder"),
        ("cut.zip", zipped({"ada.ipynb": ADA})[:-30], "Download it again"),
        ("empty.zip", zipped({}), "Found no submission"),
        ("course", None, "is the course itself"),
    ],
)
def test_a_wrong_path_is_a_wrong_call(course, tmp_path, name, content, cause):
    if content:
        write(tmp_path / name, content)
    with pytest.raises(UsageError, match=cause):
        take(course, tmp_path / name)
