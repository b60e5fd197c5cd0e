"""Keeping the answers of open labs out of a released lab. Students paste their own in instead."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from treeschool.feedback.pasting import GRADER_USES_OURS
from treeschool.model.suite import Suite
from treeschool.model.values import encode
from treeschool.notebook.lab import CHECKS, LAB_FILE, PUBLIC
from treeschool.notebook.parsing import split
from treeschool.notebook.roles import GIVEN, PASTE
from treeschool.notebook.statements import Statement
from treeschool.probes.forms import OTHER, forms_returned
from treeschool.run.steps import load_answer
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import CourseLab, copied_names, load_lab
from treeschool_grader.files import digest

Cell = dict[str, Any]
_FORM_CHECK = {
    "id": "The result has the form that this lab needs",
    "title": "The result has the form that this lab needs",
    "edge": True,
    "advice": "The earlier lab accepted other forms too. Collect the values in a list, and return "
    "`np.array(values)`, with no `dtype`.",
}
_FORM_CASE = {
    "check": _FORM_CHECK["id"],
    "accepted": [],
    "probe": "treeschool.probes.forms:forms_returned",
    "rule": "treeschool.probes.forms:lacks_arrays",
}


@dataclass(frozen=True)
class CopiedAnswer:
    """An answer to another lab's exercise, which a given cell shows.

    home    the lab that has the exercise
    checks  the file of the exercise's public checks, or None if it has only an author's asserts
    """

    name: str
    home: str
    checks: bytes | None

    @property
    def home_title(self) -> str:
        number = self.home.partition("_")[0]
        return f"lab {int(number)}" if number.isdecimal() else self.home


def copied_answers(course: Course, labs: Sequence[str]) -> dict[str, list[CopiedAnswer]]:
    """Return, for each of these labs, the answers of the course's other labs that it shows."""
    loaded = {name: load_lab(course, name) for name in course.labs()}
    found: dict[str, list[CopiedAnswer]] = {lab: [] for lab in labs}
    for lab in labs:
        others = [home for name, home in loaded.items() if name != lab]
        for cell in loaded[lab].cells:
            if cell.kind == "code" and cell.source.startswith(GIVEN):
                found[lab] += (
                    CopiedAnswer(name, home.name, _public_checks(course, home, name))
                    for name, home in _answers_in(cell.source, others)
                )
    return found


def _answers_in(given: str, labs: Sequence[CourseLab]) -> Iterator[tuple[str, CourseLab]]:
    """Yield each name in a given cell that answers an exercise of these labs, with that lab.

    An author may have edited the copy, so a function is known by its name and its parameters.
    """
    for statement in split(given)[0]:
        for name in sorted(statement.binds):
            for lab in labs:
                answer = name in lab.exercises and lab.model.answer(name)
                if answer and _parameters(answer.statement) == _parameters(statement):
                    if statement.kind == "def" or name in copied_names(given):
                        yield name, lab


def _parameters(statement: Statement) -> list[str] | None:
    node = statement.node
    return [each.arg for each in node.args.args] if isinstance(node, ast.FunctionDef) else None


def _public_checks(course: Course, lab: CourseLab, exercise: str) -> bytes | None:
    folders = (course.notebook(lab.name).parent / CHECKS, PUBLIC / lab.name)
    paths = [folder / f"{exercise}.json" for folder in folders if exercise not in lab.tests]
    path = next((path for path in paths if path.is_file()), None)
    return _with_form_check(path.read_text(encoding="utf-8"), lab) if path else None


def _with_form_check(suite_file: str, lab: CourseLab) -> bytes:
    """Add to an exercise's public checks one that asks for arrays where our answer returns them."""
    entry, suite = json.loads(suite_file), Suite.from_json(suite_file)
    answer = load_answer(lab.stand_ins([suite.name])[0])
    added: dict[tuple[str, ...], dict[str, Any]] = {}
    for saved, case in zip(entry["cases"], suite.cases, strict=True):
        if not case.probe:
            wanted = forms_returned(answer, *deepcopy(case.args), **deepcopy(case.kwargs))
            added.setdefault(
                tuple(wanted), saved | _FORM_CASE | {"withheld": encode({"wanted": wanted})}
            )
    if cases := [case for wanted, case in added.items() if set(wanted) != {OTHER}]:
        entry["checks"].append(_FORM_CHECK)
        entry["cases"] += cases
    return json.dumps(entry).encode()


