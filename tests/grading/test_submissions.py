"""One run over a class that holds every kind of submission."""

import csv
import html
import json
import re

import pytest

from grading.odd_class import MARKUP, odd_class
from support import CHECKOUT, FIRST, grade, hand_in, slow_but, treeschool
from treeschool_grader.authoring.creation import init

pytestmark = pytest.mark.xdist_group("odd_class")
KINDS = odd_class(CHECKOUT)
# These take seconds each, so they are graded apart from the class.
COSTLY = {"reads-x-train", "sleep", "scikit-learn", "zip-too-large"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return init(tmp_path_factory.mktemp("course"))


def grade_kinds(course, download, kinds):
    for student, kind in kinds.items():
        files = kind.files if isinstance(kind.files, dict) else {f"{FIRST}.ipynb": kind.files}
        hand_in(download / student, files)
    return grade(course, 1, download)["by_student"]


@pytest.fixture(scope="module")
def graded(course, tmp_path_factory):
    download = tmp_path_factory.mktemp("download")
    # This classmate's file is in submitted/ while the others are judged.
    grade_kinds(course, download, {"moved": KINDS["moved"]})
    kinds = {name: kind for name, kind in odd_class(course).items() if name not in COSTLY}
    return grade_kinds(course, download, kinds)


def feedback(course, student):
    return course.feedback(student, FIRST).read_text(encoding="utf-8")


@pytest.mark.parametrize("student", slow_but(KINDS, *KINDS.keys() - COSTLY))
def test_each_kind_earns_what_it_should_and_is_told_why(course, graded, student, tmp_path):
    kind = KINDS[student]
    result = graded.get(student) or grade_kinds(course, tmp_path, {student: kind})[student]
    if kind.points is None:
        assert (result["status"], result["points"]) == ("unreadable", None)
        assert kind.says in " ".join(result["notes"])
    else:
        assert tuple(exercise["points"] for exercise in result["exercises"]) == kind.points
        assert (result["status"], result["points"]) == ("graded", sum(kind.points))
    if student == "scikit-learn":
        # That note is the instructor's alone.
        assert kind.says in " ".join(result["notes"]) and kind.says not in feedback(course, student)
    else:
        assert kind.says in html.unescape(feedback(course, student))


def test_the_json_has_its_promised_fields(graded):
    assert graded["wrong"] | {"exercises": graded["wrong"]["exercises"][2:3]} == {
        "student": "wrong",
        "status": "graded",
        "points": 7.5,
        "max_points": 10,
        "notes": [],
        "exercises": [
            {
                "name": "compute_information_gain",
                "status": "passed",
                "points": 2.5,
                "max_points": 2.5,
                "carried_forward": True,
                "needs_person": False,
                "hint": None,
                "line": None,
                "clue": None,
            }
        ],
    }
    assert {exercise["status"] for exercise in graded["untouched"]["exercises"]} == {
        "not_attempted"
    }


def test_an_equal_copy_of_an_answer_gets_no_note(graded):
    assert graded["duplicated"]["notes"] == []


def test_markup_stays_text(course, graded):
    notebook = json.loads((course.autograded("markup", FIRST) / f"{FIRST}.ipynb").read_bytes())
    shown = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    shown += [out["data"]["text/html"] for c in notebook["cells"] for out in c.get("outputs", [])]
    report = course.report(FIRST).read_text(encoding="utf-8")
    for page in (feedback(course, "markup"), report, "".join(shown)):
        assert MARKUP in html.unescape(page)
        assert "<img" not in page and "<b>" not in page


def test_pages_are_self_contained(course, graded):
    for page in (feedback(course, "wrong"), course.report(FIRST).read_text(encoding="utf-8")):
        assert not re.search(r"<(script|link|img|iframe)|url\(|https?://", page)


def test_only_the_instructor_sees_a_hidden_case(course, graded):
    stored = json.loads(course.result("memorised", FIRST).read_bytes())
    case = "\n".join(stored["exercises"][0]["hidden_example"])
    expected = re.search(r"expected \S+", case)[0]
    assert case in html.unescape(course.report(FIRST).read_text(encoding="utf-8"))
    assert expected not in feedback(course, "memorised")
    assert expected not in (course.autograded("memorised", FIRST) / f"{FIRST}.ipynb").read_text()


def test_unreadable_work_is_exported_blank_and_untouched_work_as_zero(course, graded, tmp_path):
    treeschool(course, "export", 1, "--to", "csv", "--out", tmp_path / "grades.csv")
    with open(tmp_path / "grades.csv", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    exported = {row[0]: row[header.index(FIRST)] for row in rows}
    assert exported["pdf"] == "" and float(exported["untouched"]) == 0
