"""What many tests share: the checkout as a course, and made-up submissions."""

import json
from functools import cache
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.judge import Judge
from treeschool_grader.sandbox.runner import Sandbox
from treeschool_grader.source import Source

ROOT = Path(__file__).parents[1]
CHECKOUT = Course(ROOT)
LABS = [lab for lab in CHECKOUT.labs() if CHECKOUT.notebook(lab).exists()]


@cache
def sandbox():
    return Sandbox(private=[ROOT])


@cache
def source(lab):
    return Source.of(CHECKOUT, lab)


@cache
def judge(lab, secret="first"):
    return Judge(source(lab), secret, sandbox())


def judged(lab, name, cell, secret="first"):
    """The result of one exercise, with `cell` as its answer and the others right."""
    return judge(lab, secret).exercises(source(lab).work_with({name: cell}), [name])[0]


def notebook_of(*sources):
    cells = [{"cell_type": "code", "source": text, "metadata": {}} for text in sources]
    return json.dumps({"cells": cells, "metadata": {}}).encode()
