"""Sentences on a grade: on how its work came in, and on why it waits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from treeschool_grader.course.names import listed
from treeschool_grader.course.term import Term
from treeschool_grader.grades import Grades
from treeschool_grader.grades.lab_grades import StudentGrade
from treeschool_grader.grades.waits import Reason, Wait
from treeschool_grader.judge.results import Result

DRAFT = "This is a draft: it was uploaded to Moodle, but never submitted."


class Waiting(NamedTuple):
    """One reason why one student's grade for a lab waits."""

    lab: str
    student: str
    wait: Wait

    @property
    def command(self) -> str:
        return self.wait.command(self.lab, self.student)


def waiting_in(
    grades: Grades, labs: Iterable[str], finals: bool = True
) -> dict[Reason, list[Waiting]]:
    """List, by reason, why these labs' grades wait, and with `finals` why a final grade does."""
    found = defaultdict(list)
    for lab in labs:
        for student, grade in grades.labs[lab].students.items():
            of_final = grades.finals[student].waits.get(lab, ()) if finals else ()
            for wait in grade.waits or of_final:
                found[wait.reason].append(Waiting(lab, student, wait))
    return {reason: found[reason] for reason in Reason if reason in found}


def waiting_lines(waiting: Mapping[Reason, Sequence[Waiting]]) -> Iterator[str]:
    """Yield a line for each reason, with its students by lab, and the first one's command."""
    for reason, cases in waiting.items():
        students: dict[str, dict[str, None]] = defaultdict(dict)
        for each in cases:
            students[each.lab][each.student] = None
        who = "; ".join(f"{lab} ({listed(list(own))})" for lab, own in students.items())
        is_one = len({each.command for each in cases}) == 1
        advice = "To settle it" if is_one else "The report has each command, such as"
        yield f"{reason.heading}: {who}. {advice}: `{cases[0].command}`"


class Notes:
    """The notes on one lab's grades."""

    def __init__(self, term: Term, lab: str) -> None:
        self.people, self._facts = term.people, term.labs[lab]
        self.roster = set(term.people.roster(lab))

    def for_student(self, grade: StudentGrade, result: Result | None) -> list[str]:
        said = [*(result.student_notes if result else ()), *self.on_files(grade)]
        if grade.work:
            said += [note for note in grade.work.attempt.notes if note.startswith("Not copied: ")]
            if (choice := grade.work.choice) and choice.why:
                said.append(
                    f"Attempt {grade.work.number_of(grade.work.attempt)} counts: {choice.why}"
                )
            elif grade.work.rival:
                said.append(
                    "Your latest file could not be read, or has no answers. This page shows an "
                    "earlier one, and your instructor will decide which counts."
                )
        return [*said, *filter(None, [grade.lateness.note])]

    def for_instructor(self, grade: StudentGrade, result: Result | None) -> list[str]:
        # The result's own notes say why a file is unreadable, or why an exercise needs a person.
        unsaid = (Reason.UNMARKED, Reason.UNREADABLE, Reason.NEEDS_PERSON, Reason.LATENESS)
        doubt = grade.lateness.doubt and f"Lateness is unsure: {grade.lateness.doubt}."
        return [
            *(result.notes if result else ()),
            *self.on_files(grade),
            *self.on_intake(grade),
            *(wait.detail for wait in grade.waits if wait.reason not in unsaid),
            *filter(None, [grade.lateness.note, doubt]),
        ]

    def on_files(self, grade: StudentGrade) -> list[str]:
        """Say whose file was graded, and which."""
        notes = list(grade.verdict.file_notes) if grade.verdict else []
        if grade.work and grade.team.name:
            members = "; ".join(map(self.people.label, grade.team.students))
            notes.append(f"The work of {grade.team.name}: {members}.")
            if len({each.student for each in grade.work.attempts}) > 1:
                sender = self.people.label(grade.work.attempt.student)
                notes.append(f"Several members handed in. The file of {sender} counts.")
        return notes

    def on_intake(self, grade: StudentGrade) -> Iterator[str]:
        """Say what else the instructor should know of how the work came in."""
        if (work := grade.work) is None:
            return
        yield from work.attempt.notes
        if len(work.attempts) > 1:
            number, total = work.number_of(work.attempt), len(work.attempts)
            yield f"Attempt {number} of {total} counts; all are in originals/."
        if any(each.other_lab and each is not work.attempt for each in work.attempts):
            yield "Another lab's notebook was passed over."
        if others := sorted({each.student for each in work.attempts} - {work.attempt.student}):
            yield f"What came in under {', '.join(others)} does not count."
        if self.roster and self.roster.isdisjoint(grade.team.students):
            yield "Not on the roster."
        if twin := self.people.twin_of(work.attempt.student):
            yield f"The roster shows that this is {twin}: run `treeschool join --listed`."
        if self.is_draft(grade):
            yield DRAFT

    def is_draft(self, grade: StudentGrade) -> bool:
        said = (self._facts.worksheet.get(each) for each in grade.team.ids)
        return bool(grade.work) and any(each.draft for each in said if each)
