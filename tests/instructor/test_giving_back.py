"""Blackboard's and Brightspace's sheets, and Canvas's and Brightspace's zips of feedback."""

import io
import zipfile

import nbformat
import pytest

from instructor.giving_back import column, comment_on, exported, feedback_of, graded
from instructor.handing_in import (
    CANVAS_SHEET,
    LAB,
    NEXT_LAB,
    new_course,
    take,
    take_zip,
    work,
    write,
    zipped,
)
from treeschool_grader.errors import UsageError
from treeschool_grader.export import export
from treeschool_grader.intake.membership import join

BLACKBOARD = """\
Last Name,First Name,Username,Student ID,Lab 1 [Total Pts: 20 Score] |4001,Quiz [Total Pts: 5] |402
Example,Ada,aexample,S001,Needs Grading,4.00
Sample,Bo,bsample,S002,17.00,
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:20 Weight:10>,\
Essay Points Grade,End-of-Line Indicator
#3002,#aexample,Example,Ada,,4,#
#3001,#bsample,Sample,Bo,,,#
"""
ADAS_FOLDER = "3001-4001 - Ada Example - Mar 1, 2026 1110 PM"


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path)


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), ("\t", "utf-16-le")])
def test_blackboard(course, tmp_path, separator, encoding):
    def saved(text):
        return ("\ufeff" + text.replace(",", separator)).encode(encoding)

    take_zip(course, {"Lab 1_aexample_attempt_2026-03-01-23-10-05_lab.ipynb": work(1)})
    graded(course, "aexample", 7.5)
    comment_on(course, "aexample", "a < b")
    out = tmp_path / "upload.xls"
    export(course, [LAB], "blackboard", write(tmp_path / "gc.xls", saved(BLACKBOARD)), out)
    assert out.read_bytes() == saved(
        "Last Name,First Name,Username,Student ID,Lab 1 [Total Pts: 20 Score] |4001,"
        "Feedback to Learner,Feedback Format\n"
        "Example,Ada,aexample,S001,15.00,On the written answer: a &lt; b,HTML\n"
    )


@pytest.mark.parametrize("roster", [True, False])
def test_brightspace_joins_by_name_and_never_by_the_zips_number(course, tmp_path, roster):
    sheet = write(tmp_path / "r.csv", BRIGHTSPACE) if roster else None
    (ada,) = take_zip(course, {f"{ADAS_FOLDER} - lab.ipynb": work(1)}, roster=sheet).students
    graded(course, ada, 7.5)
    header, row = exported(course, "brightspace", BRIGHTSPACE)[0].splitlines()
    assert row == "#3002,#aexample,Example,Ada,15.00,#" and "Essay" not in header
    assert list(feedback_of(course, "brightspace", BRIGHTSPACE)[0]) == [
        f"{ADAS_FOLDER}/feedback.html"
    ]


def test_brightspace_stops_at_namesakes_until_they_are_joined(course, tmp_path):
    sheet = BRIGHTSPACE.replace("Sample,Bo", "Example,Ada").replace("#3001", "#3009")
    take_zip(course, {f"{ADAS_FOLDER}/lab.ipynb": work(1)})
    graded(course, "3001", 7.5)
    with pytest.raises(UsageError, match="aexample or bsample, and two students have it"):
        exported(course, "brightspace", sheet)
    take(course, roster=write(tmp_path / "r.csv", sheet))
    join(course, ("aexample", "3001"))
    assert column(exported(course, "brightspace", sheet)[0], 1)[1:] == ["#aexample"]


@pytest.mark.parametrize(
    ("to", "sheet", "cause"),
    [
        ("blackboard", BLACKBOARD.replace(" |4001", ""), "no column like '01_entropy"),
        ("blackboard", BLACKBOARD.replace("20 Score", "20 Percentage"), "shown in points"),
        ("blackboard", BLACKBOARD.replace("bsample", ""), "row 3: the student's Username"),
        ("blackboard", BRIGHTSPACE, "one for --to brightspace"),
        ("brightspace", BRIGHTSPACE.replace("#bsample", "#aexample"), "also in row 2"),
        ("brightspace", BRIGHTSPACE.replace(":20", ":1.000"), "maximum '1.000' is unclear"),
    ],
)
def test_a_bad_sheet_writes_nothing(course, tmp_path, to, sheet, cause):
    graded(course, "aexample", 7.5)
    with pytest.raises(UsageError, match=cause):
        exported(course, to, sheet)
    assert not (tmp_path / "out.csv").exists()


def test_canvas_feedback_is_of_the_kind_that_was_handed_in(course):
    files = {
        "exampleada_LATE_1001_501_lab.ipynb": work(1),
        "exampleada_LATE_1001_502_helpers.py": "",
        "team_2_1002_503_lab.zip": zipped({"lab.ipynb": work(2)}),
        "mockcy_1003_504_lab.py": "def compute_entropy(y): ...",
    }
    take_zip(course, files)
    for student in ("1001", "1002", "emailed"):
        graded(course, student, 7.5)
    graded(course, "1003", 7.5, suffix=".py")
    comment_on(course, "1001", "<script>Well done")
    files, warnings = feedback_of(course, "canvas", CANVAS_SHEET)
    notebook = nbformat.reads(files.pop("exampleada_1001_501_feedback.ipynb").decode(), 4)
    nbformat.validate(notebook)
    assert "&lt;script&gt;Well done" in notebook.cells[0].outputs[0].data["text/html"]
    inner = zipfile.ZipFile(io.BytesIO(files.pop("team_1002_503_feedback.zip")))
    assert b"7.5 / 10" in inner.read("feedback.html")
    script = files.pop("mockcy_1003_504_feedback.py").decode()
    assert "7.5 / 10" in script and all(line[0] == "#" for line in script.splitlines())
    assert not files and "feedback/): emailed." in warnings


@pytest.mark.parametrize(
    ("to", "labs", "name", "cause"),
    [
        ("blackboard", [LAB], "new.zip", "--feedback is for moodle"),
        ("canvas", [LAB, NEXT_LAB], "new.zip", "one lab at a time"),
        ("canvas", [LAB], "sheet.csv", "ending in .zip"),
        ("canvas", [LAB], "download.zip", "would overwrite"),
    ],
)
def test_a_wrong_call_for_feedback_writes_nothing(course, tmp_path, to, labs, name, cause):
    take_zip(course, {"exampleada_1001_501_lab.ipynb": work(1)})
    sheet = write(tmp_path / "sheet.csv", CANVAS_SHEET)
    with pytest.raises(UsageError, match=cause):
        export(course, labs, to, sheet, tmp_path / "out.csv", tmp_path / name)
    assert not (tmp_path / "out.csv").exists()
