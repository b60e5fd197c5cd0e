"""Ordinary events of a term, each of which once gave a wrong grade."""

import re
import sqlite3
from contextlib import closing

import pytest

from instructor.giving_back import column, exported, graded, mark_every_written_answer, table
from instructor.handing_in import (
    CANVAS_SHEET,
    LAB,
    NEXT_LAB,
    configure,
    folder_of,
    new_course,
    take,
    take_zip,
    work,
    write,
)
from support import grades_of, part_of, reasons
from term.stand_in import notebook, write_lab
from treeschool_grader.commands.adjust import adjust, undo, undo_list
from treeschool_grader.commands.lists import take_dates, take_teams
from treeschool_grader.commands.membership import join, part
from treeschool_grader.errors import GraderError, UsageError
from treeschool_grader.marking.take import take_marks
from treeschool_grader.release.cautions import why_open

DUE = "[due]\n1 = 2026-03-01\n2 = 2026-03-15\n[late]\npercent_per_day = 10\n"
NAME = "compute_entropy"
BLANK = notebook({NAME: None}, {"written": ""})


@pytest.fixture
def course(tmp_path):
    course = new_course(tmp_path, DUE)
    take(course, roster=write(tmp_path / "roster.csv", CANVAS_SHEET))
    return course


def canvas(course, student, upload, content, lab=LAB, late=False):
    name = f"student{student}{'_LATE' * late}_{student}_{upload}_lab.ipynb"
    return take_zip(course, {name: content}, lab=lab)


def sheet(course, text):
    return write(course.root.parent / "list.csv", text)


def finals(course, **options):
    return [row["final"] for row in table(course, ["all"], **options)[0].values()]


def files_of(course):
    paths = (path for path in course.root.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in paths}


def test_an_open_extension_from_a_list_is_no_zero_and_keeps_the_lab_open(course):
    canvas(course, 1001, 501, work(1))
    canvas(course, 1002, 502, work(2, NEXT_LAB), NEXT_LAB)
    assert finals(course)[0] == "40" and why_open(course, NEXT_LAB) is None
    take_dates(course, sheet(course, "student,lab,until\n1001,2,2999-01-01"), None)
    assert finals(course)[0] == "80" and "open until 2999" in why_open(course, NEXT_LAB)
    assert "leaves out a lab that is still open: 1001." in table(course, ["all"])[1]


@pytest.mark.parametrize("word", ["EX", "ex", "N/A"])
@pytest.mark.parametrize("given_to", ["grade", "export"])
def test_an_excusal_in_the_platforms_sheet_counts(course, word, given_to):
    canvas(course, 1002, 501, work(1))
    canvas(course, 1001, 502, work(2, NEXT_LAB), NEXT_LAB)
    text = CANVAS_SHEET.replace(",,EX", f",{word},EX")
    if given_to == "grade":
        take(course, lab=NEXT_LAB, roster=sheet(course, text))
    else:
        exported(course, "canvas", text, [NEXT_LAB])
    assert finals(course)[0] == "80" and grades_of(course)["1001"].status == "excused"
    exported(course, "canvas", CANVAS_SHEET)
    assert finals(course)[0] == "80", "an older sheet takes no excusal back"


def test_an_excusal_reaches_canvas_and_the_student_and_can_be_lifted(course):
    canvas(course, 1001, 501, work(1))
    adjust(course, LAB, "bsample", excuse=True, why="In <b>hospital</b>.")
    assert column(exported(course, "canvas", CANVAS_SHEET)[0], 5)[2:] == ["8.00", "EX"]
    assert "In &lt;b&gt;hospital" in course.feedback("1002", LAB).read_text(encoding="utf-8")
    assert finals(course) == ["80", "", "0"]
    adjust(course, LAB, "1002", excuse=True, undo=True)
    assert finals(course) == ["80", "0", "0"] and not course.feedback("1002", LAB).exists()


