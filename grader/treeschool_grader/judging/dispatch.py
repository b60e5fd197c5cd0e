"""Sending the attempts that need it to workers, and storing each result as it comes back."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing
from dataclasses import asdict, replace
from typing import Any, NamedTuple, TypeVar

from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.course.events import Attempt
from treeschool_grader.course.fingerprint import code_fingerprint, fingerprint
from treeschool_grader.course.settings import Limits
from treeschool_grader.errors import GraderError, UsageError
from treeschool_grader.files import digest
from treeschool_grader.grades.inputs import Outline, Verdict
from treeschool_grader.intake.files import Refused
from treeschool_grader.intake.lab_file import Chooser
from treeschool_grader.intake.originals import files_of
from treeschool_grader.judge.results import Result
from treeschool_grader.judging.store import ResultStore
from treeschool_grader.judging.task import OtherVersion, Setup, grade_one
from treeschool_grader.judging.verdicts import verdict_of
from treeschool_grader.judging.workers import cluster_workers, local_workers, processors

Each = TypeVar("Each")
BATCH_SECONDS = 0.5
_GRADE_ID = re.compile(rb'"grade_id":\s*"([^"]+)"')


class _Sent(NamedTuple):
    """What is known of an attempt before it is judged. `cell_ids` are those in its notebook."""

    attempt: Attempt
    digests: dict[str, str]
    file_notes: Sequence[str] = ()
    cell_ids: frozenset[str] = frozenset()


class Dispatcher:
    """Judges one lab's attempts. `judged`, `faults` and `warnings` fill up as it does."""

    def __init__(
        self,
        course: Course,
        lab: CourseLab,
        outline: Outline,
        limits: Limits,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        lab.require_built()
        self._course, self._lab, self._outline = course, lab, outline
        self._jobs, self._scheduler = jobs or processors(), scheduler
        self._chooser = Chooser(course, lab.name, limits)
        self.stamp = {
            "tests": fingerprint(lab),
            "settings": digest(repr(asdict(limits))),
            "own_tests": outline.own_tests,
        }
        # A copy of the lab without what it has cached, since it is sent with every task.
        self._setup = Setup(replace(lab), limits, course.root, code_fingerprint(lab.name))
        self.faults: dict[str, str] = {}
        self.warnings: set[str] = set()
        self.judged: set[str] = set()

    def stale(self, attempts: Iterable[Attempt], verdicts: Mapping[str, Verdict]) -> list[Attempt]:
        """Return the attempts that have no verdict by today's tests and limits."""
        return [a for a in attempts if a.id not in verdicts or verdicts[a.id].stamp != self.stamp]

    def judge(
        self, attempts: Sequence[Attempt], verdicts: dict[str, Verdict], store: ResultStore
    ) -> None:
        """Judge these attempts, and put their verdicts in `verdicts` and in the store."""
        # An attempt whose files were gone at the migration keeps the result that it had.
        attempts = [each for each in attempts if each.files or each.refusal]
        # The workers end before any error is printed.
        with closing(self._results(attempts)) as results:
            for batch in _in_batches(_with_progress(results, self._lab.name, len(attempts))):
                judged = [
                    (sent.attempt.id, self._verdict(sent, result, verdicts), result)
                    for sent, unstamped in batch
                    for result in [replace(unstamped, graded=sent.digests | self.stamp)]
                ]
                store.add(self._lab.name, judged)
                self.judged.update(attempt for attempt, _, _ in judged)
                verdicts |= {attempt: verdict for attempt, verdict, _ in judged}

    def _verdict(self, sent: _Sent, result: Result, earlier: Mapping[str, Verdict]) -> Verdict:
        parts, before = self._outline.parts, earlier.get(sent.attempt.id)
        absent = {p.id for p in parts if sent.cell_ids.isdisjoint(_cell_ids(p.id, p.answer_id))}
        # A notebook that has lost all its metadata says nothing of its age.
        added_later = absent if len(absent) < len(parts) else set()
        if before and not before.unreadable:
            known = {part for part, score in before.scores.items() if not score.predates}
            added_later |= absent - known
        return verdict_of(result, self._outline, self.stamp, sent.file_notes, added_later)

    def _results(self, attempts: Sequence[Attempt]) -> Generator[tuple[_Sent, Result], None, None]:
        if not attempts:
            return
        refused: list[tuple[_Sent, Result]] = []
        place = (
            cluster_workers(self._scheduler, self._setup)
            if self._scheduler
            else local_workers(min(self._jobs, len(attempts)))
        )
        try:
            with place as workers:
                for sent, future in workers.as_done(grade_one, self._tasks(attempts, refused)):
                    try:
                        result, warning = future.result()
                    except (UsageError, OtherVersion, BrokenExecutor):
                        raise
                    except Exception as error:
                        self.faults[sent.attempt.student] = f"{type(error).__name__}: {error}"
                        continue
                    self.warnings.update(filter(None, [warning]))
                    yield sent, result
        except BrokenExecutor:
            raise GraderError(
                "A worker was ended from outside, perhaps for want of memory. "
                "Run the command again to grade the rest, with fewer --jobs if it recurs."
            ) from None
        yield from refused

    def _tasks(
        self, attempts: Sequence[Attempt], refused: list[tuple[_Sent, Result]]
    ) -> Iterator[tuple[_Sent, tuple[Any, ...]]]:
        """Yield a task for each attempt that has a file to judge. Add the others to `refused`."""
        for attempt in attempts:
            try:
                files = files_of(self._course, attempt)
                choice = self._chooser.to_grade(files)
                if (refusal := attempt.refusal or choice.refusal) or not choice.file:
                    result = Result("unreadable", self._lab.total_points, notes=[str(refusal)])
                    refused.append((_Sent(attempt, {"submission": digest(str(refusal))}), result))
                    continue
                content, beside = choice.file.read(), self._chooser.files_beside(files)
            except (OSError, Refused) as error:
                self.faults[attempt.student] = str(error)
                continue
            digests = {"submission": digest(content)}
            if beside:
                digests["files"] = digest(repr([(n, digest(c)) for n, c in beside.items()]))
            ids = frozenset(id.decode(errors="replace") for id in _GRADE_ID.findall(content))
            task = self._setup, content, choice.suffix == ".py", beside
            yield _Sent(attempt, digests, choice.notes, ids), task


def _cell_ids(part: str, answer: str | None) -> list[str | None]:
    """Return the grade ids of the cells that a part has in a student's notebook."""
    return [part, answer, re.sub("^hidden_", "check_", part)]


def _with_progress(results: Iterable[Each], lab: str, total: int) -> Iterable[Each]:
    if not (total and sys.stderr.isatty()):
        return results
    from rich.console import Console
    from rich.progress import track

    # A worker's thread may replace `sys.stderr` for a while, so the bar keeps the real one.
    return track(results, f"Grading {lab}", total, console=Console(file=sys.stderr))


def _in_batches(results: Iterable[Each]) -> Iterator[list[Each]]:
    """Group results by time. A commit for each is slow, and one for all is lost to a Ctrl-C."""
    batch, started = [], time.monotonic()
    for result in results:
        batch.append(result)
        if time.monotonic() - started >= BATCH_SECONDS:
            yield batch
            batch, started = [], time.monotonic()
    yield batch
