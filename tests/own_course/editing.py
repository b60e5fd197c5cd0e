"""Changing a course's labs as an instructor does, and answering them as a student does."""

import copy
import json
import re

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from support import CHECKOUT, FIRST, ROOT, sandbox
from treeschool_grader.authoring.build import build
from treeschool_grader.authoring.creation import set_up
from treeschool_grader.authoring.lab_history import packaged_base, set_base
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.files import write_whole
from treeschool_grader.judge.submission import Judge

NEW = "50_gini"
_GUIDE = re.findall(r"(?s)```\w+\n(.*?)\n```", (ROOT / "docs/own_course.md").read_text("utf-8"))


def example(words):
    """The first example in the guide that has these words."""
    return next(block for block in _GUIDE if words in block)


def toolbar(grade_id, *, grade=False, solution=False, locked=False, task=False, **points):
    """The metadata that nbgrader's toolbar writes."""
    roles = {"grade": grade, "solution": solution, "locked": locked, "task": task}
    return {"nbgrader": {"grade_id": grade_id, "schema_version": 3, **roles, **points}}


def code(source, **metadata):
    return new_code_cell(source, metadata=metadata)


def text(source, **metadata):
    return new_markdown_cell(source, metadata=metadata)


def answer(grade_id, source):
    return code(source, **toolbar(grade_id, solution=True))


def asserts(grade_id, points, visible, hidden=None):
    region = f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS" if hidden else ""
    return code(visible + region, **toolbar(grade_id, grade=True, locked=True, points=points))


def solved(body, indent=""):
    lines = ["### BEGIN SOLUTION", *body.split("\n"), "### END SOLUTION"]
    return "\n".join(indent + line for line in lines)


def function(header, body):
    return f"def {header}:\n{solved(body, '    ')}"


class Solution:
    """A lab's solution, open for editing in a `with` block."""

    def __init__(self, course, lab=FIRST):
        self._path = course.solution(lab)
        self._notebook = nbformat.read(self._path, 4)
        self.cells = self._notebook.cells

    def __enter__(self):
        return self

    def __exit__(self, *_):
        nbformat.write(self._notebook, self._path)

    def __getitem__(self, id):
        return next(cell for cell in self.cells if cell.id == id)

    def add_below(self, id, *cells):
        place = self.cells.index(self[id]) + 1
        self.cells[place:place] = cells

    def delete(self, *ids):
        self.cells[:] = [cell for cell in self.cells if cell.id not in ids]


def small_course(folder, *labs):
    """A new course with only these labs, which is quicker to make and to copy."""
    course = Course(folder.resolve())
    for lab in labs:
        write_whole(course.solution(lab), CHECKOUT.solution(lab).read_bytes())
        write_whole(course.notebook(lab), CHECKOUT.notebook(lab).read_bytes())
        set_base(course, lab, packaged_base(CHECKOUT, lab))
    return set_up(course)


def new_lab(course, *cells, lab=NEW):
    opening = [text("# Lab 50 · Gini"), code(example("from treeschool import check"))]
    notebook = new_notebook(cells=[*opening, *cells, code(example('check_saved("50'))])
    write_whole(course.solution(lab), nbformat.writes(notebook))


def built(course, *labs):
    """Build, require that a second build changes nothing, and return the notes."""
    notes = []
    build(course, labs, tell=notes.append)
    assert build(course, labs, write=False) == []
    return notes


def handed_in(course, lab, answers=(), *, below=()):
    """The student's version with the model answers, but for these cells, which are by grade id."""
    notebook = json.loads(course.notebook(lab).read_bytes())
    models = {c["id"]: c["source"] for c in json.loads(course.solution(lab).read_bytes())["cells"]}
    cells, answers, below = [], dict(answers), dict(below)
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            cell["source"] = models[cell["id"]]
        cell["source"] = answers.get(cell["id"], cell["source"])
        cells += [cell, *map(code, below.get(cell["id"], ()))]
    assert {*answers, *below} <= {cell["id"] for cell in cells}
    return json.dumps(copy.deepcopy(notebook) | {"cells": cells}).encode()


def judged(course, lab, content, **options):
    return Judge(load_lab(course, lab, "a secret"), sandbox()).submission(content, **options)


def points(result):
    return {exercise.name: exercise.points for exercise in result.exercises}
