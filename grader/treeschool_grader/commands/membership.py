"""`treeschool join` and `treeschool remove`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from treeschool_grader.books import Outcome, finish, open_books
from treeschool_grader.books.publishing import resumed
from treeschool_grader.course import Course
from treeschool_grader.course.events import Joined, Parted, Removed
from treeschool_grader.course.people import People
from treeschool_grader.errors import UsageError


def join(course: Course, pair: tuple[str, str] | None) -> Outcome:
    """Join the second id to the first, or else every pair that a roster has shown to be one."""
    lines, warnings, command = [], list[str](), f"join {' '.join(pair or ['--listed'])}"
    with open_books(course) as books:
        if outcome := resumed(books, command):
            return outcome
        people = books.term.people
        pairs = [(old, new) for new, old in people.doubles.items() if old]
        if pair:
            pairs = [(books.student(pair[0]), books.student(pair[1]))]
            if pairs[0][0] == pairs[0][1]:
                raise UsageError(f"{pair[0]} and {pair[1]} are one student already.")
        labs = books.term.labs.items()
        senders = {lab: {each.student for each in facts.attempts.values()} for lab, facts in labs}
        for first, second in pairs:
            kept, other = people.main_id(first), people.main_id(second)
            if kept != other:
                warnings += _check_join(people, senders, kept, other)
                books.add([Joined(kept, other)])
                lines.append(f"{people.label(other)} is now {people.label(kept)}.")
        lines = lines or ["No roster has shown two ids to be one student's."]
        return finish(books, command, lines, warnings)


def _check_join(
    people: People, senders: dict[str, set[str]], kept: str, other: str
) -> Iterator[str]:
    """Refuse a join that contradicts the record. Warn of each lab in which both have work."""
    if removed := [student for student in (kept, other) if student in people.removed]:
        raise UsageError(f"{removed[0]} was removed. Run `treeschool remove --undo` first.")
    sides = set(people.ids_of(kept)), set(people.ids_of(other))
    for lab in people.teams:
        teams = people.listed_teams(lab).values()
        if sum(not (sides[0] | sides[1]).isdisjoint(members) for members in teams) > 1:
            raise UsageError(f"{kept} and {other} are in different teams for {lab}.")
    for lab, with_work in senders.items():
        if all(side & with_work for side in sides):
            yield (
                f"{lab}: both ids have work. That of {kept} counts, unless it is unreadable or "
                "untouched. `treeschool adjust --attempt` chooses another."
            )


def part(course: Course, first: str, second: str) -> Outcome:
    """Take back the join that made two ids one student, and no other join."""
    with open_books(course) as books:
        if outcome := resumed(books, command := f"join --undo {first} {second}"):
            return outcome
        people, replayed = books.term.people, People()
        ids = [people.finder(main=False)(name) for name in (first, second)]
        for joined, number in people.joins.items() if ids[0] != ids[1] else ():
            replayed.add(joined, number)
            if replayed.main_id(ids[0]) == replayed.main_id(ids[1]):
                books.add([Parted(joined.kept, joined.other)])
                said = f"{people.label(joined.other)} is a student of their own again."
                return finish(books, command, [said])
        raise UsageError(f"{first} and {second} are not joined.")


def remove(course: Course, names: Sequence[str], undo: bool = False) -> Outcome:
    """Leave students out of grades and reports, or take them back."""
    with open_books(course) as books:
        people = books.term.people
        students = list(dict.fromkeys(map(people.finder(), names)))
        command = " ".join(["remove", *(["--undo"] if undo else []), *students])
        if outcome := resumed(books, command):
            return outcome
        if undo and (present := people.present(students)):
            raise UsageError(f"{present[0]} has not been removed.")
        books.add(
            [Removed(each, not undo) for each in students if (each in people.removed) == undo]
        )
        said = "{} is back." if undo else "Removed {}. Their files and marks stay."
        lines = [said.format(people.label(student)) for student in students]
        return finish(books, command, lines)
