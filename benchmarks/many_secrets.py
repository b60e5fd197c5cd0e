"""Does a right answer pass whatever the course's secret? Grade each solution under many.

python benchmarks/many_secrets.py [LAB]... [--secrets 200] [--alternatives]
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from treeschool.checking.document import Cell
from treeschool.checking.picking import Work
from treeschool_grader.course import Course
from treeschool_grader.judge import Judge
from treeschool_grader.sandbox.runner import Sandbox
from treeschool_grader.source import Source

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(description="Grade right answers under many secrets.")
    parser.add_argument("labs", nargs="*", metavar="LAB")
    parser.add_argument("--secrets", type=int, default=200)
    parser.add_argument("--alternatives", action="store_true", help="also those in tests/answers")
    options = parser.parse_args()
    course, sandbox, all_pass = Course.at(ROOT), Sandbox(), True
    for lab in map(course.lab_named, options.labs or course.labs()):
        source = Source.of(course, lab)
        works = {"solution": source.model}
        for path in ROOT.glob(f"tests/answers/{lab}/*.py") if options.alternatives else ():
            texts = [*source.answers.values(), path.read_text(encoding="utf-8")]
            works[path.stem] = Work([Cell("code", text) for text in texts], source.lesson)
        failures = 0
        for number in range(options.secrets):
            judge = Judge(source, f"secret {number}", sandbox)
            for author, work in works.items():
                for result in judge.exercises(work, list(source.answers)):
                    if result.status != "passed":
                        failures += 1
                        print(f"  {author}'s {result.name} fails under 'secret {number}'")
        graded = options.secrets * len(works) * len(source.answers)
        print(f"{lab}: {failures} of {graded} fail", flush=True)
        all_pass = all_pass and not failures
    sys.exit(not all_pass)


if __name__ == "__main__":
    main()
