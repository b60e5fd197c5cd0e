"""Sending submissions to workers, and stamping each result with what it was made from."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import asdict, replace
from typing import Any

from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab
from treeschool_grader.course.fingerprint import code_fingerprint, fingerprint
from treeschool_grader.course.settings import Limits
from treeschool_grader.course.waivers import waived
from treeschool_grader.errors import GraderError, UsageError
from treeschool_grader.files import digest
from treeschool_grader.grading.task import OtherVersion, Setup, grade_one
from treeschool_grader.grading.workers import cluster_workers, local_workers, processors
from treeschool_grader.intake import Submission
from treeschool_grader.judge.results import Result


class Dispatcher:
    """`faults` and `warnings` fill up as `results` runs."""

    def __init__(
        self,
        course: Course,
        lab: CourseLab,
        limits: Limits,
        jobs: int | None,
        scheduler: str | None,
    ) -> None:
        self._lab, self._jobs, self._scheduler = lab, jobs or processors(), scheduler
        self.versions = {"tests": fingerprint(lab), "settings": digest(repr(asdict(limits)))}
        self._waived = waived(course, lab.name)
        self.versions |= {"waived": " ".join(self._waived)} if self._waived else {}
        # A copy of the lab without what it has cached, since it is sent with every task.
        self._setup = Setup(replace(lab), limits, course.root, code_fingerprint(lab.name))
        self.faults: dict[str, str] = {}
        self.warnings: set[str] = set()

    def is_current(self, submission: Submission, stored: Result) -> bool:
        try:
            return stored.graded == self._stamp(submission)
        except OSError:
            return False

    def results(
        self, submissions: Sequence[Submission]
    ) -> Generator[tuple[Submission, Result], None, None]:
        total = self._lab.total_points
        for each in submissions:
            if each.refusal:
                yield (
                    each,
                    Result("unreadable", total, notes=[each.refusal], graded=self._stamp(each)),
                )
        if not (readable := [each for each in submissions if not each.refusal]):
            return
        place = (
            cluster_workers(self._scheduler, self._setup)
            if self._scheduler
            else local_workers(min(self._jobs, len(readable)))
        )
        try:
            with place as workers:
                for (submission, stamp), future in workers.as_done(
                    grade_one, self._tasks(readable)
                ):
                    try:
                        result, warning = future.result()
                    except (UsageError, OtherVersion, BrokenExecutor):
                        raise
                    except Exception as error:
                        self.faults[submission.student] = f"{type(error).__name__}: {error}"
                        continue
                    self.warnings.update(filter(None, [warning]))
                    yield submission, replace(self._with_waivers(result), graded=stamp)
        except BrokenExecutor:
            raise GraderError(
                "A worker was ended from outside, perhaps for want of memory. "
                "Run the command again to grade the rest, with fewer --jobs if it recurs."
            ) from None

    def _with_waivers(self, result: Result) -> Result:
        for exercise in result.exercises:
            if exercise.name in self._waived:
                exercise.points, exercise.needs_person = exercise.max_points, False
                said = [exercise.feedback.remark, "This exercise is waived, so it has full points."]
                exercise.feedback.remark = " ".join(filter(None, said))
        return result

    def _tasks(
        self, submissions: Sequence[Submission]
    ) -> Iterator[tuple[tuple[Submission, dict[str, str]], tuple[Any, ...]]]:
        for each in submissions:
            assert each.path
            try:
                arguments = (each.path.read_bytes(), each.path.suffix == ".py", each.read_files())
                yield (each, self._stamp(each)), (self._setup, *arguments)
            except OSError as error:
                self.faults[each.student] = str(error)

    def _stamp(self, submission: Submission) -> dict[str, str]:
        stamp = {"submission": submission.digest, **self.versions}
        files = [(name, digest(content)) for name, content in submission.read_files().items()]
        return stamp | {"files": digest(repr(files))} if files else stamp
