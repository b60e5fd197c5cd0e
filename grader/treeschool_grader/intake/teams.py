"""Whose work counts for whom, given the teams, the joined ids and the removed students.

A team's work stays under the id that it came in by, and is graded and marked there, once.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from treeschool_grader.intake.people import People
from treeschool_grader.intake.roster import Enrolled
from treeschool_grader.intake.submission import Submission

if TYPE_CHECKING:
    from treeschool_grader.grading.standing import Standing


def work_that_counts(people: People, lab: str, found: Sequence[Submission]) -> list[Submission]:
    """Return one of the submissions for each team, and for each student who is in no team."""
    work, counted = {each.student: each for each in found}, []
    folders = people.team_folders(lab)
    numbered = set(people.numbers_known(lab).values()) if lab in people.moodle_groups else set()
    for team, listed in people.teams_in(lab).items():
        # Two folders of one name are two groups, and nothing says which of them this is.
        ids = folders[team] if len(folders[team]) == 1 else []
        ids = list(dict.fromkeys([*ids, *(i for member in listed for i in people.ids_of(member))]))
        own = [work.pop(each) for each in ids if each in work]
        # Version 0.1 kept no address, and gave a group's files to the participant of that number.
        own = [
            s for s in own if s.addresses or s.student in folders[team] or s.student not in numbered
        ]
        if own and (members := people.present(listed)):
            best = max(
                own, key=lambda s: (bool(s.path), s.timestamp.timestamp() if s.timestamp else 0)
            )
            note = f"The work of {team}: {'; '.join(map(people.label, members))}."
            best = replace(best, team=team, notes=(*best.notes, note))
            counted.append(_shared(best, own, members, ids))
    for student in people.present(work):
        ids = people.ids_of(student)
        own = [work[each] for each in ids if each in work]
        counted.append(_shared(max(own, key=lambda s: bool(s.path)), own, [student], ids))
    return sorted(counted, key=lambda each: each.student)


def _shared(
    best: Submission, own: list[Submission], members: list[str], ids: list[str]
) -> Submission:
    if ids == [best.student]:
        return best
    passed_over = tuple(each.student for each in own if each.student != best.student)
    notes = [f"What came in under {', '.join(passed_over)} does not count."] * bool(passed_over)
    return replace(
        best,
        members=tuple(members),
        other_ids=tuple(each for each in ids if each != best.student),
        passed_over=passed_over,
        notes=(*best.notes, *notes),
    )


def by_student(people: People, lab: str, standings: Mapping[str, Standing]) -> dict[str, Standing]:
    """Return the standing that each student gets: their team's, or that of any id of theirs."""
    shared = {
        student: standing
        for standing in standings.values()
        if standing.submission
        for student in standing.submission.students
    }
    in_teams = {people.main_id(s) for team in people.teams_in(lab).values() for s in team}
    in_teams.update(*people.team_folders(lab).values())
    # Marks whose files have gone from submitted/ still count for a student on their own.
    for each, standing in standings.items():
        for student in people.present([each]):
            if not standing.submission and student not in in_teams:
                shared.setdefault(student, standing)
    return dict(sorted(shared.items()))


def students_covered(people: People, lab: str, with_work: Iterable[str]) -> set[str]:
    """Return the students who have work under one of these ids, or whose team has."""
    covered, folders = set(map(people.main_id, with_work)), people.team_folders(lab)
    for team, listed in people.teams_in(lab).items():
        if covered.intersection(map(people.main_id, [*listed, *folders[team]])):
            covered.update(map(people.main_id, listed))
    return covered


def individuals(people: People) -> list[str]:
    """Return everyone who has handed in work for any lab, without the teams' own folders."""
    folders = {f for lab in people.teams for own in people.team_folders(lab).values() for f in own}
    members = {s for teams in people.teams.values() for team in teams.values() for s in team}
    return people.present(s for s in people.with_work if s not in folders - members)


def worksheet_rows(
    people: People, lab: str, rows: Sequence[Enrolled], students: Sequence[str | None]
) -> dict[str, Enrolled]:
    """Return each student's row of a Moodle worksheet, unless it is another assignment's.

    That shows in the participant numbers, which then differ from those in the lab's zip.
    """
    numbers = {student: number for number, student in people.numbers_known(lab).items()}
    own = {s: row for s, row in zip(students, rows, strict=True) if s and row.platform == "moodle"}
    agree = Counter(numbers[s] == row.label for s, row in own.items() if s in numbers)
    if agree[False] > agree[True]:
        return {}
    return {s: row for s, row in own.items() if numbers.get(s, row.label) == row.label}
