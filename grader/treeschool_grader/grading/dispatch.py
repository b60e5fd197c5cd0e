"""Getting each submission's result: the stored one if nothing has changed, else a worker's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import asdict, replace
from typing import Any

from treeschool_grader.course import Course
from treeschool_grader.course.settings import Limits
from treeschool_grader.errors import GraderError, UsageError
from treeschool_grader.grading.task import Brief, OtherVersion, grade_one
from treeschool_grader.grading.versions import (
    code_version,
    digest_of,
    submission_version,
    tests_version,
)
from treeschool_grader.grading.workers import cluster_workers, local_workers, processors
from treeschool_grader.intake import Submission
from treeschool_grader.results import Result
from treeschool_grader.source import Source


class Judging:
    """`faults` and `warnings` fill up as `results` runs."""

    def __init__(self, course: Course, source: Source, limits: Limits) -> None:
        self._source, self._limits = source, limits
        secret = course.secret()
        self.versions = {
            "tests": tests_version(source, secret),
            "settings": digest_of(asdict(limits).values()),
        }
        # A copy without what the original has cached, since it is sent with every task.
        self._brief = Brief(
            replace(source),
            secret,
            limits.memory_mb,
            limits.time_factor,
            course.root,
            code_version(source.lab),
        )
        self.faults: dict[str, str] = {}
        self.warnings: set[str] = set()

    def is_current(self, submission: Submission, stored: Result | None) -> bool:
        try:
            return stored is not None and stored.graded == self._stamp(submission.content())
        except OSError:
            return False

    def results(
        self, submissions: Sequence[Submission], jobs: int | None, scheduler: str | None
    ) -> Iterator[tuple[Submission, Result]]:
        if not submissions:
            return
        refused: list[tuple[Submission, Result]] = []
        place = (
            cluster_workers(scheduler, self._brief)
            if scheduler
            else local_workers(min(jobs or processors(), len(submissions)))
        )
        try:
            with place as workers:
                tasks = self._tasks(submissions, refused)
                for (submission, stamp), future in workers.as_done(grade_one, tasks):
                    try:
                        result, warning = future.result()
                    except (UsageError, OtherVersion, BrokenExecutor):
                        raise
                    except Exception as error:
                        self.faults[submission.student] = f"{type(error).__name__}: {error}"
                        continue
                    self.warnings.update(filter(None, [warning]))
                    yield submission, replace(result, graded=stamp)
        except BrokenExecutor:
            raise GraderError(
                "A worker was ended from outside, perhaps for want of memory. "
                "Run the command again to grade the rest, with fewer --jobs if it recurs."
            ) from None
        yield from refused

    def _tasks(
        self, submissions: Sequence[Submission], refused: list[tuple[Submission, Result]]
    ) -> Iterator[tuple[tuple[Submission, dict[str, str]], tuple[Any, ...]]]:
        for submission in submissions:
            try:
                content = submission.content()
            except OSError as error:
                self.faults[submission.student] = str(error)
                continue
            stamp = self._stamp(content)
            if isinstance(content, str):
                total = self._source.total_points
                result = Result("unreadable", total, notes=[content], graded=stamp)
                refused.append((submission, result))
            else:
                script = submission.path is not None and submission.path.suffix == ".py"
                yield (submission, stamp), (self._brief, content, script)

    def _stamp(self, content: bytes | str) -> dict[str, str]:
        return {"submission": submission_version(content), **self.versions}
