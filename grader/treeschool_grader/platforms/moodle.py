"""Moodle: the names in its download, its grading worksheet, and its zip of feedback."""

from __future__ import annotations

import re
from collections.abc import Iterator
from zoneinfo import ZoneInfo

from treeschool_grader.course.events import WorksheetRead
from treeschool_grader.course.names import team_key
from treeschool_grader.course.sheets import NUMBER, Sheet, cell, plain
from treeschool_grader.course.times import local_time
from treeschool_grader.errors import UsageError
from treeschool_grader.platforms.base import (
    EMAIL,
    Claim,
    Download,
    Enrolled,
    FileName,
    Platform,
    Recipient,
    joined,
    name_columns,
    other_ids,
    titles_of,
    words_of,
)
from treeschool_grader.platforms.column import Export, FilledSheet, Filling, maximum_of, number_in
from treeschool_grader.platforms.comments import fill_comments

FILE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
# Those who are in no group share one submission, which has no number.
DEFAULT_GROUP = re.compile(r"(?P<name>[^_]+)_+assignsubmission_[a-z]+(?:_(?P<file>.*))?")
# "Participant 2001", in any language.
PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t]*?(\d+)")
EXTENDED = re.compile(r"Extension granted until: *(.*?) *(?: -(?: |$)|$)", re.IGNORECASE)
GROUP_TITLES = ("Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep")
_TICK = "tick the upload form's box that allows updating records which were modified more recently"


def read_names(download: Download) -> dict[str, FileName]:
    named = {}
    for name in download.names:
        if found := FILE.fullmatch(name) or DEFAULT_GROUP.fullmatch(name):
            claim = Claim("moodle", found.groupdict().get("id", found["name"]), found["name"])
            named[name] = FileName(claim, found["file"] or "")
    # Under anonymous marking, one word stands for every name.
    claims = {each.claim for each in named.values()}
    names = {claim.name for claim in claims}
    words = names if len(names) == 1 and len(claims) > 2 else {"Participant"}
    return {
        name: each._replace(claim=each.claim._replace(name=""))
        if each.claim.name in words
        else each
        for name, each in named.items()
    }


def is_header(row: list[str], below: list[str]) -> bool:
    """Know a worksheet by its first title or, in another language, by its layout."""
    titles = titles_of(row)
    if "identifier" in titles and len(titles) > 1:
        return True
    is_list = titles & {"name", "fullname", "firstname", "student", "studentid", "login"}
    if len(titles) < 8 or is_list or PARTICIPANT.fullmatch(cell(row, 0)):
        return False
    has_number = any(NUMBER.fullmatch(value.strip()) for value in below[2:])
    return has_number and bool(PARTICIPANT.fullmatch(cell(below, 0)))


def students(sheet: Sheet) -> Iterator[Enrolled]:
    english = sheet.column("Identifier")
    rows = list(sheet.body())
    width = len(sheet.rows[sheet.header])
    addresses = (i for _, row in rows for i in range(width) if EMAIL.fullmatch(cell(row, i)))
    email = sheet.column("Email address")
    if email is None:
        email = next(addresses, None)
    names = name_columns(sheet)
    # Under anonymous marking the second column is the status, the same for many.
    if english is None and (email or len({cell(row, 1) for _, row in rows}) > len(rows) / 2):
        names = [1]
    others = [sheet.column("Username"), sheet.column("ID number")]
    details = [
        sheet.column(title) for title in ("Last modified (submission)", "Status", "Due date")
    ]
    details.append(sheet.first_column(GROUP_TITLES))
    for number, row in rows:
        identifier = cell(row, english or 0)
        if participant := PARTICIPANT.fullmatch(identifier):
            aliases = other_ids(cell(row, column) for column in others)
            address, name = cell(row, email).lower(), joined(row, names)
            said = (cell(row, column) for column in details)
            yield Enrolled("moodle", participant[1], name, number, address, aliases, *said)
        elif cell(row, email) or (identifier and joined(row, names)):
            raise sheet.fault(number, f"{identifier!r} is not like 'Participant 2001'.")


def worksheet_event(lab: str, student: str, row: Enrolled, zone: ZoneInfo) -> WorksheetRead:
    """Return what a row says of extensions, overrides and a draft."""
    texts = [*EXTENDED.findall(row.status), *filter(None, [row.due.strip("- ")])]
    times = {text: local_time(text, zone) for text in texts}
    until = [time.isoformat() for time in times.values() if time]
    unread = [text for text, time in times.items() if not time]
    return WorksheetRead(lab, student, until, unread, row.status.lower().startswith("draft"))


