"""Moodle's groups, extensions, drafts and anonymous marking, as Moodle 5.0 writes them."""

import csv
import io
import json

import pytest

from instructor.giving_back import comment_on, exported, feedback_of, graded, table
from instructor.handing_in import (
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
from treeschool_grader.commands.membership import join
from treeschool_grader.errors import UsageError

HEADER = (
    '\ufeffIdentifier,"Full name","Email address",Status,{}Grade,"Maximum grade",'
    '"Grade can be changed","Last modified (submission)","Last modified (grade)",'
    '"Feedback comments"\n'
)
NAMES = {"ada": "Ada Example", "bo": "Bo O'Mock", "cy": "Cy Dummy", "di": "芳 样"}
ADA, BO, CY, DI = (f"{short}@example.invalid" for short in NAMES)
ON_TIME, LATE = "Sunday, 1 March 2026, 8:00 PM", "Wednesday, 4 March 2026, 10:00 AM"
SUBMITTED = "Submitted for grading -  - "
EXTENDED = "Submitted for grading - Graded - Extension granted until: {} -  - "
WEEK_LATER = "Sunday, 8 March 2026, 11:59 PM"


def worksheet(title="", values=(), status=SUBMITTED, time=ON_TIME, first=1):
    """`title` and `values` are one more column. `status` and `time` are the first student's."""
    text = HEADER.format(title and f"{title},")
    for index, (short, name) in enumerate(NAMES.items()):
        own = (SUBMITTED, ON_TIME) if index else (status, time)
        text += f'"Participant {first + index}","{name}",{short}@example.invalid,"{own[0]}",'
        text += f'"{values[index]}",' if title else ""
        text += f',100.00,Yes,"{own[1]}",-,\n'
    return text


def blind(text):
    out = io.StringIO()
    csv.writer(out).writerows([row[0], *row[3:]] for row in csv.reader(io.StringIO(text)))
    return out.getvalue()


def download(course, folders, sheet=None, lab=LAB):
    files = {f"{name}_assignsubmission_file/lab.ipynb": work(name, lab) for name in folders}
    roster = sheet and write(course.root.parent / "roster.csv", sheet)
    return take_zip(course, files, roster=roster, lab=lab)


def grade_folders(course, points):
    for student, content in contents(course).items():
        graded(course, student, next(n for name, n in points.items() if work(name) == content))


def uploaded(course, sheet, title="Grade"):
    text, warnings = exported(course, "moodle", sheet)
    return [row.get(title) for row in csv.DictReader(io.StringIO(text))], warnings


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path, "[due]\n1 = 2026-03-01\n[late]\npercent_per_day = 10\n")


# Each group's id is the participant number of somebody in another group.
GROUPS = worksheet("Group", ["Team B", "Team B", "Team C", "Ada's: A"])
POINTS = {"Adas A_1": 2.0, "Team B_3": 8.0}


@pytest.mark.parametrize("form", [str, blind])
@pytest.mark.parametrize("roster", ["with the zip", "before", "after", "never"])
def test_each_member_gets_their_own_groups_grade(course, tmp_path, roster, form):
    sheet = write(tmp_path / "groups.csv", form(GROUPS))
    if roster == "before":
        take(course, roster=sheet)
    download(course, POINTS, form(GROUPS) if roster == "with the zip" else None)
    if roster == "after":
        take(course, roster=sheet)
        download(course, POINTS)
    assert len(contents(course)) == 2
    grade_folders(course, POINTS)
    assert uploaded(course, form(GROUPS))[0] == ["80.00", "80.00", "", "20.00"]
    assert sorted(feedback_of(course, "moodle", form(GROUPS))[0]) == [
        f"{name}_assignsubmission_file/feedback.html" for name in POINTS
    ]


def test_a_group_is_one_submission_and_no_student(course):
    assert download(course, POINTS, GROUPS).missing == {CY: f"Cy Dummy ({CY})"}
    team = handed_in(course)["Team B"]
    assert (team.students, team.timestamp.hour) == ((ADA, BO), 20)
    grade_folders(course, POINTS)
    rows, _ = table(course)
    assert {s: row[LAB] for s, row in rows.items()} == {ADA: "8", BO: "8", CY: "", DI: "2"}


@pytest.mark.parametrize("sheet", [GROUPS, blind(GROUPS), GROUPS.replace(",Group,", ",Ryhmä,")])
def test_a_folder_of_no_known_group_goes_to_nobody(course, sheet):
    download(course, ["Renamed_3"], sheet)
    grade_folders(course, {"Renamed_3": 8.0})
    with pytest.raises(UsageError, match="No row of .* matches anyone .* such as Renamed"):
        uploaded(course, sheet)


def test_a_groups_files_that_the_release_misplaced_count_for_nobody(course, tmp_path):
    names = {f"{short}@example.invalid": name for short, name in NAMES.items()}
    keys = {f"label:{student}": student for student in names}
    stored = {"names": names, "keys": keys, "placed": {LAB: {f"moodle:{LAB}:3": CY}}}
    write(course.private / "students.json", json.dumps(stored))
    graded(course, CY, 8.0)
    take(course, roster=write(tmp_path / "groups.csv", GROUPS))
    rows, warnings = table(course)
    assert not any(row[LAB] for row in rows.values()) and "take in the download again" in warnings
    download(course, ["Team B_3"], GROUPS)
    graded(course, "Team B", 8.0)
    assert uploaded(course, GROUPS)[0] == ["80.00", "80.00", "", ""]


