"""Blackboard's and Brightspace's sheets, and Canvas's and Brightspace's zips of feedback."""

import io
import zipfile

import nbformat
import pytest

from instructor.giving_back import (
    column,
    comment_on,
    exported,
    feedback_of,
    graded,
    mark_every_written_answer,
)
from instructor.handing_in import (
    CANVAS_SHEET,
    LAB,
    NEXT_LAB,
    new_course,
    students,
    take,
    take_zip,
    work,
    write,
    zipped,
)
from treeschool_grader.commands.export import export
from treeschool_grader.commands.membership import join
from treeschool_grader.errors import UsageError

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
    (ada,) = students(take_zip(course, {f"{ADAS_FOLDER} - lab.ipynb": work(1)}, roster=sheet))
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
        "mockcy_1003_504_lab.py": "def compute_entropy(y): return 0.9375",
    }
    take_zip(course, files)
    for student in ("1001", "1002", "emailed"):
        graded(course, student, 7.5)
    mark_every_written_answer(course, 0)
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


@pytest.mark.parametrize(
    "front",
    [
        "3001-4001 - aexample Ada Example - Mar 1, 2026 1110 PM",
        "3001-4001 - AExample Ada Example - Mar 1, 2026 1110 PM",
        "3001-4001 - 3002 - Ada Example- 1 March, 2026 1110 PM",
        "3001-4001 - N0123456 - Ada Example- 1 March, 2026 1110 PM",
    ],
)
@pytest.mark.parametrize("joint", ["/", " - "])
@pytest.mark.parametrize("roster", [True, False])
def test_brightspace_may_put_a_login_or_an_id_before_the_name(
    course, tmp_path, front, joint, roster
):
    sheet = write(tmp_path / "r.csv", BRIGHTSPACE) if roster else None
    (ada,) = take_zip(course, {f"{front}{joint}lab.ipynb": work(1)}, roster=sheet).rows
    assert f"{ada.grade.time:%d %H:%M}" == "01 23:10"
    assert exported(course, "brightspace", BRIGHTSPACE)[0].splitlines()[1:] == [
        "#3002,#aexample,Example,Ada,16.00,#"
    ]
    assert list(feedback_of(course, "brightspace", BRIGHTSPACE)[0]) == [f"{front}/feedback.html"]


@pytest.mark.parametrize("word", ["poging", "Versuch", "försök", "尝试"])
def test_blackboard_in_another_language(course, word):
    files = {
        f"Lab 1_aexample_{word}_2026-03-0{day}-23-10-05_lab.ipynb": work(day) for day in (1, 2)
    }
    receipt = {f"Lab 1_aexample_{word}_2026-03-02-23-10-05.txt": "Naam: Ada Example (aexample)\n"}
    (ada,) = take_zip(course, files | receipt).rows
    assert (ada.label, len(ada.grade.work.attempts)) == ("Ada Example (aexample)", 2)


@pytest.mark.parametrize(("mark", "line"), [(".", "Ada,1001,8.00"), (",", "Ada;1001;8,00")])
def test_canvas_never_gets_tabs(course, mark, line):
    take_zip(course, {"ada_1001_501_lab.ipynb": work(1)})
    sheet = f"Student\tID\tLab 1 (7)\nPoints Possible\t\t10{mark}00\nAda\t1001\t\n"
    assert exported(course, "canvas", sheet)[0].splitlines()[-1] == line


def test_a_formula_stays_readable_in_canvas_feedback(course):
    take_zip(course, {"ada_1001_501_lab.ipynb": work(1)})
    comment_on(course, "1001", "It is $\\frac{2}{100}$, not 0.5*a - 0.5*b.")
    (content,) = feedback_of(course, "canvas", CANVAS_SHEET)[0].values()
    for shown in nbformat.reads(content.decode(), 4).cells[0].outputs[0].data.values():
        assert "\\frac{2}{100}" in shown and "0.5*a - 0.5*b" in shown


def test_a_term_for_canvas_says_each_thing_once(course):
    for lab in (LAB, NEXT_LAB):
        take_zip(course, {"ada_1001_501_lab.ipynb": work(1, lab)}, lab=lab)
    sheet = "Student,ID,Lab 1 (7),Lab 2 (8)\nPoints Possible,,20,20\nAda,1001,,\n"
    done = export(
        course, ["all"], "canvas", write(course.root / "s.csv", sheet), course.root / "o.csv"
    )
    assert done.warnings == [] and len(done.lines) == 4