def fill(export: Export) -> FilledSheet:
    """Fill in the worksheet, and cut out the old grades and comments that it would send back."""
    sheet, (grades,) = export.sheet, export.columns
    grade_column, maximum_column = _columns(export)
    filling, rows = Filling(export, grades, grade_column), [row.row for row, _ in grades.rows]
    if sheet.column("Identifier") is None:
        filling.warn(f"Moodle cannot read its own dates in most languages, so {_TICK}")
    elif any(map(filling.text_in, rows)) or grades.title in export.sent_comments:
        filling.warn(
            f"Moodle skips a row graded since the download: use a fresh worksheet, or {_TICK}"
        )
    changeable = sheet.column("Grade can be changed")
    for row, student, points in filling.graded_rows():
        cells = sheet.rows[row.row - 1]
        maximum = maximum_of(sheet, row.row, cell(cells, maximum_column))
        scaled = filling.scaled(points, maximum)
        filling.put_grade(row.row, student, min(scaled, maximum))
        if scaled > maximum + 1e-9:
            filling.warn(f"Moodle takes only 0 to {maximum:g}, so the grade was cut", student)
        if round(scaled, 2) == 0:
            filling.warn("some Moodles take a 0 for no grade, so check these afterwards", student)
        if plain(cell(cells, changeable)) == "no":
            filling.warn("the grade is locked in Moodle, which will skip it", student)

    columns = list(range(len(sheet.rows[sheet.header])))
    comment = _comment_column(sheet, rows, maximum_column)
    if comment is not None and not fill_comments(export, comment, filling):
        columns.remove(comment)
        comment = None
    elif comment is None and filling.has_comments:
        filling.warn("the comments were left out, since there is no column 'Feedback comments'")
    kept = [
        row
        for row in rows
        if row in filling.given or not (filling.text_in(row) or cell(sheet.rows[row - 1], comment))
    ]
    return FilledSheet(sheet.part(kept, columns))


def _comment_column(sheet: Sheet, rows: list[int], maximum: int) -> int | None:
    """Find the comments. In any language they come last, after a column of times and dashes."""
    if sheet.column("Identifier") is not None:
        return sheet.column("Feedback comments")
    last = max(i for i, title in enumerate(sheet.rows[sheet.header]) if title.strip())

    def holds_times(column: int) -> bool:
        texts = (cell(sheet.rows[row - 1], column) for row in rows)
        return all(text == "-" or re.search(r"\d{4}.*\d[:.h]\d\d", text) for text in texts)

    return last if last > maximum + 3 and holds_times(last - 1) and not holds_times(last) else None


def _columns(export: Export) -> tuple[int, int]:
    """Return the columns of the grade and of its maximum."""
    sheet = export.sheet
    if sheet.column("Identifier") is None:
        maximum = _find_maximum_column(sheet)
        title = cell(sheet.rows[sheet.header], maximum - 1)
        export.concerns.note("Columns used", f"{title!r} for {export.columns[0].title}")
        return maximum - 1, maximum
    grade, stated = sheet.column("Grade"), sheet.column("Maximum Grade")
    if grade is None or stated is None:
        raise UsageError(
            f"{sheet.path} has no column {'Grade' if grade is None else 'Maximum Grade'!r}. "
            "Set the assignment's grade type to Point, and download the worksheet again."
        )
    if sheet.column("Last modified (grade)") is None:
        export.concerns.warn("Moodle needs the column 'Last modified (grade)', which is missing")
    return grade, stated


def _find_maximum_column(sheet: Sheet) -> int:
    """Find the column of the maximum grade from its values, since titles vary by language.

    It holds the same number in every row, and is just to the right of the grades.
    """
    rows = [sheet.rows[student.row - 1] for student in students(sheet)]
    found = set()
    for column in range(2, len(sheet.rows[sheet.header])):
        maxima = {number_in(cell(row, column)) for row in rows}
        given = filter(None, (cell(row, column - 1) for row in rows))
        if len(maxima) == 1 and maxima.pop() and None not in map(number_in, given):
            found.add(column)
    # Where all have the same grade already, that column looks like a maximum too.
    found -= {column - 1 for column in found}
    if len(found) != 1:
        raise UsageError(
            f"{sheet.path}: cannot tell which columns hold the grade and its maximum. "
            "Switch Moodle to English, and download and upload the worksheet so."
        )
    return found.pop()


def feedback_files(to: Recipient, page: str) -> dict[str, bytes]:
    """Name the page after the participant, or after the group, whose number only its zip has."""
    numbered = [(to.row.name, to.row.label)] if to.row else []
    if to.group:
        folders = filter(None, map(FILE.fullmatch, to.addresses))
        numbered = [
            (f["name"], f["id"]) for f in folders if team_key(f["name"]) == team_key(to.group)
        ]
    names = (f"{' '.join(words_of(name)) or 'Participant'}_{number}" for name, number in numbered)
    return {f"{name}_assignsubmission_file/feedback.html": page.encode() for name in names}


PLATFORM = Platform(
    "moodle",
    "a Moodle grading worksheet (Download grading worksheet), with the column Identifier",
    read_names,
    is_header,
    students,
    # A worksheet has no way to say that a student is excused.
    lambda sheet, lab, labs: set(),
    fill,
    feedback_files,
)
