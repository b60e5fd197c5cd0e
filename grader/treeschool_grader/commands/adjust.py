"""Commands by which an instructor overrules a grade, and `undo`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from treeschool_grader.books import Books, Outcome, finish, open_books
from treeschool_grader.books.publishing import resumed
from treeschool_grader.commands.grade import dispatcher_for
from treeschool_grader.course import Course
from treeschool_grader.course.events import (
    Attempt,
    Chosen,
    Event,
    Excused,
    ExtraGiven,
    Marked,
    Waived,
)
from treeschool_grader.errors import UsageError
from treeschool_grader.grades.inputs import Part
from treeschool_grader.grades.lab_grades import StudentGrade
from treeschool_grader.grades.waits import Reason
from treeschool_grader.grades.work import Work


def adjust(
    course: Course,
    lab: str,
    name: str,
    *,
    exercise: str | None = None,
    points: float | None = None,
    extra: float | None = None,
    excuse: bool = False,
    attempt: int | None = None,
    why: str = "",
    undo: bool = False,
) -> Outcome:
    """Make one adjustment to a student's grade or, with `undo`, take that one back."""
    n_forms = sum([exercise is not None, extra is not None, excuse, attempt is not None])
    lacks_points = exercise is not None and points is None and not undo
    if n_forms != 1 or lacks_points or (points is not None and exercise is None):
        raise UsageError(
            "Give one of `--exercise NAME --points N`, `--extra N`, `--excuse` and `--attempt K`."
        )
    with open_books(course, lab) as books:
        grade = grade_of(books, lab, name)
        event: Event
        if exercise is not None:
            part = part_named(books.outline(lab).parts, lab, exercise)
            event, said = _mark(grade, part, None if undo else points, why)
        elif extra is not None:
            event, said = _extra(grade, 0.0 if undo else extra, why)
        elif attempt is not None:
            event, said = _choice(grade, attempt, why, undo)
            _judge_if_new(books, lab, [_work_of(grade).attempts[attempt - 1]])
        else:
            if undo and not (grade.excusal or books.interrupted):
                raise UsageError(f"{grade.student} is not excused from {lab}.")
            event, said = (
                Excused(lab, grade.student, why, not undo),
                "counts again" if undo else "excused",
            )
        books.add([] if _changes_nothing(grade, event) else [event])
        label = books.term.people.label(grade.student)
        outcome = finish(
            books, f"adjust {lab} {grade.student}: {said}", [f"{label}, {lab}: {said}."]
        )
        after = books.grades.labs[lab].students[grade.student]
        if after.excusal and not excuse:
            outcome.warnings.append(
                f"{label} is excused, so this does not count. See --excuse --undo."
            )
        outcome.warnings += [
            f"The grade still waits. {wait.detail} To settle it: {wait.command(lab, grade.student)}"
            for wait in after.waits
        ]
        return outcome


def _changes_nothing(grade: StudentGrade, event: Event) -> bool:
    """Return whether an adjustment says only what holds already."""
    marks = [each.mark for each in grade.parts if each.mark and not each.is_outdated]
    if isinstance(event, Marked):
        return event in (replace(mark, attempt=event.attempt) for mark in marks)
    if isinstance(event, Excused) and not event.is_excused:
        return not grade.excusal
    if isinstance(event, ExtraGiven) and not event.points:
        return not grade.extra
    if isinstance(event, Chosen) and not event.is_chosen:
        return not (grade.work and grade.work.choice)
    return event in (grade.excusal, grade.extra, grade.work and grade.work.choice)


def grade_of(books: Books, lab: str, name: str) -> StudentGrade:
    """Return the grade of the student who is named, or say why they have none."""
    student, grades = books.student(name), books.lab_grades(lab)
    if grade := grades.students.get(student) or grades.work.get(student):
        if grade.student != student:
            raise UsageError(
                f"{student} is a team. Name a member: {', '.join(grade.team.students)}."
            )
        return grade
    raise UsageError(f"{books.term.people.label(student)} was removed, or is on no roster.")


def part_named(parts: Sequence[Part], lab: str, word: str) -> Part:
    """Return the part that is given by its name, in any letter case, or by its number."""
    exact = [part for part in parts if part.name == word.strip()]
    for number, part in enumerate(parts, start=1):
        if word.strip().casefold() in (part.name.casefold(), part.id.casefold(), str(number)):
            return exact[0] if exact else part
    names = ", ".join(part.name for part in parts)
    raise UsageError(f"{lab} has no exercise {word!r}. It has: {names}.")


