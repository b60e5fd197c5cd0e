"""Starting the record of a course that an earlier release stored in many files.

Those files are only read. The record is written last and whole, so a migration that is cut short
begins again at the next command. A new course goes the same way, and has nothing to migrate.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from treeschool_grader.books.formgrader import Typed, by_part
from treeschool_grader.course import Course
from treeschool_grader.course import events as ev
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.course.record import Record, Step
from treeschool_grader.course.rubric import read_items
from treeschool_grader.course.settings import Settings
from treeschool_grader.course.term import Term
from treeschool_grader.course.times import iso
from treeschool_grader.errors import GraderError, UsageError
from treeschool_grader.files import digest
from treeschool_grader.grades.inputs import Score, Verdict
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.originals import files_of
from treeschool_grader.intake.submitted import Submitted, folders_in
from treeschool_grader.judge.results import Result
from treeschool_grader.judging.store import ResultStore
from treeschool_grader.judging.verdicts import outline_of, verdict_of

# The earlier gradebook kept these in an answer's automatic comment, before the rubric items.
_REWRITTEN = "The answer was rewritten after it was marked."
_MARKED_FROM = re.compile(r"It was marked out of (\d[\d.e+-]*) points\.\n?")
_CELLS = """select student_id, cell.name, {value} from {table}
    join base_cell as cell on cell.id = {table}.cell_id
    join submitted_notebook as work on work.id = {table}.notebook_id
    join submitted_assignment as submission on submission.id = work.assignment_id
    join notebook on notebook.id = work.notebook_id where notebook.name = ?"""
_TIMES = """select student_id, timestamp from submitted_assignment
    join assignment on assignment.id = assignment_id where name = ?"""


def migrate(course: Course, settings: Settings, store: ResultStore) -> None:
    if not course.gradebook.exists() and any(course.root.glob("autograded/*/*/result.json")):
        raise UsageError(
            f"{course.gradebook} is missing, and it holds the marks given by hand. Restore it from "
            "a backup. To go on without those marks, run `treeschool init .` in the course."
        )
    people = _read(course.private / "students.json", {})
    dates = _read(course.private / "dates.json", {}).get("labs", {})
    waived = _read(course.private / "waived.json", {}).get("labs", {})
    tables = ("names", "keys", "placed", "folder_names", "doubles")
    events: list[ev.Event] = [ev.Identified(*(people.get(table, {}) for table in tables))]
    events += [ev.RosterGiven(*roster) for roster in people.get("rosters", {}).items()]
    for lab, teams in people.get("teams", {}).items():
        events.append(ev.TeamsGiven(lab, teams, lab in people["moodle_groups"]))
    folders = folders_in(course)
    for lab in course.labs():
        senders = course.students_in("originals", lab) | course.students_in("autograded", lab)
        if senders := senders.union(folders.get(lab, ())):
            old_lab = _OldLab(course, lab, settings, store, dates.get(lab, {}))
            events += old_lab.events(sorted(senders))
    for lab, students in dates.items():
        for student, said in students.items():
            if listed := said.get("extension"):
                events.append(ev.Extended(lab, student, listed["days"], *listed["until"]))
            if said.get("moodle"):
                events.append(ev.WorksheetRead(lab, student, **said["moodle"]))
    events += [ev.Waived(lab, name) for lab, names in waived.items() for name in names]
    events += [ev.Joined(kept, other) for other, kept in people.get("joined", {}).items()]
    events += [ev.Removed(student) for student in people.get("removed", ())]
    Record.start(course, [Step(datetime.now(UTC), None, events)])


class _OldLab:
    """One lab's attempts, results and marks, as an earlier release stored them."""

    def __init__(
        self, course: Course, lab: str, settings: Settings, store: ResultStore, dates: Any
    ) -> None:
        self._course, self._lab, self._store, self._dates = course, lab, store, dates
        self._outline = outline_of(load_lab(course, lab), settings)
        self._chooser = Chooser(course, lab, settings.limits)
        with Gradebook(course) as book:
            edits = [edit for edit in book.edits(since_start=True) if edit.lab == lab]
            self._typed = {edit.student: by_part(edit.after, self._outline) for edit in edits}
            self._worth = book.worth(lab)
            self._scores = _by_student(book, lab, "grade", "auto_score")
            self._remarks = _by_student(book, lab, "comment", "auto_comment")
            self._times = dict(book.query(_TIMES, lab))
            book.acknowledge(edits)
        self._judged: list[tuple[str, Verdict, Result]] = []

    def events(self, senders: list[str]) -> list[ev.Event]:
        events = [event for student in senders for event in self._events_of(student)]
        self._store.add(self._lab, self._judged)
        return events

    def _events_of(self, student: str) -> Iterator[ev.Event]:
        attempts, result = self._attempts_of(student), self._result_of(student)
        # Of equal files, the later one was graded.
        by_digest = {self._digest_of(each): each for each in attempts}
        judged = by_digest.get(result.graded.get("submission", "")) if result else None
        if judged is None and (result or not attempts) and student in self._scores:
            # The files were replaced or deleted by hand. Their result and marks still count.
            stored = self._times.get(student)
            at = iso(datetime.fromisoformat(stored).replace(tzinfo=UTC)) if stored else None
            attempts.insert(
                0, judged := ev.Attempt(self._lab, student, "gone", time=at, late=False)
            )
        if not attempts:
            return
        judged, latest = judged or attempts[-1], attempts[-1]
        listed = self._dates.get(student, {}).get("time")
        dated = by_digest.get(listed["of"]) if listed else None
        time = listed["at"] if dated is latest else latest.time
        for each in attempts:
            # The list's last attempt counted, whatever the times said.
            is_after = time and each.time and each.time > time and each is not latest
            yield replace(each, time=None) if is_after else each
        if dated is latest or (dated and not (time and listed["at"] > time)):
            yield ev.Dated(self._lab, dated.id, listed["at"])
        if verdict := self._verdict(student, judged, result):
            self._judged.append((judged.id, verdict, result or Result("graded", 0)))
        # The marks that a PDF or a blank file displaced were given to the attempt before it.
        is_empty = verdict and (verdict.unreadable or verdict.is_untouched)
        displaced = attempts[0] if is_empty and attempts[1:] == [judged] else None
        # A known mistake explains a failure, so an old tick beside it must not make the grade wait.
        exercises = result.exercises if result else []
        settled = {each.test_id for each in exercises if each.needs_person or each.feedback.mistake}
        yield from self._marks(judged, displaced, settled)

    def _attempts_of(self, student: str) -> list[ev.Attempt]:
        """Return the listed attempts, and last of all any other that is in submitted/."""
        listed = _read(self._course.originals(student, self._lab) / "attempts.json", [])
        attempts = [ev.Attempt(self._lab, student, **each) for each in listed]
        facts = Term([Step(datetime.now(UTC), None, attempts)]).labs[self._lab]
        submitted = Submitted(self._course, self._chooser, facts)
        for news in submitted.news(
            [student] if self._course.submitted(student, self._lab).is_dir() else []
        ):
            submitted.keep(news)
            for event in news.events:
                if isinstance(event, ev.Dated):
                    facts.attempts[event.attempt] = replace(
                        facts.attempts[event.attempt], time=event.time
                    )
                elif isinstance(event, ev.Attempt):
                    facts.attempts[event.id] = event
        return list(facts.attempts.values())

    def _digest_of(self, attempt: ev.Attempt) -> str:
        """Return the digest by which a result and a list's time named an attempt."""
        try:
            choice = self._chooser.to_grade(files_of(self._course, attempt))
        except FileNotFoundError:
            return attempt.id
        refusal = attempt.refusal or choice.refusal
        return digest(choice.file.read() if choice.file and not refusal else str(refusal))

    def _result_of(self, student: str) -> Result | None:
        try:
            return Result.from_json(self._course.result(student, self._lab).read_bytes())
        except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
            return None

    def _verdict(self, student: str, attempt: ev.Attempt, result: Result | None) -> Verdict | None:
        if result is None:
            # Stock nbgrader leaves its points in the gradebook alone.
            points = self._scores.get(student, {})
            scores = {id: Score(points[id], self._worth[id], attempt.id) for id in points}
            return (
                Verdict(None, False, scores, [], {"tests": ""})
                if set(points.values()) - {None}
                else None
            )
        verdict = verdict_of(result, self._outline, {"tests": result.graded.get("tests", "")})
        # A waiver was part of the result, so its exercise must be judged again if it is undone.
        for each in result.exercises:
            if each.name in result.graded.get("waived", "").split():
                verdict.scores[each.test_id] = verdict.scores[each.test_id]._replace(out_of=None)
        return verdict

    def _marks(
        self, judged: ev.Attempt, displaced: ev.Attempt | None, settled: set[str]
    ) -> Iterator[ev.Marked]:
        """Yield the marks. Parts in `settled` need no person, unless the gradebook flags them."""
        typed, remarks = self._typed.get(judged.student, {}), self._remarks.get(judged.student, {})
        answers = {part.id: part.answer_id for part in self._outline.parts}
        for part in sorted(typed.keys() | settled):
            points, extra, is_flagged, comment = typed.get(part, Typed())
            remark = remarks.get(answers.get(part) or re.sub("^hidden_", "answer_", part)) or ""
            worth = _MARKED_FROM.match(remark)
            is_doubted = is_flagged and not worth and (points is not None or remark == _REWRITTEN)
            try:
                items = (
                    read_items(remark[worth.end() if worth else 0 :]) if points is not None else []
                )
            except ValueError:
                items = []
            mark = ev.Marked(
                self._lab,
                (displaced if displaced and is_doubted else judged).id,
                part,
                points,
                float(worth[1]) if worth and is_flagged else self._worth.get(part) or None,
                extra,
                comment,
                tuple(items),
                is_resolved=part in settled and not is_flagged,
                is_doubted=is_doubted and not displaced,
            )
            if mark.has_points or mark.comment or mark.is_resolved:
                yield mark


def _by_student(book: Gradebook, lab: str, table: str, value: str) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for student, cell, each in book.query(_CELLS.format(table=table, value=value), lab):
        found.setdefault(student, {})[cell] = each
    return found


def _read(path: Path, nothing: Any) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.exists() else nothing
    except ValueError as error:
        raise GraderError(f"{path} is damaged ({error}). Restore it.") from None
