"""Taking markers' sheets into the record. Everything is checked before anything is written."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from treeschool_grader.books import Books, Outcome, finish, open_books
from treeschool_grader.course import Course
from treeschool_grader.course.events import Marked
from treeschool_grader.course.names import listed
from treeschool_grader.course.rubric import RubricItem, points_for
from treeschool_grader.errors import UsageError
from treeschool_grader.marking.answers import Answer, class_answers
from treeschool_grader.marking.mark_sheet import Row, read_marks
from treeschool_grader.marking.rubric_conflicts import Usage, rubric_conflicts
from treeschool_grader.marking.sharing import Shares

_FAULTS_LISTED = 30


class _Refused(Exception):
    """A row cannot be taken. The message says why."""


def take_marks(
    course: Course, lab: str, paths: Sequence[Path], *, replace: bool = False
) -> Outcome:
    """Record the sheets' marks. With `replace`, they take the place of different ones."""
    rows = [row for path in paths for row in read_marks(path)]
    with open_books(course, lab) as books:
        review = _Review(books, lab, replace)
        marks = review.marks([row for row in rows if row.points is not None or row.is_clear])
        changed = [(answer, mark) for answer, mark in marks if _is_news(mark, answer)]
        books.add(mark for _, mark in changed)
        answers = class_answers(books.lab_grades(lab))
        left = [a for a in answers.values() if a.is_waiting and a.needs_a_marker]
        lines = [line for answer, mark in changed for line in _replacement(answer, mark)]
        lines.append(
            f"Marks taken in: {len(changed)}. There already: {len(marks) - len(changed)}. "
            f"Still to mark: {len(left)}."
        )
        warnings = review.warnings + [
            f"{row.place} has a comment but no points, so it was left out."
            for row in rows
            if row.points is None and row.comment and not row.is_clear
        ]
        if blank := [a.student for a, mark in changed if mark.points and a.graded.automatic == 0]:
            question = "Is the sheet another lab's? `treeschool undo` takes it back"
            warnings.append(f"These blank answers got points: {listed(blank)}. {question}.")
        names = [path.name for path in paths] + (["--replace"] if replace else [])
        # So that taking a sheet again finishes a run that was cut short.
        books.touched.add(lab)
        return finish(books, f"mark {lab} --take {' '.join(names)}", lines, warnings)


