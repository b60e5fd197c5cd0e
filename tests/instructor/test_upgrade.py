"""Bringing newer labs into a course, and starting the next term."""

import json
import shutil
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from own_course.editing import small_course
from support import FIRST, grades_of, hand_in, mark_by_hand, sitting, treeschool
from treeschool_grader.authoring.merging import base_of, merge, text_of
from treeschool_grader.authoring.next_term import next_term
from treeschool_grader.authoring.upgrade import undo, upgrade
from treeschool_grader.commands import grade as run
from treeschool_grader.errors import UsageError

SECOND = "02_growing_trees"


def cells(words):
    """A cell for each word. Its first letter is its id, but `_` stands for a lost id."""
    return [
        {"cell_type": "markdown", "id": word[0], "metadata": {}, "source": word.lstrip("_")}
        for word in words.split()
    ]


@pytest.mark.parametrize(
    ("own", "new", "merged", "conflicts"),
    [
        ("a b c d", "a b2 x c", "a b2 x c", ""),
        ("a b1 y c d", "a2 b c x d", "a2 b1 y c x d", ""),
        ("a b1 c d", "a b2 c d", "a b1 c d", "b1"),
        ("a b1 c d", "a c d", "a b1 c d", "b1"),
        ("a b2 c d", "a b2 c d", "a b2 c d", ""),
        ("a d", "a b2 x c d z", "a d z", ""),
        ("a b1 y c d", "a c d b", "a c d b1 y", ""),
        ("c d a b", "a2 x b c d", "c d a2 x b", ""),
        ("_a _b _c _d", "a b2 c d", "a b2 c d", ""),
        ("a b b c d", "a b2 c d", "a b2 b c d", ""),
        ("a b x c d", "a b x c d2", "a b x c d2", ""),
    ],
)
def test_each_cell_comes_from_the_side_that_changed_it(own, new, merged, conflicts):
    result = merge(base_of(cells("a b c d")), cells(own), cells(new))
    assert " ".join(map(text_of, result.cells)) == merged
    assert " ".join(text_of(mine) for mine, _ in result.conflicts) == conflicts


def versions(suffix):
    words = [letter + end for letter in "abcdxy" for end in ("", suffix)]
    return st.lists(st.sampled_from([*words, *(f"_{word}" for word in words)])).map(" ".join)


@given(versions("1"), versions("2"))
def test_no_text_of_the_instructors_is_ever_lost(own, new):
    result = merge(base_of(cells("a b c d")), cells(own), cells(new))
    written = [text for text in map(text_of, cells(own)) if text not in "abcd"]
    assert set(written) <= set(map(text_of, result.cells))


def edit(course, lab, change):
    notebook = json.loads(course.solution(lab).read_bytes())
    change(notebook["cells"])
    course.solution(lab).write_text(json.dumps(notebook))


def add_to(cell, text):
    cell["source"] = text_of(cell) + f"\n\n{text}"


@pytest.fixture
def new_course(tmp_path):
    return small_course(tmp_path / "course", FIRST, SECOND)


@pytest.fixture
def newer(tmp_path):
    """The first two packaged labs, with two sentences added to each."""
    packaged = small_course(tmp_path / "newer", FIRST, SECOND)
    for lab in (FIRST, SECOND):
        edit(packaged, lab, lambda cells: add_to(cells[0], "New welcome."))
        edit(packaged, lab, lambda cells: add_to(cells[-2], "New farewell."))
    return packaged


