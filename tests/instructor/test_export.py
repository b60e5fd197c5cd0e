"""Grades out: who gets a number, who gets none, and what is warned of."""

import shutil

import pytest

from instructor.giving_back import column, exported, graded, mark_every_written_answer, table
from instructor.handing_in import (
    CANVAS_SHEET,
    LAB,
    MOODLE_SHEET,
    NEXT_LAB,
    configure,
    new_course,
    students,
    take,
    take_zip,
    work,
    write,
)
from treeschool_grader.commands.adjust import adjust
from treeschool_grader.commands.export import export
from treeschool_grader.errors import UsageError

DUE = "[due]\n1 = 2026-03-01\n[late]\npercent_per_day = 10\n"


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path)


def test_only_a_zero_is_exported_as_zero(course, tmp_path):
    take(course, roster=write(tmp_path / "class.txt", "absent\nzero\nbroken\nwaiting\ngood\n"))
    for student, points in {"zero": 0.0, "broken": None, "good": 7.25}.items():
        graded(course, student, points)
    write(course.submitted("waiting", LAB) / "lab.ipynb", work("waiting"))
    rows, warnings = table(course)
    assert {student: (row[LAB], row[f"{LAB} status"]) for student, row in rows.items()} == {
        "absent": ("", "no submission"),
        "broken": ("", "unreadable"),
        "good": ("7.25", "graded"),
        "waiting": ("", "not graded"),
        "zero": ("0", "graded"),
    }
    ungraded, unreadable, _ = warnings.splitlines()
    assert "cannot be read: 01_entropy (broken)" in unreadable
    assert "not graded yet" in ungraded and "(waiting)" in ungraded


def test_each_lab_has_its_columns(course):
    graded(course, "ada", 8.0)
    graded(course, "bo", 3.0, lab=NEXT_LAB)
    rows, _ = table(course, ["1", "2", LAB])
    assert [list(row.values()) for row in rows.values()] == [
        ["ada", "ada", "8", "10", "0", "graded", "", "", "", "no submission"],
        ["bo", "bo", "", "", "", "no submission", "3", "10", "0", "graded"],
    ]


@pytest.mark.parametrize("points", [8.0, None])
def test_work_replaced_since_grading_is_not_graded(course, points):
    graded(course, "ada", points)
    write(course.submitted("ada", LAB) / f"{LAB}.ipynb", work("again"))
    ada = table(course)[0]["ada"]
    assert (ada[LAB], ada[f"{LAB} status"]) == ("", "not graded")


def test_unreadable_work_has_a_grade_once_every_part_is_marked(course):
    graded(course, "ada", None)
    mark_every_written_answer(course, 1.5)
    assert table(course)[0]["ada"][f"{LAB} status"] == "waiting"
    assert table(course, provisional=True)[0]["ada"][LAB] == "1.5"
    adjust(course, LAB, "ada", exercise="compute_entropy", points=4)
    assert table(course)[0]["ada"][LAB] == "5.5"


def test_unmarked_and_rewritten_answers_wait(course):
    def ada(**options):
        rows, warnings = table(course, **options)
        return rows["ada"][LAB], rows["ada"][f"{LAB} status"], warnings

    graded(course, "ada", 8.0, written="B.")
    assert ada()[:2] == ("", "waiting") and "unmarked: 01_entropy (ada)" in ada()[2]
    assert ada(provisional=True)[:2] == ("8", "provisional")
    mark_every_written_answer(course, 2)
    assert ada() == ("10", "graded", "")
    graded(course, "ada", 8.0, written="No, A.")
    assert ada()[:2] == ("", "waiting") and "rewritten" in ada()[2]
    assert ada(provisional=True)[:2] == ("10", "provisional")


def test_a_grade_outlasts_the_files_that_only_show_it(course):
    graded(course, "ada", 8.0)
    course.result("ada", LAB).unlink()
    shutil.rmtree(course.submitted("ada", LAB))
    assert table(course)[0]["ada"][LAB] == "8"
    take(course)
    assert course.result("ada", LAB).exists() and any(course.submitted("ada", LAB).glob("*.ipynb"))


def test_the_deadlines_are_those_of_the_moment(course):
    graded(course, "ada", 8.0, written="B.")
    mark_every_written_answer(course, 2)
    write(course.submitted("ada", LAB) / "timestamp.txt", "2026-03-03 08:00:00 UTC")
    extension = '[[extensions]]\nstudent = "ada"\ndays = 1'
    for settings, total, penalty in ((DUE, "8", "2"), (DUE + extension, "9", "1"), ("", "10", "0")):
        configure(course, settings)
        ada = table(course)[0]["ada"]
        assert (ada[LAB], ada[f"{LAB} late penalty"]) == (total, penalty)