@pytest.mark.parametrize("later", [b"%PDF", b"", BLANK], ids=["a PDF", "empty", "untouched"])
def test_a_later_file_without_work_waits_for_a_choice(course, later):
    canvas(course, 1001, 501, notebook({NAME: 1}, {"written": "B."}))
    mark_every_written_answer(course, 2)
    canvas(course, 1001, 502, later)
    mark_every_written_answer(course, 2)
    assert reasons(grades_of(course)["1001"]) == ["DISPLACED"]
    assert "treeschool adjust 01_entropy 1001 --attempt 1" in table(course)[1]
    assert adjust(course, LAB, "1001", attempt=1).moves[0].after == "10 of 10"
    adjust(course, LAB, "1001", attempt=2)
    assert grades_of(course)["1001"].provisional == 2 and table(course)[0]["1001"][LAB] == ""
    adjust(course, LAB, "1001", exercise="written", points=0)
    assert table(course)[0]["1001"][LAB] == "0"


def test_an_unreadable_file_between_two_equal_answers_keeps_the_whole_mark(course):
    answer = {"written": "B."}
    canvas(course, 1001, 501, notebook({NAME: 1}, answer))
    marks = sheet(course, "student,question,points,comment,rubric\n1001,written,1,Good,1: Names B.")
    take_marks(course, LAB, [marks])
    canvas(course, 1001, 502, b"%PDF")
    canvas(course, 1001, 503, notebook({NAME: 0.5}, answer))
    ada = grades_of(course)["1001"]
    assert (ada.points, part_of(ada).mark.items, part_of(ada).comment) == (
        5,
        ((1, "Names B."),),
        "Good",
    )


@pytest.mark.parametrize("dropped", [NAME, "written"])
def test_a_dropped_part_counts_for_nothing_and_its_mark_returns(course, dropped):
    exercises, questions = {NAME: 8, "other": 5}, {"written": 2}
    write_lab(course, LAB, exercises, questions)
    canvas(course, 1001, 501, notebook({NAME: 0, "other": 1}, {"written": "B."}))
    adjust(course, LAB, "1001", exercise=NAME, points=8)
    adjust(course, LAB, "1001", exercise="WRITTEN", points=2)
    write_lab(
        course, LAB, *({n: p for n, p in d.items() if n != dropped} for d in (exercises, questions))
    )
    assert finals(course, provisional=True)[0] == "100"
    take(course)
    assert finals(course)[0] == "100"
    write_lab(course, LAB, exercises, questions)
    assert str(take(course).rows[0].grade) == "15 of 15"


@pytest.mark.parametrize("handed_in", ["before", "after"])
def test_a_notebook_that_is_older_than_an_exercise_waits(course, handed_in):
    if handed_in == "before":
        canvas(course, 1001, 501, work(1))
    write_lab(course, LAB, {NAME: 8, "added": 3}, {"written": 2})
    assert table(course)[0]["1001"][LAB] == ""
    canvas(course, 1001, 501, work(1))
    canvas(course, 1002, 502, notebook({NAME: 1, "added": None}, {"written": ""}))
    assert [reasons(each) for each in grades_of(course).values()] == [["PREDATES added"], [], []]
    assert "added to the lab later" in course.feedback("1001", LAB).read_text(encoding="utf-8")


def test_an_optional_part_counts_only_if_the_course_asks_for_it(course):
    write_lab(course, LAB, {NAME: 8, "more": 8}, {"written": 2}, optional=["more", "written"])
    canvas(course, 1001, 501, notebook({NAME: 1, "more": None}, {"written": "B."}))
    canvas(course, 1002, 502, notebook({NAME: 0.5, "more": 1}, {"written": ""}))
    assert [str(each) for each in grades_of(course).values()][:2] == ["8 of 8", "4 of 8"]
    assert [each["max_points"] for each in take(course).as_json()["submissions"]] == [8, 8]
    configure(course, f"count_optional = [1]\n{DUE}")
    assert [str(g) for g in grades_of(course).values()][:2] == [
        "waiting (8 of 18 so far)",
        "12 of 18",
    ]


