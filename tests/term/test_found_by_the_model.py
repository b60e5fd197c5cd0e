"""Short terms in which the product and the model once disagreed."""

from functools import partial
from itertools import count

import pytest

from instructor.giving_back import column, exported, table
from instructor.handing_in import CANVAS_SHEET, LAB, new_course, take, write
from term.kills import killed_at
from term.lecturer import Lecturer
from term.stand_in import notebook, stand_in_judge, write_lab
from treeschool_grader.commands.adjust import adjust, undo, undo_list, waive
from treeschool_grader.commands.lists import take_dates, take_teams
from treeschool_grader.commands.membership import join, part, remove


@pytest.fixture
def course(tmp_path):
    with stand_in_judge():
        yield new_course(tmp_path, "[due]\n1 = 2020-03-01\n[late]\npercent_per_day = 25\n")


def hand_in(course, student, share, words="", day="03-01"):
    """Take in a file with this share of the exercise's 8 points. None is unreadable."""
    name = f"Lab_{student}_attempt_2020-{day}-10-00-00_lab.ipynb"
    content = b"%PDF" if share is None else notebook({"compute_entropy": share}, {"written": words})
    folder = course.root.parent / f"{student}-{day}"
    write(folder / name, content)
    take(course, folder)


def test_a_half_in_a_penalty_or_a_final_grade_is_rounded_as_in_every_release(course):
    write_lab(course, LAB, {"compute_entropy": 6}, {"written": 2})
    hand_in(course, "ada", 0.375)
    hand_in(course, "bo", 0.75, day="03-02")
    rows, _ = table(course, ["all"])
    assert rows["ada"]["final"] == "28.12"
    assert rows["bo"][f"{LAB} late penalty"] == "1.12"


def test_a_half_in_an_upload_is_rounded_as_in_every_release(course):
    write_lab(course, LAB, {"compute_entropy": 6}, {"written": 2})
    hand_in(course, "1001", 0.75)
    upload, _ = exported(course, "canvas", CANVAS_SHEET)
    assert column(upload, 5)[2] == "5.62"


def test_a_question_can_be_waived_when_all_have_full_points_from_the_tests(course):
    hand_in(course, "ada", 1)
    waive(course, LAB, "written")
    assert table(course)[0]["ada"][LAB] == "10"


def test_a_formgrader_mark_stays_with_its_answer_when_a_later_attempt_is_undone(course):
    hand_in(course, "ada", 0.5, "B gains more.", day="02-01")
    hand_in(course, "ada", 1, "B gains more.")
    Lecturer(course.root.parent).save_in_formgrader(LAB, "ada", "written", 2, None)
    undo(course)
    assert table(course)[0]["ada"][LAB] == "6"


@pytest.mark.parametrize(
    "options",
    [{"excuse": True}, {"extra": 1}, {"attempt": 1}, {"exercise": "written", "points": 1}],
)
def test_an_adjustment_that_is_made_twice_is_undone_once(course, options):
    hand_in(course, "ada", 1)
    for _ in range(2):
        adjust(course, LAB, "ada", **options)
    undo(course)
    assert len(undo_list(course)) == 1


def test_an_unreadable_file_that_was_chosen_keeps_its_number_when_the_tests_change(course):
    hand_in(course, "ada", None)
    adjust(course, LAB, "ada", attempt=1)
    write_lab(course, LAB, {"compute_entropy": 6}, {"written": 2})
    row = table(course, provisional=True)[0]["ada"]
    assert (row[LAB], row[f"{LAB} status"]) == ("0", "provisional")


EXCUSING_ADA = CANVAS_SHEET.replace("Section 1,,EX", "Section 1,EX,EX")
# What comes first, the command that is killed, and the points on Ada's page after it.
KILLED = {
    "undo": (lambda c: adjust(c, LAB, "1001", extra=1), undo, 4),
    "join": (None, lambda c: join(c, ("1002", "1001")), 8),
    "part": (lambda c: join(c, ("1002", "1001")), lambda c: part(c, "1002", "1001"), 4),
    "take back": (lambda c: remove(c, ["1001"]), lambda c: remove(c, ["1001"], undo=True), 4),
    "count again": (
        lambda c: adjust(c, LAB, "1001", excuse=True),
        lambda c: adjust(c, LAB, "1001", excuse=True, undo=True),
        4,
    ),
    "export": (None, lambda c: exported(c, "canvas", EXCUSING_ADA), None),
}


@pytest.mark.parametrize("name", KILLED)
def test_a_command_that_is_killed_once_it_is_recorded_is_finished_and_not_repeated(course, name):
    first, command, points = KILLED[name]
    hand_in(course, "1001", 0.5)
    hand_in(course, "1002", 1)
    if first:
        first(course)
    before = undo_list(course)
    for writes in count():
        with killed_at(writes) as kill:
            command(course)
        assert kill.happened
        if (after := undo_list(course)) != before:
            break
    command(course)
    assert undo_list(course) == after
    page = Lecturer(course.root.parent).on_page(LAB, "1002" if name == "join" else "1001")
    assert (page and page[0]) == points
    assert course.feedback("1001", LAB).exists() == (name != "join")


@pytest.mark.parametrize(
    "second, link, row",
    [
        ("ada", None, "ada,2020-03-03 09:00,1"),
        ("bo", lambda course: join(course, ("ada", "bo")), "ada,2020-03-03 09:00,1"),
        ("bo", "ada,Oak\nbo,Oak\ncy,Oak", "bo,2020-01-01 09:00,2"),
        ("bo", "ada,Oak\nbo,Oak\ncy,Oak", "cy,2020-01-01 09:00,"),
    ],
    ids=["one id", "joined ids", "a team", "a member with no file"],
)
def test_a_list_of_times_that_reorders_attempts_is_safe_to_take_again(course, second, link, row):
    roster = write(course.root.parent / "roster.csv", "student\nada\nbo\ncy")
    hand_in(course, "ada", 0.5, day="02-01")
    hand_in(course, second, 1)
    take(course, roster=roster)
    if isinstance(link, str):
        take_teams(course, write(course.root.parent / "teams.csv", f"student,team\n{link}"), [LAB])
    elif link:
        link(course)
    sheet = write(course.root.parent / "dates.csv", f"student,handed in,attempt\n{row}")
    take_dates(course, sheet, LAB)
    once = undo_list(course), table(course)[0]
    assert take_dates(course, sheet, LAB).moves == []
    assert (undo_list(course), table(course)[0]) == once


@pytest.mark.parametrize("cause", ["a command", "course.toml"])
def test_a_page_that_a_killed_command_wrote_is_put_right_when_the_old_grade_returns(course, cause):
    hand_in(course, "ada", 1, day="03-02")
    hand_in(course, "bo", 1)
    changes_nothing = partial(adjust, course, LAB, "bo", excuse=True)
    changes_nothing()
    settings, lecturer = course.root / "course.toml", Lecturer(course.root.parent)
    old = settings.read_text(encoding="utf-8")
    assert lecturer.on_page(LAB, "ada")[0] == 6
    if cause == "course.toml":
        write(settings, old.replace("25", "50"))
    for writes in count():
        with killed_at(writes) as kill:
            adjust(course, LAB, "ada", extra=1) if cause == "a command" else changes_nothing()
        assert kill.happened
        if lecturer.on_page(LAB, "ada")[0] != 6:
            break
    write(settings, old)
    undo(course) if cause == "a command" else changes_nothing()
    assert lecturer.on_page(LAB, "ada")[0] == 6
