"""Doing one thing to both the model and a real course, and checking that they still agree."""

import os
import shutil
import tempfile
from copy import copy
from pathlib import Path
from random import Random

import pytest

from term.kills import killed_at
from term.lecturer import Lecturer
from term.model import FINAL, Grade
from treeschool_grader.commands import adjust
from treeschool_grader.errors import UsageError


def _shown(grade):
    """Say a grade as a list of moves does."""
    if grade.points is None:
        return grade.status
    text = f"{float(grade.points):g}" + (f" of {float(grade.maximum):g}" if grade.maximum else "")
    return text if grade.status == "graded" else f"waiting ({text} so far)"


def exported_cell(lab, grade, provisional):
    """Return what the plain sheet has for a grade."""
    is_given = grade.points is not None and (grade.status == "graded" or provisional)
    if lab == FINAL:
        return grade.points if is_given else None
    if not is_given:
        return grade.status, None, None, None
    status = grade.status.replace("waiting", "provisional")
    return status, grade.points, grade.maximum, grade.penalty


def _differences(expected, found):
    keys = sorted({*expected, *found})
    return [
        f"{key}: the model has {expected.get(key)}, the product {found.get(key)}"
        for key in keys
        if expected.get(key, "nothing") != found.get(key, "nothing")
    ]


def agree(what, expected, found):
    assert expected == found, "\n".join([f"{what}:", *_differences(expected, found)])


class Comparison:
    """`term` is the model, and `reached` counts what has happened."""

    def __init__(self, reached):
        super().__init__()
        in_memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        self.lecturer = Lecturer(Path(tempfile.mkdtemp(prefix="term-", dir=in_memory)).resolve())
        self.course, self.reached, self.diary = self.lecturer.course, reached, []
        self.term, self.random = None, Random(0)
        self.listed = {}  # The grades as the latest command left them.
        self.as_left = None  # The term then, which is what formgrader shows.
        self.unseen = set()  # What was done outside since then.

    def teardown(self):
        shutil.rmtree(self.lecturer.folder)

    def pick(self, choices):
        return self.random.choice(list(choices))

    def chance(self, probability):
        return self.random.random() < probability

    def run(self, said, command, facts, then=None):
        """Run a command, now and then with a kill first, and do the same in the model.

        `then` is what the model does besides keeping the facts.
        """
        self.diary.append(said)
        self.reached["commands"] += 1
        self.reached[f"command: {said.split()[0]}"] += 1
        before = copy(self.term)
        self.term.command(facts)
        if then:
            then()
        was_killed = False
        if self.chance(0.12):
            write = int(self.random.expovariate(1 / self.pick([3, 20])))
            with killed_at(write) as kill:
                outcome = command()
            if was_killed := kill.happened:
                self.diary.append(f"  killed at write {write}, and run again")
                self.check_kill(before)
                outcome = command()
        else:
            outcome = command()
        # The moves and the pages show every grade too, and an export takes as long as a command.
        grades = self.check_export(self.term) if self.chance(0.25) else self.term.grades()
        self.count(grades)
        self.check_moves(outcome.moves, grades, was_killed)
        self.check_pages(grades)
        had_one = [k for k, g in self.listed.items() if g.status not in ("no submission", "none")]
        self.listed = dict.fromkeys(had_one, Grade("not in the class")) | grades
        self.as_left, self.unseen = copy(self.term), set()

    def refused(self, said, command):
        self.diary.append(said)
        self.reached["refused"] += 1
        files = self.lecturer.files()
        with pytest.raises(UsageError):
            command()
        agree("A refused command wrote", files, self.lecturer.files())

    def commands(self):
        return sum(line[0].isdigit() for line in adjust.undo_list(self.course))

    def check_kill(self, before):
        """The term is as before or as after, but that new work may be still to be judged."""
        took_effect = self.commands() != before.commands()
        self.reached[f"killed: {'after' if took_effect else 'before'} it took effect"] += 1
        if self.term.graded_with == before.graded_with:
            return self.check_export(self.term if took_effect else before)
        unjudged = copy(self.term if took_effect else before)
        unjudged.graded_with = before.graded_with
        try:
            self.check_export(unjudged)
        except AssertionError:
            self.check_export(self.term)

    def check_moves(self, moves, grades, was_killed):
        expected = {}
        for (lab, student), now in grades.items():
            then = self.listed.get(
                (lab, student), Grade("none" if lab == FINAL else "no submission")
            )
            if _shown(then) != _shown(now):
                expected[lab, student] = _shown(then), _shown(now)
        found = {(move.lab, move.student): (move.before, move.after) for move in moves}
        if found or not was_killed:
            agree("The moves", expected, {k: v for k, v in found.items() if k in grades})

    def check_export(self, term, provisional=True):
        """Compare the plain sheet with the model's grades, and return those."""
        grades, begun = term.grades(), list(filter(term.has_work, term.labs))
        if not begun:
            return grades
        found = self.lecturer.exported(term.labs, provisional)
        labs = {FINAL, *(lab for lab, _ in found), *begun}
        expected = {
            k: exported_cell(k[0], g, provisional) for k, g in grades.items() if k[0] in labs
        }
        agree("The export", expected, found)
        for key, cell in found.items():
            if key[0] != FINAL and cell[1] is not None and not grades[key].has_extra:
                assert 0 <= cell[1] <= cell[2], f"{key} has {cell[1]} of {cell[2]}."
        return grades

    def count(self, grades):
        for (lab, _), each in grades.items():
            name = "final" if lab == FINAL else "lab"
            self.reached[f"{name}: {each.status}"] += 1
            self.reached.update(f"{name} waits: {reason}" for reason in each.reasons)
            self.reached["lab: with a penalty"] += bool(each.penalty)

    def check_pages(self, grades):
        for lab in filter(self.term.has_work, self.term.labs):
            own = {student: each for (name, student), each in grades.items() if name == lab}
            pages = {
                student: (g.points, g.maximum, g.status == "waiting") if g.maximum else None
                for student, g in own.items()
            }
            agree(f"{lab}'s pages", pages, {s: self.lecturer.on_page(lab, s) for s in own})
            rows = {s: (g.status, g.points) for s, g in own.items()}
            absent = dict.fromkeys(own, ("no submission", None))
            agree(f"{lab}'s report", rows, absent | self.lecturer.in_report(lab))

    def changed_outside(self, said, *what):
        self.diary.append(said)
        self.reached[f"outside: {said.split()[0]}"] += 1
        self.unseen.add(what)
        self.count(self.check_export(self.term))

    def read(self):
        self.diary.append("read")
        files = self.lecturer.files()
        self.check_export(self.term, provisional=False)
        assert self.commands() == self.term.commands(), adjust.undo_list(self.course)
        agree("Reading wrote", files, self.lecturer.files())
