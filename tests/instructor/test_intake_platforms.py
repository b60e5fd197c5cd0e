"""Each platform's download, with and without a roster."""

from datetime import UTC, datetime

import pytest

from instructor.handing_in import (
    CANVAS_SHEET,
    LAB,
    MOODLE_SHEET,
    NEXT_LAB,
    contents,
    folder_of,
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
from treeschool_grader.errors import UsageError

ADA, BO, OLD = work("ada"), work("bo"), work("old")
CANVAS = {"exampleada_1001_50001_lab.ipynb": ADA, "samplebo_LATE_1002_50002_lab-1.ipynb": BO}


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path, 'time_zone = "Europe/Berlin"')


def moodle(name, number, joint="file/"):
    return f"{name}_{number}_assignsubmission_{joint}lab.ipynb"


def test_canvas_gives_ids_and_lateness_but_no_time(course):
    pages = {"mockcy_1003_text.html": "<p>Sorry</p>", "anon_aB3dE_50004_lab.ipynb": OLD}
    intake = take_zip(course, CANVAS | pages)
    assert contents(course) == {"1001": ADA, "1002": BO, "1003": None, "anon_aB3dE": OLD}
    found = handed_in(course)
    assert (found["1001"].said_on_time, found["1002"].said_late) == (True, True)
    assert found["1002"].timestamp is None
    assert "only text.html" in found["1003"].refusal
    assert (students(intake), intake.unplaced) == (sorted(found), [])


@pytest.mark.parametrize(
    "name",
    [
        "van_der_example_ada_1001_50001_lab.ipynb",
        "例子艾达_1001_50001_实验.ipynb",
        "exampleada_1001_50001_lab_1_2026_final.ipynb",
        "exampleada_1001_50001_lab-0f8fad5b-d9cb-469f-a165-70867728950e.ipynb",
    ],
)
def test_canvas_names_may_hold_anything(course, name):
    take_zip(course, {name: ADA})
    assert contents(course) == {"1001": ADA}


@pytest.mark.parametrize("form", ["unzipped", "wrapped", "zip in a folder", "files"])
def test_a_download_is_known_in_any_wrapping(course, tmp_path, form):
    folder = tmp_path / "in"
    if form == "wrapped":
        take_zip(course, {f"submissions/{name}": content for name, content in CANVAS.items()})
    elif form == "zip in a folder":
        take(course, folder_of(folder, {"submissions.zip": zipped(CANVAS)}))
    else:
        folder_of(folder, CANVAS)
        take(course, *(folder.iterdir() if form == "files" else [folder]))
    assert contents(course) == {"1001": ADA, "1002": BO}


def test_an_old_download_does_not_undo_a_resubmission(course):
    first = {"exampleada_1001_50001_lab.ipynb": OLD}
    for download in (first, {"exampleada_LATE_1001_50009_lab-1.ipynb": ADA}, first):
        take_zip(course, download)
    assert contents(course) == {"1001": ADA}
    assert handed_in(course)["1001"].said_late
    assert OLD in originals(course)


@pytest.mark.parametrize("joint", ["file/", "file_/", "file_"])
def test_moodle_in_its_three_layouts(course, joint):
    take_zip(course, {moodle("Ada Example", 2001, joint): ADA, moodle("Bo", 2002, joint): BO})
    assert contents(course) == {"2001": ADA, "2002": BO}
    assert handed_in(course)["2001"].name == "Ada Example"


def test_a_worksheet_keeps_one_student_across_labs_and_gives_times(course, tmp_path):
    sheet = write(tmp_path / "sheet.csv", MOODLE_SHEET)
    intake = take_zip(course, {moodle("Ada Example", 2001): ADA}, roster=sheet)
    assert list(intake.missing) == ["bo@example.invalid", "cy@example.invalid"]
    time = handed_in(course)["ada@example.invalid"].timestamp
    assert time == datetime(2026, 3, 1, 22, 10, tzinfo=UTC)

    write(sheet, MOODLE_SHEET.replace("2001", "x").replace("2002", "2001").replace("t x", "t 2002"))
    ada, bo = work("ada", NEXT_LAB), work("bo", NEXT_LAB)
    files = {moodle("Ada Example", 2002): ada, moodle("Bo Sample", 2001): bo}
    take_zip(course, files, lab=NEXT_LAB, roster=sheet)
    assert contents(course, NEXT_LAB) == {"ada@example.invalid": ada, "bo@example.invalid": bo}


def test_a_worksheet_given_afterwards_finds_the_same_students(course, tmp_path):
    take_zip(course, {moodle("Ada Example", 2001): ADA})
    intake = take(course, roster=write(tmp_path / "sheet.csv", MOODLE_SHEET))
    assert len(intake.missing) == 2
    assert handed_in(course)["2001"].timestamp == datetime(2026, 3, 1, 22, 10, tzinfo=UTC)


@pytest.mark.parametrize("time", ["2026-03-01 23:10", "March 1, 2026 11:10 pm", "01/03/2026 23:10"])
def test_a_worksheets_time_is_read_unless_it_is_ambiguous(course, tmp_path, time):
    text = MOODLE_SHEET.replace("Sunday, 1 March 2026, 11:10 PM", time)
    take_zip(course, {moodle("Ada Example", 2001): ADA}, roster=write(tmp_path / "s.csv", text))
    (ada,) = handed_in(course).values()
    if "/" in time:
        assert ada.timestamp is None and any(time in note for note in ada.notes)
    else:
        assert ada.timestamp == datetime(2026, 3, 1, 22, 10, tzinfo=UTC)


