"""Holding the grader and `check_saved` against the kernel."""

import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from .habits import HABITS
from .kernel import run_in_kernel
from .making import Student
from .product import Marks, grade, grade_unforked, ticked_by_check_saved

KINDS = {
    "a": "right and ticked by the kernel, without full points",
    "b": "wrong, with full points or more than in a plain notebook",
    "c": "check_saved and the grader differ",
    "d": "forked processes and new interpreters give other points",
}


@dataclass(frozen=True)
class Case:
    student: Student
    exercise: str
    detail: str

    def __str__(self) -> str:
        student = self.student
        where = f"{student.number} {student.lab} {self.exercise}"
        return f"{where}: {self.detail} [{'; '.join(student.habits)}]"


@dataclass
class Tally:
    """`unexplained` holds right answers that the kernel should have ticked: a habit, or `check`
    itself, is at fault, and the grader was not put to the test there."""

    counts: Counter[str] = field(default_factory=Counter)
    uses: Counter[str] = field(default_factory=Counter)
    disagreements: dict[str, list[Case]] = field(default_factory=lambda: {k: [] for k in KINDS})
    unexplained: list[Case] = field(default_factory=list)

    @property
    def agrees(self) -> bool:
        return not any(self.disagreements.values())

    def add(
        self, student: Student, ticked: set[str], saved: set[str], marks: Marks, plain: Marks
    ) -> None:
        self.counts["notebooks"] += 1
        self.uses.update(student.habits)
        for name in student.exercises:
            mark = marks.get(name, {})
            points = mark.get("points") or 0
            full = bool(mark) and points >= mark["max_points"]
            got = f"{points:g} of {mark['max_points']:g}" if mark else "not graded"
            found = {}
            if name in student.wrong:
                self.counts["wrong"] += 1
                usual = plain[name]["points"]
                if full or points > usual:
                    found["b"] = f"{got} for '{student.wrong[name]}', and {usual:g} when plain"
            elif name in ticked:
                self.counts["ticked"] += 1
                if not full:
                    found["a"] = got
            else:
                self.counts["unticked"] += 1
                self.counts["unticked, full points"] += full
                if name not in student.excused:
                    self.unexplained.append(Case(student, name, got))
            passed = mark.get("status") == "passed"
            if name in saved and not passed:
                found["c"] = f"check_saved ticks it, the grader gives {got}"
            elif name not in saved and passed and not mark["carried_forward"]:
                found["c"] = "the grader passes it, check_saved does not"
            for kind, detail in found.items():
                self.disagreements[kind].append(Case(student, name, detail))

    def add_unforked(self, student: Student, marks: Marks, unforked: Marks) -> None:
        for name in student.exercises:
            here, there = (each.get(name, {}).get("points") for each in (marks, unforked))
            if here != there:
                self.disagreements["d"].append(Case(student, name, f"{here} forked, {there} not"))

    def __str__(self) -> str:
        counts = self.counts
        cases = [(kind, case) for kind, found in self.disagreements.items() for case in found]
        troubled = {case.student.number: case.student for _, case in cases}
        blamed = Counter(habit for student in troubled.values() for habit in student.habits)
        lines = ["Notebooks with each habit, and how many of them have a disagreement:"]
        lines += [f"{self.uses[h]:5} {blamed[h]:5}  {h}" for h in HABITS if self.uses[h]]
        lines += ["", *(f"({kind}) {case}" for kind, case in cases)]
        lines += [f"(not ticked) {case}" for case in self.unexplained]
        lines += [
            "",
            f"{counts['notebooks']} notebooks, {len(self.uses)} of {len(HABITS)} habits",
            f"{counts['ticked']} right answers ticked by the kernel, {counts['wrong']} wrong ones",
            f"{counts['unticked']} right answers not ticked: {counts['unticked, full points']} "
            f"got full points, and {len(self.unexplained)} were neither out of order nor held up",
            *(f"({kind}) {len(self.disagreements[kind])} {KINDS[kind]}" for kind in KINDS),
            f"{len(cases)} disagreements in {len(troubled)} notebooks",
        ]
        return "\n".join(lines)


def compare(students: list[Student], jobs: int = 1, keep: Path | None = None) -> Tally:
    """Run, grade and check every notebook. `keep` gets the kernel's runs and the submissions."""
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(jobs) as pool:
        cache = (keep or Path(scratch)) / "kernel"
        ticked = list(pool.map(lambda student: run_in_kernel(student, cache), students))
        if keep:
            for student in students:
                student.hand_in(keep / student.lab)
        saved = list(pool.map(ticked_by_check_saved, students))
        unforked = list(pool.map(grade_unforked, students))
    marks = grade(students, jobs)
    tally = Tally()
    for student, live, on_disk, elsewhere in zip(students, ticked, saved, unforked, strict=True):
        tally.add(student, live, on_disk, marks.get(student.name, {}), marks.get(student.twin, {}))
        tally.add_unforked(student, marks.get(student.name, {}), elsewhere)
    return tally
