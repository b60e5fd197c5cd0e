"""Rosters and grade sheets, as platforms and spreadsheets save them."""

import csv
import io
from datetime import date, datetime

import openpyxl
import pytest

from instructor.handing_in import CANVAS_SHEET, MOODLE_SHEET, write
from treeschool_grader.course.sheets import LARGEST_MB
from treeschool_grader.errors import UsageError
from treeschool_grader.platforms import read_grade_sheet, students_in

LIST = "id,name\nada,Ada Example\nbo,Bo Sample\ncy,Cy Mock\n"
NAMES = ["Ada Example", "Bo Sample", "Cy Mock"]
SHEETS = {
    "canvas": (CANVAS_SHEET, ["1001", "1002", "1003"], ["Example, Ada", "Sample, Bo", "Mock, Cy"]),
    "moodle": (MOODLE_SHEET, ["2001", "2002", "2003"], NAMES),
    "list": (LIST, ["ada", "bo", "cy"], NAMES),
}


def saved(text, change=list, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(change(list(csv.reader(io.StringIO(text)))))
    return out.getvalue()


FORMS = {
    "clean": str,
    "byte-order mark": lambda text: "\ufeff" + saved(text),
    "semicolons": lambda text: saved(text, delimiter=";"),
    "sep line": lambda text: "sep=;\r\n" + saved(text, delimiter=";"),
    "tabs": lambda text: saved(text, delimiter="\t"),
    "all quoted": lambda text: saved(text, quoting=csv.QUOTE_ALL),
    "title": lambda text: "Spring term\n\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n,,\n\n"),
    "capitals": lambda text: saved(text, lambda rows: [map(str.upper, rows[0]), *rows[1:]]),
    "padded": lambda text: saved(text, lambda rows: [[f" {c} " for c in r] for r in rows]),
    "empty edges": lambda text: saved(text, lambda rows: [["", *row, ""] for row in rows]),
    "reversed": lambda text: saved(text, lambda rows: [row[::-1] for row in rows]),
    "pasted twice": lambda text: saved(text, lambda rows: [*rows[:3], rows[0], *rows[3:]]),
}


@pytest.fixture
def roster(tmp_path):
    return lambda content: students_in(read_grade_sheet(write(tmp_path / "sheet.csv", content)))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", SHEETS)
def test_any_saved_form_gives_the_same_students(roster, kind, form):
    text, labels, names = SHEETS[kind]
    found = roster(FORMS[form](text))
    assert ([row.label for row in found], [row.name for row in found]) == (labels, names)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ada\n\nada\n# dropped\n", ("ada", "")),
        ("ada;Ada Example\n", ("ada", "Ada Example")),
        ("Last name,First name,Username\nExample,Ada,ada\n", ("ada", "Ada Example")),
        ("LastName,FirstName,ID,Section\nExample,Ada,1001.0,A\n", ("1001", "Ada Example")),
        ("ID,Name,a,b,c,d,e,Year\ns001,Ada Example,,,,,,2\n", ("s001", "Ada Example")),
        ("Student,ID\nAda Example,007\n", ("007", "Ada Example")),
    ],
)
def test_other_lists(roster, text, expected):
    assert [(row.label, row.name) for row in roster(text)] == [expected]


def test_a_long_cell_is_read(roster):
    assert len(roster(MOODLE_SHEET.replace("No submission", "x" * 200_000))) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "lists no students"),
        (CANVAS_SHEET.encode("utf-16-le"), "CSV UTF-8"),
        (LIST.replace("Ada", "Adá").encode("cp1252"), "CSV UTF-8"),
        (CANVAS_SHEET.replace("1002", "1.002E+03"), "row 4: the ID '1.002E"),
        (CANVAS_SHEET.replace('"Mock, Cy"', "Mock, Cy"), "row 5: the ID 'Cy'"),
        (CANVAS_SHEET.replace("81.50", "81,50"), "row 3: there are more cells"),
        (CANVAS_SHEET.replace("81.50", '"81.50'), "row 3: a quote is left open"),
        (CANVAS_SHEET.replace("Section,", "ID,"), "two columns called 'ID'"),
        (CANVAS_SHEET.split("\n", 2)[2], "header missing"),
        (MOODLE_SHEET.replace("Participant 2002", "?"), "row 3: '\\?' is not like"),
        (MOODLE_SHEET.split("\n", 1)[1], "header"),
        (LIST.replace("bo,", ","), "row 3: the student's id is missing"),
        (LIST.replace("bo,", "ada,"), "row 3: ada is also in row 2"),
    ],
)
def test_what_cannot_be_trusted_is_refused_with_its_cause(roster, content, cause):
    with pytest.raises(UsageError, match=f"sheet.csv.*{cause}"):
        roster(content)