def test_one_moodle_number_in_two_labs_is_not_one_student(course):
    take_zip(course, {moodle("Ada Example", 2001): ADA})
    take_zip(course, {moodle("Bo Sample", 2001): work("bo", NEXT_LAB)}, lab=NEXT_LAB)
    (bo,) = handed_in(course, NEXT_LAB).values()
    assert (bo.student, bo.name) == ("2001-2", "Bo Sample")


def test_namesakes_stay_apart(course, tmp_path):
    sheet = write(tmp_path / "sheet.csv", MOODLE_SHEET.replace("Bo Sample", "Ada Example"))
    files = {moodle("Ada Example", 2001): ADA, moodle("Ada Example", 2002): BO}
    take_zip(course, files, roster=sheet)
    assert contents(course) == {"ada@example.invalid": ADA, "bo@example.invalid": BO}


def test_blackboard_takes_the_latest_attempt(course):
    front = "Lab_1_a_example_attempt_2026-03-01"
    files = {
        f"{front}-23-10-05_lab.ipynb": ADA,
        f"{front}-23-10-05.txt": "Name: Ada Example (a_example)\nAssignment: Lab_1\n",
        f"{front}-09-00-00_lab.ipynb": OLD,
        "Lab_1_bsample_attempt_2026-03-01-10-00-00_lab.ipynb": BO,
    }
    take_zip(course, files)
    assert contents(course) == {"a_example": ADA, "bsample": BO}
    ada = handed_in(course)["a_example"]
    assert (ada.name, ada.timestamp) == ("Ada Example", datetime(2026, 3, 1, 22, 10, 5, tzinfo=UTC))
    assert any("Attempt 2 of 2 counts" in note for note in ada.notes)
    assert OLD in originals(course)


@pytest.mark.parametrize("joint", [" - ", "/"])
def test_brightspace_orders_attempts_by_time(course, joint):
    files = {
        f"3001-4001 - Ada Example - Mar 1, 2026 1110 PM{joint}lab.ipynb": ADA,
        f"3001-4001 - Ada Example - Mar 1, 2026 905 AM{joint}lab.ipynb": OLD,
        "index.html": "<html>",
    }
    assert take_zip(course, files).unplaced == []
    assert contents(course) == {"3001": ADA}
    assert handed_in(course)["3001"].timestamp == datetime(2026, 3, 1, 22, 10, tzinfo=UTC)


def test_a_time_in_another_language_is_not_guessed(course):
    take_zip(course, {"3001-4001 - Ada Example - 1 mars 2026 2310 - lab.ipynb": ADA})
    ada = handed_in(course)["3001"]
    assert ada.timestamp is None
    assert any("not understood" in note for note in ada.notes)


def test_a_canvas_roster_joins_logins_to_ids_and_lists_the_missing(course, tmp_path):
    roster = write(tmp_path / "sheet.csv", CANVAS_SHEET)
    loose = [write(tmp_path / f"{name}.ipynb", ADA) for name in ("aexample", "visitor")]
    assert list(take(course, *loose, roster=roster).missing) == ["1002", "1003"]
    found = handed_in(course)
    assert found["1001"].name == "Example, Ada"
    assert "Not on the roster." in found["visitor"].notes


def test_a_bad_roster_stops_everything_before_a_file_is_moved(course, tmp_path):
    roster = write(tmp_path / "sheet.csv", CANVAS_SHEET.replace("1002", "1001"))
    with pytest.raises(UsageError, match="row 4: 1001 is also in row 3"):
        take_zip(course, CANVAS, roster=roster)
    assert contents(course) == {}


def test_what_belongs_to_nobody_is_listed_and_kept(course):
    (cause,) = take_zip(course, CANVAS | {"notes.pdf": b"%PDF"}).unplaced
    assert cause.startswith("notes.pdf")
    assert b"%PDF" in originals(course)
    assert take(course).unplaced == [cause]


def test_it_stays_listed_through_late_work_until_it_is_placed(course, tmp_path):
    causes = take_zip(course, CANVAS | {"notes.pdf": b"%PDF"}).unplaced
    assert take_zip(course, {"mockcy_1003_50003_lab.ipynb": OLD}).unplaced == causes
    assert take(course, write(tmp_path / "di.ipynb", OLD)).unplaced == causes
    assert take(course, write(tmp_path / "eli.pdf", b"%PDF")).unplaced == []


@pytest.mark.parametrize(
    ("name", "student", "late"),
    [
        ("LATE_anon_aB3xZ_50003_lab.ipynb", "anon_aB3xZ", True),
        ("team_2_1004_50002_lab.ipynb", "1004", False),
        ("team_2_LATE_1004_50002_lab.ipynb", "1004", True),
        ("room_101_1002_50002_lab.ipynb", "1002", False),
        ("mockcy_1004_50002_20260301_lab.ipynb", "1004", False),
    ],
)
def test_canvas_names_of_groups_and_the_anonymous(course, tmp_path, name, student, late):
    take_zip(course, {name: ADA}, roster=write(tmp_path / "sheet.csv", CANVAS_SHEET))
    assert {s: found.said_late for s, found in handed_in(course).items()} == {student: late}


def test_a_time_with_an_offset_is_kept_in_nbgraders_form(course):
    take_zip(course, CANVAS)
    path = write(course.submitted("1002", LAB) / "timestamp.txt", "2026-03-03 09:30:00 +0100\n")
    handed_in(course)
    assert path.read_text() == "2026-03-03 08:30:00.000000 UTC"
