"""One run of `treeschool export`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.course.settings import load_settings
from treeschool_grader.course.sheets import Sheet, read_sheet
from treeschool_grader.errors import UsageError
from treeschool_grader.export.canvas import fill_canvas
from treeschool_grader.export.grades import LabGrades, grades_of, unused_extensions
from treeschool_grader.export.moodle import fill_moodle
from treeschool_grader.export.plain import plain_csv
from treeschool_grader.files import write_whole
from treeschool_grader.intake.people import People

SHEETS = {
    "canvas": "a Canvas gradebook (Grades, Export), with the columns Student and ID",
    "moodle": "a Moodle grading worksheet (Download grading worksheet), with the column Identifier",
}


def export(
    course: Course, labs: Sequence[str], to: str, sheet: Path | None, out: Path
) -> list[str]:
    """Write `out`, and return what the instructor should know before uploading it."""
    labs = list(dict.fromkeys(map(course.lab_named, labs)))
    _check_call(labs, to, sheet)
    _check_out(out, sheet)
    settings = load_settings(course)
    table = _sheet_for(to, sheet) if sheet else None
    with course.lock(), Gradebook(course) as book:
        grades = [grades_of(course, lab, settings, book) for lab in labs]
        people = People(course)
    warnings = [warning for lab in grades for warning in lab.warnings]
    warnings += unused_extensions(settings, people)
    if table:
        warnings += _fill(table, grades, people)
    try:
        write_whole(out.resolve(), table.text() if table else plain_csv(grades, people))
    except OSError as error:
        raise UsageError(f"{out} cannot be written: {error.strerror}.") from None
    return warnings


def _check_call(labs: list[str], to: str, sheet: Path | None) -> None:
    if not labs:
        raise UsageError("Name at least one lab.")
    if to != "csv" and to not in SHEETS:
        raise UsageError(f"--to must be csv, canvas or moodle, not {to!r}.")
    if to == "csv" and sheet:
        raise UsageError("--to csv takes no --sheet. To fill one in, use --to canvas or moodle.")
    if to != "csv" and not sheet:
        raise UsageError(f"--to {to} needs --sheet: {SHEETS[to]}.")
    if to == "moodle" and len(labs) > 1:
        raise UsageError("A Moodle worksheet is for one assignment. Export one lab at a time.")


def _check_out(out: Path, sheet: Path | None) -> None:
    if not out.exists():
        return
    if sheet and sheet.exists() and out.samefile(sheet):
        raise UsageError(f"--out would overwrite your sheet {sheet}. Give it another name.")
    if not out.is_file() or out.suffix.lower() not in ("", ".csv", ".tsv", ".txt"):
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


def _fill(sheet: Sheet, grades: list[LabGrades], people: People) -> list[str]:
    fill = fill_canvas if sheet.platform == "canvas" else fill_moodle
    warnings = [warning for lab in grades for warning in fill(sheet, lab, people)]
    if sheet.header:
        warnings.append("The rows above the header were kept. Delete them before you upload.")
    return warnings
