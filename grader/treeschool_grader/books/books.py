"""Opening a course for one command: its record, results and grades, under the course's lock."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property

from treeschool_grader.books.formgrader import marks_in
from treeschool_grader.books.migration import migrate
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, load_lab
from treeschool_grader.course.events import Event, Undone
from treeschool_grader.course.gradebook import Edit, Gradebook
from treeschool_grader.course.record import Record, Step
from treeschool_grader.course.settings import Settings, load_settings
from treeschool_grader.course.term import Term
from treeschool_grader.errors import UsageError
from treeschool_grader.grades import Grades, grades
from treeschool_grader.grades.inputs import Outline
from treeschool_grader.grades.lab_grades import LabGrades
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.submitted import News, Submitted, acknowledge, folders_in
from treeschool_grader.judging.store import FINAL, NOT_IN_CLASS, ResultStore, Shown
from treeschool_grader.judging.verdicts import outline_of


@contextmanager
def open_books(course: Course, *labs: str) -> Iterator[Books]:
    """Lock a course and read it. The grades cover `labs`, and every lab that has work."""
    settings = load_settings(course)
    with course.lock(), ResultStore(course) as store:
        is_new = not course.record.exists()
        if is_new and store.shown():
            raise UsageError(
                f"{course.record} is missing. It holds the whole term: restore it from a backup."
            )
        if is_new:
            migrate(course, settings, store)
        books = Books(course, settings, store, labs)
        if is_new:
            books.commit()
            shown = books.to_show().items()
            store.set_shown({key: Shown(*each[:2]) for key, each in shown}, len(books.record.steps))
        yield books


def read_term(course: Course) -> Term:
    """Return what the record says, which is quicker than opening the books."""
    if not course.record.exists():
        with open_books(course) as books:
            return books.term
    return Term(Record(course).in_force().values())


class Books:
    """A course as one command sees it. Only `commit` writes.

    `term` includes what was done in formgrader and in submitted/ since the last command.
    """

    def __init__(
        self, course: Course, settings: Settings, store: ResultStore, labs: Iterable[str]
    ) -> None:
        self.course, self.settings, self.store = course, settings, store
        self.now, self.record, self.warnings = datetime.now(UTC), Record(course), list[str]()
        self.term, self.verdicts = Term(self.record.in_force().values()), store.verdicts()
        self.folders = folders_in(course)
        n_shown = store.steps_shown()
        unshown = self.record.steps[n_shown:] if n_shown is not None else []
        # The command that was recorded, but was killed before it had written its pages.
        self.interrupted = unshown[-1].command if unshown else None
        # The labs that this command has touched. None stands for every lab.
        self.touched: set[str | None] = {None} if unshown else set()
        self._asked, self._labs = set(labs), dict[str, tuple[CourseLab, Outline]]()
        self._events, self._noticed = list[Event](), list[Event]()
        self._news, self._edits = list[tuple[Submitted, News]](), list[Edit]()
        self._notice_submitted()
        self._notice_formgrader()

    def lab(self, name: str) -> CourseLab:
        return self._load(name)[0]

    def outline(self, name: str) -> Outline:
        return self._load(name)[1]

    def _load(self, name: str) -> tuple[CourseLab, Outline]:
        if name not in self._labs:
            lab = load_lab(self.course, name, self.course.secret())
            self._labs[name] = lab, outline_of(lab, self.settings)
        return self._labs[name]

    def submitted(self, lab: str) -> Submitted:
        chooser = Chooser(self.course, lab, self.settings.limits)
        return Submitted(self.course, chooser, self.term.labs[lab])

    def student(self, name: str) -> str:
        """Return the main id of a student who is named by any id, login, address or name."""
        return self.term.people.finder()(name)

    @cached_property
    def grades(self) -> Grades:
        facts, wanted = self.term.labs, self._asked | self.touched
        in_use = [
            lab
            for lab in self.course.labs()
            if lab in wanted or facts[lab].attempts or facts[lab].excusals or facts[lab].extras
        ]
        outlines = {lab: self.outline(lab) for lab in in_use}
        return grades(self.term, self.settings, outlines, self.verdicts, self.now)

    def lab_grades(self, lab: str) -> LabGrades:
        """Return one lab's grades, which is quicker than the whole term's."""
        outlines = {lab: self.outline(lab)}
        return grades(self.term, self.settings, outlines, self.verdicts, self.now).labs[lab]

    def include(self, labs: Iterable[str]) -> None:
        """Let the grades cover these labs too, though they may have no work."""
        if new := set(labs) - self.grades.labs.keys():
            self._asked |= new
            self.forget_grades()

    def forget_grades(self) -> None:
        vars(self).pop("grades", None)

    def to_show(self, before: Iterable[tuple[str, str]] = ()) -> dict[tuple[str, str], Shown]:
        """Return each grade in words, by lab and student, without those that say nothing yet.

        Of the grades that were shown `before`, those of students who have left say so.
        """
        left = {key: Shown(NOT_IN_CLASS) for key in before if key[1] not in self.grades.finals}
        now = {
            (lab, student): Shown(str(grade), grade.automatic)
            for lab, each in self.grades.labs.items()
            for student, grade in each.students.items()
            if grade.status != "no submission"
        }
        finals = self.grades.finals.items()
        return left | now | {(FINAL, s): Shown(str(f)) for s, f in finals if f.percents or f.waits}

    def add(self, events: Iterable[Event]) -> None:
        """Let events count from now on. They reach the record with `commit`."""
        self._events += self._apply(events)

    def undo(self, number: int) -> None:
        """Take back the step with this number, and commit that."""
        step = self.record.steps[number - 1]
        self._events = [Undone(number)]
        self.commit("undo")
        self.touched.update(getattr(event, "lab", None) for event in step.events)
        self.term = Term(self.record.in_force().values())
        self.forget_grades()

    def commit(self, command: str | None = None) -> None:
        """Write to the record what was done outside, and then this command's own events."""
        for submitted, news in self._news:
            submitted.keep(news)
        if self._noticed:
            self.record.append(Step(self.now, None, self._noticed))
        # Before the command's own step, or a kill would let these be noticed again after it.
        for _, news in self._news:
            acknowledge(news)
        if self._edits:
            with Gradebook(self.course) as book:
                book.acknowledge(self._edits)
        if self._events:
            self.record.append(Step(self.now, command, self._events))
        self._news, self._edits, self._noticed, self._events = [], [], [], []

    def _apply(self, events: Iterable[Event]) -> list[Event]:
        if listed := list(events):
            self.term.add(listed, self.now)
            self.touched.update(getattr(event, "lab", None) for event in listed)
            self.forget_grades()
        return listed

    def _notice_submitted(self) -> None:
        for lab, students in self.folders.items():
            submitted = self.submitted(lab)
            for news in list(submitted.news(students)):
                self._news.append((submitted, news))
                self._noticed += self._apply(news.events)
                self.warnings += filter(None, [news.warning])

    def _notice_formgrader(self) -> None:
        if not self.course.gradebook.exists():
            if any(self.verdicts.values()):
                self.warnings.append(
                    "gradebook.db is missing. Its marks are safe in the record, but for any given "
                    "in formgrader since the last command. `treeschool grade` fills a new one."
                )
            return
        with Gradebook(self.course) as book:
            edits = book.edits()
            for lab in sorted({edit.lab for edit in edits}.intersection(self.course.labs())):
                own = [edit for edit in edits if edit.lab == lab]
                facts, worth = self.term.labs[lab], book.worth(lab)
                for edit, marks in marks_in(self.course, self.outline(lab), facts, worth, own):
                    self._edits.append(edit)
                    self._noticed += self._apply(marks)
