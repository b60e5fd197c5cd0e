"""The learning platforms: each one's names in a download, roster, grade sheet and feedback."""

from __future__ import annotations

from pathlib import Path

from treeschool_grader.course.names import team_key
from treeschool_grader.course.sheets import TITLE_ROWS, Sheet, read_sheet
from treeschool_grader.errors import UsageError
from treeschool_grader.platforms import blackboard, brightspace, canvas, moodle, plain
from treeschool_grader.platforms.base import Download, Enrolled, FileName, Platform

# A name or a header goes to the first that knows it, so Canvas's loose patterns come last.
PLATFORMS = {
    each.PLATFORM.name: each.PLATFORM for each in (moodle, brightspace, blackboard, canvas)
}


def read_names(download: Download) -> dict[str, FileName]:
    """Parse each name that a platform wrote."""
    named: dict[str, FileName] = {}
    for platform in PLATFORMS.values():
        rest = [name for name in download.names if name not in named]
        named |= platform.read_names(download._replace(names=rest))
    return named


def read_grade_sheet(path: Path) -> Sheet:
    """Read a table. Its `platform` is the one that wrote it, or None for any other table."""
    return read_sheet(path, _find_header)


def platform_of(sheet: Sheet) -> Platform | None:
    return PLATFORMS.get(sheet.platform or "")


def students_in(sheet: Sheet) -> list[Enrolled]:
    """Read the students of a platform's sheet, or of a plain list."""
    platform, groups, students = platform_of(sheet), dict[str, str](), dict[str, Enrolled]()
    for student in platform.students(sheet) if platform else plain.students(sheet):
        first = students.setdefault(student.label, student)
        if first is not student and (sheet.platform or first.name != student.name):
            raise sheet.fault(student.row, f"{student.label} is also in row {first.row}.")
        if (group := groups.setdefault(team_key(student.group), student.group)) != student.group:
            cause = f"the groups {group!r} and {student.group!r} are alike in a zip. Rename one."
            raise sheet.fault(student.row, cause)
    if not students:
        raise UsageError(f"{sheet.path} lists no students.")
    return list(students.values())


def _find_header(sheet: Sheet) -> bool:
    filled = [(i, row) for i, row in enumerate(sheet.rows[:TITLE_ROWS]) if "".join(row).strip()]
    for (index, row), (_, below) in zip(filled, [*filled[1:], (0, [])], strict=False):
        # Moodle's worksheet in another language is known by its layout alone, so it comes last.
        for name in ("brightspace", "blackboard", "canvas", "moodle"):
            if PLATFORMS[name].is_header(row, below):
                sheet.platform, sheet.header = name, index
                return True
    return False
