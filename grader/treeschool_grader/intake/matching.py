"""Matching the rows of a sheet, and the names in a download, to the course's students."""

from __future__ import annotations

import copy
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from treeschool_grader.course.events import Event, Identified, RosterGiven, TeamsGiven
from treeschool_grader.course.names import (
    JOINERS,
    may_be_one_person,
    name_key,
    printable,
    safe_name,
    team_key,
    unused_name,
)
from treeschool_grader.course.people import People, unique
from treeschool_grader.course.sheets import plain
from treeschool_grader.platforms.base import Claim, Enrolled
from treeschool_grader.platforms.brightspace import BRIGHTSPACE_SHEET, without_login

NUMBERED_PLATFORMS = ("canvas", "moodle", "brightspace")


def key_of(who: Claim | Enrolled, lab: str) -> str:
    if who.platform in ("moodle", "group"):
        return f"{who.platform}:{lab}:{who.label}"
    return f"{who.platform if who.platform in NUMBERED_PLATFORMS else 'label'}:{who.label}"


def match_rows(
    people: People, lab: str, rows: Sequence[Enrolled], among: Container[str]
) -> list[str | None]:
    """Return each row's main id, or None if that is not in `among`. Nobody matches two rows."""
    placed, numbered, keys = people.placed.get(lab, {}), _numbered(people), people.keys
    by_case = unique((key.casefold(), people.main_id(s)) for key, s in keys.items())
    by_name = people.by_name(people.names)
    by_bare_name = unique(
        (name_key(without_login(people.names[s])), people.main_id(s)) for s in numbered
    )
    listed = {people.main_id(keys.get(key_of(row, lab), "")) for row in rows}
    row_names = Counter(name_key(row.name) for row in rows)
    shared = Counter(label for row in rows for label in set(_labels(row)))

    def by_key(row: Enrolled) -> str | None:
        known = filter(None, (placed.get(key_of(row, lab)), keys.get(key_of(row, lab))))
        return next((student for student in known if fits(row, student)), None)

    def fits(row: Enrolled, student: str) -> bool:
        """Return whether the names agree, so that more than a number is shared."""
        known = _real_name(people, student)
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
            student = keys.get(f"label:{label}") or by_case.get(f"label:{label}".lower())
            if not student or shared[label] > 1:
                continue
            # A login outlives a Canvas id, unless the old id is still in the sheet too.
            if row.platform == "canvas" and numbered.get(student):
                is_a_number = label == row.label or f"canvas:{label}" in keys
                if is_a_number or people.main_id(student) in listed:
                    continue
            if row.platform != BRIGHTSPACE_SHEET or fits(row, student):
                return student
        return None

    def by_login_and_name(row: Enrolled) -> str | None:
        """Match a name from Brightspace's zip that has the login or the id in front of it."""
        found = (by_name.get(name_key(f"{label} {row.name}")) for label in _labels(row))
        return next(filter(None, found), None) if row.platform == BRIGHTSPACE_SHEET else None

    def by_full_name(row: Enrolled) -> str | None:
        """Match by name, but only where the sheet has nothing else that the zip has."""
        alone, name = row.platform == "moodle" and not _labels(row), name_key(row.name)
        if not (alone or row.platform == BRIGHTSPACE_SHEET) or row_names[name] > 1:
            return None
        return by_name.get(name) or by_bare_name.get(name)

    found: list[str | None] = [None] * len(rows)
    used: set[str] = set()
    for rule in (by_key, by_label, by_login_and_name, by_full_name):
        for index, row in enumerate(rows):
            student = None if found[index] else people.main_id(rule(row) or "")
            if student and student in among and student not in used:
                found[index] = student
                used.add(student)
    return found


