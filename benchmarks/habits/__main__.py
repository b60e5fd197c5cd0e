"""Grade made-up notebooks full of students' habits, and compare with a real Jupyter kernel."""

import argparse
import sys
from pathlib import Path

from .comparison import compare
from .making import make_student


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.habits", description=__doc__)
    parser.add_argument("--count", type=int, default=300, help="how many notebooks")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--part", type=int, choices=(1, 2), default=1, help="2 is labs 11 to 14")
    parser.add_argument("--jobs", type=int, default=2, help="how many to run at once")
    parser.add_argument("--only", type=int, nargs="+", metavar="N", help="these numbers alone")
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="DIR",
        help="keep the submissions here, and the kernel's verdicts for the next run; "
        "empty it when check() changes",
    )
    options = parser.parse_args()
    if options.count < 1 or options.jobs < 1:
        parser.error("--count and --jobs must be at least 1")
    numbers = sorted(set(options.only or range(options.count)))
    students = [make_student(number, options.seed, options.part) for number in numbers]
    tally = compare(students, options.jobs, options.keep)
    print(tally)
    return 0 if tally.agrees else 1


if __name__ == "__main__":
    sys.exit(main())