def test_each_members_file_keeps_its_own_time(course):
    canvas(course, 1001, 501, work(1))
    canvas(course, 1002, 502, work(2), late=True)
    take_teams(course, sheet(course, "student,team\n1001,Oak\n1002,Oak"), [LAB])
    take_dates(course, sheet(course, "student,handed in\n1002,2026-03-03 09:00"), LAB)
    assert [each.points for each in grades_of(course).values()] == [6.4, 6.4, None]
    take_teams(course, sheet(course, "student,team\n1001,\n1002,"), [LAB])
    assert [each.points for each in grades_of(course).values()] == [8, 6.4, None]


def test_a_team_is_told_whose_file_is_set_aside(course):
    for student in (1001, 1002):
        canvas(course, student, student, work(student))
    done = take_teams(course, sheet(course, "student,team\n1001,Oak\n1002,Oak"), [LAB])
    assert "not that of 1002" in done.warnings[0] and "1001 --attempt 2" in done.warnings[0]
    page = course.feedback("1002", LAB).read_text(encoding="utf-8")
    assert "The file of Example, Ada (1001) counts" in page


def test_a_page_that_is_taken_back_leaves_the_instructors_own_files(course):
    canvas(course, 1001, 501, work(1))
    note = write(course.feedback("1001", LAB).with_name("my note.txt"), "See me.")
    undo(course)
    assert list(note.parent.iterdir()) == [note]


def test_likely_slips_are_warned_of(course, tmp_path):
    run = take(course, write(tmp_path / f"Copy of {LAB}.ipynb", work(1)))
    assert "is named after the lab" in run.outcome.warnings[0]
    canvas(course, 1001, 501, work(1))
    done = take_marks(course, LAB, [sheet(course, "student,question,points\n1001,written,1")])
    assert done.warnings[0].startswith("These blank answers got points: 1001.")


def test_taking_a_join_back_leaves_the_earlier_ones(tmp_path):
    course = new_course(tmp_path)
    for student in ("bo", "ed", "fay"):
        graded(course, student, 8)
    join(course, ("fay", "bo"))
    before = grades_of(course)
    join(course, ("ed", "fay"))
    part(course, "ed", "fay")
    assert grades_of(course) == before and before["fay"].team.ids == ["fay", "bo"]


def test_a_team_made_after_marking_keeps_the_work_and_lists_who_moved(course):
    canvas(course, 1002, 501, notebook({NAME: 1}, {"written": "B."}))
    mark_every_written_answer(course, 2)
    canvas(course, 1001, 502, BLANK)
    done = take_teams(course, sheet(course, "student,team\n1001,Oak\n1002,Oak"), course.labs())
    assert [move[:1] + move[2:] for move in done.moves] == [
        ("1001", LAB, "0 of 10", "10 of 10"),
        ("1001", "final", "0", "100"),
    ]
    for student in ("1001", "1002"):
        assert "<strong>10 / 10" in course.feedback(student, LAB).read_text(encoding="utf-8")


@pytest.mark.parametrize("names", [["a_1001_501_x.ipynb"], ["ada.ipynb", "bo.ipynb"]])
def test_another_labs_download_is_refused_and_changes_nothing(course, tmp_path, names):
    download, before = folder_of(tmp_path / "in", dict.fromkeys(names, work(1))), files_of(course)
    with pytest.raises(UsageError, match="Did you mean `treeschool grade 01_entropy`"):
        take(course, download, lab=NEXT_LAB, roster=tmp_path / "roster.csv")
    assert files_of(course) == before


