"""Teams from a list, joined ids, removed students, and times and extensions from a sheet."""

import re

import pytest
from typer.testing import CliRunner

from instructor.giving_back import column, exported, graded, mark_every_written_answer, table
from instructor.handing_in import (
    CANVAS_SHEET,
    LAB,
    NEXT_LAB,
    contents,
    handed_in,
    new_course,
    take,
    take_zip,
    work,
    write,
)
from instructor.test_sheets import FORMS
from treeschool_grader.cli import app
from treeschool_grader.errors import UsageError

SETTINGS = 'time_zone = "Europe/Berlin"\n[due]\n1 = 2026-03-01\n[late]\npercent_per_day = 10\n'
TEAMS = 'student,team\naexample,Oak\n"Sample, Bo",oak\n1003,Elm\n'
DATES = "student,lab,handed in,days\n1001,1,2026-03-04 00:30,\naexample,01,,1\n1002,1,,\n"


@pytest.fixture
def course(tmp_path):
    """Ada has 8 points, and the others have handed in nothing."""
    course = new_course(tmp_path, SETTINGS)
    roster = write(tmp_path / "roster.csv", CANVAS_SHEET)
    take_zip(course, {"exampleada_LATE_1001_501_a.ipynb": work(1)}, roster=roster)
    graded(course, "1001", 8.0)
    return course


def run(course, *words, sheet=None):
    files = [write(course.root.parent / "list.csv", sheet)] if sheet else []
    arguments = [*words, *map(str, files), "--course", str(course.root)]
    output = CliRunner().invoke(app, arguments, catch_exceptions=False).output
    # The list of moved grades has tests of its own.
    return re.sub(r"(?m)^(Students whose grades moved|No grade moved|  ).*\n", "", output)


def grades(course, lab=LAB):
    return {student: row[lab] for student, row in table(course, [lab], provisional=True)[0].items()}


@pytest.mark.parametrize("form", FORMS)
def test_lists_in_any_saved_form(course, form):
    assert run(course, "teams", "--labs", "1", sheet=FORMS[form](TEAMS)) == (
        "Elm: 1003\nOak: 1001, 1002\n"
    )
    assert run(course, "dates", sheet=FORMS[form](DATES)).splitlines() == [
        "Example, Ada (1001), 01_entropy: extra days: 1",
        "Example, Ada (1001), 01_entropy: handed in 2026-03-04 00:30",
    ]


def test_a_teams_name_may_be_typed_in_several_ways(course):
    sheet = "student,team\n1001,Oak\n1002,OAK.\n1003,Ｏａｋ"
    assert run(course, "teams", "--labs", "1", sheet=sheet) == "Oak: 1001, 1002, 1003\n"


def test_a_team_is_marked_once_and_only_in_its_labs(course):
    run(course, "teams", "--labs", "1", sheet=TEAMS)
    mark_every_written_answer(course, 2)
    graded(course, "1001", 4.0, lab=NEXT_LAB)
    assert column(exported(course, "canvas", CANVAS_SHEET, provisional=True)[0], 5)[2:] == [
        "10.00",
        "10.00",
    ]
    assert list(take(course).missing) == ["1003"]
    assert grades(course, NEXT_LAB) == {"1001": "4", "1002": "", "1003": ""}


def test_the_later_of_two_members_files_counts(course):
    graded(course, "1002", 3.0)
    write(course.submitted("1002", LAB) / "timestamp.txt", "2026-03-01 12:00:00 UTC")
    run(course, "teams", "--labs", "all", sheet=TEAMS)
    assert list(handed_in(course)) == ["1002"]
    assert grades(course) == {"1001": "3", "1002": "3", "1003": ""}
    assert "several ids" in table(course)[1]


def test_a_members_extension_is_the_teams(course):
    run(course, "teams", "--labs", "1", sheet=TEAMS)
    run(course, "dates", "--lab", "1", sheet="id,handed in,days\n1002,2026-03-04 00:30,1\n")
    assert grades(course) == {"1001": "6.4", "1002": "6.4", "1003": ""}


def test_a_removed_student_keeps_files_and_marks_and_so_does_their_team(course):
    before = grades(course)
    run(course, "remove", "aexample", "1003")
    assert grades(course) == {"1002": ""} and not handed_in(course)
    assert list(take(course, roster=course.root.parent / "roster.csv").missing) == ["1002"]
    run(course, "remove", "--undo", "1001", "1003")
    assert grades(course) == before
    run(course, "teams", "--labs", "1", sheet=TEAMS)
    run(course, "remove", "1001")
    assert grades(course) == {"1002": "8", "1003": ""}