def test_an_upgrade_keeps_edits_and_marks_shows_conflicts_and_can_be_undone(
    new_course, newer, tmp_path
):
    def instructors_edits(cells):
        add_to(cells[0], "My welcome.")
        hidden = next(cell for cell in cells if cell["id"] == "hidden_split_dataset")
        hidden["metadata"]["nbgrader"]["points"] = 4

    course = new_course
    edit(course, FIRST, instructors_edits)
    treeschool(course, "build", 1)
    run.grade(course, FIRST, [hand_in(tmp_path / "in", {"ada.ipynb": sitting().notebook()})])
    mark_by_hand(course, "ada", FIRST, "written", 1.5)
    before = course.solution(FIRST).read_bytes(), course.notebook(FIRST).read_bytes()

    assert "Cell 1 is yours" in "\n".join(upgrade(course, newer, [], write=False).lines)
    assert b"New welcome." not in course.solution(SECOND).read_bytes()
    assert "work has been handed in" in upgrade(course, newer, [], write=True).lines[0]
    assert course.solution(FIRST).read_bytes() == before[0]
    assert b"New welcome." in course.notebook(SECOND).read_bytes()

    said = "\n".join(upgrade(course, newer, [FIRST], write=True).lines)
    assert "Cell 1 is yours" in said and "+New welcome." in said
    text = course.notebook(FIRST).read_text(encoding="utf-8")
    assert "My welcome." in text and "New farewell." in text and "New welcome." not in text
    (ada,) = run.grade(course, FIRST).rows
    assert ada.grade.points == 13
    assert upgrade(course, newer, [], write=True).lines == []

    edit(course, FIRST, lambda cells: add_to(cells[0], "A later edit."))
    kept = course.root / undo(course, [FIRST])[0].split()[-1].rstrip(".")
    assert (course.solution(FIRST).read_bytes(), course.notebook(FIRST).read_bytes()) == before
    assert b"A later edit." in (kept / "solutions" / f"{FIRST}.ipynb").read_bytes()
    with pytest.raises(UsageError, match="no upgrade to undo"):
        undo(course, [FIRST])
    assert "Cell 1 is yours" in "\n".join(upgrade(course, newer, [FIRST], write=False).lines)


def test_a_released_or_removed_lab_changes_only_when_asked(new_course, newer, tmp_path):
    treeschool(new_course, "release", tmp_path / "handout", "--labs", 1)
    shutil.rmtree(new_course.solution(SECOND).parent)
    (line,) = upgrade(new_course, newer, [], write=True).lines
    assert "it was released" in line and SECOND not in new_course.labs()
    upgrade(new_course, newer, [SECOND], write=True)
    assert b"New welcome." in new_course.notebook(SECOND).read_bytes()


def test_a_damaged_lab_stops_the_upgrade_before_any_change(new_course, newer):
    new_course.solution(SECOND).write_text("{")
    with pytest.raises(UsageError, match="not a valid notebook"):
        upgrade(new_course, newer, [], write=True)
    assert b"New welcome." not in new_course.solution(FIRST).read_bytes()


def test_the_next_term_has_the_labs_and_settings_but_no_students(new_course, tmp_path):
    (new_course.root / "course.toml").write_text(
        "format = 1\n[due]\n1 = 2026-03-01\n[late]\npercent_per_day = 5\n"
        '# Ada is ill.\n[[extensions]]\nstudent = "ada"\ndays = 2\n'
    )
    edit(new_course, FIRST, lambda cells: add_to(cells[0], "My welcome."))
    shutil.rmtree(new_course.solution(SECOND).parent)
    run.grade(new_course, FIRST, [hand_in(tmp_path / "in", {"ada.ipynb": sitting().notebook()})])
    course = next_term(new_course, tmp_path / "next")
    settings = (course.root / "course.toml").read_text(encoding="utf-8")
    assert tomllib.loads(settings) == {"format": 1, "late": {"percent_per_day": 5}}
    assert "2026-03-01" in settings and "ada" not in settings.lower()
    assert course.labs() == new_course.labs() and course.secret() != new_course.secret()
    assert b"My welcome." in course.solution(FIRST).read_bytes()
    assert not (course.root / "submitted").exists()
    assert grades_of(course) == {}
    with pytest.raises(UsageError, match="not an empty folder"):
        next_term(new_course, course.root)
