"""Whatever a file or a sandbox holds, reading it gives a result or a stated refusal."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from support import FIRST, LABS, code_of, judge, lab_of, sitting
from treeschool.feedback.rendering import as_html, as_text
from treeschool.feedback.wording import describe
from treeschool.judge import engine
from treeschool.judge.tries import Replay, could_differ, quick_try
from treeschool.model.findings import Run
from treeschool.model.outcome import Outcome
from treeschool.model.values import as_plain_data
from treeschool.notebook.document import Unreadable, parse
from treeschool.notebook.lab import public_lab

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
KEYS = st.sampled_from(
    "cells cell_type source metadata nbgrader grade_id treeschool lab version dict opaque".split()
)
JSON = st.recursive(
    SCALARS | st.sampled_from([10**400, "\ud800", "code"]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(KEYS, inner, max_size=4)
        | st.fixed_dictionaries({"Node": st.lists(inner, min_size=7, max_size=10)})
        | st.fixed_dictionaries({"Ensemble": st.lists(inner, max_size=3)})
    ),
    max_leaves=20,
)
FRAGMENTS = [
    *("def compute_entropy(y):", "def f(", "class C:", "return y", "y = f(y)", "for y in y:"),
    *("\n", "\n    ", "\n\t", "\x0c", "'''", ")", "@", "\\", ";", "%%time", "!ls", "é", "#"),
    *("import a.b", "from . import *", "lambda:", "global y", "compute_entropy =", "else:"),
]
EXERCISES = [(lab, name) for lab in LABS for name in lab_of(lab).exercises]


@given(st.binary(max_size=60), st.booleans())
def test_any_bytes_are_read_or_refused(content, script):
    with suppress(Unreadable):
        assert all(isinstance(cell.source, str) for cell in parse(content, script=script).cells)


@given(JSON, st.lists(JSON, max_size=3))
def test_any_json_is_graded_or_unreadable(metadata, cells):
    answer = {"source": lab_of(FIRST).exercises["compute_entropy"]}
    content = json.dumps({"cells": [*cells, answer], "metadata": metadata}).encode()
    result = judge(FIRST).submission(content)
    assert result.points == 2.5 and json.loads(result.to_json())


@settings(max_examples=40)
@given(st.integers(0, len(sitting().notebook()) - 1))
def test_a_notebook_cut_anywhere_is_unreadable(length):
    assert judge(FIRST).submission(sitting().notebook()[:length]).status == "unreadable"


@settings(max_examples=400)
@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join), max_size=3))
def test_no_other_cell_spoils_an_answer(noise):
    answer = lab_of(FIRST).exercises["split_dataset"]
    code = code_of(FIRST, *noise, answer)
    assert [step.text for step in quick_try(code, "split_dataset")[1:]] == [
        answer[answer.index("def ") :].rpartition("\n")[0]
    ]
    could_differ(code, "compute_entropy")
    whole = Replay(code, "compute_entropy").steps(len(code.entries), lenient=True)
    assert whole[-1].text.startswith("def split_dataset")


@given(st.binary(max_size=40) | JSON.map(json.dumps))
def test_any_line_from_the_sandbox_is_an_outcome_or_a_value_error(line):
    with suppress(ValueError):
        assert Outcome.from_report(line).kind in ("value", "stub", "error", "obstacle")


@settings(max_examples=300)
@given(st.sampled_from(EXERCISES), JSON)
def test_any_value_can_be_judged_and_shown(exercise, value):
    lab, name = exercise
    try:
        outcome = Outcome.from_report(json.dumps(["value", "", value]))
    except ValueError:
        return
    public = public_lab(lab).suite(name)
    feedback = describe(engine.judge(public, Run([outcome] * len(public.cases))), public)
    assert as_html(feedback).encode() and as_text(feedback).encode()
    assert json.dumps(vars(feedback))
    assert any(case.complaint(outcome) for case in lab_of(lab).suite(name).cases)


@given(st.recursive(st.integers() | st.floats(allow_nan=False) | st.text(), st.lists, max_leaves=9))
def test_plain_data_crosses_unchanged(value):
    assert as_plain_data(value) == value