class _Review:
    """Checks rows against the class, the marks so far and one another."""

    def __init__(self, books: Books, lab: str, replace: bool) -> None:
        grades = books.lab_grades(lab)
        self._lab, self._answers, self._work = books.lab(lab), class_answers(grades), grades.work
        self._shares, self._replace = Shares.read(books.course, lab), replace
        self._senders: dict[str, set[str]] = defaultdict(set)
        for sender, grade in self._work.items():
            for each in grade.team.ids:
                self._senders[_loosely(each)].add(sender)
        self.warnings: list[str] = []

    def marks(self, rows: Sequence[Row]) -> list[tuple[Answer, Marked]]:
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
                marks.append((self._answers[key], self._mark(rivals, self._answers[key])))
            except _Refused as cause:
                faults.append(f"{rivals[0].place}: {cause}")
        faults += self._rubric_conflicts(by_answer)
        if faults:
            more = len(faults) - _FAULTS_LISTED
            shown = [*faults[:_FAULTS_LISTED], *([f"and {more} more"] if more > 0 else [])]
            raise UsageError("\n  ".join(["No mark was taken in.", *shown]))
        return marks

    def _rubric_conflicts(self, rows: dict[tuple[str, str], list[Row]]) -> Iterator[str]:
        """Yield where the sheets' rubrics disagree with each other, or with the marks so far."""
        for name, question in self._lab.questions.items():
            in_sheets = [
                Usage(row.sheet, row.place, (*row.items, *(row.missed or ())))
                for key, own in rows.items()
                for row in (own if key[0] == name else ())
            ]
            earlier = [
                Usage("", f"the mark of {answer.student}", (*mark.items, *mark.missed))
                for key, answer in self._answers.items()
                if key[0] == name and key not in rows and not answer.is_waiting
                for mark in filter(None, [answer.graded.mark])
            ]
            conflicts = list(rubric_conflicts(question, in_sheets))
            if in_sheets and not conflicts:
                known = set(rubric_conflicts(question, earlier))
                new = [c for c in rubric_conflicts(question, earlier + in_sheets) if c not in known]
                if self._replace:
                    self.warnings += new
                else:
                    conflicts = [f"{each} Or add --replace." for each in new]
            yield from conflicts

    def _answer_of(self, row: Row) -> Answer:
        lab = self._lab
        if row.lab and row.lab.casefold() != lab.name.casefold():
            raise _Refused(f"this mark is for {row.lab}, not {lab.name}.")
        question = next((q for q in lab.questions if q.casefold() == row.question.casefold()), "")
        if not question:
            known = ", ".join(lab.questions)
            raise _Refused(f"there is no question {row.question!r}. {lab.name} has: {known}.")
        is_exact = row.student in self._work
        senders = (
            [row.student] if is_exact else sorted(self._senders.get(_loosely(row.student), ()))
        )
        if len(senders) > 1:
            raise _Refused(
                f"{row.student!r} could be {' or '.join(senders)}. Write the id exactly."
            )
        if not senders:
            raise _Refused(f"no student {row.student!r} has graded work in {lab.name}.")
        if (question, senders[0]) not in self._answers:
            raise _Refused(
                f"{senders[0]} has new work, so the answer may have been rewritten. "
                f"Run `treeschool grade {lab.name}` first."
            )
        return self._answers[question, senders[0]]

    def _check(self, row: Row, answer: Answer) -> None:
        """Refuse a mark that is impossible, or that was given to another version of the answer."""
        who, most = answer.student, round(answer.graded.part.points, 4)
        if row.out_of not in (None, most):
            raise _Refused(
                f"{who} was marked out of {row.out_of:g}, but the question is now worth {most:g}. "
                "Make the pages again."
            )
        if row.points is not None and not 0 <= row.points <= most:
            raise _Refused(f"{who} has {row.points:g} points, which is not from 0 to {most:g}.")
        rewritten = f"the answer of {who} has been rewritten since it was"
        if row.version and answer.version and row.version.lower() != answer.version:
            raise _Refused(f"{rewritten} marked. Remove the row, or make the pages again.")
        if row.version or self._replace:
            return
        # A plain sheet does not say which version its marker read.
        handed_out = self._shares.of(answer).get("version", answer.version)
        if answer.graded.is_outdated or handed_out != answer.version:
            when = "marked" if answer.graded.is_outdated else "given to a marker"
            raise _Refused(f"{rewritten} {when}. If this mark is for the new one, add --replace.")
        attempts = answer.grade.work.attempts if answer.grade.work else []
        if row.student != who and any(each.student == row.student for each in attempts):
            raise _Refused(
                f"{row.student} handed in another file than {who}'s, which counts. "
                "If this mark is for that one, add --replace."
            )

    def _mark(self, rows: list[Row], answer: Answer) -> Marked:
        """Join the rows for one answer with the mark that it has, unless they disagree."""
        first, old, who, part = rows[0], answer.graded.mark, answer.student, answer.graded.part
        for other in rows:
            if other.points != first.points:
                raise _Refused(
                    f"a conflict: {who} has {first.said} here, and {other.said} in {other.place}. "
                    "Remove one of the rows."
                )
        itemised = [row for row in rows if row.items]
        if other_items := [row for row in itemised if set(row.items) != set(itemised[0].items)]:
            raise _Refused(
                f"a conflict: {who} has equal points from other items in {other_items[0].place}. "
                "Remove one of the rows."
            )
        row = itemised[0] if itemised else first
        comment = "\n\n".join(dict.fromkeys(each.comment for each in rows if each.comment))
        new = Marked(
            self._lab.name, answer.attempt.id, part.id, row.points, part.points, comment=comment
        )
        if not row.is_clear:
            new = replace(new, items=row.items, missed=self._missed(row, answer))
        if old is None:
            return new
        if answer.graded.is_outdated or (answer.is_reweighted and (row.out_of or self._replace)):
            if old.extra:
                self.warnings.append(
                    f"The extra credit of {old.extra:g} that {who} had went with the earlier mark."
                )
            return new
        if not self._replace:
            new = self._agreed(new, old, first, answer)
        # A page shows the comment and the items, so only there does an empty cell remove them.
        is_same = old.points is not None and round(old.points, 4) == new.points
        if not (self._replace and row.version):
            new = replace(new, comment=new.comment or old.comment)
            if is_same and not new.items:
                new = replace(new, items=old.items, missed=old.missed)
        return replace(new, extra=old.extra, why=old.why if is_same else "")

    def _agreed(self, new: Marked, old: Marked, row: Row, answer: Answer) -> Marked:
        """Refuse a row that contradicts the answer's mark. Keep the longer of two like comments."""
        who, advice = answer.student, "Remove the row, or add --replace."
        if old.points is not None and round(old.points, 4) != new.points:
            had = f"already has {old.points:g} by hand"
            raise _Refused(f"a conflict: {who} has {row.said} here, and {had}. {advice}")
        if answer.is_reweighted:
            raise _Refused(f"{who} got this mark when the question had other points. {advice}")
        if new.items and old.items and set(new.items) != set(old.items):
            raise _Refused(f"a conflict: {who} already has these points from other items. {advice}")
        if new.comment and _words(old.comment) not in _words(new.comment):
            if _words(new.comment) not in _words(old.comment):
                raise _Refused(f"a conflict: {who} already has another comment. {advice}")
            return replace(new, comment=old.comment)
        return new

    def _missed(self, row: Row, answer: Answer) -> tuple[RubricItem, ...]:
        """Return the items that an answer lacks. A sheet that does not say goes by the rubric."""
        if row.missed is not None:
            return row.missed
        rubric = self._lab.questions[answer.question].rubric()
        is_by_rubric = points_for(row.items, answer.graded.part.points) == row.points
        if not (is_by_rubric and set(row.items) <= set(rubric) and (row.items or row.version)):
            return ()
        return tuple(item for item in rubric if item.points > 0 and item not in row.items)


