"""Ending a command: recording its events, rewriting what shows the grades, and listing the moves.

Everything written here is made from the grades alone, and what was shown is noted last. So a
command may be killed anywhere, and the next one finishes its work.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from treeschool_grader.books.books import Books
from treeschool_grader.books.formgrader import submission_of
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.files import digest, write_whole
from treeschool_grader.grades.lab_grades import StudentGrade
from treeschool_grader.intake.submitted import RECEIPTS
from treeschool_grader.intake.unplaced import unplaced
from treeschool_grader.judge.results import Result
from treeschool_grader.judging.store import BEING_WRITTEN, FINAL, Shown
from treeschool_grader.reports.class_report import analysis_of, report_page
from treeschool_grader.reports.feedback_page import feedback_page
from treeschool_grader.reports.formgrader_notebook import marking_notebook
from treeschool_grader.reports.notes import Notes
from treeschool_grader.reports.term_page import term_page


class Move(NamedTuple):
    """One grade that has changed since it was last shown. `lab` is `FINAL` for a final grade."""

    student: str
    label: str
    lab: str
    before: str
    after: str


@dataclass
class Outcome:
    """What a command has to say: on what it did, on what needs a look, and on whose grade moved.

    `before` is what the pages showed until now, by lab and student.
    """

    lines: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    before: dict[tuple[str, str], Shown] = field(default_factory=dict)


def move_lines(moves: Sequence[Move]) -> Iterator[str]:
    """Yield a heading, and a line for each student whose grades moved."""
    by_student = defaultdict(list)
    for move in moves:
        by_student[move.label].append(f"{move.lab} from {move.before} to {move.after}")
    yield f"Students whose grades moved: {len(by_student)}." if moves else "No grade moved."
    yield from (f"  {label}: {'; '.join(changes)}" for label, changes in by_student.items())


def finish(
    books: Books,
    command: str | None,
    lines: Iterable[str] = (),
    warnings: Iterable[str] = (),
    whole_lab: str | None = None,
) -> Outcome:
    """Commit a command, and rewrite the pages that it changes, and all those of `whole_lab`."""
    books.commit(command)
    before = books.store.shown()
    after = books.to_show(before)
    moves = moves_between(books, before, after)
    labs = books.touched | {move.lab for move in moves} | {whole_lab or FINAL}
    labs |= {lab for (lab, _), shown in before.items() if shown.page == BEING_WRITTEN}
    books.include(lab for lab in books.course.labs() if lab in labs)
    for lab in books.grades.labs:
        if lab in labs or None in labs:
            after |= _LabPages(books, lab).write(before, after, is_whole=lab == whole_lab)
        else:
            after |= {key: shown for key, shown in before.items() if key[0] == lab}
    write_term_page(books)
    stored = books.store.shown()
    keys = stored.keys() | after.keys()
    books.store.set_shown(
        {key: after.get(key) for key in keys if stored.get(key) != after.get(key)},
        len(books.record.steps),
    )
    return Outcome(list(lines), [*books.warnings, *warnings], moves, before)


def resumed(books: Books, command: str) -> Outcome | None:
    """Finish a command if it was killed after it took effect, so that it is not done twice."""
    if books.interrupted != command:
        return None
    return finish(books, None, [f"Finished the `{command}` that was interrupted."])


def moves_between(
    books: Books, before: Mapping[tuple[str, str], Shown], after: Mapping[tuple[str, str], Shown]
) -> list[Move]:
    label, moves = books.term.people.label, []
    for lab, student in before.keys() | after.keys():
        old, new = before.get((lab, student)), after.get((lab, student))
        if (old and old.grade) != (new and new.grade):
            nothing = "none" if lab == FINAL else "no submission"
            texts = old.grade if old else nothing, new.grade if new else nothing
            moves.append(Move(student, label(student), lab, *texts))
    return sorted(moves, key=lambda move: (move.student, move.lab == FINAL, move.lab))


def write_term_page(books: Books) -> None:
    page = term_page(books.grades, books.term.people, books.settings.final)
    write_whole(books.course.term_report, page)


def _withdraw(folder: Path, *names: str) -> None:
    """Delete our own files from a folder, and the folder too unless a person has added to it."""
    for name in (*RECEIPTS, *names):
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()


class _LabPages:
    """All that shows one lab's grades: submitted/, the gradebook, feedback/ and the report."""

    def __init__(self, books: Books, lab: str) -> None:
        self._books, self._course, self._name = books, books.course, lab
        self._lab, self._grades = books.lab(lab), books.grades.labs[lab]
        self._facts, self._people = books.term.labs[lab], books.term.people
        self._notes = Notes(books.term, lab)

    def write(
        self,
        before: Mapping[tuple[str, str], Shown],
        after: Mapping[tuple[str, str], Shown],
        is_whole: bool,
    ) -> dict[tuple[str, str], Shown]:
        """Rewrite what has changed, or everything. Return what the pages now show."""
        shown, changed = {}, set()
        for student, grade in self._grades.students.items():
            if (key := (self._name, student)) in after:
                page = digest(
                    repr((grade, self._people.label(student), self._notes.on_files(grade)))
                )
                shown[key] = after[key]._replace(page=page)
                if is_whole or shown[key] != before.get(key):
                    changed.add(student)
        # After a kill, the next command must write these again, even if it restores the old grade.
        self._books.store.begin_pages(self._name, changed)
        senders = self._show_attempts()
        work = {s: g for s, g in self._grades.work.items() if g.verdict and g.student in changed}
        with Gradebook(self._course) as book:
            rows = (submission_of(g, self._people.names[s] or s) for s, g in work.items())
            book.show(self._name, self._books.settings.due.get(self._name), rows, senders)
        self._write_feedback(changed, work, senders)
        self._write_report()
        return shown

    def _show_attempts(self) -> set[str]:
        """Put each id's attempt in submitted/, and return the ids that have one."""
        submitted, attempts = self._books.submitted(self._name), self._facts.attempts_by_student()
        for sender, own in attempts.items():
            counted = self._grades.work.get(sender)
            submitted.show(sender, counted.work.attempt if counted and counted.work else own[-1])
        for sender in set(self._books.folders.get(self._name, ())) - attempts.keys():
            submitted.withdraw(sender)
        return set(attempts)

    def _write_feedback(
        self, changed: set[str], work: Mapping[str, StudentGrade], senders: set[str]
    ) -> None:
        """Write a page for each student, and for each other id under which their work came in."""
        course, lab, grades = self._course, self._name, self._grades
        everyone = grades.work | grades.students
        owed = {name: g for name, g in everyone.items() if g.verdict or g.excusal or g.extra}
        for name, grade in owed.items():
            if grade.student in changed:
                text = self._result_json(grade)
                result = Result.from_json(text) if text else None
                page = feedback_page(self._lab, grade, result, self._notes)
                write_whole(course.feedback(name, lab), page)
                if name in work and result:
                    self._write_autograded(name, grade, result, text)
        for name in course.students_in("feedback", lab) - owed.keys():
            _withdraw(course.feedback(name, lab).parent, f"{lab}.html")
        for name in course.students_in("autograded", lab) - senders:
            # A folder that is all stock nbgrader's is not ours to delete.
            if course.result(name, lab).exists():
                _withdraw(course.autograded(name, lab), f"{lab}.ipynb", "result.json")

    def _result_json(self, grade: StudentGrade) -> str:
        if not (grade.work and grade.verdict):
            return ""
        return self._books.store.result_json(self._name, grade.work.attempt.id)

    def _write_autograded(
        self, sender: str, grade: StudentGrade, result: Result, text: str
    ) -> None:
        course, lab = self._course, self._name
        folder, pages = course.autograded(sender, lab), course.feedback(sender, lab).parent
        notes = [*result.notes, *self._notes.on_files(grade)]
        write_whole(folder / f"{lab}.ipynb", marking_notebook(self._lab, notes, result))
        for name in RECEIPTS:
            receipt = course.submitted(sender, lab) / name
            for copy in (folder / name, pages / name):
                if receipt.is_file():
                    write_whole(copy, receipt.read_bytes())
                else:
                    copy.unlink(missing_ok=True)
        # Stock nbgrader once copied the result there, hidden case and all.
        (pages / "result.json").unlink(missing_ok=True)
        write_whole(course.result(sender, lab), text)

    def _write_report(self) -> None:
        books, lab = self._books, self._name
        if not self._facts.attempts and not any(self._people.rosters.get(lab, ())):
            self._course.report(lab).unlink(missing_ok=True)
            return
        analysis = analysis_of(self._lab, self._grades, self._people, books.store)
        page = report_page(
            self._lab, books.grades, self._notes, analysis, unplaced(self._course, lab)
        )
        write_whole(self._course.report(lab), page)