def withhold(
    notebook: dict[str, Any], checks: Mapping[str, bytes], answers: Collection[CopiedAnswer]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Return a lab's notebook and checks, with a cell to paste into for each of these answers."""
    if not answers:
        return notebook, dict(checks)
    by_name = {answer.name: answer for answer in answers}
    code = "\n".join("".join(cell["source"]) for cell in notebook["cells"])
    can_check = bool(re.search(r"(?m)^from treeschool import .*\bcheck\b", code))

    def sources(cell: Cell, kind: str) -> list[str] | None:
        text = "".join(cell["source"])
        is_given = cell[kind] == "code" and text.startswith(GIVEN)
        return _replacements(text, by_name, can_check) if is_given else None

    cells, is_explained = [], False
    for cell in notebook["cells"]:
        if (texts := sources(cell, "cell_type")) is None:
            cells.append(cell)
            continue
        cells += [] if is_explained else [_explanation(by_name.values())]
        cells, is_explained = [*cells, *map(_code_cell, texts)], True

    about = json.loads(checks[LAB_FILE]) if LAB_FILE in checks else {"cells": []}
    about["cells"] = [
        new
        for cell in about["cells"]
        for new in [{"kind": "code", "source": text} for text in sources(cell, "kind") or ()]
        or [cell]
    ]
    suites = {name: answer.checks for name, answer in by_name.items() if answer.checks}
    about["pasted"] = {name: by_name[name].home_title for name in suites}
    return notebook | {"cells": cells}, {
        **checks,
        **{f"{name}.json": suite for name, suite in suites.items()},
        LAB_FILE: json.dumps(about, indent=1).encode(),
    }


def _replacements(
    given: str, answers: Mapping[str, CopiedAnswer], can_check: bool
) -> list[str] | None:
    """Return the cells that take a given cell's place, or None if it has none of these answers."""
    lines, texts = given.split("\n"), list[str]()
    for statement in reversed(split(given)[0]):
        if names := sorted(statement.binds & answers.keys()):
            texts[:0] = [_paste_cell(answers[name], statement, can_check) for name in names]
            del lines[statement.line - 1 : statement.line + statement.text.count("\n")]
    if not texts:
        return None
    rest = re.sub(r"\n{4,}", "\n\n\n", "\n".join([GIVEN, *lines[1:]])).strip()
    return [*texts, rest] if split(rest)[0] else texts


def _paste_cell(answer: CopiedAnswer, definition: Statement, can_check: bool) -> str:
    name, node = answer.name, definition.node
    lines = [
        f"{PASTE} {name}",
        f"# Put your answer from {answer.home_title}, and any helpers of it, in place of this one.",
    ]
    if definition.kind != "def":
        return "\n".join([*lines, f"{name} = None"])
    parameters = ast.unparse(node.args) if isinstance(node, ast.FunctionDef) else "*args, **kwargs"
    lines += [f"def {name}({parameters}):"]
    if can_check and answer.checks:
        lines += [f"    raise NotImplementedError  # Paste your own {name} here."]
        return "\n".join([*lines, "", "", f"check({name})"])
    message = f"Paste your own {name} from {answer.home_title} into its cell, and run that cell."
    return "\n".join([*lines, f'    raise NotImplementedError("{message}")'])


def _explanation(answers: Collection[CopiedAnswer]) -> Cell:
    homes = sorted({(answer.home, answer.home_title) for answer in answers})
    titles = " and ".join(title for _, title in homes)
    text = (
        f"**In your class this step is different: you bring your own code from {titles}.** Ours "
        f"would give answers away. In each cell that begins `{PASTE}`, paste your own function "
        f"and run the cell. {GRADER_USES_OURS} If you have no such function, ask your instructor."
    )
    return {"cell_type": "markdown", "id": "bring-your-own", "metadata": {}, "source": text}


def _code_cell(source: str) -> Cell:
    """Return a cell with no nbgrader role, since nbgrader restores the text of such cells."""
    is_given = source.startswith(GIVEN)
    metadata = {"editable": False} if is_given else {"tags": ["raises-exception"]}
    return {
        "cell_type": "code",
        "execution_count": None,
        "id": digest(source),
        "metadata": {"deletable": False} | metadata,
        "outputs": [],
        "source": source,
    }
