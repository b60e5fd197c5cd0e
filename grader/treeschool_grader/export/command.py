"""One run of `treeschool export`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.course.settings import FinalPolicy, Settings, load_settings
from treeschool_grader.course.sheets import Sheet, plain, read_sheet
from treeschool_grader.errors import UsageError
from treeschool_grader.export.canvas import fill_canvas
from treeschool_grader.export.comments import Comments
from treeschool_grader.export.feedback_zip import ZIP_PLATFORMS, feedback_zip, is_feedback_zip
from treeschool_grader.export.grade_column import Upload
from treeschool_grader.export.grade_items import fill_blackboard, fill_brightspace
from treeschool_grader.export.grades import LabGrades, grades_of, unused_extensions
from treeschool_grader.export.moodle import fill_moodle
from treeschool_grader.export.plain import plain_csv
from treeschool_grader.export.term_grades import FINAL, final_grades, term_of
from treeschool_grader.files import write_whole
from treeschool_grader.intake.dates import Dates
from treeschool_grader.intake.people import People
from treeschool_grader.intake.roster import students_in
from treeschool_grader.intake.submitted import students_with_work
from treeschool_grader.intake.teams import worksheet_rows

SHEETS = {
    "canvas": "a Canvas gradebook (Grades, Export), with the columns Student and ID",
    "moodle": "a Moodle grading worksheet (Download grading worksheet), with the column Identifier",
    "blackboard": "a Blackboard gradebook, with Username and titles like 'Lab 1 [Total Pts: 12]'",
    "brightspace": "a Brightspace export, with Username or OrgDefinedId, and End-of-Line Indicator",
}


def export(
    course: Course,
    labs: Sequence[str],
    to: str,
    sheet: Path | None,
    out: Path,
    feedback: Path | None = None,
) -> list[str]:
    """Write `out`, and `feedback` if given. Return what the instructor should know first."""
    settings = load_settings(course)
    is_term = "all" in map(str.lower, labs)
    labs = (
        _term_labs(course, settings) if is_term else [*dict.fromkeys(map(course.lab_named, labs))]
    )
    _check_call(labs, to, sheet)
    _check_out(out, sheet)
    if feedback:
        _check_feedback(feedback, labs, to, out)
    table = _sheet_for(to, sheet) if sheet else None
    with course.lock(), Gradebook(course) as book:
        people, dates, comments = People(course), Dates(course), Comments(course)
        if table and to == "moodle":
            _read_worksheet(table, labs[0], people, dates, settings)
        grades = [grades_of(course, lab, settings, book, people, dates) for lab in labs]
        warnings = [warning for lab in grades for warning in lab.warnings]
        warnings += unused_extensions(settings, people)
        final = final_grades(term_of(settings, grades, people)) if is_term else None
        warnings += final.warnings if final else []
        if table:
            uploaded, advice = _with_final(grades, final, table, settings)
            warnings += advice
            files, notes = _files_of(_fill(table, uploaded, people, comments), out)
            warnings += notes
        else:
            files = {out: plain_csv(grades, people, final).encode()}
        if table and feedback:
            files[feedback], notes = feedback_zip(course, table, grades[0], people)
            warnings += notes
        _write(files)
        if table:
            comments.save()
            dates.save()
    return warnings


def _term_labs(course: Course, settings: Settings) -> list[str]:
    """Return every lab that has work or a due date."""
    labs = [lab for lab in course.labs() if lab in settings.due or students_with_work(course, lab)]
    if not labs:
        raise UsageError("No lab has a due date, and nothing has been handed in.")
    return labs


def _read_worksheet(
    sheet: Sheet, lab: str, people: People, dates: Dates, settings: Settings
) -> None:
    """Take the groups and extensions from the worksheet, which may be newer than the roster."""
    rows = students_in(sheet)
    # This is not saved: only `treeschool grade` changes who is who.
    students = people.enrol(lab, rows) if any(row.group for row in rows) else None
    matched = students or people.match_rows(lab, rows, people.names)
    dates.take_worksheet(lab, worksheet_rows(people, lab, rows, matched), settings.time_zone)


def _check_call(labs: list[str], to: str, sheet: Path | None) -> None:
    if not labs:
        raise UsageError("Name at least one lab.")
    if to != "csv" and to not in SHEETS:
        raise UsageError(f"--to must be one of csv, {', '.join(SHEETS)}; not {to!r}.")
    if to == "csv" and sheet:
        raise UsageError("--to csv takes no --sheet. To fill one in, name its platform after --to.")
    if to != "csv" and not sheet:
        raise UsageError(f"--to {to} needs --sheet: {SHEETS[to]}.")
    if to == "moodle" and len(labs) > 1:
        raise UsageError("A Moodle worksheet is for one assignment. Export one lab at a time.")


def _check_feedback(feedback: Path, labs: list[str], to: str, out: Path) -> None:
    if to not in ZIP_PLATFORMS:
        raise UsageError(f"--feedback is for {', '.join(ZIP_PLATFORMS)}: no other takes a zip.")
    if len(labs) > 1:
        raise UsageError("A zip of feedback is for one assignment. Export one lab at a time.")
    if feedback.suffix.lower() != ".zip" or feedback.resolve() == out.resolve():
        raise UsageError("--feedback needs a name of its own, ending in .zip.")
    # The platform's download has just the same kind of name, inside and out.
    if feedback.exists() and not is_feedback_zip(feedback):
        raise UsageError(f"--feedback would overwrite {feedback}. Give it another name.")


def _check_out(out: Path, sheet: Path | None) -> None:
    if not out.exists():
        return
    if sheet and sheet.exists() and out.samefile(sheet):
        raise UsageError(f"--out would overwrite your sheet {sheet}. Give it another name.")
    is_blackboards = out.suffix.lower() == ".xls" and _is_platforms(out)
    if not (out.is_file() and out.suffix.lower() in ("", ".csv", ".tsv", ".txt") or is_blackboards):
        raise UsageError(f"{out} exists and is not a CSV file. Give --out another name.")
    if not sheet and _is_platforms(out):
        raise UsageError(f"--out would overwrite {out}, a platform's sheet. Give it another name.")


def _is_platforms(path: Path) -> bool:
    try:
        return read_sheet(path).platform is not None
    except UsageError:
        return False


def _sheet_for(to: str, path: Path) -> Sheet:
    sheet = read_sheet(path)
    if sheet.platform != to:
        advice = f" It looks like one for --to {sheet.platform}." if sheet.platform else ""
        raise UsageError(f"{path} is not {SHEETS[to]}.{advice}")
    return sheet


def _with_final(
    grades: list[LabGrades], final: LabGrades | None, sheet: Sheet, settings: Settings
) -> tuple[list[LabGrades], list[str]]:
    """Add the final grade where the sheet has, or can be given, a column for it."""
    if final is None or sheet.platform == "moodle":
        return grades, []
    has_column = any(plain(title).startswith(plain(FINAL)) for title in sheet.rows[sheet.header])
    if has_column or (sheet.platform == "canvas" and settings.final != FinalPolicy()):
        return [*grades, final], [f"Let the platform count either the labs or {FINAL!r}, not both."]
    return grades, [f"To upload the final grade too, add a grade item named {FINAL!r}."]


def _fill(sheet: Sheet, grades: list[LabGrades], people: People, comments: Comments) -> Upload:
    if sheet.platform == "moodle":
        return fill_moodle(sheet, grades[0], people, comments)
    # A lab with no grades needs no column, and must not get an empty one.
    graded = [lab for lab in grades if lab.has_grades]
    if sheet.platform == "blackboard":
        return fill_blackboard(sheet, graded, people, comments)
    return (fill_canvas if sheet.platform == "canvas" else fill_brightspace)(sheet, graded, people)


def _files_of(upload: Upload, out: Path) -> tuple[dict[Path, bytes], list[str]]:
    """Return the content of each sheet to write, and the warnings."""
    more = {out.with_stem(f"{out.stem}-{lab}"): sheet for lab, sheet in upload.by_lab.items()}
    for path in more:
        _check_out(path, upload.sheet.path)
    note = (
        f"Also upload {', '.join(map(str, more))}. Those students lack a grade for one of the "
        "labs, and a blank cell would clear theirs on the platform."
    )
    # Only Blackboard reads UTF-16.
    encoding = upload.sheet.encoding if upload.sheet.platform == "blackboard" else "utf-8"
    sheets = {out: upload.sheet} | more
    files = {path: sheet.text().encode(encoding) for path, sheet in sheets.items()}
    return files, upload.warnings + [note] * bool(more)


def _write(files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        try:
            write_whole(path.resolve(), content)
        except OSError as error:
            raise UsageError(f"{path} cannot be written: {error.strerror}.") from None
