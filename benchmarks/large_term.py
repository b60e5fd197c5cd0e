"""How long `adjust`, `undo` and `export` take in a term of ten labs, as the class grows. For Linux.

    python benchmarks/large_term.py [SIZE]...

Judging is not what is timed. So each lab is judged for twelve made-up students, and everyone else
gets a copy of one of those results. Every student has a time, and a mark for each written answer.
"""

from __future__ import annotations

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from grading import measure
from treeschool_grader.authoring.creation import init
from treeschool_grader.books import finish, open_books
from treeschool_grader.commands.grade import grade
from treeschool_grader.course import Course
from treeschool_grader.course.events import Marked
from treeschool_grader.files import write_whole
from treeschool_grader.intake.originals import attempt_of, keep
from treeschool_grader.made_up import Sitting

JUDGED = 12
COMMANDS = [
    "adjust 1 made-up-0001 --extra 1",
    "undo",
    "export 1 --to csv --out lab.csv",
    "export all --to csv --out term.csv",
]


def start(course: Course, lab: str) -> None:
    sitting, download = Sitting(course, lab), course.root / "download" / lab
    for number in range(JUDGED):
        write_whole(download / f"made-up-{number:04}.ipynb", sitting.of_student(number))
    grade(course, lab, [download])


def grow(course: Course, labs: list[str], size: int) -> None:
    """Add students, with their files, results, marks and pages, until there are `size`."""
    with open_books(course) as books:
        for lab in labs:
            known, verdicts = list(books.term.labs[lab].attempts.values()), books.verdicts[lab]
            models = [(verdicts[a.id], books.store.result(lab, a.id)) for a in known[:JUDGED]]
            copies, contents = [], [(f"{lab}.ipynb", b"{}")]
            for number in range(len(known), size):
                attempt = attempt_of(lab, f"made-up-{number:04}", contents, "")
                keep(course, attempt, contents)
                books.add([replace(attempt, time=f"2026-03-0{1 + number % 3}T12:00:00+00:00")])
                for question in books.lab(lab).questions.values():
                    books.add(
                        [Marked(lab, attempt.id, question.id, 1, question.points, 0, "Good.")]
                    )
                copies.append((attempt.id, *models[number % JUDGED]))
            books.store.add(lab, copies)
            verdicts |= {attempt: verdict for attempt, verdict, _ in copies}
        finish(books, "grow")


def main(sizes: list[int]) -> None:
    with tempfile.TemporaryDirectory() as root:
        course = init(Path(root))
        labs = course.labs()[:10]
        due = "".join(f"{lab} = 2026-03-01\n" for lab in labs)
        policy = f"format = 1\n[late]\npercent_per_day = 10\n[due]\n{due}"
        write_whole(course.root / "course.toml", policy)
        for lab in labs:
            start(course, lab)
        for size in sorted(sizes):
            grow(course, labs, size)
            for command in COMMANDS:
                cost = measure(course, "treeschool_grader", *command.split(), memory=True)
                print(f"{size}: {command}: {cost}, {cost.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main([int(word) for word in sys.argv[1:]] or [300, 1000, 3000])
