"""A command that is killed at any of its writes loses nothing, and can be run again."""

import json
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from own_course.editing import NEW, Solution, built, code, new_lab, small_course, text
from support import CHECKOUT, FIRST
from treeschool_grader.authoring import creation
from treeschool_grader.authoring.build import build
from treeschool_grader.authoring.lab_history import packaged_base, set_base
from treeschool_grader.authoring.next_term import next_term
from treeschool_grader.authoring.transaction import JOURNAL, files_under
from treeschool_grader.authoring.upgrade import undo, upgrade
from treeschool_grader.course import Course
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.errors import UsageError
from treeschool_grader.release.handout import release


def contents(root):
    """Every file, but for the locks. Those that differ at each run are there by name alone."""
    names = [name for name in files_under(root) if not name.endswith(".lock")]
    return {n: n.endswith(("secret", ".db")) or (root / n).read_bytes() for n in names}


@contextmanager
def kills(root, every=1):
    """Yield a list that gets a copy of `root` as a kill before each change to it would leave it."""
    copies, seen, is_copying = [], [], False

    def watched(change):
        def call(path, *arguments, **options):
            nonlocal is_copying
            if not is_copying and root.exists() and str(path).startswith(str(root)):
                is_copying = True
                if (state := contents(root)) not in seen:
                    if len(seen) % every == 0:
                        copies.append(shutil.copytree(root, f"{root}-killed-{len(seen)}"))
                    seen.append(state)
                is_copying = False
            return change(path, *arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "rename", "unlink", "rmdir", "mkdir"):
            patch.setattr(os, name, watched(getattr(os, name)))
        patch.setattr(Path, "write_bytes", watched(Path.write_bytes))
        yield copies
    copies[:] = map(Path, copies)
    assert len(copies) > 2


@pytest.fixture
def course(tmp_path):
    """A course of one very short lab, as if that had come with Treeschool."""
    made = small_course(tmp_path / "course")
    new_lab(made, text("Some words."))
    built(made, NEW)
    set_base(made, NEW, packaged_base(made, NEW))
    return made


@pytest.fixture
def newer(course, tmp_path):
    packaged = Course(shutil.copytree(course.root, tmp_path / "newer"))
    with Solution(packaged, NEW) as lab:
        lab.cells[0].source += "\n\nA new welcome."
    return packaged


def test_upgrade(course, newer):
    with kills(course.root) as killed:
        said = upgrade(course, newer, [], write=True).lines
    assert b"A new welcome." in course.notebook(NEW).read_bytes()
    for again in map(Course, killed):
        assert again.labs() == [NEW] and again.notebook(NEW).is_file()
        assert upgrade(again, newer, [], write=True).lines == said
        assert contents(again.root) == contents(course.root)


def test_undo_goes_back_one_version_and_no_further(course, newer):
    upgrade(course, newer, [], write=True)
    wanted = course.solution(NEW).read_bytes()
    with Solution(newer, NEW) as lab:
        lab.cells.append(code("print('A second upgrade')"))
    upgrade(course, newer, [], write=True)
    with kills(course.root) as killed:
        undo(course, [NEW])
    assert course.solution(NEW).read_bytes() == wanted
    for again in map(Course, killed):
        assert again.labs() == [NEW] and again.notebook(NEW).is_file()
        undo(again, [NEW])
        assert contents(again.root) == contents(course.root)


def test_after_a_killed_upgrade_a_preview_tells_it_and_undo_takes_back_only_that(course, newer):
    before = contents(course.root)
    with kills(course.root) as killed:
        upgrade(course, newer, [], write=True)
    again = Course(killed[-1])
    half_made = contents(again.root)
    assert "1 cells are new" in upgrade(again, newer, [], write=False).lines[0]
    assert contents(again.root) == half_made
    assert "was interrupted" in undo(again, [NEW])[0]
    assert contents(again.root) == before


def test_an_edit_after_a_killed_upgrade_is_kept(course, newer):
    with kills(course.root, every=2) as killed:
        upgrade(course, newer, [], write=True)
    for again in map(Course, killed):
        with Solution(again, NEW) as lab:
            lab.cells[2].source += "\n\nMine."
        upgrade(again, newer, [], write=True)
        solution = again.solution(NEW).read_bytes()
        assert b"Mine." in solution and b"A new welcome." in solution
        assert not (again.root / JOURNAL).exists()


def test_next_term(course, tmp_path):
    with kills(tmp_path / "next") as killed:
        whole = contents(next_term(course, tmp_path / "next").root)
    for folder in killed:
        assert (folder / "course.toml").exists() == (contents(folder).keys() >= whole.keys())
        assert contents(next_term(course, folder).root) == whole


@pytest.mark.parametrize(
    ("colab", "every"), [(True, 1), pytest.param(False, 100, marks=pytest.mark.slow)]
)
def test_release_even_if_the_lab_was_edited_since(course, tmp_path, colab, every):
    with kills(tmp_path / "out", every) as killed:
        release(course, [NEW], tmp_path / "out", colab=colab)
    (course.root / "course.toml").write_text("format = 1\n[due]\n50 = 2031-03-02")
    release(course, [NEW], tmp_path / "edited", colab=colab)
    for folder in killed:
        release(course, [NEW], folder, colab=colab)
        assert contents(folder) == contents(tmp_path / "edited") != contents(tmp_path / "out")


def test_a_half_made_folder_that_someone_has_worked_in_is_refused_and_kept(course, tmp_path):
    with kills(tmp_path / "next") as killed:
        next_term(course, tmp_path / "next")
    used = Course(killed[-1])
    used.solution(NEW).write_text("my work")
    with pytest.raises(UsageError, match="not an empty folder"):
        next_term(course, used.root)
    assert used.solution(NEW).read_text() == "my work" and used.gradebook.exists()


def test_init(course, tmp_path, monkeypatch):
    monkeypatch.setattr(creation, "installed_course", lambda: course)
    with kills(tmp_path / "new") as killed:
        whole = contents(creation.init(tmp_path / "new").root)
    assert NEW in json.loads(whole["solutions/.packaged.json"])["labs"]
    for folder in killed:
        assert contents(creation.init(folder).root) == whole
        with Gradebook(Course(folder)):
            pass


def test_a_learners_copy(course, tmp_path):
    with kills(tmp_path / "work") as killed:
        creation.own_copy(course, tmp_path / "work")
    for folder in killed:
        creation.own_copy(course, folder)
        assert contents(folder) == contents(tmp_path / "work")


def test_a_build_that_removes_the_checks(tmp_path):
    course = small_course(tmp_path / "course", FIRST)
    with Solution(course) as lab:
        lab.cells.append(code("print('Well done')"))
    build(course, [FIRST])
    shutil.copy(CHECKOUT.solution(FIRST), course.solution(FIRST))
    with kills(course.root, every=4) as killed:
        build(course, [FIRST])
    for folder in killed:
        build(Course(folder), [FIRST])
        assert contents(folder) == contents(course.root)
