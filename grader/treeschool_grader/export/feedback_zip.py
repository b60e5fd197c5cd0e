"""The zip of feedback pages, with the names by which a platform hands them out."""

from __future__ import annotations

import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup

from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.sheets import Sheet
from treeschool_grader.export.grades import LabGrades, warnings_of
from treeschool_grader.intake.items import ZIP_FAULTS
from treeschool_grader.intake.names import team_key
from treeschool_grader.intake.originals import read_record
from treeschool_grader.intake.people import People
from treeschool_grader.intake.platforms import BRIGHTSPACE, MOODLE, canvas_name
from treeschool_grader.intake.roster import students_in
from treeschool_grader.reports.feedback_page import feedback_page

ZIP_PLATFORMS = ("moodle", "canvas", "brightspace")
ZIP_COMMENT = b"Feedback from Treeschool"
NO_ADDRESS = (
    "no feedback is in the zip, since no download has a name that the platform would take it "
    "under (send them their page from feedback/)"
)
ONE_MEMBER = (
    "only those who handed in get the team's feedback, unless the platform has the team too"
)


def feedback_zip(
    course: Course, sheet: Sheet, grades: LabGrades, people: People
) -> tuple[bytes, list[str]]:
    """Return the zip and any warnings. Each page is made now, from the marks as they stand."""
    platform, rows = str(sheet.platform), students_in(sheet)
    row_of = dict(zip(people.match_rows(grades.lab, rows, grades.standings), rows, strict=True))
    lab, canvas_ids = load_lab(course, grades.lab), people.canvas_ids()
    has_groups = any(row.group for row in rows) and bool(people.teams_in(grades.lab))
    files: dict[str, bytes] = {}
    concerns: dict[str, list[str]] = defaultdict(list)
    for student, standing in {row.student: row for row in grades.standings.values()}.items():
        work = standing.submission
        if not (work and standing.result and standing.status in ("graded", "unreadable")):
            continue
        page = feedback_page(lab, standing)
        records = (read_record(course.submitted(each, grades.lab)) for each in work.ids)
        addresses = [name for r in records if (name := r.get("addresses", {}).get(platform))]
        if platform == "moodle":
            own_rows = [row_of[member] for member in work.students if member in row_of]
            numbered = [(row.name, row.label) for row in own_rows]
            if has_groups:
                numbered = _moodle_groups(work.team, addresses)
            own = {_moodle_name(*each): page for each in numbered}
        elif platform == "canvas":
            own = dict(filter(None, (_canvas_file(name, page, canvas_ids) for name in addresses)))
        else:
            own = dict.fromkeys(filter(None, map(_brightspace_name, addresses)), page)
        files |= own
        if not own:
            concerns[NO_ADDRESS].append(student)
        elif platform != "moodle" and len(own) < len(work.students):
            concerns[ONE_MEMBER].append(student)
    return _zipped(files, ZIP_COMMENT), warnings_of(grades.lab, concerns)


def is_feedback_zip(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == ZIP_COMMENT
    except ZIP_FAULTS:
        return False


def _moodle_groups(team: str, addresses: list[str]) -> list[tuple[str, str]]:
    """Return the name and number on a group's folder. No worksheet has that number."""
    folders = filter(None, map(MOODLE.fullmatch, addresses))
    return [
        (each["name"], each["id"]) for each in folders if team_key(each["name"]) == team_key(team)
    ]


def _moodle_name(name: str, number: str) -> str:
    return f"{' '.join(_words(name)) or 'Participant'}_{number}_assignsubmission_file/feedback.html"


def _brightspace_name(address: str) -> str | None:
    found = BRIGHTSPACE.fullmatch(address)
    return found and f"{address[: found.end('time')]}/feedback.html"


def _canvas_file(address: str, page: bytes, known_ids: set[str]) -> tuple[str, bytes] | None:
    """Return a file of the kind that was handed in, since Canvas gives it that file's name."""
    named = canvas_name(address, known_ids)
    if named is None or not named.upload:
        return None
    # Without digits, so that no part of the name can be taken for an id.
    name = re.sub(r"\d", "", "".join(_words(named.claim.name))) or "student"
    who = f"{name}_{named.claim.label}" if named.claim.label.isdigit() else named.claim.label
    suffix = Path(named.file).suffix.lower()
    wrap = {".ipynb": _as_notebook, ".py": _as_script, ".zip": _as_zip}.get(suffix)
    return (f"{who}_{named.upload}_feedback{suffix}", wrap(page)) if wrap else None


def _as_notebook(page: bytes) -> bytes:
    """Return a notebook whose one output is the page, without styles that would alter Jupyter's."""
    shown = {"text/html": _body(page), "text/plain": "\n".join(_lines(page))}
    cell: dict[str, object] = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": {},
        "source": "# Your feedback is below. Running this cell would clear it.",
        "execution_count": None,
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": shown}],
    }
    return json.dumps(
        {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    ).encode()


def _as_script(page: bytes) -> bytes:
    return "".join(f"# {line}\n" for line in _lines(page)).encode()


def _as_zip(page: bytes) -> bytes:
    return _zipped({"feedback.html": page})


def _body(page: bytes) -> str:
    return re.sub(r"(?s)\A.*?<body[^>]*>|</body>\s*</html>\s*\Z", "", page.decode())


def _lines(page: bytes) -> list[str]:
    texts = (Markup(line).striptags() for line in _body(page).splitlines())
    return [line for text in texts for line in text.splitlines()]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name)


def _zipped(files: Mapping[str, bytes], comment: bytes = b"") -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = comment
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()
