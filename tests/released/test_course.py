"""A course that the release graded, and a person marked, opens whole."""

import json
import shutil
from types import SimpleNamespace

import pytest
from nbgrader.api import Gradebook
from traitlets.config.loader import PyFileConfigLoader
from traitlets.utils.importstring import import_item

from released.stored import LABS, grade, notebook, treeschool, unpack
from support import nbgrader

pytestmark = pytest.mark.xdist_group("released course")
GRADED = LABS[:2]
# These may be put differently, and keep their type. Every other field keeps its value.
FREE = {"hint", "remark", "example", "hidden_example", "behaviour", "code", "tests", "settings"}
FREE |= {"notes", "report", "warnings"}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Left as it was stored: a test that writes takes `course`."""
    return unpack(tmp_path_factory.mktemp("released"))


@pytest.fixture
def course(released, tmp_path):
    return shutil.copytree(released / "course", tmp_path / "course")


@pytest.fixture(scope="module")
def regraded(released, tmp_path_factory):
    root = shutil.copytree(released / "course", tmp_path_factory.mktemp("regraded") / "course")
    # One is forced, so that work is judged again even if today's code sees no need.
    printed = {GRADED[0]: grade(root, GRADED[0], "--force"), GRADED[1]: grade(root, GRADED[1])}
    return SimpleNamespace(root=root, printed=printed)


def exported(course):
    """The sheet, and the warnings."""
    run = treeschool(
        course, "export", *GRADED, "--to", "csv", "--out", "../grades.csv", "--provisional"
    )
    # The release called a grade that waits "graded".
    return (course.parent / "grades.csv").read_bytes().replace(
        b"provisional", b"graded"
    ), run.stderr


def gradebook(course):
    """Each grade, comment, time and penalty, read by stock nbgrader."""
    found = {}
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "treeschool") as book:
        for lab in GRADED:
            for work in book.notebook_submissions(lab, lab):
                student = work.student.id
                found[lab, student] = work.assignment.timestamp, work.late_submission_penalty
                for mark in work.grades:
                    scores = mark.auto_score, mark.manual_score, mark.extra_credit, mark.max_score
                    found[lab, student, "grade", mark.name] = *scores, mark.needs_manual_grade
                for comment in work.comments:
                    found[lab, student, "comment", comment.name] = comment.manual_comment
    return found


def assert_kept(old, new, where):
    """`new` says all that `old` did. It may have more fields."""
    if where[-1] in FREE:
        assert type(new) is type(old) and (new or not old), where
    elif isinstance(old, dict):
        assert old.keys() <= new.keys(), where
        assert old or not new, where
        for name, value in old.items():
            assert_kept(value, new[name], (*where, name))
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            assert_kept(before, after, (*where, index))
    else:
        assert new == old and isinstance(new, bool) == isinstance(old, bool), where


def test_export_before_any_regrade_gives_the_released_sheet(released, course):
    assert exported(course)[0] == (released / "printed/grades.csv").read_bytes()


def test_export_after_a_regrade_gives_it_too(released, regraded):
    sheet, warnings = exported(regraded.root)
    assert sheet == (released / "printed/grades.csv").read_bytes()
    # A mark taken for rewritten would bring its student's name up.
    assert "extended" in warnings and "helped" not in warnings


@pytest.mark.parametrize("lab", GRADED)
def test_grade_prints_the_released_fields_and_points(released, regraded, lab):
    old = json.loads((released / f"printed/{lab}.json").read_bytes())
    assert_kept(old, regraded.printed[lab], (lab,))
    assert (regraded.root / regraded.printed[lab]["report"]).is_file()


def test_a_regrade_keeps_each_mark_and_comment_and_flags_none(course, regraded):
    before, after = gradebook(course), gradebook(regraded.root)
    lab = GRADED[0]
    assert before[lab, "wrong", "grade", "hidden_compute_entropy"] == (2, 1.25, 0.25, 2.5, False)
    assert before[lab, "right", "grade", "written"] == (None, 2, 0.5, 2, False)
    assert before[lab, "right", "comment", "answer_compute_entropy"] == "Neat: très bien."
    assert {key: after[key] for key in before} == before
    page = (regraded.root / f"feedback/wrong/{lab}/{lab}.html").read_text(encoding="utf-8")
    assert "The right idea." in page and "Not so." in page


def test_result_json_keeps_its_fields_and_their_meaning(released, regraded):
    paths = sorted((released / "course").glob("autograded/*/*/result.json"))
    assert len(paths) == 12
    for path in paths:
        name = path.relative_to(released / "course")
        old, new = (json.loads(file.read_bytes()) for file in (path, regraded.root / name))
        assert new["format"] >= old.pop("format")
        for exercise in old["exercises"] if name.parts[1] == "wrong" else ():
            # That notebook shows a tick for each exercise, which now asks for a person.
            exercise["needs_person"] = exercise["status"] == "failed"
        assert_kept(old, new, (name,))
        for before, after in zip(old["exercises"], new["exercises"], strict=True):
            assert set(before["code"].splitlines()) <= set(after["code"].splitlines()), name


def test_a_regrade_leaves_every_file_that_was_handed_in(released, regraded):
    old = released / "course"
    paths = [*old.glob("originals/*/*/*/*"), *old.glob("submitted/*/*/[!.]*")]
    assert "helpers.py" in {path.name for path in paths}
    for path in [*paths, old / ".treeschool/secret", old / "course.toml"]:
        assert (regraded.root / path.relative_to(old)).read_bytes() == path.read_bytes()


def test_a_new_attempt_is_listed_as_changed(released, course, tmp_path):
    again = shutil.copy(released / f"solved/{GRADED[0]}.ipynb", tmp_path / "wrong.ipynb")
    changed = grade(course, 1, again)["changed"]
    assert_kept([{"student": "wrong", "before": 9.25, "after": 10}], changed, ("changed",))
    *_, waits = gradebook(course)[GRADED[0], "wrong", "grade", "hidden_compute_entropy"]
    assert waits, "an answer that really was rewritten is flagged"


def test_the_courses_own_nbgrader_settings_load(course):
    settings = PyFileConfigLoader("nbgrader_config.py", str(course)).load_config()
    assert settings.CourseDirectory.source_directory == "solutions"
    # nbgrader imports these only when it needs them.
    assert all(map(import_item, settings.GenerateAssignment.preprocessors))


@pytest.mark.slow
def test_stock_nbgrader_makes_a_lab_with_those_settings(course):
    notebook(course, "notebooks", LABS[2]).unlink()
    nbgrader(course, "generate_assignment", LABS[2], "--force")
    assert b"raise NotImplementedError" in notebook(course, "notebooks", LABS[2]).read_bytes()


@pytest.mark.parametrize(
    "labs", [LABS[:1], pytest.param(LABS, marks=pytest.mark.slow)], ids=["one", "all"]
)
def test_build_and_release_work(course, tmp_path, labs):
    for lab in labs:
        notebook(course, "notebooks", lab).unlink()
    treeschool(course, "build", "1", "--check", status=1)
    treeschool(course, "build", *labs)
    treeschool(course, "release", tmp_path / "out", "--labs", ",".join(labs))
    for lab in labs:
        text = (tmp_path / "out" / lab / f"{lab}.ipynb").read_text(encoding="utf-8")
        assert "raise NotImplementedError" in text and "hidden_tests(" not in text
