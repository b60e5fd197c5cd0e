"""Taking markers' sheets into the gradebook. Everything is checked before anything is written."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.course.gradebook import Gradebook, HandMark
from treeschool_grader.course.settings import load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.files import write_whole
from treeschool_grader.grading.standing import standings
from treeschool_grader.intake import submissions_of
from treeschool_grader.marking.answers import Answer, Answers, class_answers
from treeschool_grader.marking.mark_sheet import Row, read_marks
from treeschool_grader.marking.sharing import Shares
from treeschool_grader.reports.feedback_page import feedback_page

_FAULTS_LISTED = 30


class _Refused(Exception):
    """A row cannot be taken. The message says why."""


def take_marks(
    course: Course, name: str, paths: Sequence[Path], *, replace: bool = False
) -> tuple[list[str], list[str]]:
    """Store the sheets' marks, and renew the feedback. Return what was done, and warnings.

    With `replace`, a sheet's mark takes the place of a different one in the gradebook.
    """
    lab, rows = load_lab(course, name), [row for path in paths for row in read_marks(path)]
    with course.lock():
        answers = class_answers(course, lab)
        review = _Review(lab, answers, Shares.read(course, name), replace)
        marks = review.marks([row for row in rows if row.points is not None])
        changed = [mark for mark in marks if _is_news(mark, answers[mark.question, mark.student])]
        with Gradebook(course) as book:
            book.give(name, changed)
            # For all of them, so that taking a sheet again finishes a run that was cut short.
            _renew_feedback(course, book, lab, answers, {mark.student for mark in marks})
    done = {(mark.question, mark.student) for mark in marks}
    left = [a for key, a in answers.items() if key not in done and not a.needs_no_marker]
    warnings = review.warnings + [
        f"{row.place} has a comment but no points, so it was left out."
        for row in rows
        if row.points is None and row.comment
    ]
    summary = (
        f"Marks taken in: {len(changed)}. There already: {len(marks) - len(changed)}. "
        f"Still to mark: {sum(answer.mark.waiting for answer in left)}."
    )
    return [summary], warnings


class _Review:
    """Checks rows against the class, the gradebook and one another."""

    def __init__(self, lab: CourseLab, answers: Answers, shares: Shares, replace: bool) -> None:
        self._lab, self._answers, self._shares, self._replace = lab, answers, shares, replace
        self._students: dict[str, set[str]] = defaultdict(set)
        for answer in answers.values():
            for each in answer.ids:
                self._students[_loosely(each)].add(answer.student)
        self.warnings: list[str] = []

    def marks(self, rows: Sequence[Row]) -> list[HandMark]:
        """Return one mark for each answer, or raise an error that lists what is wrong."""
        faults, marks, by_answer = [], [], defaultdict(list)
        for row in rows:
            try:
                answer = self._answer_of(row)
                self._check(row, answer)
                by_answer[answer.question, answer.student].append(row)
            except _Refused as cause:
                faults.append(f"{row.place}: {cause}")
        for key, rivals in by_answer.items():
            try:
                marks.append(self._mark(rivals, self._answers[key]))
            except _Refused as cause:
                faults.append(f"{rivals[0].place}: {cause}")
        faults += _rubric_conflicts(rows)
        if faults:
            more = len(faults) - _FAULTS_LISTED
            listed = [*faults[:_FAULTS_LISTED], *([f"and {more} more"] if more > 0 else [])]
            raise UsageError("\n  ".join(["No mark was taken in.", *listed]))
        self.warnings += _other_item_points(marks, self._answers)
        return marks

    def _answer_of(self, row: Row) -> Answer:
        lab, question = self._lab, row.question
        if row.lab and row.lab.casefold() != lab.name.casefold():
            raise _Refused(f"this mark is for {row.lab}, not {lab.name}.")
        question = next((q for q in lab.questions if q.casefold() == question.casefold()), "")
        if not question:
            known = ", ".join(lab.questions)
            raise _Refused(f"there is no question {row.question!r}. {lab.name} has: {known}.")
        if (question, row.student) in self._answers:
            return self._answers[question, row.student]
        students = sorted(self._students.get(_loosely(row.student), ())) if row.student else []
        if len(students) > 1:
            raise _Refused(
                f"{row.student!r} could be {' or '.join(students)}. Write the id exactly."
            )
        if not students:
            raise _Refused(f"no student {row.student!r} has graded work in {lab.name}.")
        return self._answers[question, students[0]]

    def _check(self, row: Row, answer: Answer) -> None:
        """Refuse a mark that is impossible, or that was given to another version of the answer."""
        assert row.points is not None
        who, most = answer.student, answer.mark.maximum
        if row.out_of not in (None, round(most, 4)):
            raise _Refused(
                f"{who} was marked out of {row.out_of:g}, but the question is now worth {most:g}. "
                "Make the pages again."
            )
        if not 0 <= row.points <= round(most, 4):
            raise _Refused(f"{who} has {row.points:g} points, which is not from 0 to {most:g}.")
        if not answer.is_current:
            raise _Refused(
                f"{who} has new work, so the answer may have been rewritten. "
                f"Run `treeschool grade {self._lab.name}` first."
            )
        rewritten = f"the answer of {who} has been rewritten since it was"
        if row.version and row.version.lower() != answer.version:
            raise _Refused(f"{rewritten} marked. Remove the row, or make the pages again.")
        # A plain sheet does not say which version its marker read.
        handed_out = self._shares.of(answer).get("version", answer.version)
        if not (row.version or self._replace):
            if answer.mark.is_outdated or handed_out != answer.version:
                when = "marked" if answer.mark.is_outdated else "given to a marker"
                raise _Refused(
                    f"{rewritten} {when}. If this mark is for the new one, add --replace."
                )

    def _mark(self, rows: list[Row], answer: Answer) -> HandMark:
        """Join the rows for one answer with what the gradebook has, unless they disagree."""
        first, old, who = rows[0], answer.mark, answer.student
        assert first.points is not None
        for other in rows:
            if other.points != first.points:
                raise _Refused(
                    f"a conflict: {who} has {first.points:g} here, and {other.points:g} in "
                    f"{other.place}. Remove one of the rows."
                )
        comment = "\n\n".join(dict.fromkeys(row.comment for row in rows if row.comment))
        items = next((row.items for row in rows if row.items), ())
        if old.is_outdated or (old.marked_from is not None and (first.out_of or self._replace)):
            if old.extra:
                self.warnings.append(
                    f"The extra credit of {old.extra:g} that {who} had went with the earlier mark."
                )
            return HandMark(who, answer.question, first.points, comment, items)
        is_same = old.by_hand is not None and round(old.by_hand, 4) == first.points
        if not self._replace:
            advice = "Remove the row, or add --replace."
            if old.by_hand is not None and not is_same:
                raise _Refused(
                    f"a conflict: {who} has {first.points:g} here, and already has "
                    f"{old.by_hand:g} by hand. {advice}"
                )
            if old.marked_from is not None:
                raise _Refused(f"{who} got this mark out of {old.marked_from:g}. {advice}")
            if comment and _words(answer.comment) not in _words(comment):
                if _words(comment) not in _words(answer.comment):
                    raise _Refused(f"a conflict: {who} already has another comment. {advice}")
                comment = answer.comment
        # A page shows the comment and the items, so only there does an empty cell remove them.
        if not (self._replace and first.version):
            comment, items = comment or answer.comment, items or (old.items if is_same else ())
        return HandMark(who, answer.question, first.points, comment, items, old.extra)


def _words(text: str) -> str:
    return " ".join(text.split())


def _loosely(student: str) -> str:
    """Return an id without what a spreadsheet or a typist changes: capitals and leading zeros."""
    student = unicodedata.normalize("NFC", _words(student)).casefold()
    return student.lstrip("0") if student.isdigit() else student


def _rubric_conflicts(rows: Sequence[Row]) -> Iterator[str]:
    """Name each rubric item that is worth different points in different rows."""
    worths: dict[tuple[str, str], dict[float, str]] = defaultdict(dict)
    for row in rows:
        for item in row.items:
            worths[row.question, item.text].setdefault(item.points, row.place)
    for (_, text), places in worths.items():
        if len(places) > 1:
            where = " and ".join(f"{points:g} in {place}" for points, place in places.items())
            yield f"A conflict: the item {text!r} is worth {where}. Agree on one, and save again."


def _other_item_points(marks: Sequence[HandMark], answers: Answers) -> list[str]:
    """Warn of each item that is worth other points in the marks that were taken in before."""
    taken = {(mark.question, mark.student) for mark in marks}
    worth = {(mark.question, item.text): item.points for mark in marks for item in mark.items}
    warnings = {
        f"The item {item.text!r} is worth {new:g} here, but {item.points:g} in earlier marks."
        for key, answer in answers.items()
        for item in (() if key in taken else answer.mark.items)
        if (new := worth.get((answer.question, item.text), item.points)) != item.points
    }
    return sorted(warnings)


def _is_news(mark: HandMark, answer: Answer) -> bool:
    old = answer.mark
    had = (old.by_hand, answer.comment, old.items)
    return old.waiting or had != (mark.points, mark.comment, mark.items)


def _renew_feedback(
    course: Course, book: Gradebook, lab: CourseLab, answers: Answers, students: Collection[str]
) -> None:
    """Work out the late penalties from the new scores, and write these students' pages."""
    settings, results = load_settings(course), {a.student: a.result for a in answers.values()}
    rows = standings(book, lab.name, settings, submissions_of(course, lab.name, settings), results)
    for student in students:
        write_whole(course.feedback(student, lab.name), feedback_page(lab, rows[student]))