def test_joined_ids_share_marks_and_later_files_and_can_be_parted(course, tmp_path):
    take(course, write(tmp_path / "bobby.ipynb", work(2)))
    graded(course, "bobby", 3.0)
    run(course, "join", "1002", "bobby")
    assert grades(course) == {"1001": "8", "1002": "3", "1003": ""}
    assert column(exported(course, "canvas", CANVAS_SHEET, provisional=True)[0], 5)[2:] == [
        "8.00",
        "3.00",
    ]
    take_zip(course, {"samplebo_1002_509_a.ipynb": work(3)})
    assert contents(course)["1002"] == work(3) and "bobby" not in contents(course)
    run(course, "join", "--undo", "1002", "bobby")
    assert grades(course) == {"1001": "8", "1002": "8", "1003": "", "bobby": "3"}


@pytest.mark.parametrize("words", [("remove", "1001"), ("join", "1002", "1001")])
def test_an_id_that_leaves_and_comes_back_is_listed_both_times(course, words):
    def said(*arguments):
        return CliRunner().invoke(app, [*arguments, "--course", str(course.root)]).output

    assert re.search(
        r"\(1001\): 01_entropy from waiting \(8 .*?\) to not in the class", said(*words)
    )
    assert "(1001): 01_entropy from not in the class to waiting (8 " in said("undo")


def test_where_both_ids_have_work_the_kept_ones_counts(course):
    graded(course, "ada", 3.0)
    assert "both ids have work" in run(course, "join", "1001", "ada")
    assert grades(course) == {"1001": "8", "1002": "", "1003": ""}


@pytest.mark.parametrize("roster_first", [True, False])
def test_a_canvas_id_that_changes(course, tmp_path, roster_first):
    sheet = CANVAS_SHEET.replace("1001", "2001")
    roster, files = (
        write(tmp_path / "new.csv", sheet),
        {"exampleada_2001_601_a.ipynb": work(2, NEXT_LAB)},
    )
    take_zip(course, files, lab=NEXT_LAB, roster=roster if roster_first else None)
    if not roster_first:
        assert "treeschool join 1001 2001" in " ".join(handed_in(course, NEXT_LAB)["2001"].notes)
        take(course, lab=NEXT_LAB, roster=roster)
        run(course, "join", "--listed")
    assert [each.students for each in handed_in(course, NEXT_LAB).values()] == [("1001",)]
    assert (
        "2001,S001,aexample,Section 1,8.00"
        in exported(course, "canvas", sheet, provisional=True)[0]
    )


@pytest.mark.parametrize(
    ("handed_in_at", "until", "grade"),
    [
        ("2026-03-01 23:30", "", "8"),
        ("2026-03-01T23:30:00Z", "", "7.2"),
        ("2026-03-01 23:30:00 +0100", "", "8"),
        ("03.03.2026 09:00", "2026-03-02", "7.2"),
        ("2026/03/03 9:00 PM", "3 March 2026", "8"),
        ("2026-03-03 09:00", "2026-03-03 08:00", "7.2"),
    ],
)
def test_times_and_extensions(course, handed_in_at, until, grade):
    run(course, "dates", sheet=f"login,lab,submitted,until\naexample,1,{handed_in_at},{until}\n")
    assert table(course)[0]["1001"][LAB] == grade


def test_a_time_does_not_pass_to_a_later_attempt(course):
    run(course, "dates", sheet=DATES)
    take_zip(course, {"exampleada_LATE_1001_509_a.ipynb": work(2)})
    assert handed_in(course)["1001"].timestamp is None


@pytest.mark.parametrize(
    ("words", "sheet", "cause"),
    [
        ("teams --labs 1", TEAMS + "nobody,Oak\n", "row 5: 'nobody' is not the id"),
        ("teams --labs 1", TEAMS + "1001,Elm\n", "row 5: 1001 has another team in row 2"),
        ("teams --labs 1", "1001,Oak\n", "needs a header"),
        ("dates", DATES + "1001,1,,2\n", "row 5: 1001 has another extension"),
        ("dates", DATES + "1002,1,01/03/2026 23:10,\n", "row 5: '01/03/2026 23:10' is not a clear"),
        ("dates", DATES + "1002,1,2026-03-01,\n", "row 5: '2026-03-01' is not a clear"),
        ("dates", DATES + "1002,1,,-1\n", "row 5: '-1' is not a number of days"),
        ("dates", DATES + "1002,1,,1,5\n", "row 5: there are more cells"),
        ("dates", DATES + "1002,2,,1\n", "row 5: 02_growing_trees has no due date"),
        ("dates", DATES + "1002,,,1\n", "row 5: no lab is named"),
        ("dates --lab 1", "student,until\n1001,2025-03-08\n", "before the due date"),
        ("join 1001 aexample", None, "one student already"),
        ("join 1001", None, "Name two ids"),
        ("join --undo 1001 1002", None, "not joined"),
        ("remove 1001 nobody", None, "'nobody' is not the id"),
    ],
)
def test_a_bad_call_names_its_cause_and_changes_nothing(course, words, sheet, cause):
    def records():
        return {path: path.read_bytes() for path in course.private.glob("*.jsonl")}

    before = records()
    with pytest.raises(UsageError, match=cause):
        run(course, *words.split(), sheet=sheet)
    assert records() == before
