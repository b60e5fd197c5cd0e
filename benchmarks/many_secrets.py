"""Does a right answer pass whatever the course's secret? Grade each solution under many.

python benchmarks/many_secrets.py [LAB]... [--secrets 200] [--alternatives]
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from treeschool.notebook.code import StudentCode
from treeschool.notebook.document import Document
from treeschool.notebook.roles import Cell
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.judge.submission import Judge
from treeschool_grader.sandbox.client import Sandbox

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(description="Grade right answers under many secrets.")
    parser.add_argument("labs", nargs="*", metavar="LAB")
    parser.add_argument("--secrets", type=int, default=200)
    parser.add_argument("--alternatives", action="store_true", help="also the other right answers")
    options = parser.parse_args()
    course, sandbox, all_pass = Course.at(ROOT), Sandbox(), True
    for lab in map(course.lab_named, options.labs or course.labs()):
        loaded = load_lab(course, lab)
        works = {"solution": loaded.model}
        for path in ROOT.glob(f"tests/labs/{lab}/answers/*.py") if options.alternatives else ():
            # The last definition counts, so the model fills in what the file leaves out.
            sources = [*loaded.exercises.values(), path.read_text(encoding="utf-8")]
            cells = [Cell("code", source) for source in sources]
            works[path.stem] = StudentCode(Document(cells), loaded)
        failures = 0
        for number in range(options.secrets):
            judge = Judge(load_lab(course, lab, f"secret {number}"), sandbox)
            for author, code in works.items():
                for finding in judge.findings(code, loaded.exercises):
                    if not finding.passed:
                        failures += 1
                        print(f"  {author}'s {finding.exercise} fails under 'secret {number}'")
        graded = options.secrets * len(works) * len(loaded.exercises)
        print(f"{lab}: {failures} of {graded} fail", flush=True)
        all_pass = all_pass and not failures
    sys.exit(not all_pass)


if __name__ == "__main__":
    main()