def test_unsure_lateness_waits_and_a_mistyped_extension_is_warned_of(course):
    configure(course, DUE + '[[extensions]]\nstudent = "adda"\ndays = 1')
    take_zip(course, {"ada_1001_501_a.ipynb": work(1), "bo_LATE_1002_502_a.ipynb": work(2)})
    for student in ("1001", "1002", "loose"):
        graded(course, student, 8.0)
    rows, warnings = table(course)
    assert [rows[student][LAB] for student in ("1001", "1002", "loose")] == ["8", "", ""]
    lateness, mistyped = warnings.splitlines()
    assert "(1002, loose)" in lateness and mistyped.endswith(": adda.")
    configure(course, "[due]\n1 = 2026-03-01")
    assert table(course)[0]["1002"][LAB] == "8", "where lateness costs nothing, nothing waits"


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_a_formula_in_a_name_stays_text(course, name):
    graded(course, name, 8.0)
    assert table(course)[0][f"'{name}"]["name"] == f"'{name}"


@pytest.fixture
def canvas(course):
    take_zip(course, {"ada_1001_501_a.ipynb": work(1), "bo_1002_502_a.ipynb": work(2)})
    graded(course, "1001", 7.5)
    graded(course, "1002", 0.0)
    return course


FILLED = """\
Student,ID,SIS User ID,SIS Login ID,Section,01_entropy (7001)
    Points Possible,,,,,10.00
"Example, Ada",1001,S001,aexample,Section 1,7.50
"Sample, Bo",1002,S002,bsample,Section 1,0.00
"""


def with_semicolons(text):
    return text.replace(",", ";").replace("; ", ", ").replace('"', "").replace(".", ",")


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        with_semicolons,
        str.upper,
        lambda text: text.replace("Example, Ada", "=1+1, <b>"),
    ],
)
def test_canvas_gets_only_who_is_who_and_our_grades(canvas, saved):
    assert exported(canvas, "canvas", saved(CANVAS_SHEET)) == (saved(FILLED), "")


@pytest.mark.parametrize(
    "sheet",
    [
        "Spring term\n\n" + CANVAS_SHEET,
        CANVAS_SHEET.replace("    Points", ",,,,,Manual Posting,,\n    Points"),
        CANVAS_SHEET.replace('\n"Sample', '\n,,,,,,,\n\n"Sample'),
        CANVAS_SHEET + '"Student, Test",1099,,abc,Section 1,,,\n',
    ],
)
def test_rows_that_are_no_students_are_left_out(canvas, sheet):
    assert exported(canvas, "canvas", sheet) == (FILLED, "")


@pytest.mark.parametrize("title", ["Lab 1", "Lab 01: Entropy", "Entropy", "Week 2, 01_entropy"])
def test_canvas_finds_the_column_under_a_likely_title(canvas, title):
    sheet = CANVAS_SHEET.replace(f"{LAB} (7001)", f'"{title} (7001)"').replace("Essay", "Lab 10")
    text, warnings = exported(canvas, "canvas", sheet)
    assert column(text, 5)[2:] == ["7.50", "0.00"]
    assert title in warnings


@pytest.mark.parametrize("labs", [[LAB, NEXT_LAB], ["all"]])
def test_several_labs_leave_no_cell_blank(canvas, tmp_path, labs):
    graded(canvas, "aexample", 4.0, lab=NEXT_LAB)
    text, warnings = exported(canvas, "canvas", CANVAS_SHEET, labs)
    header, points, ada, bo = FILLED.splitlines()
    assert text.splitlines() == [f"{header},{NEXT_LAB}", f"{points},10.00", f"{ada},4.00"]
    assert (tmp_path / f"out-{LAB}.csv").read_text().splitlines() == [header, points, bo]
    assert "new assignment" in warnings and f"Also upload {tmp_path}" in warnings


def test_all_is_the_labs_in_use_and_one_without_grades_gets_no_column(canvas):
    assert NEXT_LAB not in exported(canvas, labs=["all"])[0]
    configure(canvas, "[due]\n2 = 2026-03-01")
    assert NEXT_LAB in exported(canvas, labs=["all"])[0]
    assert exported(canvas, "canvas", CANVAS_SHEET, ["all"])[0] == FILLED


def test_canvas_scales_to_the_points_possible(canvas):
    text, warnings = exported(canvas, "canvas", CANVAS_SHEET.replace("10.00", "20.00"))
    assert column(text, 5)[1:3] == ["20.00", "15.00"]
    assert "scaled" in warnings
    assert "out of 10" in exported(canvas, "canvas", CANVAS_SHEET.replace("Points Possible", ""))[1]


def test_what_the_sheet_holds_or_lacks_is_warned_of(canvas):
    graded(canvas, "visitor", 8.0)
    sheet = CANVAS_SHEET.replace(",,EX", ",EX,EX").replace(",,N", ",3,N").replace(",,4.5", ",6,4.5")
    text, warnings = exported(canvas, "canvas", sheet)
    assert column(text, 5)[2:] == ["0.00"]
    for warning in ("sheet: visitor.", "7.5 of 10 to excused", "replaced: 1002.", "kept: 1003."):
        assert warning in warnings