def _work_of(grade: StudentGrade) -> Work:
    if grade.work is None:
        advice = "To give points all the same, use --extra."
        raise UsageError(f"{grade.student} has handed in nothing for {grade.lab}. {advice}")
    return grade.work


def _mark(grade: StudentGrade, part: Part, points: float | None, why: str) -> tuple[Event, str]:
    attempt = _work_of(grade).attempt
    if grade.verdict is None:
        raise UsageError(
            f"The latest work is not graded yet. First run: treeschool grade {grade.lab}"
        )
    if points is not None and not 0 <= points <= part.points:
        raise UsageError(f"{part.name} takes 0 to {part.points:g} points. For more, use --extra.")
    if not part.counts:
        raise UsageError(f"{part.name} is optional, so its points do not count. Use --extra.")
    graded = next(each for each in grade.parts if each.part == part)
    mark = Marked(
        grade.lab, attempt.id, part.id, points, part.points, why=why if points is not None else ""
    )
    if (old := graded.mark) and not graded.is_outdated:
        mark = replace(mark, comment=old.comment)
        if points is not None:
            mark = replace(mark, extra=old.extra, items=old.items, missed=old.missed)
    if points is None:
        return mark, f"{part.name} has no mark by hand"
    return mark, f"{part.name} has {points:g} of {part.points:g}"


def _extra(grade: StudentGrade, points: float, why: str) -> tuple[Event, str]:
    if not (math.isfinite(points) and abs(points) <= grade.maximum):
        raise UsageError(
            f"--extra takes -{grade.maximum:g} to {grade.maximum:g} points for this lab."
        )
    earlier = f", in place of {grade.extra.points:g}" if grade.extra else ""
    return ExtraGiven(grade.lab, grade.student, points, why), f"{points:g} extra{earlier}"


def _choice(grade: StudentGrade, number: int, why: str, undo: bool) -> tuple[Event, str]:
    attempts = _work_of(grade).attempts
    if not 1 <= number <= len(attempts):
        listing = f"`treeschool why {grade.lab} {grade.student}` lists them"
        raise UsageError(f"There is no attempt {number}. There are {len(attempts)}: {listing}.")
    said = f"attempt {number} {'is no longer chosen' if undo else 'counts'}"
    return Chosen(grade.lab, attempts[number - 1].id, why, not undo), said


def _judge_if_new(books: Books, lab: str, attempts: Sequence[Attempt]) -> None:
    """Judge those of the attempts that have no verdict by today's tests."""
    dispatcher, verdicts = dispatcher_for(books, lab), books.verdicts[lab]
    # An attempt that was only just noticed in submitted/ has no files in originals/ before this.
    books.commit()
    dispatcher.judge(dispatcher.stale(attempts, verdicts), verdicts, books.store)
    books.warnings += [f"{student}: {cause}" for student, cause in dispatcher.faults.items()]
    books.forget_grades()


def waive(course: Course, lab: str, exercise: str, undo: bool = False) -> Outcome:
    """Give everyone whose work can be read a part's full points, or let it count again."""
    with open_books(course, lab) as books:
        name = part_named(books.outline(lab).parts, lab, exercise).name
        if (name in books.term.labs[lab].waived) == undo:
            books.add([Waived(lab, name, not undo)])
            books.commit(f"waive {lab} {name}{' --undo' if undo else ''}")
        grades = books.lab_grades(lab).work.values()
        ungraded = [g for g in grades if any(wait.reason is Reason.NOT_GRADED for wait in g.waits)]
        if ungraded:
            _judge_if_new(books, lab, [_work_of(each).attempt for each in ungraded])
        return finish(books, None, [f"{name} {'counts again' if undo else 'is waived'}."])


def undo(course: Course) -> Outcome:
    """Take back the latest command that is still in force."""
    with open_books(course) as books:
        if outcome := resumed(books, "undo"):
            return outcome
        if not (commands := _commands(books)):
            raise UsageError("There is no command to take back.")
        number, said = commands[0]
        books.undo(number)
        return finish(books, None, [f"Took back: {said}"])


def undo_list(course: Course) -> list[str]:
    """List the commands that `undo` would take back, the latest first."""
    with open_books(course) as books:
        return [said for _, said in _commands(books)] or ["There is no command to take back."]


def _commands(books: Books) -> list[tuple[int, str]]:
    zone, steps = books.settings.time_zone, reversed(books.record.in_force().items())
    return [
        (n, f"{s.time.astimezone(zone):%Y-%m-%d %H:%M}  {s.command}") for n, s in steps if s.command
    ]
