"""One made-up class, graded by `treeschool grade` and by stock nbgrader. For Linux.

    python benchmarks/grading.py [LAB]... [--size 300] [--sample 3] [--unlisted]
    python benchmarks/grading.py --scaling

Ours is the whole command, from a folder of downloads to gradebook, feedback and report. Theirs is
`autograde` and `generate_feedback` on a sample, less what the same two take with nothing to do.
We run the answers, and replay a notebook where we must; nbgrader runs every cell.
"""

from __future__ import annotations

import argparse
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from mutants import mutants

from treeschool_grader.authoring.creation import init, installed_course
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.gradebook import Gradebook
from treeschool_grader.files import write_whole
from treeschool_grader.judge.submission import Judge
from treeschool_grader.made_up import Sitting
from treeschool_grader.sandbox.client import Sandbox

FIRST = "01_entropy"


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float
    printed: str

    def __str__(self) -> str:
        return f"{self.wall:.2f} s wall, {self.cpu:.2f} s CPU"


def measure(course: Course, module: str, *arguments: str, memory: bool = False) -> Cost:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    command, peak = [sys.executable, "-m", module, *arguments], 0
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log:
        started, cpu_before = time.perf_counter(), cpu()
        process = subprocess.Popen(command, cwd=course.root, stdout=out, stderr=log)
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        status, wall = process.wait(), time.perf_counter() - started
        out.seek(0)
        log.seek(0)
        if status:
            sys.exit(f"{' '.join(command)} failed:\n{log.read()}")
        return Cost(wall, cpu() - cpu_before, peak / 2**20, out.read())


@contextmanager
def course_with(
    lab: str, size: int, folder: str, bugs: Sequence[tuple[str, str]] = ()
) -> Iterator[Course]:
    with tempfile.TemporaryDirectory() as root:
        course = init(Path(root))
        sitting = Sitting(course, lab)
        for number in range(size):
            path = course.root / folder / f"made-up-{number:04}" / lab / f"{lab}.ipynb"
            write_whole(path, sitting.of_student(number, bugs))
        yield course


def unlisted_bugs(name: str) -> list[tuple[str, str]]:
    """Return answers with one or two random edits that fail, and that no known mistake explains.

    Two edits often defeat the search for the line, which then uses all of its time.
    """
    lab, chance, bugs = load_lab(installed_course(), name), random.Random(0), []
    judge = Judge(lab, Sandbox())
    for exercise, cell in lab.exercises.items():
        edited = [code for _, code in mutants(cell)]
        singles = chance.sample(edited, min(len(edited), 8))
        whole = [code for code in singles if "pass" not in code]
        doubles = [chance.choice([code for _, code in mutants(each)]) for each in whole[:4]]
        for code in [*singles, *doubles]:
            (finding,) = judge.findings(lab.code_with({exercise: code}), [exercise])
            bugs += [] if finding.passed or finding.mistake else [(exercise, code)]
    return bugs


def ours(course: Course, lab: str, *paths: str, memory: bool = False) -> Cost:
    return measure(course, "treeschool_grader", "grade", lab, *paths, "--json", memory=memory)


def automatic_points(course: Course) -> dict[str, float]:
    """Return each student's sum in the gradebook, which both graders write."""
    statement = """select student_id, round(sum(auto_score), 4) from grade
        join submitted_notebook as work on work.id = grade.notebook_id
        join submitted_assignment as own on own.id = work.assignment_id group by student_id"""
    with Gradebook(course) as book:
        return dict(book.query(statement))


def compare(lab: str, size: int, sample: int, unlisted: bool) -> None:
    bugs = unlisted_bugs(lab) if unlisted else []
    with course_with(lab, size, "download", bugs) as course:
        whole = ours(course, lab, "download")
        points = automatic_points(course)
    rows = json.loads(whole.printed)["submissions"]
    imperfect = sum(row["points"] < row["max_points"] for row in rows)
    with course_with(lab, sample, "submitted", bugs) as course:
        # The second time round, nbgrader starts up and skips everyone.
        steps = [
            measure(course, "nbgrader", s, lab) for s in ["autograde", "generate_feedback"] * 2
        ]
        if not automatic_points(course).items() <= points.items():
            sys.exit(f"{lab}: nbgrader's points are not ours")
    wall = (sum(s.wall for s in steps[:2]) - sum(s.wall for s in steps[2:])) / sample
    cpu = (sum(s.cpu for s in steps[:2]) - sum(s.cpu for s in steps[2:])) / sample
    print(
        f"{lab}: {size} notebooks, {imperfect} with mistakes, in {whole}. "
        f"nbgrader: {wall:.1f} s wall, {cpu:.1f} s CPU each. "
        f"Ratio: {wall * size / whole.wall:.0f} wall, {cpu * size / whole.cpu:.0f} CPU",
        flush=True,
    )


def scaling() -> None:
    for size in (1, 300, 3000):
        with course_with(FIRST, size, "download") as course:
            first = ours(course, FIRST, "download", memory=True)
            again = ours(course, FIRST)
            print(f"{size}: {first}, {first.megabytes:.0f} MB. Unchanged: {again}", flush=True)
    helps = [measure(installed_course(), "treeschool_grader", "--help").wall for _ in range(9)]
    print(f"--help: {statistics.median(helps):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time our grader against stock nbgrader.")
    parser.add_argument("labs", nargs="*", metavar="LAB")
    parser.add_argument("--size", type=int, default=300)
    parser.add_argument("--sample", type=int, default=3)
    parser.add_argument("--scaling", action="store_true", help="1, 300 and 3,000 of lab 01")
    parser.add_argument("--unlisted", action="store_true", help="bugs that need a search")
    options = parser.parse_args()
    if sys.dont_write_bytecode:
        sys.exit("Unset PYTHONDONTWRITEBYTECODE: it slows every start.")
    if options.scaling:
        return scaling()
    course = installed_course()
    for lab in map(course.lab_named, options.labs or course.labs()):
        compare(lab, options.size, options.sample, options.unlisted)


if __name__ == "__main__":
    main()