def test_an_absent_or_huge_sheet_is_refused(tmp_path):
    path = tmp_path / "sheet.csv"
    with pytest.raises(UsageError, match="cannot be read"):
        read_grade_sheet(path)
    with path.open("wb") as file:
        file.truncate(LARGEST_MB * 2**20 + 1)
    with pytest.raises(UsageError, match=f"limit of {LARGEST_MB} MB"):
        read_grade_sheet(path)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Last name,First name,Student number\nExample,Ada,1001\nSample,Bo,1002", ["1001", "1002"]),
        ("Surname,Given name,Student No.\nExample,Ada,1001.0\nSample,Bo,'007", ["1001", "007"]),
        ("1001.0,Ada Example\n1002.0,Bo Sample", ["1001", "1002"]),
        (
            'id,name\n-,-\n"1,001",Ada\n1 002,Bo\n１００３,Cy\nTotal,3\n```',
            ["1001", "1002", "1003"],
        ),
        ("Name,Email\nAda Example,ada@example.invalid", ["ada@example.invalid"]),
    ],
)
def test_the_ids_are_found_wherever_they_stand(roster, text, ids):
    assert [row.label for row in roster(text)] == ids


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name\n1.23457E+11,Ada", "row 2: the ID '1.23457E\\+11' has lost digits"),
        ("1,23457E+11;Ada\n1002;Bo", "row 1: the ID .* has lost digits"),
        ("id,name\n#REF!,Ada", "row 2: the ID '#REF!'"),
        ("Last name,First name\nExample,Ada", "has names but no ids"),
        ("Name,Matrikel\nAda Example,1001\nBo Sample,1002", "if 'Matrikel' holds the ids"),
        ("Nachname,Vorname,Matrikel\nExample,Ada,1001\nSample,Bo,1002", "looks like a title"),
        ("Matrikel\n1001\n1002", "row 1: 'Matrikel' looks like a title"),
        ("Example,Ada,1001\nSample,Bo,1002", "the ids seem not to come first"),
    ],
)
def test_no_student_is_invented(roster, text, cause):
    with pytest.raises(UsageError, match=cause):
        roster(text)


def workbook(*tables, formats=()):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for rows in tables:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
        for place, number_format in formats:
            page[place].number_format = number_format
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("kind", SHEETS)
def test_a_workbook_gives_the_same_students(roster, kind):
    text, labels, _ = SHEETS[kind]
    rows = [[float(c) if c.isdigit() else c for c in row] for row in csv.reader(io.StringIO(text))]
    assert [row.label for row in roster(workbook([["Spring term"], [], *rows]))] == labels


def test_a_workbook_keeps_long_ids_leading_zeros_and_dates_without_an_hour(tmp_path):
    rows = [[123456789012, 7, date(2026, 3, 8), datetime(2026, 3, 8), datetime(2026, 3, 8, 9, 30)]]
    path = write(tmp_path / "list.xlsx", workbook(rows, formats=[("B1", "0000")]))
    assert read_grade_sheet(path).rows == [
        ["123456789012", "0007", "2026-03-08", "2026-03-08 00:00:00", "2026-03-08 09:30:00"]
    ]


def test_a_workbook_that_is_unclear_or_damaged_is_refused(roster):
    with pytest.raises(UsageError, match="several worksheets: Sheet1, Sheet2"):
        roster(workbook([["ada"]], [["bo"]]))
    with pytest.raises(UsageError, match="is not an Excel workbook"):
        roster(workbook([["ada"]])[:-50])