def test_a_late_resubmission_waits_though_the_old_list_is_taken_in_again(course):
    canvas(course, 1001, 501, work(1), late=True)
    times = sheet(course, "student,handed in\n1001,2026-03-02 09:00")
    take_dates(course, times, LAB)
    assert grades_of(course)["1001"].points == 7.2
    canvas(course, 1001, 502, work(2), late=True)
    assert "an earlier attempt has this time" in take_dates(course, times, LAB).warnings[0]
    assert reasons(grades_of(course)["1001"]) == ["LATENESS"]
    take_dates(course, sheet(course, "student,handed in,attempt\n1001,2026-03-02 09:00,2"), LAB)
    assert grades_of(course)["1001"].points == 7.2


def test_one_early_hand_in_invents_no_zero(course):
    configure(course, "[due]\n1 = 2026-03-01")
    for student in (1001, 1002):
        canvas(course, student, 501, work(student))
    canvas(course, 1001, 502, work(1, NEXT_LAB), NEXT_LAB)
    assert finals(course)[:2] == ["80", ""] and finals(course, provisional=True)[:2] == ["80", "80"]
    assert "has no known deadline" in table(course, ["all"])[1]


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("student,assignment,extension\n1001,Lab 1,1", 7.2),
        ("student,lab,extension\n1001,1,2026-03-08", 8),
        ("Name,ID,lab,days,# reason,until\nAda,1001,1,1,ill,", 7.2),
    ],
)
def test_a_filled_column_of_dates_is_used(course, text, points):
    canvas(course, 1001, 501, work(1))
    take_dates(course, sheet(course, "student,handed in\n1001,2026-03-03 09:00"), LAB)
    take_dates(course, sheet(course, text), NEXT_LAB)
    assert grades_of(course)["1001"].points == points


@pytest.mark.parametrize(
    ("command", "text", "named"),
    [
        (take_dates, "student,days,homework\n1001,1,2", "'homework'"),
        (take_dates, "student,until,deadline\n1001,2026-04-01,2026-05-01", "'deadline'"),
        (take_dates, "student,days,\n1001,1,5", "'5' has no title"),
        (take_teams, "student,team,lab\n1001,Oak,2", "'lab'"),
        (take_marks, "student,question,points,comment,bonus\n1001,written,1,,1", "'bonus'"),
    ],
)
def test_any_other_filled_column_is_refused_by_name(course, command, text, named):
    path = sheet(course, text)
    arguments = {take_dates: (path, LAB), take_teams: (path, [LAB]), take_marks: (LAB, [path])}
    with pytest.raises(UsageError, match=named):
        command(course, *arguments[command])


def test_a_number_that_two_labs_have_is_refused(course):
    write_lab(course, "02_gini", {"gini": 1}, {})
    assert course.lab_named("02_GINI") == "02_gini" and course.lab_named("001") == LAB
    with pytest.raises(UsageError, match="could be 02_gini or 02_growing_trees"):
        course.lab_named("2")


def test_a_persian_name_keeps_its_non_joiner(course, tmp_path):
    name = "علی\u200cرضا نمونه"
    run = take(course, write(tmp_path / "p1.ipynb", work(1)), roster=sheet(course, f"p1,{name}"))
    assert name in run.table() and table(course)[0]["p1"]["name"] == name
    assert name in course.feedback("p1", LAB).read_text(encoding="utf-8")


