"""The course's record of which names and platform numbers belong to which student.

A key says how a student was identified: `canvas:1001`, `moodle:01_entropy:2001` (that number is
valid for one assignment only), or `label:ada` for a login, an email address, a folder or a file's
stem. A team's own folder is a student too, with a key such as `group:01_entropy:2`.

Joining and removing only add to this record. No file or mark moves, so both can be undone.
"""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace

from treeschool_grader.course import Course
from treeschool_grader.course.sheets import plain
from treeschool_grader.errors import GraderError, UsageError
from treeschool_grader.files import write_whole
from treeschool_grader.intake.names import (
    may_be_one_person,
    name_key,
    printable,
    safe_name,
    team_key,
    unused_name,
)
from treeschool_grader.intake.roster import BRIGHTSPACE_SHEET, Enrolled

NUMBERED_PLATFORMS = ("canvas", "moodle", "brightspace")


@dataclass(frozen=True)
class Claim:
    """The author of a submission, according to its file name."""

    platform: str | None
    label: str
    name: str = ""


def key_of(who: Claim | Enrolled, lab: str) -> str:
    if who.platform in ("moodle", "group"):
        return f"{who.platform}:{lab}:{who.label}"
    return f"{who.platform if who.platform in NUMBERED_PLATFORMS else 'label'}:{who.label}"


