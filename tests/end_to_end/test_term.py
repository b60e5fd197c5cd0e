"""An instructor's term of two labs, by the real commands."""

import csv
import json
import zipfile

from grading.odd_class import zipped
from support import FIRST, grade, hand_in, mark_by_hand, points_of, sitting, treeschool

SECOND = "02_growing_trees"
SETTINGS = """format = 1
time_zone = "Europe/Berlin"
[due]
01_entropy = {first_due}
02_growing_trees = 2026-03-15
[late]
percent_per_day = 10
"""
EXTENSION = '[[extensions]]\nstudent = "bo@example.invalid"\nlab = "2"\ndays = 5\n'
HEADER = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
NAMES = {"ada": "Ada Example", "bo": "Bo Sample", "cy": "Cy Mock", "di": "Di Dummy"}
ADA, BO, CY, DI = (f"{short}@example.invalid" for short in NAMES)


def download(course, first_number, work, stray=None):
    """Moodle's zip and worksheet. `work` gives each student's file and day of March."""
    rows, files = [HEADER], dict(stray or {})
    for number, (short, name) in enumerate(NAMES.items(), first_number):
        content, day = work.get(short, (None, None))
        time = f'"{day} March 2026, 11:10 AM"' if day else "-"
        rows.append(f"Participant {number},{name},{short}@example.invalid,,,100.00,Yes,{time},-,")
        if content:
            files[f"{name}_{number}_assignsubmission_file/my lab.ipynb"] = content
    hand_in(course.root, {"download.zip": zipped(files), "worksheet.csv": "\n".join(rows)})
    return "download.zip", "--roster", "worksheet.csv"


def exported(course, *arguments):
    out = course.root / ("upload.csv" if "--sheet" in arguments else "grades.csv")
    run = treeschool(course, "export", *arguments, "--out", out)
    with open(out, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file)), run.stderr


def moodle_grades(course, *options):
    rows, warnings = exported(course, 1, "--to", "moodle", "--sheet", "worksheet.csv", *options)
    return [row["Grade"] and float(row["Grade"]) for row in rows], warnings


def test_a_term(new_course, tmp_path):
    course, settings = new_course, new_course.root / "course.toml"
    settings.write_text(SETTINGS.format(first_due="2026-03-01"))
    treeschool(course, "release", tmp_path / "handout", "--labs", "1,2")
    untouched = (tmp_path / "handout" / SECOND / f"{SECOND}.ipynb").read_bytes()

    # Lab 1: one right, one wrong and two days late, one broken, one missing, and a stray file.
    right = sitting().notebook(written="B.")
    wrong = sitting().notebook({"split_dataset": sitting().slip("split_dataset", "sides swapped")})
    work = {"ada": (right, 1), "bo": (wrong, 3), "cy": (right[:999], 1)}
    first = grade(course, 1, *download(course, 2001, work, {"whose.pdf": b"%PDF"}))
    assert points_of(first) == {ADA: 10, BO: 7.5, CY: None}
    assert first["missing"] == [DI] and "whose.pdf" in first["unplaced"][0]
    report = course.report(FIRST).read_text(encoding="utf-8")
    assert all(words in report for words in ("sides swapped", "cut short", "whose.pdf", DI))
    grades, warnings = moodle_grades(course)
    assert grades == [""] * 4 and "written answer is unmarked" in warnings
    assert moodle_grades(course, "--provisional")[0] == [83.33, 50, "", ""]

    mark_by_hand(course, ADA, FIRST, "written", 0.5, "Give both <gains>.")
    mark_by_hand(course, BO, FIRST, "written", 1.5)
    grade(course, 1)
    assert "Give both &lt;gains&gt;." in course.feedback(ADA, FIRST).read_text(encoding="utf-8")
    assert moodle_grades(course)[0] == [87.5, 60, "", ""]

    # The deadline moves, Ada rewrites her answer, and Cy sends a whole file.
    settings.write_text(SETTINGS.format(first_due="2026-03-02"))
    work |= {"ada": (sitting().notebook(written="B gains 0.278."), 2), "cy": (right, 2)}
    again = grade(course, 1, *download(course, 2001, work))
    assert again["changed"] == [{"student": CY, "before": None, "after": 10}]
    assert any("rewritten" in note for note in again["by_student"][ADA]["notes"])
    grades, warnings = moodle_grades(course)
    assert grades == ["", 67.5, "", ""] and "rewritten" in warnings
    assert moodle_grades(course, "--provisional")[0] == [87.5, 67.5, 83.33, ""]
    treeschool(course, "adjust", 1, "Ada Example", "--exercise", "written", "--points", 0.5)
    originals = {path.read_bytes() for path in course.root.glob("originals/**/*.ipynb")}
    assert {right, right[:999], work["ada"][0]} <= originals

    # A mark given since grading is in the sheet's comment and in the zip.
    mark_by_hand(course, CY, FIRST, "written", 0, "Which split?")
    upload = "--to", "moodle", "--sheet", "worksheet.csv", "--feedback", "feedback.zip"
    assert "Which split?" in exported(course, 1, *upload)[0][2]["Feedback comments"]
    with zipfile.ZipFile(course.root / "feedback.zip") as archive:
        assert b"Which split?" in archive.read("Cy Mock_2003_assignsubmission_file/feedback.html")

    # Lab 2: Moodle numbers everyone anew. Bo is late again, and is excused afterwards.
    work = {"bo": (sitting(SECOND).notebook(), 18), "di": (untouched, 15)}
    assert points_of(grade(course, 2, *download(course, 3001, work))) == {BO: 17.5, DI: 0}
    mark_by_hand(course, BO, SECOND, "written", 0)
    assert exported(course, 2, "--to", "csv")[0][1][SECOND] == "12.25"
    settings.write_text(settings.read_text() + EXTENSION)

    # A change to lab 1's tests regrades it, and keeps what was given by hand.
    solution = json.loads(course.solution(FIRST).read_bytes())
    cell = next(cell for cell in solution["cells"] if cell["id"] == "hidden_split_dataset")
    cell["metadata"]["nbgrader"]["points"] = 1.5
    course.solution(FIRST).write_text(json.dumps(solution))
    assert [each["student"] for each in grade(course, 1)["changed"]] == [ADA, CY]

    rows, _ = exported(course, "all", "--to", "csv")
    assert [(row["student"], row[FIRST], row[SECOND]) for row in rows] == [
        (ADA, "9.5", ""),
        (BO, "8.1", "17.5"),
        (CY, "9", ""),
        (DI, "", "0"),
    ]
