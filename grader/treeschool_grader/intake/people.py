"""The course's record of which names and platform numbers belong to which student.

A key says how a student was identified: `canvas:1001`, `moodle:01_entropy:2001` (that number is
valid for one assignment only), or `label:ada` for a login, an email address, a folder or a file's
stem.
"""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from treeschool_grader.course import Course
from treeschool_grader.errors import GraderError
from treeschool_grader.files import write_whole
from treeschool_grader.intake.names import name_key, printable, safe_name, unused_name
from treeschool_grader.intake.roster import Enrolled

NUMBERED_PLATFORMS = ("canvas", "moodle", "brightspace")


@dataclass(frozen=True)
class Claim:
    """The author of a submission, according to its file name."""

    platform: str | None
    label: str
    name: str = ""


def key_of(who: Claim | Enrolled, lab: str) -> str:
    if who.platform == "moodle":
        return f"moodle:{lab}:{who.label}"
    return f"{who.platform if who.platform in NUMBERED_PLATFORMS else 'label'}:{who.label}"


class People:
    def __init__(self, course: Course) -> None:
        self._path = course.private / "students.json"
        try:
            saved = json.loads(self._path.read_bytes()) if self._path.exists() else {}
        except ValueError as error:
            raise GraderError(f"{self._path} is damaged ({error}). Restore it.") from None
        self.names: dict[str, str] = saved.get("names", {})
        self.keys: dict[str, str] = saved.get("keys", {})
        # For each lab, the student that each key's files went to.
        self._placed: dict[str, dict[str, str]] = saved.get("placed", {})
        # For each lab that was given one; the last is the latest.
        self._rosters: dict[str, list[str]] = saved.get("rosters", {})
        self.with_work = sorted(folder.name for folder in course.root.glob("submitted/[!.]*/"))
        for student in self.with_work:
            if student not in self.names:
                self.names[student] = ""
                self.keys.setdefault(f"label:{student}", student)
        self._taken = {student.casefold() for student in self.names}

    def save(self) -> None:
        self._path.parent.mkdir(mode=0o700, exist_ok=True)
        saved = {"format": 1, "names": self.names, "keys": self.keys}
        saved |= {"placed": self._placed, "rosters": self._rosters}
        write_whole(self._path, json.dumps(saved, indent=1))

    def roster(self, lab: str) -> list[str]:
        return self._rosters.get(lab) or next(reversed(self._rosters.values()), [])

    def numbers_known(self, lab: str) -> dict[str, str]:
        """Return the student for each Moodle participant number seen in this lab's submissions."""
        placed = self._placed.get(lab, {}).items()
        return {key.split(":")[2]: student for key, student in placed if key.startswith("moodle:")}

    def match_rows(
        self, lab: str, rows: Sequence[Enrolled], among: Container[str]
    ) -> list[str | None]:
        """Return each row's student, or None if not in `among`. No student matches two rows."""
        placed, numbered = self._placed.get(lab, {}), self._numbered()
        by_case = _unique((key.casefold(), student) for key, student in self.keys.items())
        by_name = self._by_name(self.names)
        row_names = Counter(name_key(row.name) for row in rows)
        shared = Counter(label for row in rows for label in set(_labels(row)))

        def by_key(row: Enrolled) -> str | None:
            student = placed.get(key_of(row, lab)) or self.keys.get(key_of(row, lab))
            # Another assignment's worksheet may use the same number for someone else.
            if student and row.platform == "moodle" and row.name:
                known = name_key(self.names[student])
                if known != name_key(row.name) and known and row_names[known]:
                    return None
            return student

        def by_label(row: Enrolled) -> str | None:
            for label in _labels(row):
                student = self.keys.get(f"label:{label}") or by_case.get(f"label:{label}".lower())
                # A Canvas id never changes, so a student with another id is a different person.
                other = row.platform == "canvas" and numbered.get(student or "")
                if student and shared[label] == 1 and not other:
                    return student
            return None

        def by_full_name(row: Enrolled) -> str | None:
            """Match by name, but only in a Moodle worksheet that has no email addresses."""
            alone = row.platform == "moodle" and not _labels(row)
            if not alone or row_names[name_key(row.name)] > 1:
                return None
            return by_name.get(name_key(row.name))

        found: list[str | None] = [None] * len(rows)
        used: set[str] = set()
        for rule in (by_key, by_label, by_full_name):
            for index, row in enumerate(rows):
                student = None if found[index] else rule(row)
                if student and student in among and student not in used:
                    found[index] = student
                    used.add(student)
        return found

    def enrol(self, lab: str, rows: Sequence[Enrolled]) -> list[str]:
        """Make these rows the roster, and return their students."""
        shared = Counter(label for row in rows for label in set(_labels(row)))
        students = []
        for row, known in zip(rows, self.match_rows(lab, rows, self.names), strict=True):
            student = known or self._add(row.email if shared[row.email] == 1 else row.label)
            self.names[student] = printable(row.name) or self.names[student]
            self.keys[key_of(row, lab)] = student
            for label in _labels(row):
                if shared[label] == 1:
                    self.keys.setdefault(f"label:{label}", student)
            students.append(student)
        self._rosters.pop(lab, None)
        self._rosters[lab] = students
        return students

    def place(self, lab: str, claims: Iterable[Claim]) -> dict[Claim, tuple[str, str | None]]:
        """Return each claim's student, added if new, and a note if the match was unclear."""
        placed = self._placed.setdefault(lab, {})
        roster, numbered = set(self.roster(lab)), self._numbered()
        by_name = self._by_name(roster)
        by_case = _unique((k.casefold(), s) for k, s in self.keys.items() if s in roster)
        found: dict[Claim, tuple[str, str | None]] = {}
        likely: dict[Claim, str | None] = {}
        for claim in dict.fromkeys(claims):
            key = key_of(claim, lab)
            student = placed.get(key) or self.keys.get(key)
            namesake = by_name.get(name_key(claim.name or claim.label))
            if claim.platform == "moodle" and key not in placed and namesake not in (None, student):
                student = None
            elif student is None and claim.platform != "moodle":
                student = self.keys.get(f"label:{claim.label}")
                if claim.platform and student in numbered:
                    student = None
            if student:
                found[claim] = student, None
                placed[key] = student
            else:
                label = f"label:{claim.label}".casefold()
                likely[claim] = namesake if claim.platform == "moodle" else by_case.get(label)
                if claim.platform != "canvas" and likely[claim] is None:
                    likely[claim] = namesake

        rivals, has_work = Counter(likely.values()), set(placed.values())
        for claim, student in likely.items():
            key, shown = key_of(claim, lab), claim.name or claim.label
            if key in placed:
                found[claim] = placed[key], None
                continue
            note: str | None = f"{shown!r} was matched to {student} of the roster by name alone."
            if student is None or rivals[student] > 1 or student in has_work:
                student, note = self._add(claim.label), None
                self.keys[key] = student
                if student != safe_name(claim.label):
                    note = f"Kept apart as {student}: another student is called {claim.label!r}."
            self.names[student] = self.names[student] or printable(shown)
            found[claim] = student, note
            placed[key] = student
        for claim, (student, _) in found.items():
            self.names[student] = self.names[student] or printable(claim.name)
        return found

    def _add(self, label: str) -> str:
        student = unused_name(safe_name(label), self._taken)
        self.names[student] = ""
        if student == label:
            self.keys.setdefault(f"label:{label}", student)
        return student

    def _numbered(self) -> dict[str, bool]:
        """Map each student who has a platform number to whether it is from Canvas."""
        numbered: dict[str, bool] = {}
        for key, student in self.keys.items():
            if not key.startswith("label:"):
                numbered[student] = numbered.get(student, False) or key.startswith("canvas:")
        return numbered

    def _by_name(self, students: Iterable[str]) -> dict[str, str]:
        return _unique((name_key(self.names[student] or student), student) for student in students)


def _labels(row: Enrolled) -> list[str]:
    own = [] if row.platform == "moodle" else [row.label]
    return [label for label in (*own, row.email, *row.aliases) if label]


def _unique(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return a dict of the keys that are paired with exactly one student."""
    found = defaultdict(set)
    for key, student in pairs:
        found[key].add(student)
    return {key: students.pop() for key, students in found.items() if key and len(students) == 1}