class People:
    def __init__(self, course: Course) -> None:
        self._course = course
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
        # For each lab, each team's members; and the labs whose teams are Moodle's groups.
        self.teams: dict[str, dict[str, list[str]]] = saved.get("teams", {})
        self.moodle_groups: list[str] = saved.get("moodle_groups", [])
        # For each lab, the name on each student's folder in Moodle's zip.
        self._folder_names: dict[str, dict[str, str]] = saved.get("folder_names", {})
        # Each id that was joined to another, and that other.
        self.joined: dict[str, str] = saved.get("joined", {})
        # The same for ids that a roster shows to be one student's, until somebody joins them.
        self.doubles: dict[str, str] = saved.get("doubles", {})
        self.removed: list[str] = saved.get("removed", [])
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
        saved |= {"teams": self.teams, "moodle_groups": self.moodle_groups}
        saved |= {"folder_names": self._folder_names}
        saved |= {"joined": self.joined, "doubles": self.doubles, "removed": self.removed}
        write_whole(self._path, json.dumps(saved, indent=1))

    def main_id(self, student: str) -> str:
        """Return the id that a student goes by, which differs only after a join."""
        return self.joined.get(student, student)

    def ids_of(self, student: str) -> list[str]:
        """Return all of a student's ids, the main one first."""
        main = self.main_id(student)
        return [main, *(other for other, kept in self.joined.items() if kept == main)]

    def present(self, students: Iterable[str]) -> list[str]:
        """Return the main ids of these students, once each, without those who were removed."""
        return [s for s in dict.fromkeys(map(self.main_id, students)) if s not in self.removed]

    def label(self, student: str) -> str:
        name = self.names.get(student) or student
        return student if name == student else f"{name} ({student})"

    def roster(self, lab: str) -> list[str]:
        return self.present(self._rosters.get(lab) or next(reversed(self._rosters.values()), []))

    def canvas_ids(self) -> set[str]:
        return {key.removeprefix("canvas:") for key in self.keys if key.startswith("canvas:")}

    def numbers_known(self, lab: str) -> dict[str, str]:
        """Return the student for each Moodle participant number seen in this lab's submissions."""
        placed = self._placed.get(lab, {}).items()
        return {k.split(":")[2]: self.main_id(s) for k, s in placed if k.startswith("moodle:")}

    def teams_in(self, lab: str) -> dict[str, list[str]]:
        """Return the members of each team that hands in this lab together.

        A worksheet's groups are no teams if Moodle's zip has a folder for each student instead,
        as when somebody has added a column of tutorial groups.
        """
        teams = self.teams.get(lab, {})
        if lab not in self.moodle_groups or any(self.team_folders(lab).values()):
            return teams
        names = self._folder_names.get(lab, {})
        # Older Moodles copy a group's files for each member, as "Team A-Ada Example".
        is_each_alone = any(
            not team_key(names[member]).startswith(f"{team_key(team)}-")
            for team, members in teams.items()
            for member in members
            if member in names
        )
        return {} if is_each_alone else teams

    def team_folders(self, lab: str) -> dict[str, list[str]]:
        """Return, for each of the lab's teams, the ids under which work came in the team's name."""
        named = defaultdict(list)
        for student in dict.fromkeys(self._placed.get(lab, {}).values()):
            named[team_key(self.names[student])].append(student)
        return {team: named[team_key(team)] for team in self.teams.get(lab, {})}

    def match_rows(
        self, lab: str, rows: Sequence[Enrolled], among: Container[str]
    ) -> list[str | None]:
        """Return each row's student, or None if not in `among`. No student matches two rows."""
        placed, numbered = self._placed.get(lab, {}), self._numbered()
        by_case = _unique((key.casefold(), self.main_id(s)) for key, s in self.keys.items())
        by_name = self._by_name(self.names)
        listed = {self.main_id(self.keys.get(key_of(row, lab), "")) for row in rows}
        row_names = Counter(name_key(row.name) for row in rows)
        shared = Counter(label for row in rows for label in set(_labels(row)))

        def by_key(row: Enrolled) -> str | None:
            known = filter(None, (placed.get(key_of(row, lab)), self.keys.get(key_of(row, lab))))
            return next((student for student in known if fits(row, student)), None)

        def fits(row: Enrolled, student: str) -> bool:
            """Return whether the names agree, so that more than a number is shared."""
            known = self._real_name(student)
            if row.platform == BRIGHTSPACE_SHEET and student in numbered:
                return may_be_one_person(known, row.name, strictly=True)
            if row.platform != "moodle" or not known:
                return True
            # The number may be a group's, or someone else's in another assignment.
            if not row.name:
                return not row.group
            if name_key(known) != name_key(row.name) and row_names[name_key(known)]:
                return False
            return may_be_one_person(known, row.name, strictly=bool(row.group))

        def by_label(row: Enrolled) -> str | None:
            for label in _labels(row):
                student = self.keys.get(f"label:{label}") or by_case.get(f"label:{label}".lower())
                if not student or shared[label] > 1:
                    continue
                # A login outlives a Canvas id, unless the old id is still in the sheet too.
                if row.platform == "canvas" and numbered.get(student):
                    is_a_number = label == row.label or f"canvas:{label}" in self.keys
                    if is_a_number or self.main_id(student) in listed:
                        continue
                if row.platform != BRIGHTSPACE_SHEET or fits(row, student):
                    return student
            return None

        def by_full_name(row: Enrolled) -> str | None:
            """Match by name, but only where the sheet has nothing else that the zip has."""
            alone = row.platform == "moodle" and not _labels(row)
            if (
                not (alone or row.platform == BRIGHTSPACE_SHEET)
                or row_names[name_key(row.name)] > 1
            ):
                return None
            return by_name.get(name_key(row.name))

        found: list[str | None] = [None] * len(rows)
        used: set[str] = set()
        for rule in (by_key, by_label, by_full_name):
            for index, row in enumerate(rows):
                student = None if found[index] else self.main_id(rule(row) or "")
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
                    earlier = self.main_id(self.keys.setdefault(f"label:{label}", student))
                    if earlier != student and label != row.label:
                        self.doubles[student] = earlier
            students.append(student)
        listed = set(students)
        self.doubles = {new: old for new, old in self.doubles.items() if not {new, old} <= listed}
        if any(row.group for row in rows):
            groups = defaultdict(list)
            for row, student in zip(rows, students, strict=True):
                groups[row.group].append(student)
            groups.pop("", None)
            self.set_teams(lab, dict(groups), from_moodle=True)
        elif rows[0].platform == "moodle" and lab in self.moodle_groups:
            self.set_teams(lab, {})
        self._rosters.pop(lab, None)
        self._rosters[lab] = students
        return students

    def set_teams(self, lab: str, teams: dict[str, list[str]], from_moodle: bool = False) -> None:
        self.teams[lab] = teams
        self.moodle_groups = [other for other in self.moodle_groups if other != lab]
        self.moodle_groups += [lab] * from_moodle

    def finder(self) -> Callable[[str], str]:
        """Return a function that finds a student by id, login, address, number or name.

        It raises UsageError if there is not exactly one.
        """
        keys = [(*key.split(":", 1), self.main_id(student)) for key, student in self.keys.items()]
        by_key = _unique(
            (label.casefold(), s) for kind, label, s in keys if kind in ("label", "canvas")
        )
        by_name = self._by_name(self.names)

        def find(text: str) -> str:
            # Spreadsheets write 1001 as 1001.0 or '1001, and Brightspace as #1001.
            bare = re.sub(r"^(\d+)[.,]0+$", r"\1", printable(text).lstrip("'#"))
            known = (self.main_id(each) for each in (text, bare) if each in self.names)
            found = next(known, None) or by_key.get(bare.casefold()) or by_name.get(name_key(bare))
            if found is None:
                raise UsageError(
                    f"{text!r} is not the id, login or name of exactly one student. If they have "
                    "handed in nothing yet, give `treeschool grade` a --roster first."
                )
            return found

        return find

    def place(self, lab: str, claims: Iterable[Claim]) -> dict[Claim, tuple[str, str | None]]:
        """Return each claim's student, added if new, and a note if the match was unclear."""
        placed = self._placed.setdefault(lab, {})
        roster, numbered = set(self.roster(lab)), self._numbered()
        by_name = self._by_name(roster)
        by_case = _unique((k.casefold(), s) for k, s in self.keys.items() if s in roster)
        teams = {team_key(team) for team in self.teams.get(lab, {})}
        canvas_names = _unique((plain(self.names[s]), s) for s in numbered if numbered[s])
        found: dict[Claim, tuple[str, str | None]] = {}
        likely: dict[Claim, str | None] = {}
        for claim in dict.fromkeys(claims):
            if claim.platform == "moodle" and claim.name and team_key(claim.name) in teams:
                found[claim] = self._place_group(lab, claim), None
                continue
            key = key_of(claim, lab)
            student = placed.get(key) or self.keys.get(key)
            namesake = by_name.get(name_key(claim.name or claim.label))
            if claim.platform == "moodle" and key not in placed and student:
                name, strictly = self._real_name(student), lab in self.moodle_groups
                is_other = namesake not in (None, self.main_id(student))
                if is_other or not may_be_one_person(name, claim.name, strictly):
                    student = None
                elif strictly and claim.name and not name:
                    student = None
            elif student is None and claim.platform != "moodle":
                student = self.keys.get(f"label:{claim.label}")
                if claim.platform and student in numbered:
                    student = None
                elif student and claim.platform == "brightspace":
                    if not may_be_one_person(self._real_name(student), claim.name, strictly=True):
                        student = None
            if student:
                found[claim] = student, None
                placed[key] = student
            else:
                label = f"label:{claim.label}".casefold()
                likely[claim] = (
                    None if claim.platform in ("moodle", "brightspace") else by_case.get(label)
                )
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
                self.keys.setdefault(key, student)
                if claim.platform == "canvas" and (twin := canvas_names.get(plain(claim.name))):
                    note = (
                        f"If this is {twin} with a new id, run `treeschool join {twin} {student}`."
                    )
                elif student != safe_name(claim.label):
                    note = f"Kept apart as {student}: another student is called {claim.label!r}."
            self.names[student] = self.names[student] or printable(shown)
            found[claim] = student, note
            placed[key] = student
        for claim, (student, _) in found.items():
            self.names[student] = self.names[student] or printable(claim.name)
            if claim.platform == "moodle":
                self._folder_names.setdefault(lab, {})[self.main_id(student)] = claim.name
        return {claim: (self._home(lab, student), note) for claim, (student, note) in found.items()}

    def _place_group(self, lab: str, claim: Claim) -> str:
        """Return the id for a Moodle group's folder. Its number is no participant's."""
        placed, key = self._placed[lab], key_of(replace(claim, platform="group"), lab)
        if key not in placed:
            # Before the worksheet came, the folder was taken for a student's.
            earlier, name = placed.get(key_of(claim, lab)), team_key(claim.name)
            if earlier and team_key(self.names[earlier]) == name:
                placed[key] = placed.pop(key_of(claim, lab))
            else:
                usual = self.keys.get(f"team:{name}")
                is_free = usual is not None and usual not in placed.values()
                placed[key] = usual if usual and is_free else self._add(claim.name)
            self.keys.setdefault(f"team:{name}", placed[key])
        self.names[placed[key]] = printable(claim.name)
        return placed[key]

    def _home(self, lab: str, student: str) -> str:
        """Return the id that takes a student's new files: the one that has their earlier ones."""
        ids = self.ids_of(student)
        return next((each for each in ids if self._course.submitted(each, lab).is_dir()), ids[0])

    def _real_name(self, student: str) -> str:
        """Return the student's name, or "" if only a number stands for it."""
        name = self.names[student]
        return "" if name.isdigit() or name == "Participant" else name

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
        return _unique((name_key(self.names[s] or s), self.main_id(s)) for s in students)


def _labels(row: Enrolled) -> list[str]:
    own = [] if row.platform == "moodle" else [row.label]
    return [label for label in (*own, row.email, *row.aliases) if label]


def _unique(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return a dict of the keys that are paired with exactly one student."""
    found = defaultdict(set)
    for key, student in pairs:
        found[key].add(student)
    return {key: students.pop() for key, students in found.items() if key and len(students) == 1}
