"""Code that works with one version of a library, and not with another."""

import json
import linecache
from contextlib import suppress

import numpy as np
import pytest

from support import FIRST, judge, lab_of, sitting
from treeschool import CheckFailed, check
from treeschool.notebook.lab import public_lab
from treeschool.notebook.ticks import installed_versions

RIGHT = lab_of(FIRST).exercises
ENTROPY, SPLIT, GAIN, BEST = RIGHT
THEIRS = "Python 3.13.1, numpy 2.1.3"
LIBRARY = """
import warnings
def old(category=DeprecationWarning, stacklevel=2, words="old is going. Use new."):
    warnings.warn(words, category, stacklevel)
def uses_old():
    old()
"""


def with_line(line):
    return RIGHT[ENTROPY].replace("    p = np.mean", f"    {line}\n    p = np.mean")


def checked(capsys, cell):
    notebook = {"__name__": "__main__", "np": np, "check": check}
    exec(compile(LIBRARY, np.__file__, "exec"), library := {})
    linecache.cache["<answer>"] = (len(cell), None, cell.splitlines(True), "<answer>")
    with suppress(CheckFailed):
        exec(compile(f"{cell}\ncheck({ENTROPY})", "<answer>", "exec"), library | notebook)
    return capsys.readouterr().out


@pytest.mark.parametrize(
    "line",
    [
        "old()",
        "old(FutureWarning, stacklevel=1)",
        "old(np.exceptions.VisibleDeprecationWarning)",
        "old(UserWarning, 1, 'This is deprecated. Use new.')",
        "[old() for _ in range(99)]",
    ],
)
def test_check_names_a_deprecated_use_once_and_still_ticks(capsys, line):
    shown = checked(capsys, with_line(line))
    assert shown.startswith("✓") and shown.count("Deprecated: ") == 1
    assert f"`{line}`" in shown and "Use new." in shown


@pytest.mark.parametrize("line", ["uses_old()", "old(RuntimeWarning)", "np.log2(0)"])
def test_other_warnings_are_not_the_students_to_mend(capsys, line):
    assert checked(capsys, with_line(line)) == f"✓ {ENTROPY}: all 3 checks pass\n"


def test_a_failing_answer_is_told_too(capsys):
    assert "Deprecated: `old()`" in checked(capsys, with_line("old()").replace("log2", "log"))


def graded(answers, ticked=(ENTROPY,), versions=THEIRS):
    notebook = json.loads(sitting().notebook(answers))
    shown = [{"text/plain": [f"✓ {name}: all 3 checks pass"]} for name in ticked]
    about = {"text/html": {"checked_with": versions}}
    outputs = [{"output_type": "display_data", "data": data, "metadata": about} for data in shown]
    notebook["cells"].append({"cell_type": "code", "source": "", "outputs": outputs})
    return judge(FIRST).submission(json.dumps(notebook).encode())


def for_a_person(result):
    return [each.name for each in result.exercises if each.needs_person]


@pytest.mark.parametrize(
    "cell",
    [
        with_line("np.gone_by_now(y)"),
        with_line("syntax of a later Python"),
        with_line("y = np.append(y, 1)"),
        "",
    ],
)
def test_a_tick_that_fails_here_goes_to_a_person_and_earns_nothing_itself(cell):
    result, unticked = graded({ENTROPY: cell}, RIGHT), graded({ENTROPY: cell}, ())
    assert for_a_person(result) == [ENTROPY] and for_a_person(unticked) == []
    assert result.points == unticked.points < 10
    (note,) = set(result.notes) - set(unticked.notes)
    assert ENTROPY in note and THEIRS in note and installed_versions() in note


@pytest.mark.parametrize("versions", [None, 7, "Python <script>", "=1+1"])
def test_a_tick_without_readable_versions_goes_to_a_person_too(versions):
    result = graded({ENTROPY: with_line("1 / 0")}, versions=versions)
    assert for_a_person(result) == [ENTROPY] and "were not saved" in result.notes[0]


def test_no_person_is_asked_where_the_tick_is_no_surprise():
    known = {len(case.args[0]) for case in public_lab(FIRST).suite(ENTROPY).cases}
    hidden_fault = with_line(f"assert len(y) in {known}")
    assert for_a_person(graded({}, RIGHT)) == []
    assert for_a_person(result := graded({ENTROPY: hidden_fault})) == [] and result.points < 10
    assert for_a_person(graded({ENTROPY: with_line("1 / 0")}, [SPLIT])) == []
    assert for_a_person(graded({ENTROPY: public_lab(FIRST).exercises[ENTROPY]})) == []