def test_undo_takes_back_each_command_in_turn_and_no_mark_from_formgrader(course):
    def pages():
        return {p: text for p, text in files_of(course).items() if p.suffix == ".html"}

    canvas(course, 1003, 500, notebook({NAME: 1}, {"written": "B."}))
    history = []
    for command in (
        lambda: canvas(course, 1001, 501, work(1)),
        lambda: adjust(course, LAB, "1001", extra=1.5),
        lambda: canvas(course, 1001, 502, notebook({NAME: 0.5}, {"written": ""})),
        lambda: take_teams(course, sheet(course, "student,team\n1001,Oak\n1002,Oak"), [LAB]),
        lambda: take_marks(
            course, LAB, [sheet(course, "student,question,points,comment\n1003,written,1,")]
        ),
    ):
        history.append((table(course, ["all"], provisional=True), pages()))
        command()
    assert len(undo_list(course)) == 7 and "mark 01_entropy --take" in undo_list(course)[0]
    for before in reversed(history):
        assert undo(course).moves
        assert (table(course, ["all"], provisional=True), pages()) == before
    assert not course.submitted("1001", LAB).exists() and any(
        course.originals("1001", LAB).iterdir()
    )
    adjust(course, LAB, "1002", excuse=True)
    mark_every_written_answer(course, 2)
    undo(course)
    assert [each.points for each in grades_of(course).values()] == [None, None, 10]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "Give one of"),
        ({"points": 1}, "Give one of"),
        ({"exercise": NAME}, "Give one of"),
        ({"excuse": True, "extra": 1}, "Give one of"),
        ({"exercise": "nothing", "points": 1}, "no exercise 'nothing'"),
        ({"exercise": NAME, "points": 8.5}, "takes 0 to 8"),
        ({"exercise": NAME, "points": float("nan")}, "takes 0 to 8"),
        ({"extra": float("inf")}, "--extra takes"),
        ({"attempt": 0}, "no attempt 0"),
        ({"attempt": 2}, "no attempt 2"),
        ({"excuse": True, "undo": True}, "not excused"),
    ],
)
def test_a_wrong_adjustment_changes_nothing(course, options, cause):
    canvas(course, 1001, 501, work(1))
    before = files_of(course)
    with pytest.raises(UsageError, match=cause):
        adjust(course, LAB, "1001", **options)
    assert files_of(course) == before


def test_reading_writes_nothing_and_names_the_pages_that_are_old(course):
    canvas(course, 1001, 501, notebook({NAME: 1}, {"written": "B."}))
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        db.execute("update grade set manual_score = 1, needs_manual_grade = 0")
    write(course.submitted("1002", LAB) / "lab.ipynb", work(2))
    before = files_of(course)
    rows, warnings = table(course)
    assert (rows["1001"][LAB], rows["1002"][f"{LAB} status"]) == ("2", "not graded")
    assert "moved since their pages were written" in warnings and files_of(course) == before


def test_the_report_opens_with_what_waits_and_its_columns_add_up(course):
    canvas(course, 1001, 501, notebook({NAME: 0.75}, {"written": "B."}), late=True)
    canvas(course, 1002, 502, notebook({NAME: "0.5 person"}, {"written": ""}))
    take_dates(course, sheet(course, "student,handed in\n1001,2026-03-02 09:00"), LAB)
    take_marks(course, LAB, [sheet(course, "student,question,points,comment\n1001,written,1.5,")])
    report = course.report(LAB).read_text(encoding="utf-8")
    waiting = re.split("<h2>", report)[1]
    assert waiting.startswith("Waiting") and "1001" not in waiting
    assert "treeschool adjust 01_entropy 1002 --exercise compute_entropy --points N" in waiting
    ada = re.findall(r'<td class="number">([-\d.]+)</td>', report.partition("Everyone")[2])[:4]
    assert ada == ["6", "1.5", "-0.75", "6.75"]


def test_a_torn_last_line_of_the_record_is_passed_over_and_other_damage_is_named(course):
    canvas(course, 1001, 501, work(1))
    whole = course.record.read_bytes()
    course.record.write_bytes(whole + b'{"time": "2026')
    adjust(course, LAB, "1001", extra=1)
    assert grades_of(course)["1001"].points == 9 and course.record.read_bytes().startswith(whole)
    course.record.write_bytes(whole.replace(b'"Attempt"', b'"Attem'))
    with pytest.raises(GraderError, match="record.jsonl is damaged after step 2"):
        grades_of(course)
    course.record.unlink()
    with pytest.raises(UsageError, match="record.jsonl is missing"):
        grades_of(course)
