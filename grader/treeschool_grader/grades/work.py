"""Which attempt counts for whom, given the teams, the joined ids and the removed students."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from treeschool_grader.course.events import Attempt, Chosen
from treeschool_grader.course.people import People
from treeschool_grader.course.term import LabFacts, Term
from treeschool_grader.grades.inputs import Verdict

# How much an attempt holds. One that is not judged yet may be real work.
OTHER_LAB, UNREADABLE, UNTOUCHED, REAL = range(4)


class Team(NamedTuple):
    """Students who share one grade. A student who works alone is a team with no name.

    `senders` has the ids of each member, after that of the team's own folder if there is one.
    """

    name: str
    students: list[str]
    senders: list[list[str]]

    @property
    def ids(self) -> list[str]:
        return [each for ids in self.senders for each in ids]


class Work(NamedTuple):
    """A team's attempts in the order that they were handed in, and the one that counts.

    rival   a later attempt that is unreadable or untouched, until a person chooses between them
    choice  that choice
    """

    attempts: list[Attempt]
    attempt: Attempt
    rival: Attempt | None = None
    choice: Chosen | None = None

    def number_of(self, attempt: Attempt) -> int:
        return self.attempts.index(attempt) + 1


def class_list(term: Term) -> list[str]:
    """Return everyone who is on a roster or in a team, or who has work of their own."""
    people, students = term.people, set[str]()
    for lab, facts in term.labs.items():
        folders = {ids[0] for ids in people.team_folders(lab).values() if len(ids) == 1}
        students.update({attempt.student for attempt in facts.attempts.values()} - folders)
    for roster in people.rosters.values():
        students.update(roster)
    for lab in people.teams:
        students.update(*people.listed_teams(lab).values())
    return sorted(people.present(students))


def teams_of(people: People, lab: str, students: Sequence[str]) -> Iterator[Team]:
    """Yield the lab's teams that have a member left, and a team for each other student."""
    folders, in_teams = people.team_folders(lab), set[str]()
    for name, listed in people.teams_in(lab).items():
        members = [m for m in dict.fromkeys(map(people.main_id, listed)) if m not in in_teams]
        in_teams.update(members)
        # Two folders of one name are two groups, and nothing says which of them this is.
        own_folder = [folders[name]] if len(folders[name]) == 1 else []
        if present := people.present(members):
            yield Team(name, present, [*own_folder, *map(people.ids_of, members)])
    for student in students:
        if student not in in_teams:
            yield Team("", [student], [people.ids_of(student)])


class WorkFinder:
    """Finds the work of each team in one lab."""

    def __init__(
        self, people: People, lab: str, facts: LabFacts, verdicts: Mapping[str, Verdict]
    ) -> None:
        self._people, self._facts, self._verdicts = people, facts, verdicts
        self._attempts = facts.attempts_by_student()
        if people.has_moodle_groups(lab) and people.teams_in(lab):
            # The first release gave a group's files to the participant of the group's number.
            folders = {each for ids in people.team_folders(lab).values() for each in ids}
            for student in set(people.moodle_numbers(lab).values()) - folders:
                if not any(each.addresses for each in self._attempts.get(student, ())):
                    self._attempts.pop(student, None)

    def work_of(self, team: Team) -> Work | None:
        attempts = [attempt for each in team.ids for attempt in self._attempts.get(each, ())]
        if not attempts:
            return None
        attempts = self._facts.in_order(attempts)
        if choice := self._choice_among(attempts):
            return Work(attempts, self._facts.attempts[choice.attempt], choice=choice)
        if len(attempts) == 1:
            return Work(attempts, attempts[0])
        own = filter(None, map(self._best_of_student, team.senders))
        best = max(own, key=lambda each: (self._kind(each), self._seconds(each)))
        latest = self._latest(best.student)
        return Work(attempts, best, rival=None if latest is best else latest)

    def _choice_among(self, attempts: list[Attempt]) -> Chosen | None:
        """Return a person's latest choice, unless another attempt has come in since."""
        choices = [self._facts.choices[a.id] for a in attempts if a.id in self._facts.choices]
        if not choices:
            return None
        number, choice = max(choices)
        is_newest = all(self._facts.arrivals[each.id][0] < number for each in attempts)
        return choice if choice.is_chosen and is_newest else None

    def _best_of_student(self, ids: list[str]) -> Attempt | None:
        """Return the first id's attempt, unless another holds more or came after the join."""

        def rank(attempt: Attempt) -> tuple[int, int]:
            arrival = self._facts.arrivals[attempt.id][0]
            return self._kind(attempt), arrival if arrival > self._people.joined_at(ids[0]) else 0

        own = [self._best_of_id(each) for each in ids if each in self._attempts]
        return max(own, key=rank, default=None)

    def _best_of_id(self, student: str) -> Attempt:
        """Return the id's latest real work, or else its latest attempt."""
        real = (each for each in reversed(self._attempts[student]) if self._kind(each) == REAL)
        return next(real, None) or self._latest(student)

    def _latest(self, student: str) -> Attempt:
        """Return the id's latest attempt. Another lab's notebook displaces nothing."""
        return max(reversed(self._attempts[student]), key=lambda each: not each.other_lab)

    def _kind(self, attempt: Attempt) -> int:
        verdict = self._verdicts.get(attempt.id)
        if attempt.other_lab:
            return OTHER_LAB
        if verdict is None:
            return REAL
        return UNREADABLE if verdict.unreadable else UNTOUCHED if verdict.is_untouched else REAL

    def _seconds(self, attempt: Attempt) -> float:
        time = self._facts.time_of(attempt)
        return time.timestamp() if time else 0
