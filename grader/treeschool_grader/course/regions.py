"""The marked regions of a solution's cells, in nbgrader's spelling and in ours."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from treeschool.notebook.roles import END, HIDDEN, SLIDES, START

SOLUTION, HIDDEN_TESTS, MARK_SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
_IMPORT = "from treeschool_grader.in_kernel import hidden_tests"
_COMMENT = "# When the lab is graded, the hidden tests of {} run here."
_OUR_CALL = re.compile(r"""^hidden_tests\(["'][^"']*["'], *["']([\w-]+)["']\) *$""", re.MULTILINE)
_OUR_COMMENT = re.compile(_COMMENT.format(r"(\w+)"))
_OUR_LINES = re.compile(rf"(?m)^(?:{_OUR_COMMENT.pattern}|{_IMPORT})$|{_OUR_CALL.pattern}")


def has_region(source: str, name: str) -> bool:
    """Return whether a cell has a marker of this region: as in nbgrader, its words anywhere."""
    return f"BEGIN {name}" in source or f"END {name}" in source


def parted(source: str, name: str) -> tuple[str, str]:
    """Return the text outside and inside these regions. Unpaired markers are a ValueError."""
    begin, end = (START, END) if name == SOLUTION else (f"BEGIN {name}", f"END {name}")
    # An error spells the markers as the cell does.
    is_ours = name == SOLUTION and not has_region(source, name)
    first, last = (START, END) if is_ours else (f"BEGIN {name}", f"END {name}")
    parts: tuple[list[str], list[str]] = ([], [])
    is_inside = False
    for line in (with_our_markers(source) if name == SOLUTION else source).split("\n"):
        if begin in line or end in line:
            if is_inside == (begin in line):
                raise ValueError(f"the marker lines `{first}` and `{last}` do not pair up")
            is_inside = not is_inside
        else:
            parts[is_inside].append(line)
    if is_inside:
        raise ValueError(f"a region that begins has no `{last}` line")
    return "\n".join(parts[0]), "\n".join(parts[1])


def with_our_markers(source: str) -> str:
    """Spell nbgrader's solution markers as the lessons do."""
    for theirs, ours in ((f"BEGIN {SOLUTION}", START), (f"END {SOLUTION}", END)):
        if theirs in source:
            source = re.sub(rf"(?m)^([ \t]*).*{theirs}.*$", rf"\1{ours}", source)
    return source


def hidden_cell(lab: str, exercise: str) -> str:
    """Return the cell through which stock nbgrader runs an exercise's tests."""
    return f"{_COMMENT.format(exercise)}\n{_call(lab, exercise)}"


def exercise_run_by(source: str) -> str | None:
    """Return the exercise of one of our hidden cells, also in the student's version."""
    found = _OUR_CALL.search(source) or _OUR_COMMENT.match(source)
    return found[1] if found else None


def without_our_lines(source: str) -> str:
    """Return what an instructor wrote in a hidden cell, between or outside its markers."""
    return _OUR_LINES.sub("", source)


def has_own_text(source: str) -> bool:
    lines = without_our_lines(source).split("\n")
    return any(line.strip() and not has_region(line, HIDDEN_TESTS) for line in lines)


def without_slides(cells: Iterable[Any]) -> list[Any]:
    """Return a solution's cells but for its slides, which are no part of the lab."""
    return [c for c in cells if c["cell_type"] == "code" or not SLIDES.match("".join(c["source"]))]


def is_tests(cell: Mapping[str, Any]) -> bool:
    """Return whether nbgrader grades a cell by running it."""
    grading = cell["metadata"].get("nbgrader", {})
    return bool(
        cell["cell_type"] == "code" and grading.get("grade") and not grading.get("solution")
    )


def as_autograded(lab: str, grade_id: str, source: str) -> str:
    """Return the code that stock nbgrader is to run in place of a cell of tests.

    The engine runs the asserts, so the points are the same, and no traceback shows a hidden one.
    """
    if exercise := exercise_run_by(source):
        return hidden_cell(lab, exercise)
    visible = parted(source, HIDDEN_TESTS)[0]
    if is_check_cell(grade_id, source):
        return visible
    comments = [f"# {line}".rstrip() for line in visible.strip("\n").split("\n")]
    return "\n".join([*comments, _call(lab, grade_id)])


def is_check_cell(grade_id: str, source: str) -> bool:
    name = grade_id.removeprefix("check_")
    return name != grade_id and name in checked_in(source)


def checked_in(source: str) -> list[str]:
    """Return the names that a cell passes to `check`."""
    return re.findall(r"(?m)^check\( *(\w+) *\)", source)


def _call(lab: str, name: str) -> str:
    return f'{HIDDEN}\n{_IMPORT}\n\nhidden_tests("{lab}", "{name}")\n### END {HIDDEN_TESTS}'