class Matcher:
    """Learns who is who from one lab's roster and download.

    It works on `people`, a copy of what is known. `events` says what it has added to that.
    """

    def __init__(self, known: People, lab: str) -> None:
        self._known, self._lab = known, lab
        people = self.people = copy.copy(known)
        for table in ("names", "keys", "doubles", "rosters", "teams"):
            setattr(people, table, dict(getattr(known, table)))
        self._placed = dict(known.placed.get(lab, {}))
        self._folder_names = dict(known.folder_names.get(lab, {}))
        people.placed = known.placed | {lab: self._placed}
        people.folder_names = known.folder_names | {lab: self._folder_names}
        self._taken = {student.casefold() for student in people.names}

    def events(self) -> Iterator[Event]:
        known, people, lab = self._known, self.people, self._lab
        placed = _changes(known.placed.get(lab, {}), self._placed)
        folder_names = _changes(known.folder_names.get(lab, {}), self._folder_names)
        news = Identified(
            _changes(known.names, people.names),
            _changes(known.keys, people.keys),
            {lab: placed} if placed else {},
            {lab: folder_names} if folder_names else {},
            _changes(known.doubles, people.doubles),
        )
        if news != Identified():
            yield news
        if people.rosters.get(lab) != known.rosters.get(lab):
            yield RosterGiven(lab, people.rosters[lab])
        if people.teams.get(lab) != known.teams.get(lab):
            yield people.teams[lab]

    def enrol(self, rows: Sequence[Enrolled]) -> list[str]:
        """Make these rows the lab's roster, and return their students."""
        people, lab, students = self.people, self._lab, []
        shared = Counter(label for row in rows for label in set(_labels(row)))
        for row, known in zip(rows, match_rows(people, lab, rows, people.names), strict=True):
            student = known or self._add(row.email if shared[row.email] == 1 else row.label)
            # A row stays with its own id through a join, so that the join can be taken back.
            own = people.keys.get(key_of(row, lab), "")
            student = own if people.main_id(own) == student else student
            people.names[student] = printable(row.name) or people.names[student]
            people.keys[key_of(row, lab)] = student
            for label in _labels(row):
                if shared[label] == 1:
                    earlier = people.main_id(people.keys.setdefault(f"label:{label}", student))
                    if earlier != people.main_id(student) and label != row.label:
                        people.doubles[student] = earlier
            students.append(student)
        listed = set(students)
        people.doubles |= {new: "" for new, old in people.doubles.items() if {new, old} <= listed}
        if any(row.group for row in rows):
            groups = defaultdict(list)
            for row, student in zip(rows, students, strict=True):
                groups[row.group].append(student)
            groups.pop("", None)
            people.teams[lab] = TeamsGiven(lab, dict(groups), from_moodle=True)
        elif rows[0].platform == "moodle" and people.has_moodle_groups(lab):
            people.teams[lab] = TeamsGiven(lab, {})
        people.rosters[lab] = students
        return students

    def place(self, claims: Iterable[Claim]) -> dict[Claim, tuple[str, str | None]]:
        """Return each claim's id, added if new, and a note if the match was unclear."""
        people, lab, placed = self.people, self._lab, self._placed
        roster, numbered = set(people.roster(lab)), _numbered(people)
        by_name = people.by_name(roster)
        by_case = unique((k.casefold(), s) for k, s in people.keys.items() if s in roster)
        by_login_and_name = unique(
            (name_key(f"{key.removeprefix('label:')} {people.names[student]}"), student)
            for key, student in people.keys.items()
            if student in roster and key.startswith("label:")
        )
        teams = {team_key(team) for team in people.listed_teams(lab)}
        found: dict[Claim, tuple[str, str | None]] = {}
        likely: dict[Claim, str | None] = {}
        for claim in dict.fromkeys(claims):
            if claim.platform == "moodle" and claim.name and team_key(claim.name) in teams:
                found[claim] = self._place_group(claim), None
                continue
            name = without_login(claim.name) if claim.platform == "brightspace" else claim.name
            namesake = by_name.get(name_key(claim.name or claim.label), by_name.get(name_key(name)))
            student = self._known_sender(claim, namesake, numbered)
            if student is None and claim.platform == "brightspace":
                student = by_login_and_name.get(name_key(claim.name))
            if student:
                found[claim], placed[key_of(claim, lab)] = (student, None), student
                continue
            label = f"label:{claim.label}".casefold()
            alike = None if claim.platform in ("moodle", "brightspace") else by_case.get(label)
            likely[claim] = alike or (None if claim.platform == "canvas" else namesake)
        found |= self._place_unsure(likely, numbered)
        for claim, (student, _) in found.items():
            people.names[student] = people.names[student] or printable(claim.name)
            if claim.platform == "moodle":
                self._folder_names[people.main_id(student)] = claim.name
        return found

    def _known_sender(
        self, claim: Claim, namesake: str | None, numbered: Container[str]
    ) -> str | None:
        """Return the id that a claim's number or label already stands for, if the names agree."""
        people, key = self.people, key_of(claim, self._lab)
        # The first release stored a name's joiners as underscores.
        student = self._placed.get(key) or people.keys.get(
            key, people.keys.get(JOINERS.sub("_", key))
        )
        if claim.platform == "moodle":
            if key in self._placed or not student:
                return student
            name, strictly = _real_name(people, student), people.has_moodle_groups(self._lab)
            is_other = namesake not in (None, people.main_id(student))
            if is_other or not may_be_one_person(name, claim.name, strictly):
                return None
            return None if strictly and claim.name and not name else student
        if student or not (student := people.keys.get(f"label:{claim.label}")):
            return student
        if claim.platform and student in numbered:
            return None
        name = _real_name(people, student)
        fits = claim.platform != "brightspace" or may_be_one_person(name, claim.name, strictly=True)
        return student if fits else None

    def _place_unsure(
        self, likely: dict[Claim, str | None], numbered: dict[str, bool]
    ) -> dict[Claim, tuple[str, str | None]]:
        """Give each claim its likely student, unless that one has a rival or has work already."""
        people, placed, found = self.people, self._placed, {}
        canvas_names = unique((plain(people.names[s]), s) for s in numbered if numbered[s])
        rivals, has_work = Counter(likely.values()), set(placed.values())
        for claim, student in likely.items():
            key, shown = key_of(claim, self._lab), claim.name or claim.label
            note: str | None = f"{shown!r} was matched to {student} of the roster by name alone."
            if key in placed:
                student, note = placed[key], None
            elif student is None or rivals[student] > 1 or student in has_work:
                student, note = self._add(claim.label), None
                people.keys.setdefault(key, student)
                if claim.platform == "canvas" and (twin := canvas_names.get(plain(claim.name))):
                    note = (
                        f"If this is {twin} with a new id, run `treeschool join {twin} {student}`."
                    )
                elif student != safe_name(claim.label):
                    note = f"Kept apart as {student}: another student is called {claim.label!r}."
            people.names[student] = people.names[student] or printable(shown)
            found[claim], placed[key] = (student, note), student
        return found

    def _place_group(self, claim: Claim) -> str:
        """Return the id for a Moodle group's folder. Its number is no participant's."""
        people, lab, placed = self.people, self._lab, self._placed
        key = key_of(claim._replace(platform="group"), lab)
        if key not in placed:
            # Before the worksheet came, the folder was taken for a student's.
            earlier, name = placed.get(key_of(claim, lab)), team_key(claim.name)
            if earlier and team_key(people.names[earlier]) == name:
                placed[key] = placed.pop(key_of(claim, lab))
            else:
                usual = people.keys.get(f"team:{name}")
                is_free = usual is not None and usual not in placed.values()
                placed[key] = usual if usual and is_free else self._add(claim.name)
            people.keys.setdefault(f"team:{name}", placed[key])
        people.names[placed[key]] = printable(claim.name)
        return placed[key]

    def _add(self, label: str) -> str:
        student = unused_name(safe_name(label), self._taken)
        self.people.names[student] = ""
        if student == label:
            self.people.keys.setdefault(f"label:{label}", student)
        return student


def _changes(before: dict[str, str], after: dict[str, str]) -> dict[str, str]:
    """Return the entries that are new or changed, and "" for each that has gone."""
    changed = {key: value for key, value in after.items() if before.get(key) != value}
    return changed | {key: "" for key in before if key not in after}


def _real_name(people: People, student: str) -> str:
    """Return the student's name, or "" if only a number stands for it."""
    name = people.names[student]
    return "" if name.isdigit() or name == "Participant" else name


def _numbered(people: People) -> dict[str, bool]:
    """Map each student who has a platform number to whether it is from Canvas."""
    numbered: dict[str, bool] = {}
    for key, student in people.keys.items():
        if not key.startswith("label:"):
            numbered[student] = numbered.get(student, False) or key.startswith("canvas:")
    return numbered


def _labels(row: Enrolled) -> list[str]:
    own = [] if row.platform == "moodle" else [row.label]
    return [label for label in (*own, row.email, *row.aliases) if label]
