"""The course's record of submission times, extensions and drafts that came from sheets."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from treeschool_grader.course import Course
from treeschool_grader.course.settings import Extension
from treeschool_grader.errors import GraderError
from treeschool_grader.files import write_whole
from treeschool_grader.intake.platforms import local_time
from treeschool_grader.intake.roster import Enrolled
from treeschool_grader.intake.submission import Submission

EXTENDED = re.compile(r"Extension granted until: *(.*?) *(?: -(?: |$)|$)", re.IGNORECASE)
DRAFT_NOTE = "This is a draft: it was uploaded to Moodle, but never submitted."


class Dates:
    """For each lab and student, a `time` and an `extension` from a list, and what `moodle` says."""

    def __init__(self, course: Course) -> None:
        self._path = course.private / "dates.json"
        try:
            saved = json.loads(self._path.read_bytes()) if self._path.exists() else {}
        except ValueError as error:
            raise GraderError(f"{self._path} is damaged ({error}). Restore it.") from None
        self._labs: dict[str, dict[str, dict[str, Any]]] = saved.get("labs", {})

    def save(self) -> None:
        if self._labs:
            write_whole(self._path, json.dumps({"format": 1, "labs": self._labs}, indent=1))

    def set_time(self, lab: str, work: Submission, time: datetime) -> None:
        """Date this work. The time does not pass to a file that is handed in later."""
        self._entry(lab, work.student)["time"] = {"at": time.isoformat(), "of": work.digest}

    def set_extension(self, lab: str, student: str, extension: Extension) -> None:
        until = [extension.until.isoformat()] if extension.until else []
        self._entry(lab, student)["extension"] = {"days": extension.days, "until": until}

    def take_worksheet(self, lab: str, rows: Mapping[str, Enrolled], zone: ZoneInfo) -> None:
        """Note the extensions, overrides and drafts, in place of an earlier worksheet's."""
        for student, row in rows.items():
            texts = [*EXTENDED.findall(row.status), *filter(None, [row.due.strip("- ")])]
            times = {text: local_time(text, zone) for text in texts}
            said = {
                "until": [time.isoformat() for time in times.values() if time],
                "unread": [text for text, time in times.items() if not time],
                "draft": row.status.lower().startswith("draft"),
            }
            self._entry(lab, student)["moodle"] = {k: value for k, value in said.items() if value}

    def extensions(self, lab: str, students: Iterable[str] | None = None) -> list[Extension]:
        """Return the extensions of these students, or else of everyone."""
        entries, found = self._labs.get(lab, {}), []
        for student in entries if students is None else students:
            for source in ("extension", "moodle"):
                said = entries.get(student, {}).get(source, {})
                found += [Extension(until=datetime.fromisoformat(t)) for t in said.get("until", ())]
                found += [Extension(days=said["days"])] if said.get("days") else []
        return found

    def applied(self, lab: str, work: Submission) -> Submission:
        """Return the submission with all that is recorded for it and for those who share it."""
        entries = self._labs.get(lab, {})
        moodle = [entries.get(student, {}).get("moodle", {}) for student in work.ids]
        time = entries.get(work.student, {}).get("time")
        if time and time["of"] == work.digest:
            work = replace(work, timestamp=datetime.fromisoformat(time["at"]))
        is_draft = any(said.get("draft") for said in moodle)
        return replace(
            work,
            extensions=tuple(self.extensions(lab, work.ids)),
            unread_extension=next((text for said in moodle for text in said.get("unread", ())), ""),
            is_draft=is_draft,
            notes=(*work.notes, *[DRAFT_NOTE] * is_draft),
        )

    def _entry(self, lab: str, student: str) -> dict[str, Any]:
        return self._labs.setdefault(lab, {}).setdefault(student, {})