@pytest.fixture(params=["with a roster", "without"])
def moodle(request, course, tmp_path):
    roster = write(tmp_path / "r.csv", MOODLE_SHEET) if request.param == "with a roster" else None
    names = ("Ada Example_2001", "Bo Sample_2002")
    files = {f"{name}_assignsubmission_file/lab.ipynb": b"%PDF" for name in names}
    ada, bo = students(take_zip(course, files, roster=roster))
    graded(course, ada, 7.5)
    graded(course, bo, None)
    return course


def test_moodle_scales_and_leaves_blanks(moodle):
    text, _ = exported(moodle, "moodle", MOODLE_SHEET)
    assert text == MOODLE_SHEET.replace(",,100.00", ",75.00,100.00", 1)


def test_moodle_in_another_language(moodle):
    header = "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Änderbar;Zuletzt\n"
    rows = "Teilnehmer/in2001;Ada Example;ada@example.invalid;Abgegeben;;20,00;Ja;-\n"
    rows += "Teilnehmer/in2002;Bo Sample;bo@example.invalid;Abgegeben;;20,00;Ja;-\n"
    text, warnings = exported(moodle, "moodle", header + rows)
    assert column(text, 4, ";") == ["Bewertung", "15,00", ""]
    assert "'Bewertung'" in warnings and "tick the upload form's box" in warnings
    assert "fresh worksheet" not in warnings


def test_moodle_is_not_given_a_grade_that_it_would_skip_in_silence(moodle):
    ada, bo = students(take(moodle))
    adjust(moodle, LAB, ada, extra=4)
    adjust(moodle, LAB, bo, attempt=1)
    text, warnings = exported(moodle, "moodle", MOODLE_SHEET.replace("Yes", "No", 1))
    assert column(text, 4)[1:] == ["100.00", "0.00", ""]
    assert "was cut" in warnings and "locked" in warnings
    assert f"take a 0 for no grade, so check these afterwards: {bo}." in warnings


def test_moodle_needs_its_maximum(moodle):
    with pytest.raises(UsageError, match="'Maximum Grade'"):
        exported(moodle, "moodle", MOODLE_SHEET.replace("Maximum Grade", "Scale"))


def test_another_assignments_worksheet_gives_nobody_the_wrong_grade(moodle):
    swapped = MOODLE_SHEET.replace("2001", "2009").replace("2003", "2001")
    text, warnings = exported(moodle, "moodle", swapped)
    assert column(text, 4)[2:] == ["", ""]
    assert "another assignment's" in warnings or "not in the sheet: 2001" in warnings


@pytest.mark.parametrize(
    ("to", "sheet", "labs", "cause"),
    [
        ("excel", None, [LAB], "one of csv, blackboard"),
        ("csv", None, [], "at least one lab"),
        ("csv", None, ["9"], "no lab '9'"),
        ("csv", CANVAS_SHEET, [LAB], "takes no --sheet"),
        ("canvas", None, [LAB], "needs --sheet"),
        ("canvas", MOODLE_SHEET, [LAB], "looks like one for --to moodle"),
        ("canvas", "ada\nbo\n", [LAB], "is not a Canvas gradebook"),
        ("canvas", CANVAS_SHEET.replace("Essay", LAB), [LAB], "could each be"),
        ("canvas", CANVAS_SHEET.replace("10.00", "1.000"), [LAB], "row 2: the maximum '1.000'"),
        ("moodle", MOODLE_SHEET, [LAB, NEXT_LAB], "one lab at a time"),
        ("moodle", MOODLE_SHEET, [LAB], "No row of .* matches anyone"),
        ("canvas", CANVAS_SHEET.replace(",100", ",900"), [LAB], "No row of .* matches anyone"),
        ("canvas", CANVAS_SHEET, [NEXT_LAB], "Nothing has been handed in"),
    ],
)
def test_a_wrong_call_writes_nothing(canvas, tmp_path, to, sheet, labs, cause):
    with pytest.raises(UsageError, match=cause):
        exported(canvas, to, sheet, labs)
    assert not (tmp_path / "out.csv").exists()


def test_no_input_is_overwritten(canvas, tmp_path):
    sheet, link = write(tmp_path / "sheet.csv", CANVAS_SHEET), tmp_path / "link.csv"
    link.symlink_to(sheet)
    for out in (sheet, link, canvas.gradebook, tmp_path):
        for to, given in (("canvas", sheet), ("csv", None)):
            with pytest.raises(UsageError, match="another name"):
                export(canvas, [LAB], to, given, out)
    assert sheet.read_text() == CANVAS_SHEET
