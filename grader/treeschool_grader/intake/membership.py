"""Joining two ids of one student, and removing a student. Each can be undone."""

from __future__ import annotations

from collections.abc import Sequence

from treeschool_grader.course import Course
from treeschool_grader.errors import UsageError
from treeschool_grader.intake.people import People


def join(course: Course, pair: tuple[str, str] | None) -> tuple[list[str], list[str]]:
    """Join the second id to the first, or else every pair that a roster has shown to be one.

    Return a line on each pair, and any warnings.
    """
    lines, warnings = [], []
    with course.lock():
        people = People(course)
        find = people.finder()
        pairs = [(old, new) for new, old in people.doubles.items()]
        if pair:
            pairs = [(find(pair[0]), find(pair[1]))]
            if pairs[0][0] == pairs[0][1]:
                raise UsageError(f"{pair[0]} and {pair[1]} are one student already.")
        for first, second in pairs:
            kept, other = people.main_id(first), people.main_id(second)
            if kept != other:
                warnings += _join(course, people, kept, other)
                lines.append(f"{people.label(other)} is now {people.label(kept)}.")
        main = people.main_id
        people.doubles = {new: old for new, old in people.doubles.items() if main(new) != main(old)}
        people.save()
    return lines or ["No roster has shown two ids to be one student's."], warnings


def _join(course: Course, people: People, kept: str, other: str) -> list[str]:
    if removed := [student for student in (kept, other) if student in people.removed]:
        raise UsageError(f"{removed[0]} was removed. Run `treeschool remove --undo` first.")
    sides = people.ids_of(kept), people.ids_of(other)
    for lab, teams in people.teams.items():
        own = [team for team, members in teams.items() if {*sides[0], *sides[1]} & set(members)]
        if len(own) > 1:
            raise UsageError(f"{kept} and {other} are in different teams for {lab}.")
    people.joined |= dict.fromkeys(sides[1], kept)
    return [
        f"{lab}: both ids have work. That of {kept} counts, with its marks, if it can be read."
        for lab in course.labs()
        if all(any(course.submitted(each, lab).is_dir() for each in side) for side in sides)
    ]


def part(course: Course, first: str, second: str) -> str:
    """Undo the join of two ids."""
    with course.lock():
        people = People(course)
        pairs = ((second, first), (first, second))
        other = next((a for a, b in pairs if people.joined.get(a) == people.main_id(b)), None)
        if other is None:
            raise UsageError(f"{first} and {second} are not joined.")
        del people.joined[other]
        people.save()
    return f"{people.label(other)} is a student of their own again."


def remove(course: Course, names: Sequence[str], undo: bool = False) -> list[str]:
    """Leave students out of grades and reports, or take them back. Return their labels."""
    with course.lock():
        people = People(course)
        students = list(dict.fromkeys(map(people.finder(), names)))
        if undo and (present := people.present(students)):
            raise UsageError(f"{present[0]} has not been removed.")
        others = [student for student in people.removed if student not in students]
        people.removed = others if undo else others + students
        people.save()
    return [people.label(student) for student in students]
