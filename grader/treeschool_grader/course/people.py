"""Who is who: the students' ids and names, the rosters, the teams, and the joins and removals.

A key says how a student was identified: `canvas:1001`, `moodle:01_entropy:2001` (that number is
valid for one assignment only), or `label:ada` for a login, an email address, a folder or a file's
stem. A team's own folder has an id too, with a key such as `group:01_entropy:2`.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from treeschool_grader.course import events as ev
from treeschool_grader.course.names import name_key, printable, team_key
from treeschool_grader.errors import UsageError


class People:
    """What the events have said of the class. Only `add` and `meet` change it."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.keys: dict[str, str] = {}
        # For each lab, the id that each key's files went to.
        self.placed: dict[str, dict[str, str]] = {}
        # For each lab, the name on each student's folder in Moodle's zip.
        self.folder_names: dict[str, dict[str, str]] = {}
        # Each new id that a roster shows to be a known student's, and that student or else "".
        self.doubles: dict[str, str] = {}
        # For each lab that was given one. The last is the latest.
        self.rosters: dict[str, list[str]] = {}
        self.teams: dict[str, ev.TeamsGiven] = {}
        self.removed: set[str] = set()
        # Each join in force, with its place in the record.
        self.joins: dict[ev.Joined, int] = {}
        self._ids: dict[str, list[str]] = {}
        self._joined_at: dict[str, int] = {}

    def add(self, event: ev.Event, number: int) -> None:
        match event:
            case ev.Identified():
                self.names |= event.names
                self.keys |= event.keys
                self.doubles |= event.doubles
                for lab, placed in event.placed.items():
                    both = self.placed.get(lab, {}) | placed
                    self.placed[lab] = {key: student for key, student in both.items() if student}
                for lab, names in event.folder_names.items():
                    self.folder_names[lab] = self.folder_names.get(lab, {}) | names
            case ev.RosterGiven(lab, students):
                self.rosters.pop(lab, None)
                self.rosters[lab] = students
            case ev.TeamsGiven(lab):
                self.teams[lab] = event
            case ev.Removed(student, True):
                self.removed.add(student)
            case ev.Removed(student, False):
                self.removed.discard(student)
            case ev.Joined():
                self.joins[event] = number
                self._join(event)
            case ev.Parted(kept, other):
                del self.joins[ev.Joined(kept, other)]
                self._ids, self._joined_at = {}, {}
                for join in self.joins:
                    self._join(join)

    def _join(self, join: ev.Joined) -> None:
        ids = [*self.ids_of(join.kept), *self.ids_of(join.other)]
        self._ids |= dict.fromkeys(ids, ids)
        self._joined_at |= dict.fromkeys(ids, self.joins[join])

    def meet(self, student: str) -> None:
        """Learn of an id that has work, if no roster or download has named it."""
        if student not in self.names:
            self.names[student] = ""
            self.keys.setdefault(f"label:{student}", student)

    def main_id(self, student: str) -> str:
        """Return the id that a student goes by, which differs only after a join."""
        return self._ids[student][0] if student in self._ids else student

    def ids_of(self, student: str) -> list[str]:
        """Return all of a student's ids, the main one first."""
        return self._ids.get(student) or [student]

    def joined_at(self, student: str) -> int:
        """Return the place in the record of a student's latest join, or 0."""
        return self._joined_at.get(student, 0)

    def present(self, students: Iterable[str]) -> list[str]:
        """Return the main ids of these students, once each, without those who were removed."""
        return [s for s in dict.fromkeys(map(self.main_id, students)) if s not in self.removed]

    def twin_of(self, student: str) -> str | None:
        """Return the known student whom a roster shows this id to be, until they are joined."""
        twin = self.doubles.get(student)
        return twin if twin and self.main_id(twin) != self.main_id(student) else None

    def label(self, student: str) -> str:
        """Return "Name (id)", or the id alone if there is no name."""
        name = self.names.get(student) or student
        return student if name == student else f"{name} ({student})"

    def roster(self, lab: str) -> list[str]:
        """Return the lab's own roster, or else the latest."""
        return self.present(self.rosters.get(lab) or next(reversed(self.rosters.values()), []))

    def canvas_ids(self) -> set[str]:
        return {key.removeprefix("canvas:") for key in self.keys if key.startswith("canvas:")}

    def moodle_numbers(self, lab: str) -> dict[str, str]:
        """Return the student for each Moodle participant number seen in this lab's submissions."""
        placed = self.placed.get(lab, {}).items()
        return {k.split(":")[2]: self.main_id(s) for k, s in placed if k.startswith("moodle:")}

    def has_moodle_groups(self, lab: str) -> bool:
        return lab in self.teams and self.teams[lab].from_moodle

    def listed_teams(self, lab: str) -> dict[str, list[str]]:
        return self.teams[lab].teams if lab in self.teams else {}

    def teams_in(self, lab: str) -> dict[str, list[str]]:
        """Return the members of each team that hands in this lab together.

        A worksheet's groups are no teams if Moodle's zip has a folder for each student instead,
        as when somebody has added a column of tutorial groups.
        """
        teams = self.listed_teams(lab)
        if not self.has_moodle_groups(lab) or any(self.team_folders(lab).values()):
            return teams
        names = self.folder_names.get(lab, {})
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
        teams, named = self.listed_teams(lab), defaultdict(list)
        members = {member for team in teams.values() for member in team}
        for student in dict.fromkeys(self.placed.get(lab, {}).values() if teams else ()):
            if student not in members:
                named[team_key(self.names[student])].append(student)
        return {team: named[team_key(team)] for team in teams}

    def by_name(self, students: Iterable[str]) -> dict[str, str]:
        """Return the main id for the key of each name that only one of these students has."""
        return unique((name_key(self.names[s] or s), self.main_id(s)) for s in students)

    def finder(self, main: bool = True) -> Callable[[str], str]:
        """Return a function that finds a student by any id, login, address or name.

        It gives their main id or, without `main`, the very id that was named. It raises
        UsageError if there is not exactly one such student.
        """
        own_id = self.main_id if main else str
        keys = [(*key.split(":", 1), own_id(student)) for key, student in self.keys.items()]
        by_key = unique(
            (label.casefold(), s) for kind, label, s in keys if kind in ("label", "canvas")
        )
        by_name = unique((name_key(name or s), own_id(s)) for s, name in self.names.items())

        def find(text: str) -> str:
            # Spreadsheets write 1001 as 1001.0 or '1001, and Brightspace as #1001.
            bare = re.sub(r"^(\d+)[.,]0+$", r"\1", printable(text).lstrip("'#"))
            known = (own_id(each) for each in (text, bare) if each in self.names)
            found = next(known, None) or by_key.get(bare.casefold()) or by_name.get(name_key(bare))
            if found is None:
                raise UsageError(
                    f"{text!r} is not the id, login or name of exactly one student. If they have "
                    "handed in nothing yet, give `treeschool grade` a --roster first."
                )
            return found

        return find


def unique(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return a dict of the keys that are paired with exactly one student."""
    found = defaultdict(set)
    for key, student in pairs:
        found[key].add(student)
    return {key: students.pop() for key, students in found.items() if key and len(students) == 1}