@pytest.mark.parametrize("roster", [GROUPS, None])
def test_groups_whose_members_each_have_a_folder_are_no_teams(course, roster):
    points = {"Ada Example_1": 8.0, "Bo OMock_2": 3.0}
    download(course, points, roster)
    grade_folders(course, points)
    assert uploaded(course, GROUPS)[0] == ["80.00", "30.00", "", ""]
    assert len(feedback_of(course, "moodle", GROUPS)[0]) == 2


def test_the_default_group(course):
    sheet = worksheet("Group", ["Default group", "Default group", "Team C", "Team C"])
    download(course, ["Default group"], sheet)
    graded(course, "Default group", 5.0)
    grades, warnings = uploaded(course, sheet)
    assert grades == ["50.00", "50.00", "", ""] and "in no Moodle group" in warnings
    files, warnings = feedback_of(course, "moodle", sheet)
    assert not files and "no feedback is in the zip" in warnings


def test_groups_that_a_zip_cannot_tell_apart_are_refused(course):
    with pytest.raises(UsageError, match="row 3: the groups 'A/1' and 'A1'"):
        download(course, ["A1_1"], worksheet("Group", ["A/1", "A1", "B", "B"]))


@pytest.mark.parametrize(
    ("changes", "grade", "warning"),
    [
        ({}, "56.00", ""),
        ({"status": EXTENDED.format(WEEK_LATER)}, "80.00", ""),
        ({"status": EXTENDED.format("Tuesday, 3 March 2026, 11:59 PM")}, "72.00", ""),
        ({"title": "Due date", "values": [WEEK_LATER, "-", ON_TIME, ""]}, "80.00", ""),
        ({"status": EXTENDED.format("08/03/26")}, "", "lateness would cost points"),
        ({"status": "Draft (not submitted) -  - "}, "56.00", "a draft"),
    ],
)
@pytest.mark.parametrize("known", ["at grading", "at export"])
def test_extensions_overrides_and_drafts(course, changes, grade, warning, known):
    sheet = worksheet(time=LATE, **changes)
    download(course, ["Ada Example_1"], sheet if known == "at grading" else worksheet(time=LATE))
    graded(course, ADA, 8.0)
    if known == "at export":
        assert uploaded(course, sheet)[0][0] == grade
    rows, warnings = table(course)
    assert float(rows[ADA][LAB] or "inf") == float(grade or "inf") / 10
    assert warning in warnings and bool(warning) == bool(warnings)


def test_another_assignments_extension_does_not_count(course):
    download(course, ["Ada Example_1"], worksheet(time=LATE))
    graded(course, ADA, 8.0)
    other = worksheet(status=EXTENDED.format(WEEK_LATER), first=11)
    assert uploaded(course, other)[0][0] == "56.00"


def test_anonymous_marking_and_the_names_revealed_later(course, tmp_path):
    download(course, ["Ada Example_11"], worksheet(first=11), NEXT_LAB)
    points = {"Participant_1": 8.0, "Participant_2": 3.0}
    download(course, points, blind(worksheet()))
    grade_folders(course, points)
    for sheet in (blind(worksheet()), worksheet()):
        assert uploaded(course, sheet)[0] == ["80.00", "30.00", "", ""]
    take(course, roster=write(tmp_path / "revealed.csv", worksheet()))
    assert "join --listed" in table(course)[1]
    join(course, None)
    rows, _ = table(course)
    assert {s: row[LAB] for s, row in rows.items()} == {ADA: "8", BO: "3", CY: "", DI: ""}


@pytest.fixture
def commented(course):
    download(course, ["Ada Example_1", "Bo OMock_2"], worksheet())
    graded(course, ADA, 8.0)
    graded(course, BO, 3.0)
    comment_on(course, ADA, "=1 <b> & more\nSecond line")
    return course


def with_old(sheet, row, grade, comment):
    lines = sheet.splitlines()
    lines[row] = lines[row].replace(",,100.00", f",{grade},100.00") + f'"{comment}"'
    return "\n".join(lines)


def test_a_comment_goes_as_text_and_replaces_only_our_own(commented):
    sent = "On the written answer: =1 &lt;b&gt; &amp; more<br>Second line"
    assert uploaded(commented, worksheet(), "Feedback comments") == ([sent, "", "", ""], "")
    comment_on(commented, ADA, "New")
    ours = with_old(worksheet(), 1, "80.00", "On the written answer: =1 <b> & more\nSecond line")
    comments, warnings = uploaded(commented, ours, "Feedback comments")
    assert comments[0] == "On the written answer: New" and "fresh worksheet" in warnings


def test_old_comments_and_grades_are_not_sent_back(commented):
    sheet = with_old(with_old(worksheet(), 3, "55.00", ""), 4, "", "See me")
    assert uploaded(commented, sheet)[0] == ["80.00", "30.00"]
    text, warnings = exported(commented, "moodle", with_old(worksheet(), 2, "", "See me"))
    assert "See me" not in text and "Feedback comments" not in text and "80.00" in text
    assert f"replaced): {BO}." in warnings


def test_feedback_is_named_by_participant_and_is_current(commented):
    comment_on(commented, BO, "Written after grading")
    files, _ = feedback_of(commented, "moodle", worksheet().replace("Bo O'Mock", "Bo_/O'Mock"))
    assert b"Written after grading" in files["Bo O Mock_2_assignsubmission_file/feedback.html"]
    assert b"Written after" not in files["Ada Example_1_assignsubmission_file/feedback.html"]