def _words(text: str) -> str:
    return " ".join(text.split())


def _loosely(student: str) -> str:
    """Return an id without what a spreadsheet or a typist changes: capitals and leading zeros."""
    student = unicodedata.normalize("NFC", _words(student)).casefold()
    return student.lstrip("0") if student.isdigit() else student


def _is_news(mark: Marked, answer: Answer) -> bool:
    old = answer.graded.mark or replace(mark, points=None, comment="", items=())
    is_same = (old.points, old.comment, old.items) == (mark.points, mark.comment, mark.items)
    return not is_same or answer.graded.is_outdated or answer.is_reweighted


def _replacement(answer: Answer, mark: Marked) -> Iterator[str]:
    """Yield a line on what a new mark changes of an earlier one."""
    if (old := answer.graded.mark) is None:
        return
    changes = []
    if old.points is not None and old.points != mark.points:
        changes.append(
            f"{old.points:g} became {'no mark' if mark.points is None else f'{mark.points:g}'}"
        )
    if old.items and old.items != mark.items:
        changes.append("the rubric items changed")
    if old.comment and old.comment != mark.comment:
        changes.append(f"the comment {old.comment[:200]!r} became {mark.comment[:200]!r}")
    if changes:
        yield f"Replaced for {answer.student}, {answer.question}: {'; '.join(changes)}."
